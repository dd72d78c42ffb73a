"""Cards as CSV."""

import csv
import io

from mailbot.domain.card import Card, CardItem, ItemStatus, PublicCard
from mailbot.wording import one_line


def cards_csv(cards: list[Card]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(PublicCard.model_fields), lineterminator="\n")
    writer.writeheader()
    for card in cards:
        values = card.public() | {"items": "; ".join(map(_item, card.items))}
        values["pickup"] = card.pickup and [part for part in card.pickup.model_dump(mode="json").values() if part]
        writer.writerow({name: _cell(value) for name, value in values.items()})
    return text.getvalue()


def _item(item: CardItem) -> str:
    return item.description + ("" if item.status is ItemStatus.OPEN else f" [{item.status}]")


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str | list):
        return value
    text = one_line(value if isinstance(value, str) else " ".join(value))
    # A spreadsheet would run a cell that starts like a formula.
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
