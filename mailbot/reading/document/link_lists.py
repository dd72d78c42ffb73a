"""Long lists of links are adverts and menus. Most of their links can go before the mail is laid out and tagged."""

import re
from bisect import bisect_right
from itertools import accumulate

from selectolax.lexbor import LexborNode

from mailbot.reading.language.cues import Cue
from mailbot.reading.language.money import find_money
from mailbot.reading.language.normalizing import collapse, normalize, visible
from mailbot.reading.language.passage import Passage
from mailbot.reading.language.tagging import Tagger

_ALWAYS_READ = 10  # links inside lists, in one mail: a list of goods can be nothing but links too
_LONGEST_LINK = 200  # characters; a longer one may hold a whole block
_FACTS_OF_AN_ITEM = 6  # some shops make each of them a link
_MATTERS = Tagger(
    (
        *(Cue.RETURN, Cue.RETURN_PAGE, Cue.POLICY_PAGE, Cue.FINAL_SALE, Cue.ALL_SALES_FINAL),
        *(Cue.ORDER_NUMBER, Cue.TRACKING_NUMBER, Cue.TRACK, Cue.QUANTITY, Cue.RECOMMENDATIONS, Cue.FOOTER),
    )
)
_LETTER_OR_DIGIT = re.compile(r"\w")
_DIGIT = re.compile(r"[0-9]")
_KEY_OR_QUANTITY = re.compile(r"\d{5}|\d{4}[ -]\d{4}|\d ?[x×]|[x×:] ?\d")


def drop_idle_links(body: LexborNode) -> None:
    links = [(node, text) for node in body.css("a") if 0 < len(text := node.text().strip()) <= _LONGEST_LINK]
    if len(links) <= _ALWAYS_READ:
        return
    texts = [text for _, text in links]
    if inside := _among_links(texts, body.text())[_ALWAYS_READ:]:
        for place in set(inside) - _that_may_matter(texts):
            links[place][0].decompose(recursive=False)


def _among_links(texts: list[str], whole: str) -> list[int]:
    """The places of the links that have two more on each side, with no other words between."""
    places, run, end = [], 0, 0
    for place, text in enumerate(texts):
        if (start := whole.find(text, end)) < 0:
            return []  # links inside links
        run = 1 if _LETTER_OR_DIGIT.search(whole, end, start) else run + 1
        end = start + len(text)
        if run >= 5:
            places.append(place - 2)
    return places


def _that_may_matter(texts: list[str]) -> set[int]:
    """With their neighbours, so that each is read beside the same words as before."""
    plain = [collapse(text).lower() if text.isascii() else normalize(collapse(visible(text))) for text in texts]
    joined, ends = "\n".join(plain), list(accumulate(len(text) + 1 for text in plain))
    reaches = [
        (bisect_right(ends, tag.start), _FACTS_OF_AN_ITEM if tag.cue is Cue.QUANTITY else 1)
        for tag in _MATTERS.find(joined)
    ]
    with_digits = {bisect_right(ends, digit.start()) for digit in _DIGIT.finditer(joined)}
    reaches += [(place, _FACTS_OF_AN_ITEM) for place in with_digits if _has_a_value(plain[place])]
    return {near for place, reach in reaches for near in range(place - reach, place + reach + 1)}


def _has_a_value(normalized: str) -> bool:
    return bool(_KEY_OR_QUANTITY.search(normalized) or find_money(Passage(normalized, normalized)))
