"""The days on which an order was placed, shipped and delivered: those the mail states, or else its own."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from mailbot.reading.classification import Classification
from mailbot.reading.document.document import Document
from mailbot.reading.document.layout import Line
from mailbot.reading.extract.labels import values_of
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.dates import WrittenDate, find_dates, relative_day
from mailbot.reading.language.passage import Passage

_LONGEST_AGO = timedelta(days=300)
_LONGEST_AGO_IN_SHORT = timedelta(days=45)  # further back, "3/4" is rather a size
_AFTER_THE_ID = re.compile(r"[\w-]*\d[\w-]*\]?(?:,? |\t)(?:\(|[·|•–—/-] |on )?$")
_TIME_FIRST = re.compile(r"\d\d?:\d\d(?::\d\d)? ?(?:[ap]\.?m\.?)?(?: [a-z]{2,4}\b)?")
_OTHER_DAYS = {Cue.HEDGE, Cue.IN_TRANSIT, Cue.DELIVERY_DATE, Cue.SHIP_DATE, Cue.EXPECTED_DATE}
_MONTH_FIRST_ENDINGS = ("com", "us", "net", "org", "co", "io", "shop", "store", "example", "ca")


def writes_day_first(document: Document, domain: str, currency: str | None) -> bool | None:
    """Whether 04/03 is in March, by the mail's own signs. None when they do not tell."""
    if document.language.day_first or document.language.month_first:
        return document.language.day_first
    for line in document.main:
        for written in find_dates(line) if "/" in line.text else ():
            if written.may_swap and written.year and max(written.day, written.month) > 12:
                return written.day > 12
    if domain.rpartition(".")[2] not in _MONTH_FIRST_ENDINGS:
        return True
    return None if currency in (None, "CAD") else currency != "USD"


def _follows_its_label(value: Passage, written: WrittenDate) -> bool:
    return len(_TIME_FIRST.sub("", value.normalized[: written.start])) <= 18


@dataclass(frozen=True)
class Timeline:
    document: Document
    classification: Classification
    day_first: bool | None

    def ordered(self, lines: list[Line], *, is_confirmation: bool) -> date | None:
        days = [*self._labelled([*lines, self.document.headline], Cue.ORDER_DATE), *self._beside_the_id(lines)]
        with suppress(ValueError):
            marked_up = date.fromisoformat((self.document.markup.first("Order.orderDate") or "")[:10])
            # It settles what 04/03 means. Against other days the text wins: markup may count in another zone.
            is_swapped = bool(days) and (days[0].day, days[0].month) == (marked_up.month, marked_up.day)
            days.insert(0 if is_swapped else len(days), marked_up)
        if is_confirmation:
            days += [*self._labelled(lines, Cue.PLAIN_DATE), self.document.sent_on]
        return next(filter(self._is_recent, days), None)

    def shipped(self, lines: list[Line]) -> date | None:
        """Only a stated day."""
        return next(iter([*self._labelled(lines, Cue.SHIP_DATE), *self._stated(Cue.SHIPPED)]), None)

    def delivered(self, lines: list[Line]) -> date:
        days = [*self._stated(Cue.DELIVERED), *self._labelled(lines, Cue.DELIVERY_DATE)]
        return next(iter(days or self._labelled(lines, Cue.PLAIN_DATE)), self.document.sent_on)

    def _is_recent(self, day: date) -> bool:
        # The shop's calendar may be a day ahead of the user's.
        return self.document.sent_on - _LONGEST_AGO <= day <= self.document.sent_on + timedelta(1)

    def _past(self, written: WrittenDate) -> date | None:
        day = written.last_until(self.document.sent_on + timedelta(1), self.day_first)
        if day and written.may_swap and not written.year and self.document.sent_on - day > _LONGEST_AGO_IN_SHORT:
            return None
        return day if day and self._is_recent(day) else None

    def _labelled(self, lines: list[Line], cue: Cue) -> Iterator[date]:
        for index, line in enumerate(lines):
            for label in line.longest(cue):
                # Neither an estimate, nor the purchase period of a return policy.
                if line.just_before(label.start, Cue.HEDGE, Cue.EXPECTED_DATE, reach=12):
                    continue
                if line.has(Cue.RETURN) and line.has(Cue.UNTIL):
                    continue
                for value in values_of(lines, index, label.end):
                    dates = [written for written in find_dates(value) if _follows_its_label(value, written)]
                    if value.cut(0, dates[0].start if dates else 14).has(*_OTHER_DAYS - {cue}):
                        continue
                    day = self._past(dates[0]) if dates else relative_day(value.cut(0, 14), self.document.sent_on)
                    if day and self._is_recent(day) and (dates or cue is not Cue.PLAIN_DATE):
                        yield day

    def _beside_the_id(self, lines: list[Line]) -> Iterator[date]:
        """As in "Order #1042 (March 3, 2026)"."""
        for line in lines:
            if len(line.text) < 70 and line.starts_with(Cue.ORDER, Cue.ORDER_NUMBER):
                for written in find_dates(line):
                    if _AFTER_THE_ID.search(line.text[: written.start]) and (day := self._past(written)):
                        yield day

    def _stated(self, cue: Cue) -> Iterator[date]:
        """Days in the sentences that give this news, other than the days of other events."""
        others = {Cue.ORDER_DATE, Cue.SHIP_DATE, Cue.DELIVERY_DATE, Cue.UNTIL}
        others.remove(Cue.SHIP_DATE if cue is Cue.SHIPPED else Cue.DELIVERY_DATE)
        for statement in self.classification.saying(cue):
            sentence = statement.sentence
            later = sentence.find(Cue.HEDGE, Cue.CLAUSE_BREAK, Cue.IN_TRANSIT, Cue.RETURN, Cue.DELIVERY_TIMING)
            clause = sentence.cut(0, min((tag.start for tag in later if tag.start >= statement.tag.end), default=None))
            dates = find_dates(clause)
            days = [self._past(written) for written in dates if not clause.just_before(written.start, *others)]
            if not dates:
                days.append(relative_day(clause, self.document.sent_on))
            yield from (day for day in days if day and self._is_recent(day))
