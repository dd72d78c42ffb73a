"""The visible rows of an HTML body, each cell with its place."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser, LexborNode

from mailbot.reading import limits
from mailbot.reading.document.link_lists import drop_idle_links
from mailbot.reading.document.plain import plain_rows
from mailbot.reading.document.rows import Hyperlink, Place, Row
from mailbot.reading.document.styles import CssDisplay, displays, is_bold
from mailbot.reading.language.normalizing import collapse, visible

_UNSEEN = {"head", "style", "script", "title", "template", "svg", "select", "-comment"}
_BLOCKS = {
    *("p", "div", "li", "ul", "ol", "dl", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6", "br", "hr"),
    *("blockquote", "center", "section", "article", "header", "footer", "address", "caption", "figure", "nav"),
}
_SPECIAL = {"a", "sup", "span", "pre", "img"}
_NEED_NO_END = {"br", "hr", "img", "meta", "link", "input", "col", "area", "wbr", "source", "p", "td", "th", "tr"}
_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9]{0,15})")
_SMALLEST_PICTURE = 30  # pixels; below that it is an icon or a spacer
_MOST_PICTURES = 20  # in a row, with no text between them
_LONGEST_LABEL = 250  # how longer text looks does not matter
_DEEPEST_SPACER = 60
_SMALL_ENOUGH_TO_PARSE = 4000  # tags
_ENDS_IN_WHOLE_NUMBER = re.compile(r"(?<![\d.,])[\d.,]*\d ?$")


def parse_html(html: str) -> LexborHTMLParser:
    limits.enforce(len(html), limits.MAX_BODY_CHARACTERS, "characters in a body")
    if html.count("<") > _SMALL_ENOUGH_TO_PARSE:
        _refuse_deep_nesting(html)
    return LexborHTMLParser(html)


def _refuse_deep_nesting(html: str) -> None:
    """Before parsing, because an HTML parser takes quadratic time in the depth."""
    limits.enforce(html.count("<"), limits.MAX_HTML_TAGS, "HTML tags")
    still_open: Counter[str] = Counter()
    depth = 0
    for closes, name in _TAG.findall(html.lower()):
        if name not in _NEED_NO_END and (still_open[name] or not closes):
            step = -1 if closes else 1
            still_open[name] += step
            depth += step
            limits.enforce(depth, limits.MAX_HTML_DEPTH, "levels of HTML nesting")


def html_rows(tree: LexborHTMLParser, *, with_hidden: bool = False) -> list[Row]:
    if not tree.body:
        return []
    drop_idle_links(tree.body)
    writer = _Writer({} if with_hidden else displays(tree), _around_pictures(tree.body))
    writer.write(tree.body, 0)
    writer.end_row(0)
    return writer.rows


def _around_pictures(body: LexborNode) -> set[int]:
    found = set()
    for picture in body.css("img"):
        node = picture.parent
        while node and node.mem_id not in found:
            found.add(node.mem_id)
            node = node.parent
    return found


class _Writer:
    def __init__(self, displayed: dict[int, CssDisplay], around_pictures: set[int]) -> None:
        self.rows: list[Row] = []
        self._displayed = displayed
        self._around_pictures = around_pictures
        self._pieces: list[str] = []
        self._links: list[Hyperlink] = []
        self._next = Place()  # of the text that is being written, or comes next
        self._in_link = False

    def write(self, parent: LexborNode, depth: int) -> None:
        if depth > limits.MAX_HTML_DEPTH:
            limits.enforce(depth, limits.MAX_HTML_DEPTH, "levels of HTML nesting")
        for node in parent.iter(include_text=True):
            tag = node.tag
            if tag == "-text":
                text = node.text_content or ""
                if self._pieces:
                    self._pieces.append(text)
                elif text and not text.isspace():
                    self._start_row(text, parent, depth)
            elif tag in _UNSEEN or (display := self._displayed.get(node.mem_id)) is CssDisplay.HIDDEN:
                continue
            elif display is CssDisplay.STRUCK:
                self._next.struck = collapse(node.text())
            elif tag in ("tr", "table") and self._is_blank(node, depth):
                self.end_row(depth if tag == "tr" else depth + 2)
            elif tag == "tr":
                self._table_row(node, depth)
            elif tag in _BLOCKS or display is CssDisplay.BLOCK:
                self._block(node, tag, depth)
            elif tag in _SPECIAL:
                self._inline(node, tag, depth)
            else:
                self.write(node, depth + 1)

    def end_row(self, depth: int) -> None:
        """At the edge of a block that lies this deep."""
        if self._pieces:
            text = collapse("".join(self._pieces))
            self._pieces.clear()
            if text := text if text.isascii() and text.isprintable() else collapse(visible(text)):
                self.rows.append(Row(text, self._links, places=[self._next]))
                self._links, self._next = [], Place(self._next.order + 1, depth)
        if depth < self._next.depth:
            self._next.depth = depth

    def _is_blank(self, node: LexborNode, depth: int) -> bool:
        """Most of a mail's tables only make space. Asking costs time at each level, so very deep ones are walked."""
        return depth < _DEEPEST_SPACER and node.mem_id not in self._around_pictures and not node.text().strip()

    def _start_row(self, text: str, parent: LexborNode, depth: int) -> None:
        self._pieces.append(text)
        place = self._next
        place.is_link, place.is_bold = self._in_link, len(text) <= _LONGEST_LABEL and is_bold(parent)
        place.shape = (depth, parent.tag, place.is_bold)

    def _block(self, node: LexborNode, tag: str | None, depth: int) -> None:
        self.end_row(depth)
        first = len(self.rows)
        if tag == "a":
            self._inline(node, tag, depth)
        else:
            self.write(node, depth + 1)
        self.end_row(depth)
        for row in self.rows[first:] if tag == "blockquote" else ():
            row.quoted = True

    def _inline(self, node: LexborNode, tag: str | None, depth: int) -> None:
        if tag == "img":
            return self._picture(node)
        if tag == "pre":
            return self._preformatted(node, depth)
        last, was_in_link = self._pieces[-1] if self._pieces else "", self._in_link
        if tag == "a" and (url := node.attrs.get("href")):
            self._links.append(Hyperlink(node.text(), url.strip()))
            self._in_link = True
        if tag == "sup" and re.fullmatch(r"\d\d", node.text().strip()) and _ENDS_IN_WHOLE_NUMBER.search(last[-12:]):
            self._pieces[-1] = last.rstrip() + "."  # raised cents
        elif tag in ("span", "a") and last[-1:].isalpha() and node.prev and node.prev.tag == tag:
            self._pieces.append(" " if node.text()[:1].isupper() else "")  # siblings that only a margin keeps apart
        self.write(node, depth + 1)
        self._in_link = was_in_link
        return None

    def _picture(self, node: LexborNode) -> None:
        attributes = node.attributes
        sizes = (attributes.get("width"), attributes.get("height"))
        is_small = any(size and len(size) < 3 and size.isdecimal() and int(size) < _SMALLEST_PICTURE for size in sizes)
        if not is_small and not self._pieces:
            text = collapse(visible((attributes.get("alt") or "")[:_LONGEST_LABEL]))
            self._next.pictures = (*self._next.pictures[-_MOST_PICTURES:], text)

    def _preformatted(self, node: LexborNode, depth: int) -> None:
        self.end_row(depth)
        for row in plain_rows(node.text()):
            for place in row.places:
                place.order, place.depth = self._next.order, place.depth + depth
                self._next.order += 1
            self.rows.append(row)

    def _table_row(self, node: LexborNode, depth: int) -> None:
        self.end_row(depth)
        above, cells = self.rows, {}
        shown = [cell for cell in node.iter() if cell.tag in ("td", "th")]
        for number, cell in enumerate(shown, 1):
            if self._displayed.get(cell.mem_id) not in (CssDisplay.HIDDEN, CssDisplay.STRUCK):
                self.rows = []
                self.write(cell, depth + 2)
                self.end_row(depth + 1)
                if self.rows:
                    self.rows[0].opens = True
                    cells[len(shown) - number] = self.rows
        self.end_row(depth)
        if len(cells) > 1:
            _note_columns(cells)
        above += _side_by_side(list(cells.values()))
        self.rows = above


def _note_columns(cells: dict[int, list[Row]]) -> None:
    for column, rows in cells.items():
        for row in rows:
            for place in row.places:
                if place.column is None:
                    place.column = column


def _side_by_side(cells: list[list[Row]]) -> list[Row]:
    """Cells share a line, so that a label stays beside its value. Columns of several lines each follow in turn."""
    if len(cells) == 1:
        return cells[0]
    if not cells or sum(len(cell) > 1 for cell in cells) > 1:
        return [row for cell in cells for row in cell]
    tops = [cell[0] for cell in cells]
    links, places = [link for top in tops for link in top.links], [place for top in tops for place in top.places]
    joined = Row("\t".join(top.text for top in tops), links, opens=True, places=places)
    return [joined, *(row for cell in cells for row in cell[1:])]
