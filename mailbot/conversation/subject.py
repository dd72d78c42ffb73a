"""The digest's subject: the one thing that matters most today."""

from mailbot.conversation.digest import Digest, Told, is_on_its_eve, warning_topic
from mailbot.conversation.links import BOT_NAME
from mailbot.conversation.views import clipped, days_to_close
from mailbot.orders.card import Card
from mailbot.wording import count, full_day, money, short_day

# Besides these, an unchanged order is headline news only on the day it is first announced.
_HEADLINE_DAYS_LEFT = (3, 1, 0)


def subject_of(digest: Digest, told: Told) -> str:
    return _deadline_news(digest, told) or _other_news(digest) or _no_news(digest)


def _deadline_news(digest: Digest, told: Told) -> str | None:
    """Only alertable, expiring orders are named or counted."""
    today, urgent = digest.today, [card for card in digest.expiring if card.is_urgent]
    news = [
        card
        for card in urgent
        if card.days_remaining in _HEADLINE_DAYS_LEFT
        or is_on_its_eve(card, today)
        or told.get(warning_topic(card, today), today) == today
    ]
    if news:
        return f"{_last_day(news[0], digest)}: {_named(news[0], len(urgent))}"
    if doubtful := [card for card in digest.expiring if not card.is_urgent]:
        when = "tomorrow" if days_to_close(doubtful[0], today) else "today"
        return f"A return window may close {when} ({short_day(today, today)})"
    return None


def _last_day(card: Card, digest: Digest) -> str:
    is_eve = is_on_its_eve(card, digest.today)
    days = (days_to_close(card, digest.today) if is_eve else card.days_remaining) or 0
    is_doubtful = card.provisional or days != card.days_remaining
    if days > 1:
        return f"{'At least ' if is_doubtful else ''}{days} days left"
    return f"Last day {'may be ' if is_doubtful else ''}{'tomorrow' if days else 'today'}"


def _other_news(digest: Digest) -> str | None:
    day, arrivals = short_day(digest.today, digest.today), len(digest.new) + len(digest.undated)
    if digest.is_welcome:
        return f"Welcome to {BOT_NAME}"
    if digest.strays or any(problem.is_fault for problem in digest.problems):
        return f"{BOT_NAME} needs your help ({day})"
    if digest.overdue:
        first = digest.overdue[0]
        amount = f" of {money(first.refund.awaited, first.currency)}" if first.refund.awaited else ""
        return f"Refund{amount} overdue from {clipped(first.merchant_display_name, 40)}{_more(len(digest.overdue))}"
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


def _named(card: Card, among: int) -> str:
    price = "" if card.amount is None else f" ({money(card.amount, card.currency)})"
    name = card.item_summary or f"{card.merchant_display_name} order"
    return f"{clipped(name, 50)}{price}{_more(among)}"


def _more(among: int) -> str:
    return f", and {among - 1} more" if among > 1 else ""
