"""Order ids: by markup, by their label, by their shape, or as a last resort in a link."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

from mailbot.reading.destinations import addresses_in
from mailbot.reading.document.document import Document
from mailbot.reading.document.layout import Line
from mailbot.reading.extract.carriers import has_a_known_shape
from mailbot.reading.extract.labelled_ids import id_at, labelled_ids
from mailbot.reading.language.cues import Cue
from mailbot.reading.senders import known

SUBJECT = -1  # the place of an id that no line has

_CODE = r"(?=[A-Z\d-]{0,8}\d{5})[A-Z\d][A-Z\d-]{4,24}"
_IN_BRACKETS = re.compile(rf"[(\[]({_CODE})[)\]]")
_ENDS_IN_CODE = re.compile(rf"(?<![\w-])({_CODE})[)\].!]?$")
_HASH = re.compile(r"(?<![\w&])#(?= ?[A-Za-z0-9])", re.ASCII)
_IN_LINK = re.compile(
    r"[?&;]order[_-]?(?:id|no|nr|num|number|ref|reference|name)=(?:%23)?([A-Z0-9][A-Z0-9-]{3,24})(?![\w%-])"
    r"|/order(?:s|-?details?|-?status)?/([A-Z]{0,4}-?\d[\d-]{3,20})(?![\w%-])",
    re.IGNORECASE,
)
_NOT_THE_ORDERS = (Cue.FOREIGN_NUMBER, Cue.TRACKING_NUMBER, Cue.PARCEL, Cue.RETURN)


@dataclass(frozen=True)
class OrderId:
    value: str
    place: int  # among the main lines
    is_the_orders: bool = True  # not the number of a receipt, or a bare "#1234"


def find_order_ids(document: Document) -> list[OrderId]:
    """Every place where one of the mail's orders is named."""
    own = _in_its_own_words(document)
    return own if any(each.is_the_orders for each in own) else _in_the_quotation(document) or own


def _in_the_quotation(document: Document) -> list[OrderId]:
    """An answer is about the order that the question names, if that is one order."""
    if not document.quotation:
        return []
    quoted = _in_its_own_words(replace(document, lines=list(document.quotation), quotation=()))
    values = {each.value for each in quoted if each.is_the_orders}
    return [OrderId(values.pop(), SUBJECT)] if len(values) == 1 else []


def _in_its_own_words(document: Document) -> list[OrderId]:
    subject = [replace(found, place=SUBJECT) for found in _labelled([document.headline])]
    written = _without_list_numbers(subject + _labelled(document.main), document.subject)
    labelled = [each for each in written if each.is_the_orders]
    marked_up = [OrderId(value.lstrip("# "), SUBJECT) for value in document.markup.all("Order.orderNumber")]
    # Markup that the text bears out settles it. Other markup may hold a number that the buyer never sees.
    if borne_out := [each for each in marked_up if _is_written(each.value, document)]:
        return _of_the_same_shape(borne_out + labelled, borne_out[0].value)
    if found := labelled or marked_up:
        return _of_the_same_shape(found, _likeliest(found))
    return (
        _by_shape(document)
        or _in_small_print(document)
        or _after_hash(document)
        or _stand_in(written, document)
        or _bare_in_subject(document)
        or _in_links(document)
    )


def _labelled(lines: list[Line]) -> list[OrderId]:
    return [OrderId(value, place, cue is not Cue.OTHER_NUMBER) for value, place, cue in labelled_ids(lines)]


def _is_written(value: str, document: Document) -> bool:
    alone = rf"(?<![A-Za-z0-9-]){re.escape(value)}(?![A-Za-z0-9]|-\w)"
    return bool(value) and re.search(alone, f"{document.subject} {document.text}") is not None


def _likeliest(found: list[OrderId]) -> str:
    """The id that is named most, above all in the subject. In capitals, any word may look like one."""
    counts = Counter(each.value for each in found + [each for each in found if each.place == SUBJECT])
    return max(counts, key=lambda value: (len(value) > 2, not value.isalpha(), counts[value]))


def _of_the_same_shape(found: list[OrderId], best: str) -> list[OrderId]:
    """One shop's ids look alike, so a number of another shape is something else."""
    found = [each for each in found if best.isalpha() or not each.value.isalpha()]
    outline = re.sub("[A-Za-z0-9]", "0", best)
    spelling = {each.value.upper(): each.value for each in reversed(found)}
    alike = (each for each in found if re.sub("[A-Za-z0-9]", "0", each.value) == outline)
    return [replace(each, value=spelling[each.value.upper()]) for each in alike]


def _without_list_numbers(found: list[OrderId], subject: str) -> list[OrderId]:
    """Where line breaks were lost, "Order 1" and "Order 2" run into the ids that follow them."""
    values = {each.value for each in found} | set(re.findall(r"\d{8,}", subject))
    if not (first := next((value for value in values if value[0] == "1" and value[1:] in values), None)):
        return found
    return [replace(each, value=each.value[1:]) if len(each.value) == len(first) else each for each in found]


@cache
def _shapes() -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{'|'.join(known()['orders']['shapes'])})(?![\w-])", re.ASCII)


def _stand_in(written: list[OrderId], document: Document) -> list[OrderId]:
    """A confirmation number is the order's own where the subject speaks of an order."""
    is_the_orders = document.headline.has(Cue.ORDER)
    return [replace(each, is_the_orders=is_the_orders and not has_a_known_shape(each.value)) for each in written[:1]]


def _by_shape(document: Document) -> list[OrderId]:
    places = [(SUBJECT, document.headline), *enumerate(document.main)]
    numbered = [(place, line) for place, line in places if line.has_digit and not line.has(Cue.FOREIGN_NUMBER)]
    matches = ((place, line, match) for place, line in numbered for match in _shapes().finditer(line.text))
    return [OrderId(match[0], place) for place, line, match in matches if line.normalized[match.start()].isalnum()]


def _in_small_print(document: Document) -> list[OrderId]:
    """A header that looks like a footer, or an advert's heading, can stand above the order."""
    lines = document.lines if len(document.lines) > len(document.main) else []
    found = (each for each in _labelled(lines) if each.is_the_orders and len(each.value) > 3)
    return [replace(each, place=SUBJECT) for each in found][:1]


def _after_hash(document: Document) -> list[OrderId]:
    lines = document.main[:15]
    top = [
        (place, line)
        for place, line in enumerate(lines)
        if line.has(Cue.ORDER)
        or _is_a_return_for(line)
        or (line.text[0] == "#" and not (place and lines[place - 1].is_only(*_NOT_THE_ORDERS)))
    ]
    for place, passage in [(SUBJECT, document.headline), *top]:
        for sign in _HASH.finditer(passage.normalized):
            start = sign.end() + passage.text.startswith(" ", sign.end())
            value = id_at(passage, start, is_numbered=False)
            if value and not passage.just_before(sign.start(), *_NOT_THE_ORDERS):
                return [OrderId(value, place, is_the_orders=Cue.ORDER in document.cues)]
    return []


def _is_a_return_for(line: Line) -> bool:
    """As in "your return for #1042"."""
    return any(line.text[tag.end :].lstrip().startswith("#") for tag in line.find(Cue.SHOP_LEAD))


def _in_links(document: Document) -> list[OrderId]:
    urls = (url for line in document.main for link in line.links for url in addresses_in(link.url))
    matches = (match for url in urls if "order" in url.lower() for match in _IN_LINK.finditer(url))
    values = {match[1] or match[2] for match in matches}
    ids = [value for value in values if sum(map(str.isdigit, value)) * 2 > len(value)]
    return [OrderId(ids[0], SUBJECT)] if len(ids) == 1 else []


def _bare_in_subject(document: Document) -> list[OrderId]:
    """A code with no label, as in "Your purchase from Alder (204187)" or "On its way: AB-20418"."""
    headline, subject = document.headline, document.subject
    names_only_the_order = headline.has(Cue.ORDER) and not headline.has(Cue.TRACK, Cue.PRODUCT, *_NOT_THE_ORDERS)
    if names_only_the_order and (bracketed := _IN_BRACKETS.search(subject)):
        return [OrderId(bracketed[1], SUBJECT, is_the_orders=False)]
    if not (code := _ENDS_IN_CODE.search(subject)):
        return []
    repeats = [line for line in document.main if code[1] in line.text and len(line.text) < 60]
    if any(line.has(Cue.FOREIGN_NUMBER) and not line.has(Cue.ORDER) for line in repeats):
        return []
    before = subject[: code.start()]
    is_the_orders = any(line.has(Cue.ORDER) and not line.has(Cue.TRACK, Cue.FOREIGN_NUMBER) for line in repeats)
    is_set_off = code[1][0].isalpha() and before.endswith((": ", " for ", "("))
    if (
        is_the_orders
        or (is_set_off and not headline.has(Cue.PRODUCT, Cue.RETURN, Cue.FOREIGN_NUMBER))
        or (names_only_the_order and before.endswith((": ", " - ", " – ", " | ")))
    ):
        return [OrderId(code[1], SUBJECT, is_the_orders)]
    return []
