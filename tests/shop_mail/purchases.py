"""What was bought, and the sums that follow from it. All sums are in the smallest coin."""

import random
from dataclasses import dataclass, replace

from tests.shop_mail.shops import NAMES

_ID_FORMS = {"digits": "{:d}", "prefixed": "WB-{:d}", "leading_zeros": "{:011d}", "long": "C4417{:015d}"}


@dataclass(frozen=True)
class Line:
    name: str
    colour: str
    size: str | None
    product_number: str
    quantity: int
    price: int  # of one, as paid
    old_price: int | None
    final_sale: bool = False

    @property
    def amount(self):
        return self.price * self.quantity


@dataclass(frozen=True)
class Bill:
    lines: tuple[Line, ...]
    adds_tax: bool
    discount: int = 0
    postage: int = 0
    postage_discount: int = 0

    @property
    def subtotal(self):
        return sum(line.amount for line in self.lines)

    @property
    def added_tax(self):
        return (self.subtotal - self.discount) * 825 // 10_000 if self.adds_tax else 0

    @property
    def total(self):
        return self.subtotal - self.discount + self.postage - self.postage_discount + self.added_tax


@dataclass(frozen=True)
class Purchase:
    order_id: str
    first_name: str
    last_name: str
    bill: Bill
    tracking_numbers: tuple[str, ...]


def invent_purchase(shop, number):
    chance, features = random.Random(f"purchase {number}"), shop.features
    bill = Bill(_lines(shop, chance), shop.money.adds_tax, postage=chance.choice([0, 495, 790]))
    if features["discount"] == "on_postage":
        bill = replace(bill, postage=695, postage_discount=695)
    elif features["discount"] != "none":
        bill = replace(bill, discount=bill.subtotal * chance.choice([10, 15, 20]) // 100)
    return Purchase(
        order_id=_ID_FORMS[features["id_form"]].format(3_100_000 + number * 97 + chance.randrange(97)),
        first_name=chance.choice(NAMES["first_names"]),
        last_name=chance.choice(NAMES["last_names"]),
        bill=bill,
        tracking_numbers=_tracking_numbers(features["tracking"], chance),
    )


def invent_line(shop, chance):
    goods = shop.features["goods"]
    price = chance.randrange(9, chance.choice([60, 180, 700])) * 100 + chance.choice([0, 50, 95, 99])
    return Line(
        name=f"{chance.choice(NAMES['models'])} {chance.choice(shop.language['goods'][goods])}",
        colour=chance.choice(shop.language["colours"]),
        size=chance.choice(NAMES["sizes"][goods] or [None]),
        product_number=f"{chance.randrange(10**5, 10**7)}-{chance.randrange(100, 999)}",
        quantity=chance.choice([1, 1, 1, 2, 3]),
        price=price,
        old_price=price + chance.choice([1000, 1500, 4000]) if chance.random() < 0.6 else None,
    )


def _lines(shop, chance):
    lines = [invent_line(shop, chance) for _ in range(chance.choice([1, 1, 2, 2, 3, 5]))]
    other_sizes = [size for size in NAMES["sizes"][shop.features["goods"]] if size != lines[0].size]
    if other_sizes and chance.random() < 0.45:
        lines.insert(1, replace(lines[0], size=chance.choice(other_sizes), quantity=1))
    if shop.features["final_sale"] == "one_item":
        lines[-1] = replace(lines[-1], final_sale=True)
    if shop.features["row_per_unit"] == "yes":
        return tuple(replace(line, quantity=1) for line in lines for _ in range(line.quantity))
    return tuple(lines)


def _tracking_numbers(form, chance):
    if form == "bare_digits":
        return (_fedex_number(chance),)
    return tuple(_ups_number(chance) for _ in range({"printed": 1, "several": 2, "button": 0}[form]))


def _ups_number(chance):
    digits = chance.choices(range(10), k=15)
    check = -(sum(digits[::2]) + 2 * sum(digits[1::2])) % 10
    return "1Z" + "".join(map(str, [*digits, check]))


def _fedex_number(chance):
    digits = [7, *chance.choices(range(10), k=10)]
    check = sum(digit * (3, 1, 7)[place % 3] for place, digit in enumerate(digits)) % 11 % 10
    return "".join(map(str, [*digits, check]))
