"""One mail of a shop about a purchase, and what a reader should make of it."""

import base64
import random
import re
from dataclasses import dataclass
from html import unescape

import jinja2

from tests.mails import noon
from tests.shop_mail.envelope import envelope
from tests.shop_mail.purchases import Bill, Line, invent_line, invent_purchase
from tests.shop_mail.shops import HERE, invent_shop
from tests.shop_mail.totals import order_totals, part_totals

SENT = noon("2026-03-02")
TYPES = ("confirmation", "shipping", "confirmation", "cancellation", "confirmation", "return", "shipping", "refund")
_ABOUT_A_PART = ("cancellation", "return", "refund")
_PADDING = "<!-- padding -->"
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(HERE / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass(frozen=True)
class Item:
    name: str
    variant: tuple[str, ...]  # each must be found, in the name or the variant
    quantity: int
    amount: object  # a Decimal, or None where the mail prints no prices
    final_sale: bool


@dataclass(frozen=True)
class Sample:
    raw: bytes
    features: dict
    items: tuple[Item, ...]
    fields: dict  # only those that this mail settles


def sample(number, **fixed):
    """A mail from a shop of its own. `fixed` sets features: `sample(3, language="de", rows="columns")`."""
    shop = invent_shop(number, **fixed)
    return write_mail(shop, invent_purchase(shop, number), shop.features.get("type", TYPES[number % len(TYPES)]))


def write_mail(shop, purchase, mail_type, sent=SENT, *, adverts=(), states_policy=False):
    chance, features = random.Random(f"{purchase.order_id} {mail_type}"), shop.features
    bill, others = _part_concerned(purchase.bill, mail_type, chance)
    has_prices = mail_type in ("confirmation", "refund") or features["prices_after_confirmation"] == "yes"
    has_totals = has_prices and (features["totals"] != "none" or mail_type == "refund")
    if mail_type in _ABOUT_A_PART:
        totals = part_totals(shop, bill, is_refunded=mail_type != "return")
    else:
        totals = order_totals(shop, bill)
    blanks = {"id": purchase.order_id, "name": purchase.first_name, "shop": shop.name, "money": shop.money(5000)}
    says = {key: text.format(**blanks) for key, text in shop.says.items()}

    def link(length=90):
        return f"https://click.{shop.mail_domain}/c/{base64.urlsafe_b64encode(chance.randbytes(length)).decode()}"

    html = _TEMPLATES.get_template("mail.html").render(
        shop=shop,
        layout=features,
        says=says,
        money=shop.money,
        link=link,
        type=mail_type,
        purchase=purchase,
        lines=bill.lines,
        others=others,
        has_prices=has_prices,
        totals=totals if has_totals else [],
        recommended=[invent_line(shop, chance) for _ in range(3)],
        adverts=adverts,
        states_policy=states_policy,
    )
    html = _padded(html, int(features["kilobytes"]) * 1000)
    raw = envelope(
        f"{shop.name} <orders@{shop.mail_domain}>",
        says[f"{mail_type}_subject"],
        sent,
        html,
        _plain_part(html, features["plain_part"], f"{says['in_browser']}: {link()}"),
        reply_to=f"help@{shop.domain}" if features["sender"] == "platform" else None,
        encoding=features["encoding"],
    )
    items = tuple(_item(line, shop.money, has_prices) for line in bill.lines)
    fields = _fields(shop, purchase, mail_type, bill if has_totals else None)
    return Sample(raw, features | {"type": mail_type, "money": shop.money.form}, items, fields)


def _part_concerned(bill, mail_type, chance):
    """The bill that this mail prints, and the order's other lines."""
    if mail_type not in _ABOUT_A_PART:
        return bill, ()
    count = chance.randint(1, len(bill.lines))
    return Bill(bill.lines[:count], bill.adds_tax), bill.lines[count:]


def _item(line: Line, money, has_prices):
    variant = (line.colour, line.size) if line.size else (line.colour,)
    return Item(line.name, variant, line.quantity, money.value(line.amount) if has_prices else None, line.final_sale)


def _fields(shop, purchase, mail_type, bill):
    value = shop.money.value
    fields = {"type": mail_type, "shop": shop.domain, "order_id": purchase.order_id}
    fields["tracking_numbers"] = purchase.tracking_numbers if mail_type == "shipping" else ()
    if bill and mail_type == "refund":
        fields["refund_amount"] = value(bill.total)
    if bill and mail_type not in _ABOUT_A_PART:
        fields |= {"amount": value(bill.total), "currency": shop.money.currency}
    if bill and mail_type == "confirmation":
        fields |= {"discount": value(bill.discount), "tax": value(bill.added_tax)}
        if shop.features["totals"] != "two_cells_label_missing":  # the missing one is the postage's
            fields["postage"] = value(bill.postage - bill.postage_discount)
    return fields


def _padded(html, size):
    """Most of a real mail's bulk is tables that hold nothing."""
    spacer = _TEMPLATES.get_template("spacer.html").render()
    return html.replace(_PADDING, spacer * ((size - len(html)) // len(spacer) // html.count(_PADDING) + 1))


def _plain_part(html, form, stub):
    if form != "whole":
        return stub if form == "stub" else None
    body = re.sub(r"</(tr|p|div|h1)>|<br>", "\n", html.partition("</head>")[2].replace("\n", ""))
    return re.sub(r"\s*\n\s*", "\n", unescape(re.sub(r"(<[^>]*>)+", " ", body)))
