"""What a shop's mail says about all of its orders, arranged so that an order need not go through every mail."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta

from mailbot.domain.order import ShopMail, StatedDay, StatedWindow
from mailbot.domain.policy import Window

REACH = timedelta(365)


class ShopStatements:
    def __init__(self, mails: Iterable[ShopMail] = ()) -> None:
        self._repeats: dict[object, list[StatedWindow]] = defaultdict(list)
        self._announcements: dict[object, StatedDay] = {}
        for each in sorted(mails, key=lambda each: (each.mail.sent_on, each.mail.mail_id)):
            for window in each.terms.windows:
                self._repeats[_meaning(window)].append(StatedWindow(window=window, mail=each.mail))
            for said in each.terms.announcements:
                first = StatedDay(last_day=said, mail=each.mail, tracking_numbers=())
                self._announcements.setdefault((said.day, said.bought_from, said.bought_until), first)

    def windows_near(self, day: date) -> list[StatedWindow]:
        """Each window stated within a year of the day, from the mail nearest to it."""
        nearest = (_nearest(repeats, day) for repeats in self._repeats.values())
        return [stated for stated in nearest if abs(stated.mail.sent_on - day) <= REACH]

    def announcements_near(self, day: date) -> list[StatedDay]:
        """Oldest first."""
        return [stated for stated in self._announcements.values() if abs(stated.mail.sent_on - day) <= REACH]


def statements_by_domain(mails: Iterable[ShopMail]) -> dict[str, ShopStatements]:
    by_domain = defaultdict(list)
    for each in mails:
        by_domain[each.terms.domain].append(each)
    return {domain: ShopStatements(own) for domain, own in by_domain.items()}


def first_affected(added: ShopMail, earlier: Iterable[ShopMail]) -> date:
    """The first purchase date for which one more mail can matter. A repeat cannot before the mail that it repeats."""
    if added.terms.announcements:
        return date.min
    last_stated = dict.fromkeys(map(_meaning, added.terms.windows), date.min)
    for each in earlier:
        for meaning in last_stated.keys() & map(_meaning, each.terms.windows):
            if each.mail.sent_on <= added.mail.sent_on:
                last_stated[meaning] = max(last_stated[meaning], each.mail.sent_on)
    return min(last_stated.values(), default=date.min)


def _meaning(window: Window) -> object:
    return window.days, window.months, window.starts, window.statutory, window.by_model


def _nearest(repeats: list[StatedWindow], day: date) -> StatedWindow:
    place = bisect_left(repeats, day, key=lambda stated: stated.mail.sent_on)
    return min(repeats[max(place - 1, 0) : place + 1], key=lambda stated: abs(stated.mail.sent_on - day))
