"""Invented mail in bulk: purchases as heavy as real ones, and the rest of a busy mailbox."""

import random
from datetime import UTC, datetime, timedelta

from tests.shop_mail.envelope import envelope
from tests.shop_mail.generator import write_mail
from tests.shop_mail.purchases import invent_purchase
from tests.shop_mail.shops import LANGUAGES, invent_shop

SPAN = timedelta(days=110)  # all of it inside the default backfill
SHOPS = 100

_WORDS = LANGUAGES["en"]["adverts"].split()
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


def usual(order, mail_type, sent):
    """60 KB and some 250 words, as shops' own mail is built. Half of the adverts are in all of the shop's mail."""
    shop = _shop(order, plain_part="whole")
    return _written(shop, order, mail_type, sent, _adverts(shop.name, 10) + _adverts(f"{order} {mail_type}", 10))


def wordy(order, mail_type, sent):
    """60 KB in some 200 rows, mostly links. No advert is in two mails, so remembering lines does not help."""
    shop = _shop(order, plain_part="none", picture_links="short")
    return _written(shop, order, mail_type, sent, _adverts(f"{order} {mail_type}", 175))


def light(order, mail_type, sent, item="Wool jacket"):
    """A few lines, so that reading costs next to nothing."""
    subject = f"Your order #{100_000 + order} has been {'delivered' if mail_type == 'delivery' else 'confirmed'}"
    lines = [subject, f"{item} x 1 $120.00", "Total: $120.00", "You can return it within 30 days of delivery."]
    return envelope(f"orders@shop{order % SHOPS}.example", subject, sent, "<br>".join(lines))


def order_id(order):
    """In a usual or wordy mail."""
    return invent_purchase(_shop(order), order).order_id


def purchases(count, write=usual):
    """(raw, received) for a confirmation and a delivery of each order."""
    start = datetime.now(UTC) - SPAN
    for number in range(count):
        sent = start + SPAN * number / count
        yield write(number // 2, "delivery" if number % 2 else "confirmation", sent), sent


def others(count):
    """Short, so that 100,000 fit on any disk. A quarter are promotions that speak of orders and shipping."""
    chance, start = random.Random(2), datetime.now(UTC) - SPAN
    for number in range(count):
        sent, subject = start + SPAN * number / count, chance.choice(_OTHER_SUBJECTS)
        html = f"<h1>{subject}</h1><p>{' '.join(chance.choices(_WORDS, k=80))}</p><p>Unsubscribe</p>"
        yield envelope(f"hello@sender{number % 900}.example", subject, sent, html), sent


def _shop(order, **fixed):
    """Every order has to end as a dated card, so the features that only test the reader's reach are left out."""
    return invent_shop(order % SHOPS, language="en", sender="subdomain", final_sale="no", kilobytes="60", **fixed)


def _written(shop, order, mail_type, sent, adverts):
    return write_mail(shop, invent_purchase(shop, order), mail_type, sent, adverts=adverts, states_policy=True).raw


def _adverts(seed, count):
    chance = random.Random(seed)
    texts = (" ".join(chance.choices(_WORDS, k=chance.randint(3, 9))).capitalize() for _ in range(count))
    return [f"{text} {chance.randint(2, 60)}%" if chance.random() < 0.1 else text for text in texts]
