"""Mail in a language that has no data file: it is not read, but a purchase in it must be noticed."""

import re

from mailbot.reading.document.document import Document
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.normalizing import WORD
from mailbot.reading.language.passage import Passage
from mailbot.reading.language.vocabulary import listed

_UNREAD_LANGUAGES = "other"  # the language file that holds a few words of the languages that are not read
_TOP_LINES = 20
_FEWEST_WORDS = 8
_WORDS_PER_KNOWN_ONE = 10  # in a language that is read, even a bare table has more known words than that
_CODE = re.compile(r"(?:#|№) ?[A-Z-]{0,6}\d{3}|\b[A-Z]{1,5}-?\d{4}|(?<![\d+.,])\d{5}")
_LABELLED_CODE = re.compile(r"(?:#|№|\w[.:：][ \t\n]?)[A-Z-]{0,6}\d{4,}(?![ .,/]?\d)")


def is_in_a_listed_language(document: Document) -> bool:
    return document.language.code == _UNREAD_LANGUAGES


def is_in_an_unknown_language(document: Document) -> bool:
    """By how few of its words mean anything. Short ones do not count, as every language shares some."""
    lines = [document.headline, *document.main[:_TOP_LINES]]
    words = {word for line in lines for word in WORD.findall(line.normalized) if len(word) > 2}
    known = words & document.language.common_words
    known |= {line.words_of(tag) for line in lines for tag in line.tags if tag.end - tag.start > 4}
    return len(words) >= _FEWEST_WORDS and len(known) * _WORDS_PER_KNOWN_ONE < len(words)


def has_a_word_for_order(passage: Passage) -> bool:
    return passage.has(Cue.FOREIGN_PURCHASE) or any(word in passage.text for word in listed("unspaced", "order"))


def names_an_order(document: Document) -> bool:
    return any(map(has_a_word_for_order, [document.headline, *document.main]))


def has_an_order_number(document: Document) -> bool:
    """Something shaped like one, in the subject or after a label near the top."""
    top = "\n".join(line.text for line in document.main[:_TOP_LINES] if not line.is_only_a_link)
    return bool(_CODE.search(document.subject) or _LABELLED_CODE.search(top))
