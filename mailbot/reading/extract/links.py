"""The links to the shop's return page, its policy and tracking. They are shown, never fetched."""

import re
from collections.abc import Iterator

from mailbot.reading import limits
from mailbot.reading.document.document import Document
from mailbot.reading.document.layout import Line
from mailbot.reading.extract.carriers import carriers_page
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.normalizing import collapse
from mailbot.reading.language.passage import Passage

_SAFE = re.compile(r"https://[A-Za-z0-9.-]+(?::\d+)?(?:[/?#][!#-;=?-~]*)?")
_POLICY_PATH = re.compile(r"/(?:(?:refund|return)s?[-_]?(?:and[-_])?(?:policy|exchanges)|widerruf)", re.IGNORECASE)
_LONGEST_LABEL = 200


def return_link(document: Document) -> str | None:
    return next(_links_about(document.lines, Cue.RETURN_PAGE), None) or next(
        _links_about(document.lines, Cue.RETURN), None
    )


def policy_link(document: Document) -> str | None:
    """The one that is called the policy, else one whose path says so, else a footer's bare "Returns"."""
    lines = document.lines
    labelled = [
        pair
        for above, line in zip([None, *lines], lines, strict=False)
        if line.has(Cue.POLICY_PAGE, Cue.RETURN) or line.is_only_a_link
        for pair in _labelled_links(line, above)
    ]
    urls = [url for label, url in labelled if label.has(Cue.POLICY_PAGE)]
    urls += [link.url for link in document.links if _POLICY_PATH.search(link.url)]
    urls += [url for label, url in labelled if label.is_only(Cue.RETURN, Cue.AND)]
    return next(filter(_is_safe, urls), None)


def _labelled_links(line: Line, above: Line | None) -> Iterator[tuple[Passage, str]]:
    """A link that is written out is labelled by the words before it, and a lone "here" by its line."""
    position = 0
    for link in line.links:
        label = collapse(link.text)
        if line.is_only_a_link:
            label = above.text if above and not above.links else ""
        elif label in ("", link.url) and (start := line.text.find(link.url, position)) >= 0:
            label, position = line.text[position:start], start + len(link.url)
        elif len(line.links) == 1 and len(label) < 5:
            label = line.text
        yield Passage(label[-_LONGEST_LABEL:]), link.url


def tracking_link(document: Document, numbers: list[str]) -> str | None:
    """The mail's own, or else the carrier's page for the number."""
    urls = document.markup.all("ParcelDelivery.trackingUrl")
    for line in document.main if numbers else ():
        urls += [link.url for link in line.links if numbers[0] in link.url or numbers[0] in link.text.replace(" ", "")]
    own = next(filter(_is_safe, urls), None) or next(_links_about(document.main, Cue.TRACK), None)
    return own or (carriers_page(numbers[0], f"{document.sender} {document.text}") if numbers else None)


def _is_safe(url: str) -> bool:
    return len(url) <= limits.MAX_LINK_CHARACTERS and bool(_SAFE.fullmatch(url))


def _links_about(lines: list[Line], cue: Cue) -> Iterator[str]:
    for above, line in zip([None, *lines], lines, strict=False):
        about = above if above and line.is_only_a_link else line
        if not about.has(cue):
            continue
        for link in line.links:
            # A link with no words of its own, or only "here", is about whatever its line is about.
            text = collapse(link.text)[:_LONGEST_LABEL]
            is_meant = Passage(text).has(cue) or (len(line.links) == 1 and len(text) < 11 and "@" not in text)
            if (is_meant or text == link.url or not text) and _is_safe(link.url):
                yield link.url
