"""Invented mail in bulk: purchases as heavy as real ones, and the rest of a busy mailbox."""

import binascii
import random
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

from tests.mails import OWNER

SPAN = timedelta(days=110)  # all of it inside the default backfill
SHOPS = 40


@dataclass(frozen=True)
class Shape:
    """What a purchase mail has besides its news."""

    links: int  # lines of nine words
    spacers: int  # tables with no text
    has_plain_part: bool


USUAL = Shape(links=25, spacers=52, has_plain_part=True)  # 60 KB and 250 words, as shops' own mail is built
WORDY = Shape(links=71, spacers=0, has_plain_part=False)  # 60 KB and 660 words: the most to read, the least to parse
LIGHT = Shape(links=0, spacers=0, has_plain_part=False)

_ITEMS = ["Wool jacket", "Trail shoes", "Desk lamp", "Linen duvet cover", "Wireless headphones", "Cast iron pan"]
_WORDS = re.findall(r"\w+", "autumn new colours crafted with love from our studio for the weekend garden and home")
_OTHER_SUBJECTS = [
    "This week's reading",
    "Re: notes from the meeting",
    "20% off your next order",
    "Free shipping this weekend",
    "Photos from Saturday",
    "Your monthly statement is ready",
    "New sign-in to your account",
    "The build passed",
]
_CELL = (
    "font-family:Helvetica,Arial,sans-serif;font-size:14px;line-height:20px;color:#333333;padding:8px 24px;"
    "margin:0;border-collapse:collapse;mso-table-lspace:0pt;mso-table-rspace:0pt;-webkit-text-size-adjust:100%"
)
_BOUNDARY = "=_part"


def purchases(count, shape=USUAL):
    """(raw, received) for a confirmation and a delivery of each order."""
    chance, start = random.Random(1), datetime.now(UTC) - SPAN
    for number in range(count):
        yield purchase(number // 2, start + SPAN * number / count, chance, shape, is_delivery=number % 2 == 1)


def purchase(order, sent, chance, shape=USUAL, *, is_delivery=False):
    shop, order_id, price = f"shop{order % SHOPS}.example", 100_000 + order, f"${20 + order % 180}.00"
    item = f"{_ITEMS[order % len(_ITEMS)]} x 1"
    if is_delivery:
        subject = f"Your order #{order_id} has been delivered"
        rows = [[subject], ["It was left at the front door."], [item]]
    else:
        subject = f"Order #{order_id} confirmed"
        rows = [["Thank you for your order!"], [f"Order #{order_id}"], [item, price]]
        rows += [["Total", price], ["You can return any item within 30 days of delivery."]]
    rows += [[_link(shop, chance)] for _ in range(shape.links)] + [["&nbsp;"]] * shape.spacers
    html = f"<html><body>{''.join(map(_table, rows))}</body></html>"
    plain = re.sub(r'<a href="(.*?)".*?>|<.*?>|&nbsp;', r"\1 ", html) if shape.has_plain_part else None
    return _mail(f"orders@{shop}", subject, sent, html, plain), sent


def others(count):
    """Short, so that 100,000 fit on any disk. A quarter are promotions that speak of orders and shipping."""
    chance, start = random.Random(2), datetime.now(UTC) - SPAN
    for number in range(count):
        sent, subject = start + SPAN * number / count, chance.choice(_OTHER_SUBJECTS)
        html = f"<h1>{subject}</h1><p>{' '.join(chance.choices(_WORDS, k=80))}</p><p>Unsubscribe</p>"
        yield _mail(f"hello@sender{number % 900}.example", subject, sent, html), sent


def _link(shop, chance):
    target = f"https://click.{shop}/t/{chance.randbytes(100).hex()}"
    return f'<a href="{target}" style="color:#1a5fb4">{" ".join(chance.choices(_WORDS, k=9))}</a>'


def _table(cells):
    row = "".join(f'<td align="left" valign="top" style="{_CELL}">{cell}</td>' for cell in cells)
    inner = f'<table role="presentation" width="100%" cellpadding="0" cellspacing="0" border="0"><tr>{row}</tr></table>'
    return (
        f'<table role="presentation" width="600" align="center"><tr><td bgcolor="#ffffff">{inner}</td></tr></table>\n'
    )


def _mail(sender, subject, sent, html, plain=None):
    content = _part("html", html)
    if plain:
        parts = "".join(f"--{_BOUNDARY}\n{part}\n" for part in (_part("plain", plain), content))
        content = f'Content-Type: multipart/alternative; boundary="{_BOUNDARY}"\n\n{parts}--{_BOUNDARY}--\n'
    return (
        f"From: {sender}\nTo: {OWNER}\nSubject: {subject}\nDate: {format_datetime(sent)}\n"
        f"Message-ID: <{sent.timestamp()}.{sender}>\nMIME-Version: 1.0\n{content}"
    ).encode()


def _part(subtype, text):
    header = f"Content-Type: text/{subtype}; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n"
    return header + binascii.b2a_qp(text.encode()).decode()
