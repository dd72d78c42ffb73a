"""The general window on a shop's policy page, as the user pastes it: menus, footer and all."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from mailbot.domain.policy import Anchor, Window
from mailbot.reading.document.layout import Line
from mailbot.reading.document.plain import plain_rows
from mailbot.reading.document.rows import within_limits
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.durations import find_durations
from mailbot.reading.policy.anchors import anchor_after, anchor_named
from mailbot.reading.policy.clauses import speaks_of_returning
from mailbot.reading.policy.scope import Scope, names_a_period, scope_of
from mailbot.reading.policy.surroundings import Surrounded, is_bare_value, surrounded
from mailbot.reading.policy.windows import STATUTORY_DAYS, Offer, offers_in, without_beaten_law

_TABLE_REACH = 10  # sentences or cells after the last word on returns
_MOST_DURATIONS = 12  # in one sentence, where the work grows with their cube
_NOT_ABOUT_GOODS = (Scope.OTHER_BUYERS, Scope.CREDIT, Scope.OTHER_TOPIC)


@dataclass(frozen=True)
class PagePolicy:
    window: Window
    shorter: tuple[Window, ...]  # for some goods only


@dataclass(frozen=True)
class _Stated:
    window: Window
    scope: Scope
    offer: Offer
    around: Surrounded


def read_page(text: str) -> PagePolicy | None:
    """None if the page states no window for ordinary orders."""
    lines = [Line(row) for row in within_limits(plain_rows(text))]
    sentences = list(surrounded(lines, is_page=True))
    stated = list(_windows_in(sentences))
    has_no_window = any(line.has(Cue.NO_SHOP_WINDOW, Cue.ALL_SALES_FINAL) for line in lines)
    if not (candidates := _candidates(_without_exceptions(stated), has_no_window=has_no_window)):
        return None
    days = min(window.days for window in candidates)
    window = min((window for window in candidates if window.days == days), key=_earliest_start_first)
    if not window.starts:
        own = [each for each in candidates if not each.statutory] or candidates
        starts = _start_elsewhere(sentences) or min(own, key=_earliest_start_first).starts
        window = window.model_copy(update={"starts": starts})
    limited = [each.window for each in stated if each.scope not in _NOT_ABOUT_GOODS and not each.window.statutory]
    shorter = {each.quote: each for each in limited if each.days < days and each.quote != window.quote}
    return PagePolicy(window, tuple(shorter.values()))


def _windows_in(sentences: list[Surrounded]) -> Iterator[_Stated]:
    returns_named_at = -_TABLE_REACH
    for place, around in enumerate(sentences):
        returns_named_at = place if speaks_of_returning(around.sentence) else returns_named_at
        if not 0 < len(find_durations(around.sentence)) <= _MOST_DURATIONS or around.sentence.text.endswith("?"):
            continue
        is_on_topic = _is_on_topic(around) or (place - returns_named_at < _TABLE_REACH and _is_standard_row(around))
        for offer in offers_in(around.sentence, around.before, around.after, is_on_topic=is_on_topic):
            if not _is_by_the_way(offer, around):
                yield _Stated(_with_heading(offer.window, around), scope_of(offer, around), offer, around)


def _without_exceptions(stated: list[_Stated]) -> list[_Stated]:
    """A page gives its rule first and its exceptions after, and no list can hold all that these are made for.

    So a window after the rule has to show that it is a rule too, where any before it is given the benefit of the doubt.
    """
    first = next((place for place, each in enumerate(stated) if _is_the_rule(each)), len(stated))
    return stated[: first + 1] + [each for each in stated[first + 1 :] if _may_be_a_rule(each)]


def _is_the_rule(stated: _Stated) -> bool:
    offer, around = stated.offer, stated.around
    if stated.scope is not Scope.ALL or stated.window.statutory:
        return False
    is_the_answer = any(topic.has(Cue.HOW_LONG) for topic in around.topics)
    is_complete = offer.names_its_start and (speaks_of_returning(offer.policy) or offer.policy.has(Cue.ANY_REASON))
    return is_the_answer or is_complete or _covers_all(around)


def _may_be_a_rule(stated: _Stated) -> bool:
    offer = stated.offer
    if stated.scope is Scope.PROMOTION:
        return names_a_period(stated.around.sentence)  # the page's newer rule, for orders from some day on
    if stated.scope is not Scope.ALL or offer.policy.has(Cue.REFERS_BACK):
        return False
    return offer.names_its_start or offer.policy.has(Cue.MONEY_BACK) or _covers_all(stated.around)


def _candidates(stated: list[_Stated], *, has_no_window: bool) -> list[Window]:
    """Those that may be the general one. The shortest of them cannot be late."""
    found: dict[Scope, list[Window]] = defaultdict(list)
    for each in stated:
        found[each.scope].append(each.window)
    if not found[Scope.ALL] and has_no_window:
        return []
    covers_all = any(each.scope is Scope.ALL and _covers_all(each.around) for each in stated)
    if general := found[Scope.ALL] + ([] if covers_all else found[Scope.NAMED_GOODS]):
        return without_beaten_law(general) + found[Scope.PROMOTION]
    for_some = found[Scope.CATEGORY] + found[Scope.CREDIT]
    return for_some and for_some + found[Scope.PROMOTION]


def _is_on_topic(around: Surrounded) -> bool:
    if len(around.sentence.cells) > 1 and around.sentence.has(Cue.MONEY_BACK, Cue.GENERAL):
        return True
    near = [around.sentence, *around.topics, *filter(None, [around.before])]
    return any(speaks_of_returning(each) or each.has(Cue.ANY_REASON, Cue.HOW_LONG) for each in near)


def _is_standard_row(around: Surrounded) -> bool:
    label = around.lead if is_bare_value(around.sentence) else around.sentence
    return bool(label and label.has(Cue.STANDARD, Cue.GENERAL, Cue.EVERYONE))


def _covers_all(around: Surrounded) -> bool:
    return around.sentence.has(Cue.ALL_GOODS) or _is_standard_row(around)


def _is_by_the_way(offer: Offer, around: Surrounded) -> bool:
    """A page says "return" of stock, parcels and visitors too. Under another heading, the word alone is too little."""
    if not around.heading or offer.names_its_start or _is_standard_row(around):
        return False
    if any(speaks_of_returning(topic) or topic.has(Cue.ANY_REASON, Cue.HOW_LONG) for topic in around.topics):
        return False
    plain = (Cue.RETURNED_WITHIN, Cue.SAID_OF_GOODS, Cue.PERMISSION, Cue.ALLOWANCE, Cue.ANY_REASON, Cue.MONEY_BACK)
    return not around.sentence.has(*plain, Cue.STATUTORY, Cue.CREDIT, Cue.EXCHANGE)


def _with_heading(window: Window, around: Surrounded) -> Window:
    """A heading can say that its section is the law's, and a table's first row what the days count from."""
    if not (heading := around.heading):
        return window
    is_law = heading.has(Cue.STATUTORY) and window.days == STATUTORY_DAYS and not around.sentence.has(Cue.VOLUNTARY)
    starts = window.starts or (anchor_after(heading, 0) if len(heading.cells) > 1 else None)
    return window.model_copy(update={"statutory": window.statutory or is_law, "starts": starts})


def _earliest_start_first(window: Window) -> int:
    return [*Anchor, None].index(window.starts)


def _start_elsewhere(sentences: list[Surrounded]) -> Anchor | None:
    """As in "The return period starts on the day of dispatch", anywhere on the page."""
    named = {
        anchor_named(around.sentence)
        for around in sentences
        if around.sentence.has(Cue.PERIOD)
        and not around.sentence.has(Cue.LOOKALIKE, Cue.REFUND_TIMING, Cue.DAMAGE, Cue.STATUTORY)
        and _is_on_topic(around)
    }
    return next((anchor for anchor in Anchor if anchor in named), None)
