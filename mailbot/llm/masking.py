"""Taking personal details out of text before it leaves the machine. In doubt, it masks."""

import re
from collections.abc import Iterator
from itertools import takewhile

from mailbot.reading.document.document import Document
from mailbot.reading.document.layout import Line
from mailbot.reading.language.cues import Cue

_URL = re.compile(r"\b((?:https?://|www\.)[\w.-]+)\S*|\b(\w[\w-]{0,60}\.[a-z]{2,10})/\S*\?\S*", re.IGNORECASE)
_EMAIL = re.compile(r"[\w.+%'-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?[A-Z\d]{1,3})?\b")
_CARD_ENDING = re.compile(
    r"(?i)((?:[*•·x]{2,19}[ -]?){1,4}"
    r"|\b(?:ending|ends|visa|mastercard|amex|card|karte|carte|carta|tarjeta)\b\D{0,16})\d{4}\b"
)
_LONG_NUMBER = re.compile(r"(?<![\w#-])[+(]{0,2}\d(?:[ .()/-]{0,2}\d){6,18}(?!\w)")
_DATE_OR_SUM = re.compile(r"\d{1,4}([./-])\d\d?\1\d{1,4}(?: \d\d?)?|\d{1,3}(?:[ .]\d{3})*\.\d\d")
_STREET_WORDS = (
    "street|st|road|rd|avenue|ave|lane|ln|drive|dr|way|court|ct|place|pl|boulevard|blvd|close|terrace|crescent|square"
    "|highway|hwy|parkway|circle|apt|suite|flat|box|rue|chemin|allée|impasse|quai|via|viale|piazza|corso|calle|avenida"
    "|plaza|paseo|rua|ul|ulica|ulice"
)
_STREET = re.compile(
    rf"(?i)\b\d{{1,5}}[a-z]?,? (?:[\w'.-]{{1,30}} ){{0,3}}(?:{_STREET_WORDS})\b[^\t]{{0,60}}"
    rf"|\b(?:{_STREET_WORDS})\.? (?-i:[A-ZÀ-Ž]|de|del|di|da)[^\d\t]{{1,40}}\d[^\t]{{0,40}}"
    r"|\b[\w-]{1,30} ?(?:straße|strasse|str\.|weg|platz|gasse|allee"
    r"|straat|laan|gracht|plein|gatan|vägen|vej|veien) \d[^\t]{0,40}"
)
_TOWN = re.compile(
    r"(?:[A-Z][\w.'-]{0,30},? ){1,3}[A-Z]{2,3},? \d{4,5}(?:-\d{4})?\b"  # Portland, OR 97201
    r"|(?:[A-Z][\w.'-]{0,30},? ){0,3}\b(?:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d)\b"  # Leeds LS1 4AP
    r"|(?:^|(?<=, ))(?:\d{4,5}(?: ?[A-Z]{2})?|\d\d-\d{3}|\d{3} \d\d|\d{4}-\d{3})"
    r" [A-ZÀ-Ž][^\d\t,]{2,30}(?=$|,)"  # 10115 Berlin
)
_WORD = re.compile(r"[^\W\d_]{2,}")
_NAME_AFTER_GREETING = re.compile(r"[^\d]{2,40}?[ ,]((?:[A-ZÀ-Ž][^\W\d_]{1,20}[.'-]? ?){1,4})[,!:]")
_ADDRESS_LINES = 5
_LONGEST_ADDRESS_LINE = 80


class Masker:
    """Learns from the whole mail who it is for, so that any part of it can be masked."""

    def __init__(self, document: Document, recipients: list[str], order_ids: list[str]) -> None:
        """`recipients` are names and mailbox names from the headers. The order ids are left readable."""
        self._order_ids = order_ids
        self._address_lines = {line.text for line in _address_lines(document.lines)}
        people = [*recipients, *_greeted(document.lines), *_addressees(document.lines, self._address_lines)]
        shop = set(_WORD.findall(document.sender_name.casefold()))
        self._names = {word for person in people for word in _WORD.findall(person.casefold())} - shop

    def mask(self, text: str) -> str:
        return "\n".join("[address]" if line in self._address_lines else self._line(line) for line in text.split("\n"))

    def _line(self, line: str) -> str:
        line = _URL.sub(lambda url: url[1] or url[2], _EMAIL.sub("[email]", line))  # paths carry tokens too
        line = _CARD_ENDING.sub(r"\1[card]", _IBAN.sub("[account]", line))
        line = _LONG_NUMBER.sub(self._number, line)
        line = _TOWN.sub("[address]", _STREET.sub("[address]", line))
        return _WORD.sub(lambda word: "[name]" if self._is_name(word[0]) else word[0], line)

    def _is_name(self, word: str) -> bool:
        return not word.islower() and word.casefold() in self._names

    def _number(self, number: re.Match[str]) -> str:
        return number[0] if number[0] in self._order_ids or _DATE_OR_SUM.fullmatch(number[0]) else "[number]"


def _address_lines(lines: list[Line]) -> Iterator[Line]:
    """Those under an address heading, and the addressee's above a street."""
    for place, line in enumerate(lines):
        if line.has(Cue.ADDRESS_HEADING) and len(line.text) < 2 * _LONGEST_ADDRESS_LINE:
            yield line
            yield from takewhile(_may_be_address, lines[place + 1 : place + 1 + _ADDRESS_LINES])
        elif _may_be_address(line) and (_STREET.search(line.text) or _TOWN.search(line.text)):
            yield line
            above = lines[max(place - 2, 0) : place]
            yield from takewhile(lambda each: _may_be_address(each) and len(each.text.split()) < 6, reversed(above))


def _may_be_address(line: Line) -> bool:
    is_about_the_order = line.money or line.has(Cue.RETURN, Cue.ORDER_NUMBER, Cue.ITEMS_HEADING)
    return len(line.text) < _LONGEST_ADDRESS_LINE and not is_about_the_order


def _addressees(lines: list[Line], address_lines: set[str]) -> Iterator[str]:
    for line in lines:
        is_all_names = all(word[0].isupper() for word in line.text.split()) and not any(map(str.isdigit, line.text))
        if line.text in address_lines and is_all_names and not line.has(Cue.ADDRESS_HEADING):
            yield line.text


def _greeted(lines: list[Line]) -> Iterator[str]:
    """In any language: the capitalised words that end a short line, or a greeting, before a comma."""
    for line in lines:
        match = _NAME_AFTER_GREETING.match(line.text)
        if match and (line.has(Cue.GREETING) or (len(line.text) == match.end() and not line.text.endswith(":"))):
            yield match[1]
