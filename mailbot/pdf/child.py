"""The process that opens one PDF. PDFium can hang or crash, and must never run in two threads.

It takes the file's length and bytes on standard input, answers in JSON, and ends as soon as that input is closed.
"""

import json
import math
import os
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

import pypdfium2 as pdfium

from mailbot.pdf.layout import Piece, page_text
from mailbot.reading import limits

_FACTUR_X_NAMES = ("factur-x.xml", "zugferd-invoice.xml", "xrechnung.xml")
_HYPHEN_MARKS = (0x02, 0xFFFE)  # PDFium's, for a hyphen that ends a line


def main() -> None:
    content = sys.stdin.buffer.read(int(sys.stdin.buffer.readline()))
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(ImportError, ValueError, OSError):  # not every system can limit memory
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (limits.MAX_PDF_MEMORY_BYTES,) * 2)
    try:
        answer = _read(pdfium.PdfDocument(content))
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        answer = {"fault": "It is locked with a password." if is_locked else "It is damaged."}
    except limits.UnreadableError as error:
        answer = {"fault": str(error)}
    print(json.dumps(answer), flush=True)


def _end_with_parent() -> None:
    """The system closes the pipe however the parent ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _read(document: pdfium.PdfDocument) -> dict[str, object]:
    limits.enforce(len(document), limits.MAX_PDF_PAGES, "pages")
    texts = [page.get_textpage() for page in document]
    limits.enforce(sum(text.count_chars() for text in texts), limits.MAX_VISIBLE_CHARACTERS, "characters")
    return {"pages": [page_text(_characters(text)) for text in texts], "factur_x": _factur_x(document).hex()}


def _characters(text: pdfium.PdfTextPage) -> Iterator[Piece]:
    """Those that run in the page's main direction, turned upright. The rest are stamps and notes in the margin."""
    turns = [_quarter_turns(text, index) for index in range(text.count_chars())]
    usual = max(counts := Counter(turns), key=counts.__getitem__, default=0) or 0
    for index, turn in enumerate(turns):
        code = pdfium.raw.FPDFText_GetUnicode(text, index)
        sign = "-" if code in _HYPHEN_MARKS else chr(min(code, sys.maxunicode))
        if sign.isspace():
            yield Piece(sign, 0, 0, 0, 0)
        elif turn == usual:
            left, bottom, right, top = text.get_charbox(index, loose=True)
            for _ in range(usual):
                left, bottom, right, top = bottom, -right, top, -left
            yield Piece(sign, left, right, -(top + bottom) / 2, max(top - bottom, 1))


def _quarter_turns(text: pdfium.PdfTextPage, index: int) -> int | None:
    matrix = pdfium.raw.FS_MATRIX()
    pdfium.raw.FPDFText_GetMatrix(text, index, matrix)
    turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    return round(turns) % 4 if abs(turns - round(turns)) < 0.1 else None


def _factur_x(document: pdfium.PdfDocument) -> bytes:
    for attachment in map(document.get_attachment, range(document.count_attachments())):
        with suppress(pdfium.PdfiumError):
            if attachment.get_name().lower() in _FACTUR_X_NAMES:
                data = attachment.get_data()
                return bytes(data) if len(data) <= limits.MAX_BODY_CHARACTERS else b""
    return b""


if __name__ == "__main__":
    main()
