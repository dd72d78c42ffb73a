"""When a return, a refund or store credit is news. Each function gives the topic to tell today, or None."""

from collections.abc import Mapping
from datetime import date, timedelta

from mailbot.domain.card import Card
from mailbot.views.refund import RefundView

Told = Mapping[str, date]

OLDEST_NEWS = timedelta(60)  # an upgrade or a first scan raises no alarm about what is older
_SECOND_ALARM = timedelta(7)
_CREDIT_DAYS_LEFT = (7, 30)
_SEND_BACK_EVERY = timedelta(7)
_UNDATED_SEND_BACK_EVERY = timedelta(3)  # no last day will bring it up


def owed_topic(card: Card, today: date, told: Told) -> str | None:
    """When it begins and a week later. A refund that was overdue and then comes short begins again."""
    view = RefundView(card, today)
    if not view.headline:
        return None
    topic = f"refund {card.order_key} {card.refund.awaited_since}" + (" short" if view.is_short else "")
    if topic not in told:
        began = card.refund.paid_on if view.is_short else card.refund.awaited_since
        return None if began and today - began > OLDEST_NEWS else topic
    is_due = _SECOND_ALARM <= today - told[topic] <= OLDEST_NEWS
    return _untold(f"{topic} again", told) if is_due else None


def credit_topic(card: Card, today: date, told: Told) -> str | None:
    expiry = card.refund.credit_expires_on
    if not expiry or expiry < today:
        return None
    stage = next((days for days in _CREDIT_DAYS_LEFT if (expiry - today).days <= days), None)
    return _untold(f"credit {card.order_key} {expiry} {stage}", told) if stage else None


def send_back_topic(card: Card, today: date, told: Told) -> str | None:
    topic = f"send back {card.order_key}"
    if topic not in told:
        return topic
    turn = (today - told[topic]) // (_SEND_BACK_EVERY if card.return_by_date else _UNDATED_SEND_BACK_EVERY)
    return _untold(f"{topic} {turn}", told) if turn > 0 else None


def unclear_topic(card: Card, today: date, told: Told) -> str | None:
    mail = card.unclear_mail
    return _untold(f"which items {card.order_key} {mail.mail_id}", told) if mail and card.is_open else None


def _untold(topic: str, told: Told) -> str | None:
    return None if topic in told else topic
