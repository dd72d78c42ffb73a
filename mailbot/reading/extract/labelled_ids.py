"""The ids that stand beside or under a label, and what makes a word an id."""

import re
from collections.abc import Iterator

from mailbot.reading.document.layout import Line, values_after
from mailbot.reading.extract.labels import LONGEST_LABEL, stacked_value
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.dates import find_dates
from mailbot.reading.language.durations import find_durations
from mailbot.reading.language.money import find_money
from mailbot.reading.language.passage import Passage
from mailbot.reading.language.tagging import Tag

PHONE = re.compile(r"(?:1[-. ])?\d{3}[-. ]\d{3}[-. ]\d{4}|0\d(?:[ .]\d\d){4}|0\d{2,4} \d{3} ?\d{3,4}|1?800\d{7}")

_LEAD_IN = re.compile(r"(?:\(s\))?(?:, (?=[a-z#-]{0,5}\d{4}))?[\s:.#＃°№*_|>()\[\]{<\"'«“【】「」=–—-]{0,10}")
_ID = re.compile(
    r"\d{3,4}(?: \d{3,4}){1,3}(?![\w-])|(?:[A-Z]{1,8}#(?=\d))?[A-Za-z0-9]{1,40}+(?:[-_/.][A-Za-z0-9]{1,40}+){0,6}",
    re.ASCII,
)
_WITH_A_PREFIX = re.compile(r"[A-Z]{1,3} \d{5,20}(?![\w-])")
_RUN_ON = re.compile(r"(?:(?<=\d{3})|\.)[A-Z][a-z]{2}.*")  # the next label, where line breaks were lost
_CODE_AFTER_COLON = re.compile(r" ?:\s*[A-Z]{9}\b")
_OTHERS = (Cue.FOREIGN_NUMBER, Cue.TRACKING_NUMBER, Cue.OTHER_NUMBER)
_LABELS = (Cue.ORDER_NUMBER, *_OTHERS, Cue.ORDER)
_LONGEST_ASIDE = 35  # characters, as in "Your order number for this purchase is"


def labelled_ids(lines: list[Line]) -> Iterator[tuple[str, int, Cue]]:
    """Each id with the place and the kind of its label."""
    for index, line in enumerate(lines):
        if not line.has(Cue.ORDER, Cue.ORDER_NUMBER, Cue.OTHER_NUMBER) or line.heads_a_table:
            continue
        for label in line.longest(*_LABELS):
            if label.cue not in (Cue.FOREIGN_NUMBER, Cue.TRACKING_NUMBER):
                yield from ((value, index, label.cue) for value in _values(lines, index, label))


def id_at(passage: Passage, start: int, *, is_numbered: bool) -> str | None:
    """After "number" or "#" nearly any code is an id. After a bare "order" it takes more digits."""
    if not passage.normalized[start : start + 1].isalnum():
        return None
    if not (match := (is_numbered and _WITH_A_PREFIX.match(passage.text, start)) or _ID.match(passage.text, start)):
        return None
    value = _RUN_ON.sub("", match[0])
    digits = sum(map(str.isdigit, value))
    if not is_numbered:
        fits = len(value) >= 4 and digits >= 3 and not PHONE.fullmatch(value)
    elif digits:
        fits = len(value) >= 3 or (digits == 2 and passage.text[:start].rstrip().endswith(("#", ":")))
    else:
        fits = value.isupper() and len(value) >= 6 and not passage.cut(start, match.end()).tags
    is_id = fits and len(value) <= 40 and not _is_another_value(passage.cut(start, start + 45), len(value))
    return value if is_id else None


def _values(lines: list[Line], index: int, label: Tag) -> list[str]:
    is_labelled = label.cue is not Cue.ORDER
    stacked = stacked_value(lines, index)
    if stacked is not None and (value := _whole_line(lines[stacked], is_numbered=is_labelled)):
        return [value]
    for is_below, passage in enumerate(values_after(lines, index, label.end)):
        start, is_numbered = _skip_lead_in(passage)
        is_numbered = is_numbered or is_labelled or _CODE_AFTER_COLON.match(passage.text) is not None
        if is_below and not is_numbered and (label.start > 12 or " " in passage.text):
            break
        is_in_prose = len(lines[index].sentences[-1].text) > LONGEST_LABEL
        if value := id_at(passage, start, is_numbered=is_numbered and not (is_below and is_in_prose)):
            return [value, *_listed_after(passage, start + len(value), value)]
    rest = lines[index].cut(label.end)
    if not (label.cue is Cue.ORDER_NUMBER or (label.cue is Cue.ORDER and _skip_lead_in(rest)[1])):
        return []
    value = (label.cue is Cue.ORDER_NUMBER and _after_an_aside(rest.sentences)) or _further_down(lines, index)
    return [value] if value else []


def _whole_line(line: Line, *, is_numbered: bool) -> str | None:
    start, _ = _skip_lead_in(line)
    value = id_at(line, start, is_numbered=is_numbered)
    return value if value and line.text[start:].rstrip(")]*") == value else None


def _after_an_aside(sentences: list[Passage]) -> str | None:
    for word in sentences[0].longest(Cue.NUMBER_WORD) if sentences else ():
        aside, rest = sentences[0].cut(0, word.start), sentences[0].cut(word.start)
        if word.start <= _LONGEST_ASIDE and not (aside.has(*_OTHERS, Cue.PARCEL) or rest.starts_with(*_OTHERS)):
            is_verb = sentences[0].words_of(word) == "is" and not aside.has(Cue.AND, Cue.NUMBER_WORD)
            if is_verb and (value := id_at(rest, _skip_lead_in(rest)[0], is_numbered=False)):
                return value
    return None


def _further_down(lines: list[Line], index: int) -> str | None:
    """A button or another column's heading can come between the label and its value."""
    if not any(
        cell.is_only(Cue.ORDER_NUMBER, Cue.ORDER, Cue.PROSE) and not cell.has_digit for cell in lines[index].cells
    ):
        return None
    for line in lines[index : index + 4]:
        if len(line.text) > 2 * LONGEST_LABEL or line.has(*_OTHERS, Cue.ADDRESS_HEADING, Cue.PRODUCT):
            break
        if line.has_digit and (value := _whole_line(line, is_numbered=False)):
            return value
    return None


def _skip_lead_in(passage: Passage) -> tuple[int, bool]:
    position, has_word = 0, False
    words = {tag.start: tag.end for tag in passage.longest(Cue.NUMBER_WORD)}
    while True:
        lead_in = _LEAD_IN.match(passage.normalized, position)
        position = lead_in.end() if lead_in else position
        if position not in words or re.match(r"-?\d", passage.normalized[words[position] :]):
            return position, has_word or not set("#№＃").isdisjoint(passage.normalized[:position])
        position, has_word = words[position], True


def _is_another_value(passage: Passage, length: int) -> bool:
    sums = [money for money in find_money(passage) if not money.negative]  # KR-6044 is no debt in kroner
    values = [*find_dates(passage), *sums, *find_durations(passage)]
    return any(value.start == 0 and value.end >= length for value in values)


def _listed_after(passage: Passage, position: int, first: str) -> list[str]:
    """The others in "orders 1041, 1042 and 1043"."""
    shape = "".join("[A-Za-z0-9]" if c.isalpha() else r"\d" if c.isdigit() else re.escape(c) for c in first)
    more = re.compile(rf"(?:,| &|,? [a-zA-Z]{{1,3}}) #?({shape})(?![\w-])")
    found = []
    while match := more.match(passage.text, position):
        found.append(match[1])
        position = match.end()
    return found
