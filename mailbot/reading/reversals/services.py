"""The shop that a returns service or a carrier writes about, under its own name."""

import re
from collections.abc import Iterator

from mailbot.reading.document.document import Document
from mailbot.reading.document.layout import values_after
from mailbot.reading.extract.carriers import names_a_carrier
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.normalizing import letters_and_digits
from mailbot.reading.language.passage import Passage
from mailbot.reading.senders import Sender, SenderKind, domain_of, kind_of_address, known
from mailbot.reading.shop_names import likeness

_CAPITALISED = r"[A-ZÀ-Ý][\w'’-]*(?:\.[a-z]{2,7}\b)?"
_NAME = re.compile(rf"{_CAPITALISED}(?: (?:[&+] )?{_CAPITALISED}){{0,4}}")
_NO_SHOP = (Cue.PROSE, Cue.ORDER, Cue.RETURN, Cue.REFUND_WORD, Cue.PARCEL, Cue.POSTAGE, Cue.TOTAL)
_TOP_LINES = 25
_LONGEST_NAME = 50


def shop_behind(document: Document, sender: Sender, *, is_a_receipt: bool) -> Sender | None:
    """A sender on no list is taken for a service only in a drop-off receipt, which no more than joins an order."""
    own = domain_of(document.sender)
    is_listed = kind_of_address(document.sender) in (SenderKind.CARRIER, SenderKind.PLATFORM)
    writes_as_itself = not sender.name or likeness(sender.name, own) or sender.kind is SenderKind.CARRIER
    if not (is_listed or is_a_receipt) or not writes_as_itself or not sender.domain.endswith(own):
        return None
    for name in _names(document, is_listed=is_listed):
        is_itself = letters_and_digits(name) in letters_and_digits(f"{document.sender_name} {own}")
        if not is_itself and not names_a_carrier(name.lower()) and name.lower() not in known()["names"]["fillers"]:
            domain = f"{letters_and_digits(name)}.{own}" if is_listed else own
            return Sender(SenderKind.SHOP, domain, name, is_known_by_name=True)
    return None


def _names(document: Document, *, is_listed: bool) -> Iterator[str]:
    """The surest first: a labelled one, then "your Alder return", then "your return to Alder"."""
    lines = document.main[:_TOP_LINES]
    for index, line in enumerate(lines):
        label = line.starts_with(Cue.SHOP_LABEL)
        if label and line.text[label.end : label.end + 1] in ("", ":", "\t"):
            values = (value.text.strip(" :\t").partition("\t")[0] for value in values_after(lines, index, label.end))
            yield from (value for value in values if 1 < len(value) <= _LONGEST_NAME)
    sentences = [sentence for line in [document.headline, *lines] for sentence in line.sentences]
    named = [(sentence, *span) for sentence in sentences for span in _capitalised(sentence)]
    for sentence, start, end in named:
        is_owned = sentence.just_before(start, Cue.PROSE, reach=1)
        if is_owned and sentence.cut(end).starts_with(Cue.RETURN, Cue.ORDER, Cue.ORDER_NUMBER, Cue.PARCEL):
            yield sentence.text[start:end]
    for sentence, start, end in named:
        if sentence.just_before(start, Cue.SHOP_LEAD, reach=1):
            yield sentence.text[start:end]
    for sentence, start, end in named:
        if sentence.cut(end).starts_with(Cue.ORDER, Cue.ORDER_NUMBER) and is_listed:
            yield sentence.text[start:end]


def _capitalised(sentence: Passage) -> Iterator[tuple[int, int]]:
    """Runs of capitalised words, cut at those that are no part of a name: "Your Alder Return"."""
    text = sentence.text
    for tag in sentence.find(*_NO_SHOP):
        if " " not in sentence.words_of(tag):
            text = text[: tag.start] + "-" * (tag.end - tag.start) + text[tag.end :]
    for match in _NAME.finditer(text):
        if len(match[0]) > 1 and not re.search(r"\d{3}", match[0]):
            yield match.span()
