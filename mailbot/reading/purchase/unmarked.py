"""Proposes the items that have no price, quantity or detail in the text: bare names, pictures, schema.org markup."""

import re
from decimal import Decimal
from itertools import takewhile

from mailbot.reading.document.layout import Line
from mailbot.reading.document.markup import Markup
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.money import WrittenMoney
from mailbot.reading.language.passage import Passage
from mailbot.reading.purchase.cells import LONGEST_NAME, OTHER_LABELS, can_be_a_name
from mailbot.reading.purchase.items import Item
from mailbot.reading.purchase.marks import read_marks
from mailbot.reading.purchase.names import is_like_a_variant, is_the_same_name
from mailbot.reading.structure import is_a_menu

_BULLET = re.compile(r"[-*•·][ \t]")
_PRICE = re.compile(r"[0-9]{1,9}(?:\.[0-9]{1,2})?")
_NOT_A_NAME = (Cue.SHIPPED, Cue.DELIVERED, Cue.CONFIRMED, Cue.RETURN, Cue.REFUNDED, Cue.ADVERT, Cue.ADDRESS_HEADING)


def bare_items(lines: list[Line]) -> list[Item]:
    """Names under a heading or a label, after a bullet, beside their own picture, or plainly a product's."""
    items: dict[str, Item] = {}
    is_first = False  # under a heading, or under a sentence that ends in a colon
    shape = None
    for index, line in enumerate(lines):
        if line.is_only_a_link or line.money:
            continue
        place, label = line.places[0], line.starts_with(Cue.ITEM_LABEL)
        colon = label and re.match(r" ?[:\t]\s*(?=\w)", line.normalized[label.end :])
        is_heading = not colon and (line.heads_a_table or bool(line.starts_with(Cue.ITEMS_HEADING)))
        is_next = shape == place.shape and bool(_BULLET.match(line.text) or (place.shape and place.pictures))
        is_pictured = (
            bool(place.pictures) and line.text.count(" ") > 1 and is_the_same_name(line.text, place.pictures[-1])
        )
        is_listed = _has_a_picture_and_a_variant(lines, index) or bool(
            is_first or colon or is_next or (is_pictured and line.text.endswith(("..", "…")))
        )
        if not is_heading and (is_listed or line.has(Cue.PRODUCT, Cue.NOT_GOODS_ITEM, Cue.MATERIAL)):
            name = _name_in(line.cut(label.end + colon.end()) if label and colon else line)
            if name and (is_listed or (_is_plainly_a_ware(name) and not _is_a_department(name, line))):
                items.setdefault(name.normalized, Item(name, lines=[line]))
                shape = place.shape
            elif is_first:
                pictured = filter(None, (_name_in(Passage(text)) for text in place.pictures if text.count(" ") > 1))
                items |= {name.normalized: Item(name) for name in pictured}
        introduces_items = line.text.endswith(":") and (
            line.has(Cue.ITEM_LABEL) or (len(line.text) < 40 and line.has(Cue.ORDER, Cue.PARCEL, Cue.RETURN))
        )
        is_first = is_heading or (
            introduces_items
            and not line.starts_with(*OTHER_LABELS, Cue.ADDRESS_HEADING)
            and not line.has(Cue.SHIPPED, Cue.DELIVERED)
        )
    return list(items.values())


def _has_a_picture_and_a_variant(lines: list[Line], index: int) -> bool:
    place, below = lines[index].places[0], lines[index + 1 : index + 3]
    if not place.pictures or len(lines[index].cells) > 1:
        return False
    inside = takewhile(lambda line: line.places[0].depth > place.depth and len(line.text) < 40, below)
    return any(line.has(Cue.VARIANT) and not line.has(Cue.PROSE, Cue.BUTTON) for line in inside)


def _name_in(text: Passage) -> Passage | None:
    for cell in text.cells[:3]:
        name = read_marks(cell, []).words
        if not name or not can_be_a_name(name) or is_like_a_variant(name) or name.has(*_NOT_A_NAME):
            continue
        is_a_ware = name.has(Cue.PRODUCT)
        is_prose = len(name.find(Cue.PROSE)) > (is_a_ware and len(name.text) > 45) or name.text.endswith(("!", "?"))
        is_a_label = (label := name.starts_with(*OTHER_LABELS)) and (label.cue is Cue.BUTTON or not is_a_ware)
        if (
            not is_prose
            and not is_a_label
            and not (name.text.endswith(".") and name.text[-2] != "." and name.text.count(" ") > 3)
        ):
            return name
    return None


def _is_plainly_a_ware(name: Passage) -> bool:
    is_a_ware = name.has(Cue.PRODUCT, Cue.NOT_GOODS_ITEM, Cue.MATERIAL)
    return is_a_ware and " " in name.text and (not name.text.endswith(".") or name.text.endswith(".."))


def _is_a_department(name: Passage, line: Line) -> bool:
    """A menu's or a footer's "Gift cards" is not what was bought."""
    is_offered = bool(line.links) or name.normalized.endswith("s")
    return is_a_menu(line) or (is_offered and name.is_only(Cue.NOT_GOODS_ITEM))


def marked_up_items(markup: Markup) -> list[Item]:
    """Prices and quantities count only if every product has one."""
    names = markup.values.get("Product.name", [])
    prices, counts = (markup.values.get(key, []) for key in ("Offer.price", "QuantitativeValue.value"))
    if len(prices) != len(names):
        names = list(dict.fromkeys(names))
    items = [Item(Passage(name[:LONGEST_NAME])) for name in names]
    for item, count in zip(items, counts if len(counts) == len(items) else (), strict=False):
        item.quantity = int(count) if re.fullmatch(r"[1-9][0-9]{0,2}", count) else None
    for item, price in zip(items, prices if len(prices) == len(items) else (), strict=False):
        if (amount := _amount(price)) is not None:
            item.amounts = list(dict.fromkeys([amount * (item.quantity or 1), amount]))
            item.amount = None if item.amounts[1:] else amount
    return items


def marked_up_total(markup: Markup) -> WrittenMoney | None:
    amount = _amount(markup.first("Order.price", "Order.totalPrice", "Invoice.totalPaymentDue") or "")
    code = markup.first("Order.priceCurrency", "Offer.priceCurrency") or ""
    return WrittenMoney(0, 0, amount, code if re.fullmatch("[A-Z]{3}", code) else None, False) if amount else None


def _amount(price: str) -> Decimal | None:
    return Decimal(price).quantize(Decimal("0.01")) if _PRICE.fullmatch(price) else None
