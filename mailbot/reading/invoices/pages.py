"""The part of a PDF that is an invoice. Terms and forms hold sums and periods that are not this order's."""

from mailbot.reading.language.cues import Cue
from mailbot.reading.language.money import find_money
from mailbot.reading.language.passage import Passage

_LONGEST_TITLE = 70  # characters
_LONGEST_NOTE = 800  # more small print than this is a text of its own
_TITLE_LINES = 25  # addresses may stand above a title


def invoice_text(pages: tuple[str, ...]) -> str:
    kept: list[Passage] = []
    follows_the_invoice = False
    for page in pages:
        lines = [Passage(line) for line in page.split("\n")]
        own = _above_the_terms(lines)
        names_itself = any(_title(line, Cue.ORDER_NUMBER, Cue.ORDER, Cue.BILLED, Cue.CONFIRMED) for line in own)
        has_prices = any(map(_is_priced, own))
        if is_kept := (has_prices and names_itself) or (follows_the_invoice and (has_prices or _is_a_note(own))):
            kept += own
        follows_the_invoice = is_kept and len(own) == len(lines)
    return "\n".join(line.text for line in kept)


def is_a_credit_note(pages: tuple[str, ...]) -> bool:
    """By its title, which no sum stands beside: "Credit note  -20.00" is a row of an invoice."""
    lines = map(Passage, [line for page in pages[:1] for line in page.split("\n") if line][:_TITLE_LINES])
    return any(_title(line, Cue.CREDIT_NOTE) and not find_money(line) for line in lines)


def _above_the_terms(lines: list[Passage]) -> list[Passage]:
    """A few lines of terms on the invoice's own page are the shop's note to this buyer, and stay."""
    for place, line in enumerate(lines):
        if len(line.cells) == 1 and _title(line, Cue.LEGAL_HEADING):
            return lines if any(map(_is_priced, lines[:place])) and _is_a_note(lines[place:]) else lines[:place]
    return lines


def _title(line: Passage, *cues: Cue) -> bool:
    return any(len(cell.text) <= _LONGEST_TITLE and cell.has(*cues) for cell in line.cells)


def _is_priced(line: Passage) -> bool:
    is_a_row = len(line.cells) > 1 or (len(line.text) <= _LONGEST_TITLE and not line.text.endswith("."))
    return is_a_row and bool(find_money(line))


def _is_a_note(lines: list[Passage]) -> bool:
    return sum(len(line.text) for line in lines) <= _LONGEST_NOTE
