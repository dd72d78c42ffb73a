"""The visible rows of an HTML body."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser, LexborNode

from mailbot.reading import limits
from mailbot.reading.document.rows import Hyperlink, Row
from mailbot.reading.language.normalizing import collapse, visible

_UNSEEN = {"head", "style", "script", "title", "template", "svg", "select", "-comment", "s", "del", "strike"}
_BLOCKS = {
    *("p", "div", "li", "ul", "ol", "dl", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6", "br", "hr"),
    *("blockquote", "center", "section", "article", "header", "footer", "address", "caption", "figure", "nav"),
}
_SPECIAL = {"a", "sup", "span", "pre"}
_NEED_NO_END = {"br", "hr", "img", "meta", "link", "input", "col", "area", "wbr", "source", "p", "td", "th", "tr"}
_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9]{0,15})")
_MAYBE_HIDDEN = '[hidden], .preheader, [style*="none"], [style*="hidden"], [style*="opacity"], [style*="line-through"]'
_HIDING_STYLE = re.compile(
    r"(?<![\w-])(?:display ?: ?none|visibility ?: ?hidden|(?:opacity|max-height) ?: ?0(?:px)? ?(?:[;!]|$))|line-through"
)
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


def html_rows(tree: LexborHTMLParser) -> list[Row]:
    if not tree.body:
        return []
    writer = _Writer({node.mem_id for node in tree.css(_MAYBE_HIDDEN) if _is_hidden(node)})
    writer.write(tree.body, 0)
    writer.end_row()
    return writer.rows


def _is_hidden(node: LexborNode) -> bool:
    attributes = node.attributes
    if "hidden" in attributes or "preheader" in (attributes.get("class") or "").split():
        return True
    return bool(_HIDING_STYLE.search((attributes.get("style") or "").lower()))


class _Writer:
    def __init__(self, hidden: set[int]) -> None:
        self.rows: list[Row] = []
        self._hidden = hidden
        self._pieces: list[str] = []
        self._links: list[Hyperlink] = []

    def write(self, parent: LexborNode, depth: int) -> None:
        if depth > limits.MAX_HTML_DEPTH:
            limits.enforce(depth, limits.MAX_HTML_DEPTH, "levels of HTML nesting")
        for node in parent.iter(include_text=True):
            tag = node.tag
            if tag == "-text":
                self._pieces.append(node.text_content or "")
            elif tag in _UNSEEN or (self._hidden and node.mem_id in self._hidden):
                continue
            elif tag == "tr":
                self._table_row(node, depth + 1)
            elif tag in _BLOCKS:
                self.end_row()
                first = len(self.rows)
                self.write(node, depth + 1)
                self.end_row()
                for row in self.rows[first:] if tag == "blockquote" else ():
                    row.quoted = True
            else:
                if tag in _SPECIAL:
                    self._before_inline(node)
                self.write(node, depth + 1)

    def end_row(self) -> None:
        if not self._pieces:
            return
        text = collapse("".join(self._pieces))
        self._pieces.clear()
        if text := text if text.isascii() and text.isprintable() else collapse(visible(text)):
            self.rows.append(Row(text, self._links))
            self._links = []

    def _before_inline(self, node: LexborNode) -> None:
        tag, last = node.tag, self._pieces[-1] if self._pieces else ""
        if tag == "a" and (url := node.attrs.get("href")):
            self._links.append(Hyperlink(node.text(), url.strip()))
        if tag == "sup" and re.fullmatch(r"\d\d", node.text().strip()) and _ENDS_IN_WHOLE_NUMBER.search(last[-12:]):
            self._pieces[-1] = last.rstrip() + "."  # raised cents
        elif tag in ("span", "a") and last[-1:].isalpha() and node.prev and node.prev.tag == tag:
            self._pieces.append(" " if node.text()[:1].isupper() else "")  # siblings that only a margin keeps apart
        elif tag == "pre":
            for text in node.text().splitlines():
                self._pieces.append(text)
                self.end_row()
            node.inner_html = ""

    def _table_row(self, node: LexborNode, depth: int) -> None:
        if self._pieces:
            self.end_row()
        above, cells = self.rows, []
        for cell in node.iter():
            if cell.mem_id not in self._hidden:
                self.rows = []
                self.write(cell, depth + 1)
                self.end_row()
                if self.rows:
                    self.rows[0].opens = True
                    cells.append(self.rows)
        above += cells[0] if len(cells) == 1 else _side_by_side(cells)
        self.rows = above


def _side_by_side(cells: list[list[Row]]) -> list[Row]:
    """Cells share a line, so that a label stays beside its value. Columns of several lines each follow in turn."""
    if not cells or sum(len(cell) > 1 for cell in cells) > 1:
        return [row for cell in cells for row in cell]
    tops = [cell[0] for cell in cells]
    joined = Row("\t".join(top.text for top in tops), [link for top in tops for link in top.links], opens=True)
    return [joined, *(row for cell in cells for row in cell[1:])]
