"""Items that a reversal names only in a sentence: "we received your Oxford shirt, size M"."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from mailbot.reading.document.document import Document
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import Passage
from mailbot.reading.language.vocabulary import any_of, languages, numbered
from mailbot.reading.purchase.items import Item
from mailbot.reading.reversals.listed_items import Sides
from mailbot.reading.reversals.sentences import told

_NEWS = (
    *(Cue.RETURN_RECEIVED, Cue.RETURN_REQUESTED, Cue.REFUNDED, Cue.CANCELLED, Cue.GOODS_RECEIVED, Cue.DROPPED_OFF),
    *(Cue.REFUND_PROMISED, Cue.REFUND_WORD, Cue.RETURN, Cue.RETURN_WORD, Cue.CANCELLED_WORD, Cue.UNFULFILLED),
)
_NOT_MEANT = (Cue.STAYING, Cue.OTHER_ITEMS, Cue.MORE_FOLLOWS, Cue.SEND_IT, Cue.KEEP_THE_PROOF, Cue.ADVERT)
_NOT_A_NAME = (
    *(Cue.ORDER, Cue.PARCEL, Cue.RETURN, Cue.RETURN_WORD, Cue.REFUND_WORD, Cue.MEANS_OF_PAYMENT, Cue.GIFT_CARD),
    *(Cue.CREDIT, Cue.POSTAGE, Cue.FEE, Cue.NO_GOODS, Cue.DROP_OFF_PLACE, Cue.ANY_GOODS, Cue.CANCELLED_WORD),
)
_WORD = re.compile(r" ?([^\W_][\w'&/+-]*(?:\.\d+)?)")
_QUOTED = re.compile(r"[\"“„«「] ?([^\"“”«»「」]{3,120}?) ?[\"”“»」]")
_BRACKETED = re.compile(r" ?\(([^()]{1,40})\)")
_SIZE = r"(?:(?:uk|us|eu) ?)?(?:\d[\w./]*(?<!\.)|[a-z]{1,2}\d+|x{0,3}[sml]|small|medium|large)(?![\w'])"
_NO_WORDS = ("\x01",)  # for a list that a language lacks: no visible text has this sign
_TOP_LINES = 12
_MOST_WORDS = 7
_MOST_VARIANT_WORDS = 3


class _Grammar:
    def __init__(self, code: str) -> None:
        table = languages()[code].tables.get("grammar", {})

        def words(key: str) -> str:
            return any_of(tuple(filter(None, map(str.strip, table.get(key, "").split(",")))) or _NO_WORDS)

        self.numbers = {word: value for word, value in numbered("numbers", code).items() if len(word) > 1}
        count, article = rf"(?:\d\d?|{any_of(self.numbers or _NO_WORDS)})", words("articles")
        self.opening = re.compile(
            rf"(?<![\w'#$€£.,-])(?:(?:{article} )?(?P<count>{count})(?: ?[x×])? (?:{words('of')} )?"
            rf"(?:{article} )?(?:{count} )?|{article} |(?<=: ))(?:{words('before_a_name')} )*"
        )
        self.ends_a_name = re.compile(rf"{words('after_a_name')}|{article}")
        self.size = re.compile(rf"{words('size')}:? ({_SIZE})")
        self.before_a_variant = re.compile(rf"(?:,| [-–/]|) (?:{words('in')} )?(?:{article} )?")


_grammar = cache(_Grammar)


def items_in_words(document: Document, shop_name: str) -> Sides:
    """The body's, or else the subject's."""
    grammar, subject = _grammar(document.language.code), document.headline.sentences
    body = [each for each in told(document, _TOP_LINES) if each not in subject and each.has(*_NEWS)]
    for sentence in [*body, *subject]:
        named = [
            (item, is_new)
            for clause in _clauses(sentence)
            for item, is_new in _items_in(clause, grammar)
            if item.name.text.casefold().removesuffix("'s") not in shop_name.casefold()
        ]
        if back := [item for item, is_new in named if not is_new]:
            return Sides(back, [item for item, is_new in named if is_new])
    return Sides()


def _clauses(sentence: Passage) -> Iterator[Passage]:
    breaks = {tag.start for tag in sentence.find(Cue.CLAUSE_BREAK) if not _adds_an_item(sentence.cut(tag.start))}
    breaks |= {place for place, sign in enumerate(sentence.normalized) if sign == ";"}
    for start, end in pairwise(sorted({0, *breaks, len(sentence.text)})):
        clause = sentence.cut(start, end)
        is_denied = clause.has(Cue.NEGATION) and not clause.has(Cue.UNFULFILLED)
        if clause.has(*_NEWS) and not is_denied and not clause.has(*_NOT_MEANT):
            yield clause


def _adds_an_item(rest: Passage) -> bool:
    """ "And the scarf" goes on with a list, and "and the scarf will follow" does not."""
    return bool(rest.starts_with(Cue.AND)) and not rest.has(Cue.HEDGE, Cue.NEGATION, Cue.SHIPPED, *_NOT_MEANT)


def _items_in(clause: Passage, grammar: _Grammar) -> Iterator[tuple[Item, bool]]:
    """Each with whether it is a replacement."""
    if (quoted := _QUOTED.search(clause.text)) and not clause.cut(*quoted.span(1)).has(*_NOT_A_NAME, Cue.BUTTON):
        yield Item(clause.cut(*quoted.span(1)), _variant(clause, quoted.end(), grammar)[0]), False
        return
    leads = {tag.end + 1 for tag in clause.find(Cue.ITEM_LEAD)}
    openings = dict.fromkeys(leads) | {
        each.end(): each["count"] for each in grammar.opening.finditer(clause.normalized)
    }
    read_to, last = 0, None
    for start, count in sorted(openings.items()):
        if start < read_to:
            continue
        size = grammar.size.match(clause.normalized, start)
        name = _name_at(clause, size.end() + 1 if size else start, grammar)
        is_new = (last is not None and clause.has(Cue.EXCHANGE)) or clause.cut(0, start + 12).has(Cue.NEW_GOODS)
        variant: str | None = clause.text[slice(*size.span(1))] if size else None
        if name and _is_a_name(name, clause, start):
            after, read_to = _variant(clause, clause.text.index(name.text, start) + len(name.text), grammar)
            quantity = count and (int(count) if count.isdigit() else grammar.numbers.get(count))
            last = Item(name, variant or after, quantity or None)
            yield last, is_new
        elif size and last:
            yield Item(last.name, variant), is_new  # "the shirt in M for a size L"


def _name_at(clause: Passage, start: int, grammar: _Grammar) -> Passage | None:
    end = start
    for _ in range(_MOST_WORDS):
        word = _WORD.match(clause.normalized, end)
        if not word or grammar.size.match(clause.normalized, word.start(1)):
            break
        is_in_a_title = (
            clause.text[word.start(1)].isupper() and end > start and clause.cut(word.start(1)).has(Cue.PRODUCT)
        )
        if grammar.ends_a_name.fullmatch(word[1]) and not is_in_a_title:
            break
        end = word.end()
    return clause.cut(start, end) if end > start else None


def _is_a_name(name: Passage, clause: Passage, start: int) -> bool:
    if name.has(*_NOT_A_NAME) or re.search(r"\d{4}", name.text) or not name.text[0].isalpha():
        return False
    if name.has(Cue.PRODUCT, Cue.MATERIAL):
        return True
    # A word on no list is a name only as the very thing that came back or is refunded.
    is_the_object = clause.just_before(start, Cue.GOODS_RECEIVED, Cue.ITEM_LEAD, Cue.CANCELLED, reach=6)
    rest = clause.cut(start + len(name.text))
    is_titled = name.text[0].isupper() and " " in name.text
    return bool((is_the_object and (is_titled or " " in name.text)) or rest.starts_with(Cue.GOING_BACK))


def _variant(clause: Passage, position: int, grammar: _Grammar) -> tuple[str | None, int]:
    """The sizes and colours that follow a name, and where they end."""
    parts: list[str] = []
    if bracketed := _BRACKETED.match(clause.text, position):
        inside = clause.cut(*bracketed.span(1))
        is_other = inside.has(Cue.ORDER, Cue.FOREIGN_NUMBER, Cue.QUANTITY) or re.search(r"[$€£#]|\d{4}", inside.text)
        return None if is_other else inside.text, bracketed.end()
    while len(parts) < _MOST_VARIANT_WORDS and (gap := grammar.before_a_variant.match(clause.normalized, position)):
        word = _WORD.match(clause.normalized, gap.end())
        if size := grammar.size.match(clause.normalized, gap.end()):
            start, position = size.span(1)
        elif word and clause.cut(*word.span(1)).is_only(Cue.VARIANT) and not grammar.ends_a_name.fullmatch(word[1]):
            start, position = word.span(1)
        else:
            break
        parts.append(clause.text[start:position])
    return " / ".join(parts) or None, position
