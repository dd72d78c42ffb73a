"""The links to the shop's return page and to tracking. They are shown, never fetched."""

import re
from collections.abc import Iterator

from mailbot.reading import limits
from mailbot.reading.document.document import Document
from mailbot.reading.document.layout import Line
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.normalizing import collapse
from mailbot.reading.language.passage import Passage

_SAFE = re.compile(r"https://[A-Za-z0-9.-]+(?::\d+)?(?:[/?#][!#-;=?-~]*)?")


def return_link(document: Document) -> str | None:
    return next(_links_about(document.lines, Cue.RETURN_PAGE), None) or next(
        _links_about(document.lines, Cue.RETURN), None
    )


def tracking_link(document: Document, numbers: list[str]) -> str | None:
    urls = document.markup.all("ParcelDelivery.trackingUrl")
    for line in document.main if numbers else ():
        urls += [link.url for link in line.links if numbers[0] in link.url or numbers[0] in link.text.replace(" ", "")]
    return next(filter(_is_safe, urls), None) or next(_links_about(document.main, Cue.TRACK), None)


def _is_safe(url: str) -> bool:
    return len(url) <= limits.MAX_LINK_CHARACTERS and bool(_SAFE.fullmatch(url))


def _links_about(lines: list[Line], cue: Cue) -> Iterator[str]:
    for above, line in zip([None, *lines], lines, strict=False):
        about = above if above and line.is_only_a_link else line
        if not about.has(cue):
            continue
        for link in line.links:
            # A link with no words of its own, or only "here", is about whatever its line is about.
            text = collapse(link.text)[:200]
            is_meant = Passage(text).has(cue) or (len(line.links) == 1 and len(text) < 11 and "@" not in text)
            if (is_meant or text == link.url or not text) and _is_safe(link.url):
                yield link.url
