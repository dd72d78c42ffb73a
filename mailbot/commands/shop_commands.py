"""Commands that name a shop."""

import re
import secrets
from collections.abc import Iterable
from difflib import get_close_matches

from mailbot.commands.answer import Result
from mailbot.commands.context import CommandContext, UsageError
from mailbot.commands.parsing import QUOTES
from mailbot.commands.shop_names import shop_in
from mailbot.commands.typed_dates import LONGEST_SPAN, SPAN, Leaning, span_length
from mailbot.commands.typed_money import typed_money
from mailbot.commands.verbs import Verb
from mailbot.domain.card import Card
from mailbot.domain.decision import Action, Decision, Purchase
from mailbot.domain.policy import Anchor
from mailbot.domain.shop import Shop
from mailbot.errors import MailbotError
from mailbot.orders.deadlines.counting import EVENT_NAMES
from mailbot.wording import count

MAX_ITEM = 200

_ANCHORS = {
    **dict.fromkeys(("delivery", "receipt", "arrival"), Anchor.DELIVERY),
    **dict.fromkeys(("shipping", "shipment", "ship", "dispatch"), Anchor.SHIP),
    **dict.fromkeys(("order", "purchase"), Anchor.ORDER),
}
_FROM = rf",? (?:from|after|of) (?:the )?({'|'.join(_ANCHORS)})(?: date)?"
_POLICY = re.compile(rf"(?:for )?(.+?)[,:]?(?: is)? (?:{SPAN}(?:{_FROM})?|forget)", re.IGNORECASE | re.ASCII)
_COMMA_BETWEEN_PARTS = re.compile(r"(?<!\d),|,(?!\d)")


def policy(context: CommandContext, text: str) -> Result:
    if not (match := _POLICY.fullmatch(text)):
        raise UsageError(Verb.POLICY)
    name, number, unit, event = match.groups()
    cards = context.named(name)
    shop = cards[0].shop if len(cards) == 1 else context.shop(name.strip(QUOTES))
    before = context.cards_from(shop)
    if not number:
        rules = context.account.decisions.preferences().policies.values()
        if not _revoke(context, Action.FORGET_POLICY, shop, rules):
            raise MailbotError(f"You have no rule for {shop.name}, so there is none to forget.")
        return _affecting(context, shop, f"Forgot your rule for {shop.name}.", "undo", before)
    (days, months), starts = span_length(number, unit), _ANCHORS[event.lower()] if event else None
    if not 1 <= days <= LONGEST_SPAN:
        raise MailbotError(f"Give a window of 1 to {LONGEST_SPAN:,} days.")
    context.store(
        context.decision(Action.POLICY, shop=shop.key, text=shop.name, days=days, months=months, starts=starts)
    )
    rule = (count(months, "month") if months else count(days, "day")) + (
        f" from {EVENT_NAMES[starts]}" if starts else ""
    )
    return _affecting(context, shop, f"Your rule for {shop.name} is now {rule}.", "undo", before)


def ignore(context: CommandContext, text: str) -> Result:
    if cards := context.named(text):
        raise MailbotError(f'That is an order, not a shop. To hear no more of it, say "keep {cards[0].code}".')
    shop = context.shop(text.strip(QUOTES))
    hidden = context.cards_from(shop)
    effect = f"That hides {count(len(hidden), 'order')}." if hidden else _without_orders(context, shop)
    context.store(context.decision(Action.IGNORE, shop=shop.key, text=shop.name))
    return Result(f"Ignoring {shop.name}. {effect}", undo=f"unignore {shop.key}")


def unignore(context: CommandContext, text: str) -> Result:
    shop, ignored = context.shop(text.strip(QUOTES)), context.account.decisions.preferences().ignored.values()
    if not _revoke(context, Action.UNIGNORE, shop, ignored):
        names = ", ".join(shop_in(decision).name for decision in ignored) or "none"
        raise MailbotError(f"{shop.name} is not ignored. Ignored shops: {names}.")
    return _affecting(context, shop, f"Watching {shop.name} again.", f"ignore {shop.key}", [])


def add(context: CommandContext, text: str) -> Result:
    day = None
    if dated := re.fullmatch(r"(?i)(.+?)(, ?| )(?:return )?by (?!.* by )(.+)", text):
        day = context.dates.read(dated[3], Leaning.FROM_TODAY)
        if not day and "," in dated[2]:
            raise MailbotError(f'I cannot read "{dated[3]}" as a date. Write it like "Jan 30".')
        text = dated[1] if day else text
    name, *parts = (part.strip(f" {QUOTES}") for part in _COMMA_BETWEEN_PARTS.split(text))
    price = typed_money(parts[-1]) if len(parts) > 1 else None
    if not (item := ", ".join(filter(None, parts[:-1] if price else parts))):
        raise UsageError(Verb.ADD)
    if len(item) > MAX_ITEM:
        raise MailbotError(f"An item's name can have {MAX_ITEM} characters. Write a shorter one.")
    shop, ref, (amount, currency) = context.shop(name), f"added-{secrets.token_hex(8)}", price or (None, None)
    purchase = Purchase(
        merchant_name=shop.name, merchant_domain=shop.domain, item=item, amount=amount, currency=currency
    )
    context.store(context.decision(Action.ADD, refs=(ref,), purchase=purchase, day=day))
    if not (cards := context.cards_of(ref)):
        return Result(f'Added, but hidden until you say "unignore {shop.key}".', undo="undo")
    return Result("Added, as bought today.", cards, undo=f"undo {cards[0].code}")


def _revoke(context: CommandContext, action: Action, shop: Shop, standing: Iterable[Decision]) -> bool:
    """A shop may have been named before its domain was known, so it can stand under several keys."""
    own = [each for each in standing if shop.answers_to(each.shop or "") or shop_in(each).answers_to(shop.key)]
    if own:
        context.store(*(context.decision(action, shop=each.shop, text=each.text) for each in own))
    return bool(own)


def _affecting(context: CommandContext, shop: Shop, message: str, undo: str, before: list[Card]) -> Result:
    """With the shop's open cards, and those that the command has just closed."""
    cards, were_open = context.cards_from(shop), {card.order_key for card in before if card.is_open}
    shown = [card for card in cards if card.is_open or card.order_key in were_open] or cards[:1]
    return Result(message if cards else f"{message} {_without_orders(context, shop)}", tuple(shown), undo)


def _without_orders(context: CommandContext, shop: Shop) -> str:
    if any(shop_in(each).answers_to(shop.key) for each in context.account.decisions.preferences().ignored.values()):
        return f'Its orders are hidden until you say "unignore {shop.key}".'
    names = {card.merchant_display_name.casefold(): card.merchant_display_name for card in context.cards()}
    alike = get_close_matches(shop.name.casefold(), names, n=1, cutoff=0.8)
    return "I know no order from it so far." + (f" Did you mean {names[alike[0]]}?" if alike else "")
