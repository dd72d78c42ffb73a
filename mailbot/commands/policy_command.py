"""`policy`: the user's window for one shop, typed or read from its pasted page, and the default for all."""

import re

from mailbot.commands.answer import Result
from mailbot.commands.context import CommandContext, UsageError
from mailbot.commands.parsing import QUOTES
from mailbot.commands.shop_commands import affecting, revoke
from mailbot.commands.typed_dates import LONGEST_SPAN, SPAN, span_length
from mailbot.commands.verbs import Verb
from mailbot.domain.card import Card, DeadlineSource
from mailbot.domain.decision import DEFAULT_SHOP, Action
from mailbot.domain.policy import Anchor
from mailbot.domain.shop import Shop, shop_handle
from mailbot.errors import MailbotError
from mailbot.orders.deadlines.counting import EVENT_NAMES
from mailbot.wording import count, short_day

_MOST_NAMED = 10  # orders in one sentence
_MOST_EXCEPTIONS = 3

_ANCHORS = {
    **dict.fromkeys(("delivery", "receipt", "arrival"), Anchor.DELIVERY),
    **dict.fromkeys(("shipping", "shipment", "ship", "dispatch"), Anchor.SHIP),
    **dict.fromkeys(("order", "purchase"), Anchor.ORDER),
}
_FROM = rf",? (?:from|after|of) (?:the )?({'|'.join(_ANCHORS)})(?: date)?"
_POLICY = re.compile(rf"(?:for )?(.+?)[,:]?(?: is)? (?:{SPAN}(?:{_FROM})?|forget)", re.IGNORECASE | re.ASCII)


def policy(context: CommandContext, text: str) -> Result:
    if not (match := _POLICY.fullmatch(text)):
        raise UsageError(Verb.POLICY)
    name, number, unit, event = match.groups()
    if not number:
        return _forget_default(context) if _is_default(name) else _forget(context, _shop(context, name))
    (days, months), starts = span_length(number, unit), _ANCHORS[event.lower()] if event else None
    if not 1 <= days <= LONGEST_SPAN:
        raise MailbotError(f"Give a window of 1 to {LONGEST_SPAN:,} days.")
    if _is_default(name):
        return _set_default(context, days, months, starts)
    return _teach(context, _shop(context, name), days, months, starts)


def pasted_policy(context: CommandContext, name: str, page: str) -> Result:
    from mailbot.reading.policy.page import read_page  # slow to import, and few commands need the reader

    if not name or _is_default(name):
        raise MailbotError('Name the shop whose page this is: "policy SHOP says TEXT".')
    shop = _shop(context, name)
    if not page:
        raise MailbotError('Paste the text of the shop\'s policy page after "says".')
    if not (found := read_page(page)):
        raise MailbotError(
            "I found no return window for ordinary orders in that text, and I open no links. "
            f'If you see one, write it like "policy {shop.key} 30 days".'
        )
    window, remark = found.window, f"The page says: “{found.window.quote}”"
    if found.shorter:
        quotes = " ".join(f"“{each.quote}”" for each in found.shorter[:_MOST_EXCEPTIONS])
        remark += f' It gives less for some goods: {quotes} For such an order, say "deadline ORDER DATE".'
    return _teach(context, shop, window.days, window.months, window.starts, quote=window.quote, remark=remark)


def _is_default(name: str) -> bool:
    return shop_handle(re.sub(r"(?i)^(?:the|my) | window$", "", name)) == DEFAULT_SHOP


def _shop(context: CommandContext, name: str) -> Shop:
    cards = context.named(name)
    return cards[0].shop if len(cards) == 1 else context.shop(name.strip(QUOTES))


def _teach(
    context: CommandContext,
    shop: Shop,
    days: int,
    months: int | None,
    starts: Anchor | None,
    *,
    quote: str | None = None,
    remark: str = "",
) -> Result:
    before, rule = context.cards_from(shop), {"days": days, "months": months, "starts": starts, "quote": quote}
    context.store(context.decision(Action.POLICY, shop=shop.key, text=shop.name, **rule))
    moved = _moves(context, before, context.cards_from(shop))
    sentences = [f"Your rule for {shop.name} is now {_worded(days, months, starts)}.", *moved, remark]
    return affecting(context, shop, " ".join(filter(None, sentences)), "undo", before)


def _forget(context: CommandContext, shop: Shop) -> Result:
    before, rules = context.cards_from(shop), context.account.decisions.preferences().policies.values()
    if not revoke(context, Action.FORGET_POLICY, shop, rules):
        raise MailbotError(f"You have no rule for {shop.name}, so there is none to forget.")
    moved = _moves(context, before, context.cards_from(shop))
    return affecting(context, shop, " ".join([f"Forgot your rule for {shop.name}.", *moved]), "undo", before)


def _set_default(context: CommandContext, days: int, months: int | None, starts: Anchor | None) -> Result:
    message = (
        f"Your default is now {_worded(days, months, starts)}, for orders whose shop gives no window. "
        "A shop's true window may be shorter."
    )
    return _change_default(context, message, days=days, months=months, starts=starts)


def _forget_default(context: CommandContext) -> Result:
    days = context.account.settings.default_window_days
    setting = f" MAILBOT_DEFAULT_WINDOW_DAYS still gives {count(days, 'day')}." if days else ""
    if not context.account.decisions.preferences().default_window:
        raise MailbotError(f"You have set no default by command, so there is none to forget.{setting}")
    return _change_default(context, f"Forgot your default.{setting}")


def _change_default(context: CommandContext, message: str, **rule: object) -> Result:
    before = context.cards()
    context.store(context.decision(Action.DEFAULT_WINDOW, **rule))
    changed = [card for _, card in _changed(before, context.cards())]
    return Result(" ".join([message, *_moves(context, before, changed)]), tuple(changed), undo="undo")


def _worded(days: int, months: int | None, starts: Anchor | None) -> str:
    length = count(months, "month") if months else count(days, "day")
    return f"{length} from {EVENT_NAMES[starts]}" if starts else length


def _changed(before: list[Card], after: list[Card]) -> list[tuple[Card, Card]]:
    """Each order that is or was open and has another last day now, as it was and as it is."""
    earlier = {card.order_key: card for card in before}
    pairs = [(earlier[card.order_key], card) for card in after if card.order_key in earlier]
    return [
        (old, new) for old, new in pairs if old.return_by_date != new.return_by_date and (old.is_open or new.is_open)
    ]


def _moves(context: CommandContext, before: list[Card], after: list[Card]) -> list[str]:
    """Sentences on the orders that had a date already. The user may have had only another in mind."""
    past_mail: list[str] = []
    others: list[str] = []
    for old, new in _changed(before, after):
        if old.return_by_date:
            to = short_day(new.return_by_date, context.today) if new.return_by_date else "no date"
            move = f"{new.code} ({new.title}) from {short_day(old.return_by_date, context.today)} to {to}"
            (past_mail if _is_past_its_mail(context, old, new) else others).append(move)
    warning = f"Careful: it moves {_listed(past_mail)}, later than the shop's own mail about each says."
    return [warning] * bool(past_mail) + [f"It moves {_listed(others)}."] * bool(others)


def _is_past_its_mail(context: CommandContext, old: Card, new: Card) -> bool:
    if new.deadline_source is not DeadlineSource.USER_POLICY or not (old.return_by_date and new.return_by_date):
        return False
    if old.deadline_source is DeadlineSource.EMAIL_WINDOW:
        return new.return_by_date > old.return_by_date
    windows = [stated.window for stated in context.order_of(new).windows]
    own = [window for window in windows if not window.statutory] or windows
    return any(window.days < (new.return_window_days or 0) for window in own)


def _listed(moves: list[str]) -> str:
    rest = len(moves) - _MOST_NAMED
    return ", ".join(moves[:_MOST_NAMED]) + (f" and {rest} more" if rest > 0 else "")
