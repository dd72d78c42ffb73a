"""Items that a mail names only in its subject or in a sentence."""

import re

from mailbot.reading.classification import Classification
from mailbot.reading.document.document import Document
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import Passage

_QUOTED = re.compile(r"[\"“„«] ?([^\"“”«»]{3,120}?) ?[\"”“»]")
_CAPITALISED = re.compile(r"[A-ZÀ-Ý][\w'’-]*+(?: (?:[a-zà-ÿ]{1,3} )?[A-ZÀ-Ý\d][\w'’-]*+){0,7}")
_CUT_SHORT = re.compile(r": ([^:]{6,120}(?:\.\.\.|…))")
_NOT_A_NAME = (Cue.ORDER, Cue.PARCEL, Cue.PROSE, Cue.RETURN, Cue.REFUND_WORD, Cue.SHIPPED_WORD, Cue.DELIVERED_WORD)


def items_in_prose(document: Document, classification: Classification, shop_name: str) -> list[Passage]:
    sentences = [statement.sentence for statement in classification.in_body[:4]]
    sentences += [sentence for line in document.main[:12] for sentence in line.sentences if sentence.has(Cue.ITEM_LEAD)]
    sentences += [
        sentence for line in document.main[:4] for sentence in line.sentences if _names_your_product(sentence)
    ]
    for sentence in [*sentences, document.headline]:
        if names := [name for name in _names(sentence) if shop_name.casefold() not in name.text.casefold()]:
            return names
    return []


def _names_your_product(sentence: Passage) -> bool:
    products = (tag for tag in sentence.find(Cue.PRODUCT) if tag.start and sentence.text[tag.start].isupper())
    return any(sentence.just_before(tag.start, Cue.PROSE, reach=25) for tag in products)


def _names(sentence: Passage) -> list[Passage]:
    if marked := _QUOTED.search(sentence.text) or _CUT_SHORT.search(sentence.text):
        name = sentence.cut(*marked.span(1))
        return [] if name.has(Cue.ORDER, Cue.BUTTON, Cue.STEP) else [name]
    names = []
    for match in _CAPITALISED.finditer(sentence.text):
        start = max([match.start(), *(t.end + 1 for t in sentence.cut(0, match.end()).find(Cue.PROSE, Cue.ITEM_LEAD))])
        end = min([match.end(), *(tag.start - 1 for tag in sentence.find(*_NOT_A_NAME) if tag.start >= start)])
        name = sentence.cut(start, max(start, end))
        lead = sentence.just_before(start, Cue.ITEM_LEAD)
        # One word is a name only after an article: "order of the Heron", but not "order for Sam".
        is_led_in = lead and name.text and (" " in name.text or sentence.words_of(lead).count(" ") > 1)
        if name.has(Cue.PRODUCT, Cue.FOOD, Cue.NOT_GOODS_ITEM) or (is_led_in and not re.search(r"\d{3}", name.text)):
            names.append(name)
    return (
        names
        or [
            sentence.cut(tag.start, tag.end)
            for tag in sentence.longest(Cue.PRODUCT)
            if sentence.just_before(tag.start, Cue.PROSE, Cue.ITEM_LEAD, reach=22) and not sentence.has(Cue.NOT_GOODS)
        ][:1]
    )
