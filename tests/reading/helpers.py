"""Short ways to read an invented mail."""

from zoneinfo import ZoneInfo

from mailbot.reading.reader import read_mail
from tests import mails

ZONE = ZoneInfo("America/New_York")
SENT = "2026-03-02"  # a Monday
RECEIPT = "Thank you for your order!\n\nOrder #48213\n\nWool jacket x 1  $120.00\nTotal: $120.00\n\n"


def read(raw):
    return read_mail(raw, ZONE, mails.noon("2026-06-01"))


def reading_of(subject, text, **options):
    return read(mails.mail(subject, text, **{"on": SENT} | options))


def notice_of(subject, text, **options):
    reading = reading_of(subject, text, **options)
    assert reading.facts, reading.reason
    (notice,) = reading.facts.notices
    return notice


def said_in_confirmation(sentence):
    return notice_of("Order #48213 confirmed", RECEIPT + sentence)


def table(*rows):
    return "<table>" + "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows) + "</table>"
