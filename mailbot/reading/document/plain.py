"""The rows of a plain-text body, with its wrapped sentences joined again."""

import html
import re

from mailbot.reading import limits
from mailbot.reading.document.rows import Hyperlink, Place, Row
from mailbot.reading.language.normalizing import collapse, visible

_URL = re.compile(r"https?://[^\s<>\"\])]+")
_ENTITY = re.compile(r"&#?\w{2,8};")  # left over where a shop makes its plain text from HTML
_COLUMN_GAP = re.compile(r"\t| {3}|\.{4,}+| \.{3} (?=[$€£\d])| {2}(?=[-$€£\d])")
_RULE = re.compile(r"[-=_*~+#.─━═—–| ]{3,}")
_QUOTE_MARKS = re.compile(r"(?:> ?)+")
_STARTS_ANEW = re.compile(r"[-*•·>\[] ?\S|\d{1,2}(?:[.)]| ?[x×]) |[^\s:]{1,25}(?: [^\s:]{1,20}){0,2} ?:(?: |$)|http")
_ENDS_IN_PRICE = re.compile(r"\d[.,]\d\d(?: ?[€$£]| [A-Z]{3})?$")
_OPEN_CLAUSE = re.compile(
    r"(?<=.{8})(?:[、はをにがでのてば]|より|から)$"
)  # Japanese mail is wrapped by hand, after these
_WRAP_WIDTHS = range(66, 101)
_LONGEST_JOIN = limits.MAX_LINE_CHARACTERS


def plain_rows(text: str) -> list[Row]:
    limits.enforce(len(text), limits.MAX_BODY_CHARACTERS, "characters in a body")
    limits.enforce(text.count("\n"), limits.MAX_VISIBLE_CHARACTERS, "lines")
    rows: list[Row] = []
    above, margin = "", 0
    for written in visible(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text)).splitlines():
        marks = _QUOTE_MARKS.match(written)
        unquoted = written[marks.end() if marks else 0 :]
        line = _with_columns(unquoted)
        if line:
            links = [Hyperlink("", url.rstrip(".,;")) for url in _URL.findall(line)]
            if (
                above
                and rows[-1].quoted == bool(marks)
                and _continues(above, line)
                and len(rows[-1].text) < _LONGEST_JOIN
            ):
                rows[-1].text += " " + line
                rows[-1].links += links
            else:
                indent = len(unquoted) - len(unquoted.lstrip())
                margin = min(margin, indent) if above else indent
                places = _places(line, rows[-1].places[-1].order + 1 if rows else 0, bool(above) + (indent > margin))
                rows.append(Row(line, links, opens=not above, quoted=bool(marks), places=places))
        above = line
    return rows


def _places(line: str, order: int, depth: int) -> list[Place]:
    """The blocks of plain text are, from the outside in: a paragraph, a line with those indented under it, a line."""
    last = line.count("\t")
    return [Place(order + n, 3 if n else depth, column=last - n if last else None) for n in range(last + 1)]


def _with_columns(line: str) -> str:
    if _RULE.fullmatch(line):
        return ""
    if line.count("|") > 2 and line.lstrip().startswith("|"):
        line = line.replace("|", "\t")  # a table drawn with characters
    return "\t".join(filter(None, (collapse(cell) for cell in _COLUMN_GAP.split(line) if cell.strip(". "))))


def _continues(above: str, line: str) -> bool:
    if "\t" not in above + line and _OPEN_CLAUSE.search(above):
        return "：" not in line and line[0].isalnum()
    if "\t" in above or "\t" in line or _STARTS_ANEW.match(line) or above.endswith(("!", "?", ">")):
        return False
    if line[0].islower() and len(above) >= 30 and not _ENDS_IN_PRICE.search(above):
        return True
    if above.endswith("."):
        return False
    was_full = len(above) + 1 + len(line.split(" ", 1)[0]) >= _WRAP_WIDTHS.start and len(above) in range(
        45, _WRAP_WIDTHS.stop
    )
    return was_full and not _ENDS_IN_PRICE.search(above) and not _ENDS_IN_PRICE.search(line)
