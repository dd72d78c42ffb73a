"""The digest's subject: the one thing that matters most today."""

from datetime import date

from mailbot.digest.contents import Digest, Told, closes_by_tomorrow, warning_topic
from mailbot.domain.card import Card
from mailbot.views.card import clipped, days_to_close
from mailbot.views.links import BOT_NAME
from mailbot.wording import count, full_day, money, short_day

_REMINDER_DAYS_LEFT = 3


def subject_of(digest: Digest, told: Told) -> str:
    """A check-in is asked only once, so no other news may push it out."""
    news, question = _main_news(digest, told), _check_in(digest)
    return f"{headline_of(digest, told)} · {question}" if question and question != news else news


def headline_of(digest: Digest, told: Told) -> str:
    return _main_news(digest, told).removesuffix(f" ({short_day(digest.today, digest.today)})")


def _main_news(digest: Digest, told: Told) -> str:
    pressing = _deadline_news(digest, told) or _pressing_news(digest)
    return pressing or _check_in(digest) or _other_news(digest) or _no_news(digest)


def _check_in(digest: Digest) -> str | None:
    return f"Keeping {_named(digest.check_ins[0], len(digest.check_ins))}?" if digest.check_ins else None


def _deadline_news(digest: Digest, told: Told) -> str | None:
    """Only alertable, expiring orders are named or counted."""
    today, urgent = digest.today, [card for card in digest.expiring if card.is_urgent]
    if any(_is_news(card, today, told) for card in urgent):
        return f"{_last_day(urgent[0], today)}: {_named(urgent[0], len(urgent))}"
    if doubtful := [card for card in digest.expiring if not card.is_urgent]:
        when = "tomorrow" if days_to_close(doubtful[0], today) else "today"
        return f"A return window may close {when} ({short_day(today, today)})"
    return None


def _is_news(card: Card, today: date, told: Told) -> bool:
    """An unchanged order is news when it is first announced, once on the way, and on its last two days."""
    is_first_time = told.get(warning_topic(card, today), today) == today
    return is_first_time or card.days_remaining == _REMINDER_DAYS_LEFT or closes_by_tomorrow(card, today)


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
    if digest.overdue:
        first = digest.overdue[0]
        amount = f" of {money(first.refund.awaited, first.currency)}" if first.refund.awaited else ""
        return f"Refund{amount} overdue from {clipped(first.merchant_display_name, 40)}{_more(len(digest.overdue))}"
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


def _named(card: Card, among: int) -> str:
    price = "" if card.amount is None else f" ({money(card.amount, card.currency)})"
    name = card.item_summary or f"{card.merchant_display_name} order"
    # After "Wool jacket and 1 more", a second bare "more" would read as items too.
    more = f", and {count(among - 1, 'other order')}" if among > 1 and len(card.items) > 1 else _more(among)
    return f"{clipped(name, 50)}{price}{more}"


def _more(among: int) -> str:
    return f", and {among - 1} more" if among > 1 else ""
