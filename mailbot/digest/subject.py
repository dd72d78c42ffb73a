"""The digest's subject: the one thing that matters most today."""

from datetime import date

from mailbot.digest.contents import Digest, closes_by_tomorrow
from mailbot.domain.card import Card
from mailbot.views.card import CardView, clipped, days_to_close
from mailbot.views.links import BOT_NAME
from mailbot.views.refund import RefundView
from mailbot.views.sending import SendingView
from mailbot.wording import count, full_day, money, short_day


def subject_of(digest: Digest) -> str:
    """Missing money and a check-in are told so seldom that no other news may push them out."""
    news = _main_news(digest)
    also = [each for each in (_money_owed(digest), _check_in(digest)) if each and each != news]
    return " · ".join([headline_of(digest), *also]) if also else news


def headline_of(digest: Digest) -> str:
    return _main_news(digest).removesuffix(f" ({short_day(digest.today, digest.today)})")


def _main_news(digest: Digest) -> str:
    pressing = _deadline_news(digest) or _pressing_news(digest)
    personal = _money_owed(digest) or _check_in(digest) or _return_news(digest)
    return pressing or personal or _other_news(digest) or _no_news(digest)


def _check_in(digest: Digest) -> str | None:
    return f"Keeping {_named(digest.check_ins, digest.today)}?" if digest.check_ins else None


def _deadline_news(digest: Digest) -> str | None:
    """Only alertable, expiring orders are named or counted."""
    today, urgent = digest.today, [card for card in digest.expiring if card.is_urgent]
    if nearer := [card for card in urgent if card in digest.nearer]:
        to_do = "send back " if SendingView(nearer[0], today).items else ""
        others = [card for card in urgent if card is not nearer[0]]
        return f"{_last_day(nearer[0], today)}: {to_do}{_named([nearer[0], *others], today)}"
    if doubtful := [card for card in digest.expiring if not card.is_urgent]:
        when = "tomorrow" if days_to_close(doubtful[0], today) else "today"
        return f"A return window may close {when} ({short_day(today, today)})"
    return None


def _last_day(card: Card, today: date) -> str:
    days = (days_to_close(card, today) if closes_by_tomorrow(card, today) else card.days_remaining) or 0
    is_doubtful = card.is_minimum or days != card.days_remaining
    if days > 1:
        return f"{'At least ' if is_doubtful else ''}{days} days left"
    return f"Last day {'may be ' if is_doubtful else ''}{'tomorrow' if days else 'today'}"


def _pressing_news(digest: Digest) -> str | None:
    if digest.is_welcome:
        return f"Welcome to {BOT_NAME}"
    if digest.strays or any(problem.is_fault for problem in digest.problems):
        return f"{BOT_NAME} needs your help ({short_day(digest.today, digest.today)})"
    return None


def _money_owed(digest: Digest) -> str | None:
    if not digest.owed:
        return None
    first = digest.owed[0]
    view, shop, more = (
        RefundView(first, digest.today),
        clipped(first.merchant_display_name, 40),
        _more(len(digest.owed)),
    )
    if view.is_short or not view.missing:
        return f"{view.headline} from {shop}{more}"
    return f"Refund overdue: {shop} still owes {money(view.missing, first.currency)}{more}"


def _return_news(digest: Digest) -> str | None:
    today = digest.today
    if digest.unclear:
        return f"Which items went back to {clipped(digest.unclear[0].merchant_display_name, 40)}?"
    if digest.credits and (expiry := digest.credits[0].refund.credit_expires_on):
        shop = clipped(digest.credits[0].merchant_display_name, 40)
        return f"Store credit at {shop} expires {full_day(expiry, today)}{_more(len(digest.credits))}"
    if digest.receipts:
        return f"A return fits no order ({short_day(today, today)})"
    if digest.to_send and digest.reminders:
        return f"Still to send back: {_named(digest.to_send, today)}"
    return None


def _other_news(digest: Digest) -> str | None:
    day, arrivals = short_day(digest.today, digest.today), len(digest.new) + len(digest.undated)
    if arrivals:
        return f"{'A new order' if arrivals == 1 else 'New orders'} to watch ({day})"
    if digest.unreadable:
        return f"{count(len(digest.unreadable), 'mail')} could not be read ({day})"
    return None


def _no_news(digest: Digest) -> str:
    today = digest.today
    if digest.expiring and (last_day := digest.expiring[0].return_by_date):
        return f"No change, nothing closes before {full_day(last_day, today)} ({short_day(today, today)})"
    return f"Still watching ({short_day(today, today)})"


def _named(cards: list[Card], today: date) -> str:
    card, among = cards[0], len(cards)
    view, sending = CardView(None, card, today), SendingView(card, today)
    name = sending.what or (view.title if card.item_summary else f"{card.merchant_display_name} order")
    amount = sending.amount if sending.items else card.at_stake
    price = "" if amount is None else f" ({money(amount, card.currency)})"
    # After "Wool jacket and 1 more", a second bare "more" would read as items too.
    more = f", and {count(among - 1, 'other order')}" if among > 1 and len(card.items) > 1 else _more(among)
    return f"{clipped(name, 50)}{price}{more}"


def _more(among: int) -> str:
    return f", and {among - 1} more" if among > 1 else ""
