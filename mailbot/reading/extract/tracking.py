"""Tracking numbers. A number is one only beside a label, a carrier's name or a carrier's link."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from mailbot.reading.document.document import Document
from mailbot.reading.document.layout import Line
from mailbot.reading.extract.order_ids import SUBJECT
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import Passage
from mailbot.reading.senders import SenderKind, kind_of, known, link_domain

_IN_GROUPS = r"1z(?: ?[0-9a-z]){16}|[a-z]{2} ?\d{3,4} \d{3,4} \d{1,3} ?[a-z]{2}|\d{2,4}(?: \d{2,6}){2,8}(?: \d\b)?"
_IN_ONE_PIECE = r"(?=[a-z-]{0,10}+\d)[a-z0-9]{1,35}+(?:-[a-z0-9]{1,20}+){0,4}"
_CANDIDATE = re.compile(rf"(?<![a-z0-9+/-])(?:(?:{_IN_GROUPS})(?![\w-])|{_IN_ONE_PIECE}(?![a-z0-9]|[.,]\d))")
_RUN_ON = re.compile(r"(?<=\d{3})[A-Z][a-z]{2}.*")
_PHONE = re.compile(r"(?:1[- ])?\d{3}[- ]\d{3}[- ]\d{4}|\d{4}-\d\d-\d\d|\d{5}-\d{4}|0\d(?: \d\d){4}")
_LABELS = (
    *(Cue.TRACKING_NUMBER, Cue.ORDER_NUMBER, Cue.OTHER_NUMBER, Cue.FOREIGN_NUMBER),
    *(Cue.RETURN_LABEL, Cue.PARCEL, Cue.TRACK, Cue.ORDER),
)
_REACH = 45  # characters between a label and its number


@dataclass(frozen=True)
class Tracked:
    number: str
    place: int  # among the main lines
    is_return: bool = False
    may_be_internal: bool = False  # "Shipment #200041" is the shop's own number when a carrier's is given too


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    tracking = known()["tracking"]
    return (
        re.compile("|".join(tracking["shapes"])),
        re.compile(rf"\b(?:{'|'.join(known()['names']['carriers'])})\b"),
        re.compile(rf"[?&#](?:{'|'.join(tracking['parameters'])})=([A-Z0-9]{{8,35}})(?![\w-])", re.IGNORECASE),
    )


def names_a_carrier(normalized: str) -> bool:
    return bool(_patterns()[1].search(normalized))


def _has_a_known_shape(number: str) -> bool:
    return bool(_patterns()[0].fullmatch(number))


def find_tracking(document: Document, order_ids: set[str], *, from_carrier: bool) -> list[Tracked]:
    """Each number once. One that is a return label anywhere is a return label."""
    found = [
        Tracked(number.replace(" ", ""), SUBJECT) for number in document.markup.all("ParcelDelivery.trackingNumber")
    ]
    for place, line in enumerate(document.main):
        if line.has_digit:
            found += _written(line, document.main[place - 1] if place else None, place, from_carrier)
    found += _written(document.headline, None, SUBJECT, from_carrier)
    found = [each for each in found if not each.may_be_internal] or found or list(_in_links(document))
    labels = {each.number for each in found if each.is_return}
    first = {each.number: each for each in reversed(found) if each.is_return == (each.number in labels)}
    taken = {value.upper().replace(" ", "") for value in order_ids}
    return [first[number] for number in dict.fromkeys(each.number for each in found) if number not in taken]


def _written(line: Passage, above: Line | None, place: int, from_carrier: bool) -> Iterator[Tracked]:
    last_end = None
    for match in _CANDIDATE.finditer(line.normalized):
        number = _RUN_ON.sub("", line.text[match.start() : match.end()]).replace(" ", "").upper()
        if not 8 <= len(number) <= 35 or sum(map(str.isdigit, number)) < 5 or _PHONE.fullmatch(match[0]):
            continue
        if (" " in match[0] or "-" in match[0]) and len(number) < 11:
            continue
        before = _context(line, above, match.start())
        continues_a_list = last_end is not None and match.start() - last_end <= 6
        is_alone = place == SUBJECT or len(match[0]) >= len(line.text) - 2
        if continues_a_list or _is_tracking(
            number, before, line.cut(match.end(), match.end() + 25), from_carrier and is_alone
        ):
            last_end = match.end()
            is_plain = not (from_carrier or _has_a_known_shape(number) or names_a_carrier(before.normalized))
            may_be_internal = is_plain and len(number) < 12 and not before.has(Cue.TRACK, Cue.RETURN_LABEL)
            yield Tracked(number, place, _is_for_a_return(before, above), may_be_internal and before.has(Cue.PARCEL))


def _context(line: Passage, above: Line | None, position: int) -> Passage:
    """The words that lead up to a number: in its sentence, or else in the heading of its column or the line above."""
    before = line.cut(line.normalized.rfind("\n", 0, position) + 1, position)
    if not above:
        return before
    if len(above.cells) == len(line.cells) > 1 and not above.has_digit:
        heading = above.cells[min(line.normalized.count("\t", 0, position), len(line.cells) - 1)]
        if heading.has(*_LABELS) and not before.has(*_LABELS):
            return heading
    return before if any(map(str.isalpha, before.normalized)) else above.sentences[-1]


def _is_tracking(number: str, before: Passage, after: Passage, is_carriers_own: bool) -> bool:
    labels = [label for label in before.longest(*_LABELS) if len(before.text) - label.end <= _REACH]
    label = labels[-1] if labels else None
    between = before.normalized[label.end :] if label else before.normalized[-_REACH:]
    is_adjacent = label is not None and (len(between) <= 12 or before.cut(label.end).is_only(Cue.NUMBER_WORD))
    if label and is_adjacent and label.cue in (Cue.ORDER_NUMBER, Cue.OTHER_NUMBER, Cue.FOREIGN_NUMBER, Cue.ORDER):
        return names_a_carrier(between) or (label.cue is Cue.OTHER_NUMBER and _has_a_known_shape(number))
    if _has_a_known_shape(number):
        return True
    if label and label.cue in (Cue.TRACKING_NUMBER, Cue.RETURN_LABEL):
        return not re.search(r"\d{5}", between)
    if any(each.cue is Cue.TRACKING_NUMBER for each in labels) and not re.search(r"\d{5}", before.normalized[-_REACH:]):
        return True
    is_beside_carrier = names_a_carrier(between) or (names_a_carrier(after.normalized[:15]) and not label)
    return len(number) >= 10 and "-" not in number and (is_adjacent or is_beside_carrier or is_carriers_own)


def _is_for_a_return(before: Passage, above: Line | None) -> bool:
    if before.has(Cue.RETURN_LABEL, Cue.RETURN):
        return True
    return above is not None and above.has(Cue.RETURN_LABEL) and not re.search(r"\d{5}", above.normalized)


def _in_links(document: Document) -> Iterator[Tracked]:
    for place, line in enumerate(document.main):
        if line.is_only_a_link or line.has(Cue.TRACK, Cue.PARCEL):
            for number in (number for link in line.links for number in _in_link(link.url)):
                if sum(map(str.isdigit, number)) >= 6:
                    yield Tracked(number.upper(), place, line.has(Cue.RETURN_LABEL))


def _in_link(url: str) -> list[str]:
    shape, _, parameter = _patterns()
    tokens = re.findall(r"(?<=[/=#])[A-Z0-9]{10,35}(?![\w-])", url)
    is_carriers = kind_of(link_domain(url)) is SenderKind.CARRIER
    return parameter.findall(url) or [token for token in tokens if shape.fullmatch(token) or is_carriers]
