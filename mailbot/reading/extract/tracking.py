"""Tracking numbers. A number is one only beside a label or a carrier's name, in a tracking link, or by its shape.

A right check digit speaks for a number, but a wrong one never against it: carriers add formats all the time.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mailbot.reading.document.document import Document
from mailbot.reading.document.layout import Line
from mailbot.reading.extract.carriers import carriers_page, has_a_known_shape, names_a_carrier, numbers_in_link, tracks
from mailbot.reading.extract.labelled_ids import PHONE
from mailbot.reading.extract.labels import stacked_value
from mailbot.reading.extract.order_ids import SUBJECT
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import Passage

_IN_GROUPS = r"1z(?: ?[0-9a-z]){16}|[a-z]{2} ?\d{3,4} \d{3,4} \d{1,3} ?[a-z]{2}|\d{2,4}(?: \d{2,6}){2,8}(?: \d\b)?"
_IN_ONE_PIECE = r"(?=[a-z-]{0,10}+\d)[a-z0-9]{1,35}+(?:-[a-z0-9]{1,20}+){0,4}"
_CANDIDATE = re.compile(rf"(?<![a-z0-9+/-])(?:(?:{_IN_GROUPS})(?![\w-])|{_IN_ONE_PIECE}(?![a-z0-9]|[.,]\d))", re.ASCII)
_RUN_ON = re.compile(r"(?<=\d{3})[A-Z][a-z]{2}.*")
_BARE = re.compile(r"[A-Z]{0,4}\d{9,34}[A-Z]{0,2}")
_BETWEEN_TWO = re.compile(r"\W{0,6}|,? (?!tel|fax|sku|ref|po\b)[a-z]{1,3} ")
_DATE_OR_POSTCODE = re.compile(r"\d{4}-\d\d-\d\d|\d{5}-\d{4}")
_NUMBER_LABELS = (Cue.TRACKING_NUMBER, Cue.ORDER_NUMBER, Cue.OTHER_NUMBER, Cue.FOREIGN_NUMBER)
_LABELS = (*_NUMBER_LABELS, Cue.RETURN_LABEL, Cue.PARCEL, Cue.TRACK, Cue.ORDER)
_NOT_A_PARCELS = (Cue.FOREIGN_NUMBER, Cue.OTHER_NUMBER, Cue.ITEM_DETAIL)
_REACH = 45  # characters between a label and its number


@dataclass(frozen=True)
class Tracked:
    number: str
    place: int  # among the main lines
    is_return: bool = False
    may_be_internal: bool = False  # "Shipment #200041" is the shop's own number when a carrier's is given too


def find_tracking(document: Document, order_ids: set[str], *, from_carrier: bool) -> list[Tracked]:
    """Each number once. One that is a return label anywhere is a return label."""
    marked_up = [number.replace(" ", "") for number in document.markup.all("ParcelDelivery.trackingNumber")]
    found = [Tracked(number, SUBJECT) for number in marked_up if any(map(str.isdigit, number))]
    found += [*_in_lines(document.main, from_carrier), *_written(document.headline, None, SUBJECT, from_carrier)]
    taken = {value.upper().replace(" ", "") for value in order_ids}
    found = [each for each in found if each.number not in taken]
    found = (
        [each for each in found if not each.may_be_internal]
        or [each for each in [*_in_links(document), *_unlabelled(document)] if each.number not in taken]
        or found
    )
    labels = {each.number for each in found if each.is_return}
    first = {each.number: each for each in reversed(found) if each.is_return == (each.number in labels)}
    return [first[number] for number in dict.fromkeys(each.number for each in found)]


def _in_lines(lines: list[Line], from_carrier: bool) -> Iterator[Tracked]:
    labels = {stacked_value(lines, at): line for at, line in enumerate(lines) if line.has(*_NUMBER_LABELS)}
    found: list[Tracked] = []
    for place, line in enumerate(lines):
        above = labels.get(place) or (lines[place - 1] if place else None)
        written = list(_written(line, above, place, from_carrier)) if line.has_digit else []
        found = written or (_next_in_column(found[-1], lines[place - 1], line) if found else [])
        yield from found


def _next_in_column(last: Tracked, above: Line, line: Line) -> list[Tracked]:
    """Under one label or heading, each parcel has a row."""
    for upper, cell in zip(above.cells[::-1], line.cells[::-1], strict=False):
        number = cell.text.strip("-•*, ")
        is_alike = len(number) == len(last.number) and number[:2] == last.number[:2] and _BARE.fullmatch(number)
        if is_alike and last.number in upper.text:
            return [replace(last, number=number, place=last.place + 1)]
    return []


def _written(line: Passage, above: Line | None, place: int, from_carrier: bool) -> Iterator[Tracked]:
    last_end = None
    for match in _CANDIDATE.finditer(line.normalized):
        number = _RUN_ON.sub("", line.text[match.start() : match.end()]).replace(" ", "").upper()
        if not 8 <= len(number) <= 35 or sum(map(str.isdigit, number)) < 5:
            continue
        if (" " in match[0] or "-" in match[0]) and len(number) < 11:
            continue
        if PHONE.fullmatch(match[0]) or _DATE_OR_POSTCODE.fullmatch(match[0]):
            continue
        before, after = _context(line, above, match.start()), line.cut(match.end(), match.end() + 25)
        continues_a_list = last_end is not None and _BETWEEN_TWO.fullmatch(line.normalized, last_end, match.start())
        is_alone = place == SUBJECT or len(match[0]) >= len(line.text) - 2
        if continues_a_list or _is_tracking(number, before, after, from_carrier and is_alone):
            last_end = match.end()
            is_plain = not (from_carrier or has_a_known_shape(number) or names_a_carrier(before.normalized))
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
        return names_a_carrier(between) or (label.cue is Cue.OTHER_NUMBER and has_a_known_shape(number))
    if has_a_known_shape(number):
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


def _unlabelled(document: Document) -> Iterator[Tracked]:
    """A number with a line or cell to itself that links to tracking, or whose check digit fits a carrier near it."""
    lines = document.main
    for place, line in enumerate(lines):
        numbers = [cell.text for cell in line.cells if _BARE.fullmatch(cell.text)] if line.has_digit else []
        if not numbers or line.money or any(each.has(*_NOT_A_PARCELS) for each in lines[max(place - 1, 0) : place + 1]):
            continue
        around = " ".join(each.text for each in lines[max(place - 4, 0) : place + 4])
        for number in numbers:
            if any(tracks(link.url, number) for link in line.links) or (number[11:] and carriers_page(number, around)):
                yield Tracked(number, place, _is_for_a_return(line, lines[place - 1] if place else None))


def _in_links(document: Document) -> Iterator[Tracked]:
    for place, line in enumerate(document.main):
        above = document.main[place - 1] if place and line.is_only_a_link else None
        is_about_tracking = line.is_only_a_link or line.has(Cue.TRACK, Cue.PARCEL)
        about = above or line
        is_return = about.has(Cue.RETURN_LABEL) or (about.has(Cue.RETURN) and len(about.text) < 25)
        for link in line.links:
            for number in numbers_in_link(link.url, is_about_tracking=is_about_tracking):
                yield Tracked(number, place, is_return)
