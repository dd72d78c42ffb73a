"""A page's rows and cells, rebuilt from where its characters stand. A PDF may draw them in any order."""

from collections.abc import Iterable
from dataclasses import dataclass

# In heights of a line.
_WORD_GAP = 0.15
_CELL_GAP = 0.75
_PARAGRAPH_GAP = 1.9

_FULL_LINE = 60  # characters


@dataclass
class Piece:
    text: str
    left: float
    right: float
    middle: float  # grows down the page
    height: float

    def is_level_with(self, other: "Piece") -> bool:
        return abs(self.middle - other.middle) <= min(self.height, other.height) / 2


def page_text(characters: Iterable[Piece]) -> str:
    """With tabs between cells, an empty line between blocks, and wrapped sentences joined."""
    rows: list[list[Piece]] = []
    for run in sorted(_runs(characters), key=lambda run: run.middle):
        if rows and rows[-1][0].is_level_with(run):
            rows[-1].append(run)
        else:
            rows.append([run])
    lines = [_line(row) for row in rows]
    return "".join(_between(lines[at - 1], line) * bool(at) + line.text for at, line in enumerate(lines))


def _runs(characters: Iterable[Piece]) -> list[Piece]:
    runs: list[Piece] = []
    space = ""
    for each in characters:
        if each.text.isspace():
            space = " "
            continue
        if runs and runs[-1].is_level_with(each) and -1 <= (each.left - runs[-1].right) / each.height <= _CELL_GAP:
            runs[-1].text += space + each.text
            runs[-1].right = each.right
        else:
            runs.append(each)
        space = ""
    return runs


def _line(row: list[Piece]) -> Piece:
    line, *rest = sorted(row, key=lambda run: run.left)
    for run in rest:
        gap = (run.left - line.right) / run.height
        line.text += ("\t" if gap > _CELL_GAP or gap < -1 else " " if gap > _WORD_GAP else "") + run.text
        line.right = run.right
    return line


def _between(above: Piece, line: Piece) -> str:
    if line.middle - above.middle > _PARAGRAPH_GAP * line.height:
        return "\n\n"
    is_prose = "\t" not in above.text + line.text and ":" not in line.text[:25] and abs(above.left - line.left) < 2
    is_cut_short = len(above.text) >= _FULL_LINE and (above.text[-1].isalpha() or line.text[0].islower())
    return " " if is_prose and is_cut_short else "\n"
