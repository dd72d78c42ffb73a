"""The XML that a Factur-X or ZUGFeRD 2 invoice carries inside its PDF."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from mailbot.domain.item import LineItem
from mailbot.domain.notice import Charges, Notice
from mailbot.reading.language.normalizing import collapse, visible

_CREDIT_NOTES = ("81", "83", "261", "262", "381", "396", "532")
_SUMS = "SpecifiedTradeSettlementHeaderMonetarySummation"
_LONGEST_VALUE = 200
_MOST_ITEMS = 200


@dataclass(frozen=True)
class FacturX:
    notice: Notice
    is_credit_note: bool


def read_factur_x(xml: bytes) -> FacturX | None:
    """None if it is broken, has a DTD or is another kind of XML."""
    root = _parse(xml)
    if root is None or root.tag != "CrossIndustryInvoice":
        return None
    total, currency = _text(root, f"{_SUMS}/GrandTotalAmount"), _text(root, "InvoiceCurrencyCode")
    ids = [_text(root, f"{party}OrderReferencedDocument/IssuerAssignedID") for party in ("Buyer", "Seller")]
    lines = root.findall(".//IncludedSupplyChainTradeLineItem")[:_MOST_ITEMS]
    notice = Notice(
        order_id=next(filter(None, ids), None),
        items=tuple(filter(None, map(_item, lines))),
        amount=_number(total),
        currency=currency if re.fullmatch("[A-Z]{3}", currency) else None,
        charges=Charges(
            discount=_number(_text(root, f"{_SUMS}/AllowanceTotalAmount")),
            tax=_number(_text(root, f"{_SUMS}/TaxTotalAmount")),
            postage=_number(_text(root, f"{_SUMS}/ChargeTotalAmount")),
        ),
        purchase_date=_day(_text(root, "ExchangedDocument/IssueDateTime/DateTimeString")),
        # Shops often give the day of dispatch here. Taken for the delivery, it would show a parcel as arrived.
        ship_date=_day(_text(root, "ActualDeliverySupplyChainEvent//DateTimeString")),
    )
    return FacturX(notice, _text(root, "ExchangedDocument/TypeCode") in _CREDIT_NOTES or total.startswith("-"))


def _parse(xml: bytes) -> Element | None:
    def refuse(*_: object) -> None:
        raise ValueError("A DTD can define entities that fill the memory.")

    tree, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse
    parser.StartElementHandler = lambda name, _: tree.start(name.rpartition(":")[2], {})
    parser.EndElementHandler = lambda name: tree.end(name.rpartition(":")[2])
    parser.CharacterDataHandler = tree.data
    try:
        parser.Parse(xml, True)
    except (expat.ExpatError, ValueError, LookupError):
        return None
    return tree.close()


def _item(line: Element) -> LineItem | None:
    name, count = _text(line, "SpecifiedTradeProduct/Name"), _number(_text(line, "BilledQuantity"))
    amount = _text(line, "LineTotalAmount")
    if not name or amount.startswith("-"):
        return None
    return LineItem(name=name, quantity=int(count) if count and not count % 1 else None, amount=_number(amount))


def _text(element: Element, path: str) -> str:
    return collapse(visible(element.findtext(f".//{path}", "")))[:_LONGEST_VALUE]


def _number(text: str) -> Decimal | None:
    is_plain = re.fullmatch(r"[0-9]{1,9}(?:\.[0-9]{1,6})?", text)
    return (Decimal(text).quantize(Decimal("0.01")) or None) if is_plain else None


def _day(text: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text)
    return None
