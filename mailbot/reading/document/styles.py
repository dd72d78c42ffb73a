"""What an HTML body's styles do to its text on a wide screen: hide it, strike it out, set it apart, make it bold."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from selectolax.lexbor import LexborHTMLParser, LexborNode

_MAYBE_STYLED = (
    '[hidden], .preheader, s, del, strike, [style*="display" i][style*="none"], [style*="hidden"], '
    '[style*="opacity"], [style*="line-through"], :is(span, a, b, strong, small, font)[style*="block"]'
)
_HIDES = re.compile(
    r"(?<![\w-])(?:display ?: ?none|visibility ?: ?hidden|(?:opacity|max-height) ?: ?0(?:px)? ?(?:[;!]|$))"
)
_BLOCK = re.compile(r"display ?: ?block")
_BOLD_TAGS = {"b", "strong", "th", "h1", "h2", "h3", "h4", "h5", "h6"}
_BOLD = re.compile(r"font-weight ?: ?(?:bold|[6-9]00)")
_UP_TO_A_BRACE = re.compile(r"([^{}]*+)([{}]|$)")
_COMMENT = re.compile(r"/\*(?:[^*]++|\*(?!/))*+(?:\*/)?|<!--|-->")
_CLASS_SELECTOR = re.compile(r"[a-z]{0,8}\.[A-Za-z_][A-Za-z0-9_-]{0,60}")
_MOST_SELECTORS = 40


class CssDisplay(Enum):
    HIDDEN = auto()
    STRUCK = auto()
    BLOCK = auto()  # an inline element on a line of its own


def displays(tree: LexborHTMLParser) -> dict[int, CssDisplay]:
    """By `mem_id`, for the elements that are not shown as their tag says."""
    found = {}
    for display, selectors in _class_rules(tree).items():
        for node in tree.css(", ".join(selectors[:_MOST_SELECTORS])):
            if display is CssDisplay.STRUCK or "display" not in (node.attrs.get("style") or ""):
                found[node.mem_id] = display
    for node in tree.css(_MAYBE_STYLED):
        if own := _own_display(node):
            found[node.mem_id] = own
    return found


def _own_display(node: LexborNode) -> CssDisplay | None:
    attributes = node.attributes
    style = (attributes.get("style") or "").lower()
    if "hidden" in attributes or "preheader" in (attributes.get("class") or "").split() or _HIDES.search(style):
        return CssDisplay.HIDDEN
    if "line-through" in style or node.tag in ("s", "del", "strike"):
        return CssDisplay.STRUCK
    return CssDisplay.BLOCK if node.tag not in ("img", "pre") and _BLOCK.search(style) else None


def _class_rules(tree: LexborHTMLParser) -> dict[CssDisplay, list[str]]:
    """A class counts as hidden only if no other rule, for whatever screen, may be what shows it on a wide one."""
    found: dict[CssDisplay, list[str]] = {}
    sheet = _COMMENT.sub("", " ".join(node.text() for node in tree.css("style")))
    rules = list(_rules(sheet)) if "none" in sheet or "line-through" in sheet else []
    shown = " ".join(
        selectors
        for condition, selectors, style in rules
        if "display" in style and not _HIDES.search(style) and "max-" not in condition
    )
    for condition, selectors, style in rules:
        display = CssDisplay.HIDDEN if _HIDES.search(style) else CssDisplay.STRUCK if "line-through" in style else None
        for selector in map(str.strip, selectors.split(",") if display and not condition else ()):
            if display and _CLASS_SELECTOR.fullmatch(selector) and selector[selector.index(".") :] not in shown:
                found.setdefault(display, []).append(selector)
    return found


def _rules(sheet: str) -> Iterator[tuple[str, str, str]]:
    """Each with the "@media" condition around it, if any, its selectors and its declarations."""
    around: list[str] = []
    for text, brace in _UP_TO_A_BRACE.findall(sheet):
        if brace == "{":
            around.append(text.rpartition(";")[2])
        elif around:
            selectors = around.pop()
            yield around[0] if around else "", selectors, text.lower().strip()


def is_bold(element: LexborNode) -> bool:
    """By its own tag or style, or by its parent's."""
    for node in (element, element.parent):
        if node and (node.tag in _BOLD_TAGS or _BOLD.search(node.attrs.get("style") or "")):
            return True
    return False
