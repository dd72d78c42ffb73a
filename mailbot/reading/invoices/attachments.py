"""Which mail needs its PDFs, and which of its parts those are."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from fast_mail_parser import ParseError, parse_email

from mailbot.reading import limits
from mailbot.reading.document.document import Document
from mailbot.reading.extraction import REVERSALS
from mailbot.reading.language.cues import Cue
from mailbot.reading.reader import Examination

_OF_A_PURCHASE = (Cue.BILLED, Cue.CONFIRMED, Cue.THANKED, Cue.ORDER, Cue.ORDER_NUMBER, Cue.FOREIGN_PURCHASE)
_COVER_NOTE = 200  # characters


@dataclass(frozen=True)
class Pdf:
    pages: tuple[str, ...] = ()  # with tabs between cells
    factur_x: bytes = b""
    fault: str | None = None  # why it could not be opened, as a sentence


def needs_pdfs(examined: Examination) -> bool:
    """Whether it may be about a purchase, and its body lacks the order's number, total or items."""
    document, facts = examined.document, examined.reading.facts
    if not document or not examined.found or examined.found.from_carrier:
        return False
    if facts and facts.type in REVERSALS:
        return not any(notice.order_id for notice in facts.notices)
    if facts:
        return not all(notice.order_id and notice.amount and notice.items for notice in facts.notices)
    if Cue.NOT_GOODS in document.cues or document.headline.has(Cue.ADVERT, Cue.CART, Cue.SURVEY, Cue.ACCOUNT):
        return False
    return speaks_of_a_purchase(document) or len(document.text) < _COVER_NOTE


def speaks_of_a_purchase(document: Document) -> bool:
    return not document.cues.isdisjoint(_OF_A_PURCHASE)


def pdfs_in(raw: bytes) -> list[bytes]:
    """Known by their first bytes, whatever their type or name. Those of an attached mail count too."""
    return list(islice(_pdfs(raw, limits.MAX_FORWARD_DEPTH), limits.MAX_PDFS))


def _pdfs(raw: bytes, depth: int) -> Iterator[bytes]:
    with suppress(ParseError):
        for part in parse_email(raw, mode="lazy").attachments:
            with suppress(ParseError):
                if part.mimetype == "message/rfc822" or part.filename.lower().endswith(".eml"):
                    yield from _pdfs(part.content, depth - 1) if depth else ()
                elif b"%PDF-" in part.content[:1024]:
                    yield part.content
