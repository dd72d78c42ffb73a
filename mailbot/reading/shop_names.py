"""A shop's name as a mail gives it, and how well a domain fits that name."""

import re
from enum import IntEnum

from mailbot.reading.document.document import Document
from mailbot.reading.language.normalizing import letters_and_digits
from mailbot.reading.senders import known, label_of

SELLER_TYPES = ("Organization", "Store", "OnlineStore", "LocalBusiness", "Corporation")  # of schema.org

_AFTER_THE_NAME = re.compile(r" [-–—|·] | ?[(\[]| via ")
_BEFORE_THE_NAME = re.compile(r"^(?:\w+ (?:at|from|von|van|chez)|.+ on behalf of) (?=\w)")
_DOMAIN_ENDING = re.compile(r"(?:\.[a-z]{2,3}){1,2}\b")
_LONGEST_NAME = 60
_MOST_WORDS = 4


class Likeness(IntEnum):
    NONE = 0
    PARTIAL = 1  # a word of the name, or its initials
    FULL = 2


def displayed_name(document: Document) -> str:
    """Without the desk or the person that writes. Empty for "Customer Service"."""
    name = _BEFORE_THE_NAME.sub("", _AFTER_THE_NAME.split(document.sender_name)[0]).strip(" \"'")
    roles = "|".join(known()["names"]["roles"])
    return "" if "@" in name else re.sub(rf"(?i)(?:(?:^| )(?:{roles}))+$", "", name)[:_LONGEST_NAME]


def marked_up_name(document: Document) -> str:
    """The seller's, if the text bears it out. A parcel's markup names its carrier in the same way."""
    names = document.markup.all(*(f"{seller}.name" for seller in SELLER_TYPES))
    sellers = [name for name in names if name.casefold() not in known()["names"]["carriers"]]
    text = f"{document.sender_name} {document.subject} {document.text}".casefold() if sellers else ""
    return next((name[:_LONGEST_NAME] for name in sellers if name.casefold() in text), "")


def name_in(text: str, domain: str) -> str:
    """The words that spell the domain, as "Alder Goods" does aldergoods.com."""
    label = letters_and_digits(label_of(domain))
    if not label or label not in letters_and_digits(text):
        return ""
    words = text.split()
    runs = (" ".join(words[at : at + count]) for at in range(len(words)) for count in range(1, _MOST_WORDS + 1))
    return next((run.strip("©[]():,.!- ") for run in runs if letters_and_digits(run) == label), "")


def likeness(name: str, domain: str) -> Likeness:
    label = letters_and_digits(label_of(domain))
    words = [letters_and_digits(word) for word in _DOMAIN_ENDING.sub("", name.lower()).replace("&", " and ").split()]
    telling = [word for word in words if word and word not in known()["names"]["fillers"]]
    if not (label and words):
        return Likeness.NONE
    if label in ("".join(words), "".join(telling), "".join(word for word in words if word != "and")):
        return Likeness.FULL
    is_short_for_it = len(label) > 2 and (label in "".join(telling) or label == "".join(word[:1] for word in words))
    has_a_word = any(word in label if len(word) > 3 else len(word) == 3 and label.startswith(word) for word in telling)
    return Likeness.PARTIAL if is_short_for_it or has_a_word else Likeness.NONE
