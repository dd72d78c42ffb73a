"""Order ids: by markup, by their label, or as a last resort in a link."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mailbot.reading.document.document import Document
from mailbot.reading.document.layout import Line, values_after
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.dates import find_dates
from mailbot.reading.language.durations import find_durations
from mailbot.reading.language.money import find_money
from mailbot.reading.language.passage import Passage
from mailbot.reading.language.tagging import Tag

SUBJECT = -1  # the place of an id that no line has

_LEAD_IN = re.compile(r"(?:, (?=[a-z#-]{0,5}\d{4}))?[\s:.#°*(\[\]\"'«“=–—-]{0,8}")
_ID = re.compile(r"\d{3,4}(?: \d{3,4}){1,3}(?![\w-])|[A-Za-z0-9]{1,40}+(?:[-_/.][A-Za-z0-9]{1,40}+){0,6}")
_RUN_ON = re.compile(r"(?:(?<=\d{3})|\.)[A-Z][a-z]{2}.*")  # the next label, where line breaks were lost
_CODE_AFTER_COLON = re.compile(r" ?:\s*[A-Z]{9}\b")
_ENDS_IN_CODE = re.compile(r"(?<![\w-])((?=[A-Z\d-]{0,8}\d{5})[A-Z\d][A-Z\d-]{4,15})[)\]]?$")
_HASH = re.compile(r"(?<![\w&])#(?= ?[A-Za-z0-9])")
_IN_LINK = re.compile(
    r"[?&;]order_?(?:id|no|nr|number)=(?:%23)?([A-Z0-9][A-Z0-9-]{3,24})(?![\w%-])|/orders?/([A-Z]{0,4}-?\d[\d-]{3,20})(?![\w%-])",
    re.IGNORECASE,
)
_LABELS = (Cue.ORDER_NUMBER, Cue.FOREIGN_NUMBER, Cue.TRACKING_NUMBER, Cue.OTHER_NUMBER, Cue.ORDER)


@dataclass(frozen=True)
class OrderId:
    value: str
    place: int  # among the main lines
    is_the_orders: bool = True  # not the number of an invoice, or a bare "#1234"


def find_order_ids(document: Document) -> list[OrderId]:
    """Every place where one of the mail's orders is named."""
    subject = [replace(found, place=SUBJECT) for found in _labelled([document.headline])]
    written = _without_list_numbers(subject + list(_labelled(document.main)), document.subject)
    marked_up = [OrderId(value.lstrip("#"), SUBJECT) for value in document.markup.all("Order.orderNumber")]
    if found := marked_up + [each for each in written if each.is_the_orders]:
        return _of_the_same_shape(found)
    return _after_hash(document) or written[:1] or _in_links(document) or _bare_in_subject(document)


def _labelled(lines: list[Line]) -> Iterator[OrderId]:
    for index, line in enumerate(lines):
        for label in [] if line.heads_a_table else line.longest(*_LABELS):
            if label.cue not in (Cue.FOREIGN_NUMBER, Cue.TRACKING_NUMBER):
                for value in _values(lines, index, label):
                    yield OrderId(value, index, label.cue is not Cue.OTHER_NUMBER)


def _values(lines: list[Line], index: int, label: Tag) -> list[str]:
    for place, passage in enumerate(values_after(lines, index, label.end)):
        start, is_numbered = _skip_lead_in(passage)
        is_numbered = is_numbered or label.cue is not Cue.ORDER or _CODE_AFTER_COLON.match(passage.text) is not None
        if place and not is_numbered and (label.start > 12 or " " in passage.text):
            break
        if value := _id_at(passage, start, is_numbered):
            return [value, *_listed_after(passage, start + len(value), value)]
    return []


def _skip_lead_in(passage: Passage) -> tuple[int, bool]:
    position, has_word = 0, False
    words = {tag.start: tag.end for tag in passage.longest(Cue.NUMBER_WORD)}
    while True:
        lead_in = _LEAD_IN.match(passage.normalized, position)
        position = lead_in.end() if lead_in else position
        if position not in words or re.match(r"-?\d", passage.normalized[words[position] :]):
            return position, has_word or "#" in passage.normalized[:position]
        position, has_word = words[position], True


def _id_at(passage: Passage, start: int, is_numbered: bool) -> str | None:
    if passage.normalized[start : start + 1].isalnum() and (match := _ID.match(passage.text, start)):
        value = _RUN_ON.sub("", match[0])
        digits = sum(map(str.isdigit, value))
        if is_numbered:
            fits = len(value) >= 3 and (
                digits > 0 or (value.isupper() and len(value) >= 6 and not passage.cut(start, match.end()).tags)
            )
        else:
            fits = len(value) >= 4 and digits >= 3
        if fits and len(value) <= 40 and not _is_another_value(passage.cut(start, start + 45), len(value)):
            return value
    return None


def _is_another_value(passage: Passage, length: int) -> bool:
    sums = [money for money in find_money(passage) if not money.negative]  # KR-6044 is no debt in kroner
    values = [*find_dates(passage), *sums, *find_durations(passage)]
    return any(value.start == 0 and value.end >= length for value in values)


def _listed_after(passage: Passage, position: int, first: str) -> list[str]:
    """The others in "orders 1041, 1042 and 1043"."""
    more = re.compile(rf"(?:,| &|,? [a-zA-Z]{{1,3}}) #?({_shape(first)})(?![\w-])")
    found = []
    while match := more.match(passage.text, position):
        found.append(match[1])
        position = match.end()
    return found


def _shape(value: str) -> str:
    return "".join("[A-Za-z0-9]" if c.isalpha() else r"\d" if c.isdigit() else re.escape(c) for c in value)


def _of_the_same_shape(found: list[OrderId]) -> list[OrderId]:
    """One shop's ids look alike, so a number of another shape is something else."""
    found = [each for each in found if not each.value.isalpha()] or found  # in capitals, any word may look like one
    counts = Counter(each.value for each in found)
    best = max(counts, key=lambda value: counts[value])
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


def _after_hash(document: Document) -> list[OrderId]:
    top = [(place, line) for place, line in enumerate(document.main[:10]) if line.has(Cue.ORDER) or line.text[0] == "#"]
    for place, passage in [(SUBJECT, document.headline), *top]:
        for sign in _HASH.finditer(passage.normalized):
            label = passage.just_before(sign.start(), Cue.FOREIGN_NUMBER, Cue.TRACKING_NUMBER, Cue.PARCEL, Cue.RETURN)
            start = sign.end() + passage.text.startswith(" ", sign.end())
            if not label and (value := _id_at(passage, start, is_numbered=False)):
                return [OrderId(value, place, is_the_orders=Cue.ORDER in document.cues)]
    return []


def _in_links(document: Document) -> list[OrderId]:
    matches = (match for line in document.main for link in line.links for match in _IN_LINK.finditer(link.url))
    values = {match[1] or match[2] for match in matches}
    ids = [value for value in values if sum(map(str.isdigit, value)) * 2 > len(value)]
    return [OrderId(ids[0], SUBJECT)] if len(ids) == 1 else []


def _bare_in_subject(document: Document) -> list[OrderId]:
    """A code with no label that ends the subject, as in "On its way: AB-20418"."""
    if not (code := _ENDS_IN_CODE.search(document.subject)):
        return []
    repeats = (line for line in document.main if code[1] in line.text and len(line.text) < 60)
    is_the_orders = any(line.has(Cue.ORDER) and not line.has(Cue.TRACK, Cue.FOREIGN_NUMBER) for line in repeats)
    is_set_off = code[1][0].isalpha() and document.subject[: code.start()].endswith((": ", " for ", "("))
    if is_the_orders or (is_set_off and not document.headline.has(Cue.PRODUCT, Cue.RETURN, Cue.FOREIGN_NUMBER)):
        return [OrderId(code[1], SUBJECT, is_the_orders)]
    return []
