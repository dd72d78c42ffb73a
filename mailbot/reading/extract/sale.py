"""How an order was made and bought, where that takes away the right to withdraw or the shop's usual window."""

from mailbot.reading.document.document import Document
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.normalizing import letters_and_digits
from mailbot.reading.language.passage import Passage


def is_custom_made(document: Document, names: list[Passage]) -> bool:
    """Said of this order's goods. Small print about personalised items as such does not count."""
    if any(name.has(Cue.CUSTOM_MADE) for name in names):
        return True
    return any(
        _gives_a_custom_detail(sentence) or (sentence.has(Cue.CUSTOM_MADE) and _is_about_this_order(sentence))
        for line in (document.headline, *document.main)
        if line.has(Cue.CUSTOM_DETAIL, Cue.CUSTOM_MADE)
        for sentence in line.sentences
        if not sentence.text.endswith("?")
    )


def _gives_a_custom_detail(sentence: Passage) -> bool:
    label = sentence.starts_with(Cue.CUSTOM_DETAIL)
    return bool(label and sentence.text[label.end :].lstrip(" ").startswith((":", "\t")))


def _is_about_this_order(sentence: Passage) -> bool:
    if sentence.has(Cue.EXCEPT, Cue.SOME_ITEMS) or sentence.starts_with(Cue.CONDITION):
        return False
    return sentence.has(Cue.THIS_ORDER, Cue.YOUR_CUSTOM_GOODS) or sentence.is_only(Cue.CUSTOM_MADE)


def names_another_seller(document: Document, domain: str) -> bool:
    """A marketplace that is not listed shows itself by "Sold by …"."""
    own = letters_and_digits(domain.partition(".")[0])
    return any(line.has(Cue.SOLD_BY) and own not in letters_and_digits(line.text) for line in document.main)


def is_bought_in_store(document: Document) -> bool:
    is_sent = any(line.has(Cue.SHIPPING_ADDRESS, Cue.TRACKING_NUMBER) for line in document.main)
    return Cue.AT_THE_TILL in document.cues and not is_sent
