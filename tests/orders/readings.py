"""Readings built directly, so that the fold's rules are tested apart from the reader."""

from datetime import date, timedelta
from itertools import count

from mailbot.domain.decision import Decision
from mailbot.domain.notice import Notice
from mailbot.domain.policy import LastDay, Window
from mailbot.domain.reading import Facts, Outcome, Reading
from mailbot.orders.cards import Rules, cards_from
from tests.mails import noon

SHOP = "alder.example"
_numbers = count()


def day(number):
    """Day 1 is 1 March 2026."""
    return date(2026, 2, 28) + timedelta(number)


def reading(kind, on, *notices, shop=SHOP, carrier=False, copy_of=None):
    mail_id = f"mail{next(_numbers):05}"
    has_key = any(notice.order_id or notice.tracking_numbers for notice in notices)
    starts = kind == "confirmation" or (kind in ("shipping", "delivery") and has_key)
    facts = Facts(
        type=kind,
        sent_at=noon(day(on)),
        sent_on=day(on),
        merchant_domain="ups.com" if carrier else shop,
        merchant_name="UPS" if carrier else shop.partition(".")[0].title(),
        from_carrier=carrier,
        fingerprint=copy_of.facts.fingerprint if copy_of else mail_id,
        notices=notices,
    )
    return Reading(mail_id=mail_id, outcome=Outcome.ORDER if starts else Outcome.UPDATE, reason="a test", facts=facts)


def _mail(kind, dated=None):
    def build(on, order_id=None, *parcels, shop=SHOP, carrier=False, copy_of=None, **fields):
        fields = ({dated: day(on)} if dated else {}) | fields
        notice = Notice(order_id=order_id, tracking_numbers=parcels, **fields)
        return reading(kind, on, notice, shop=shop, carrier=carrier, copy_of=copy_of)

    return build


ordered = _mail("confirmation", "purchase_date")
shipped = _mail("shipping", "ship_date")
delivered = _mail("delivery", "delivery_date")
cancelled, returned, refunded = _mail("cancellation"), _mail("return"), _mail("refund")


def window(days, starts="delivery", **fields):
    return Window(days=days, starts=starts, quote=f"Return it within {days} days.", **fields)


def last_day(number, **fields):
    return LastDay(day=day(number), quote=f"Return it by {day(number)}.", **fields)


def said(action, about=None, on=10, **fields):
    return Decision(action=action, made_on=day(on), refs=(about.mail_id,) if about else (), **fields)


def cards(*readings, today=10, decisions=(), rules=None):
    return cards_from(readings, list(decisions), rules or Rules(), day(today))


def card(*readings, **options):
    (only,) = cards(*readings, **options)
    return only
