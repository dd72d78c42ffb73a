"""Cards as a table for the terminal."""

import shutil
from collections.abc import Sequence
from datetime import date

from rich.cells import cell_len, set_cell_size

from mailbot.domain.card import Card, DeadlineSource, Status
from mailbot.views.refund import RefundView
from mailbot.wording import full_day, money, one_line

_HEADINGS = ("Code", "Shop", "Item", "Amount", "Last day", "Status")
_SHOP, _ITEM, _AMOUNT = 1, 2, 3
_GAP = "  "


def cards_table(cards: list[Card], today: date) -> str:
    """Open cards first, the most urgent on top. Laid out here because Rich takes a second per thousand rows."""
    ordered = sorted(cards, key=lambda card: (not card.is_open, (card.is_open and card.return_by_date) or date.max))
    rows = [_HEADINGS, *(_row(card, today) for card in ordered)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    widths[_SHOP] = min(widths[_SHOP], 20)
    spare = shutil.get_terminal_size((120, 24)).columns - sum(widths) - len(_GAP) * (len(widths) - 1)
    widths[_ITEM] = min(widths[_ITEM], max(widths[_ITEM] + spare, 14))
    lines = [_line(row, widths) for row in rows]
    lines.insert(1, _GAP.join("─" * width for width in widths))
    legend = []
    if any(card.provisional for card in cards):
        legend.append("≥ means no earlier than: the day that the window counts from is not known yet.")
    if any(card.deadline_source is DeadlineSource.LAW for card in cards):
        legend.append("§ means at least until: the law gives you this long to tell the shop.")
    return "\n".join([*lines, "", *legend] if legend else lines)


def _row(card: Card, today: date) -> tuple[str, ...]:
    last_day = "final sale" if card.final_sale else "unknown"
    if card.return_by_date:
        is_legal = card.deadline_source is DeadlineSource.LAW
        last_day = "§ " * is_legal + "≥ " * card.provisional + full_day(card.return_by_date, today)
    amount = "" if card.amount is None else money(card.amount, card.currency)
    status = ", ".join(filter(None, [_status(card), RefundView(card, today).headline]))
    return card.code, one_line(card.merchant_display_name), one_line(card.title), amount, last_day, status


def _status(card: Card) -> str:
    if card.status is Status.EXPIRING_SOON:
        return {0: "last day", 1: "1 day left"}.get(card.days_remaining or 0, f"{card.days_remaining} days left")
    if card.may_have_closed:
        return "may have closed"
    return "parcel only" if card.partial and card.is_open else card.status.value


def _line(row: Sequence[str], widths: list[int]) -> str:
    cells = [
        set_cell_size(text, width - 1) + "…" if cell_len(text) > width else set_cell_size(text, width)
        for text, width in zip(row, widths, strict=True)
    ]
    cells[_AMOUNT] = row[_AMOUNT].rjust(widths[_AMOUNT])
    return _GAP.join(cells).rstrip()
