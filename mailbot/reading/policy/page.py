"""The general window on a shop's policy page, as the user pastes it: menus, footer and all."""

from dataclasses import dataclass

from mailbot.domain.policy import Anchor, Window
from mailbot.reading.document.layout import Line
from mailbot.reading.document.plain import plain_rows
from mailbot.reading.document.rows import within_limits
from mailbot.reading.language.cues import Cue
from mailbot.reading.policy.anchors import anchor_named
from mailbot.reading.policy.clauses import speaks_of_returning
from mailbot.reading.policy.page_windows import PageWindow, Sign, is_about_returns, windows_on_page
from mailbot.reading.policy.scope import Scope, names_a_period
from mailbot.reading.policy.surroundings import Surrounded, surrounded
from mailbot.reading.policy.windows import without_beaten_law

_MARGIN = 3  # a window that scores this near the best may as well be the rule


@dataclass(frozen=True)
class PagePolicy:
    window: Window
    shorter: tuple[Window, ...]  # for some goods only


def read_page(text: str) -> PagePolicy | None:
    """None if the page states no window for ordinary orders."""
    lines = [Line(row) for row in within_limits(plain_rows(text))]
    sentences = list(surrounded(lines, is_page=True))
    found = list(windows_on_page(sentences))
    has_no_window = any(line.has(Cue.NO_SHOP_WINDOW, Cue.ALL_SALES_FINAL) for line in lines)
    if (has_no_window and not _within(found, Scope.ALL)) or not (candidates := _candidates(found)):
        return None
    days = min(window.days for window in candidates)
    window = min((window for window in candidates if window.days == days), key=_earliest_start_first)
    if not window.starts:
        own = [each for each in candidates if not each.statutory] or candidates
        starts = _start_elsewhere(sentences) or min(own, key=_earliest_start_first).starts
        window = window.model_copy(update={"starts": starts})
    limited = _within(found, Scope.NAMED_GOODS, Scope.CATEGORY, Scope.SPECIAL_GOODS, Scope.PROMOTION)
    shorter = {each.window.quote: each.window for each in limited if each.window.days < days}
    return PagePolicy(window, tuple(each for each in shorter.values() if each.quote != window.quote))


def _within(found: list[PageWindow], *scopes: Scope) -> list[PageWindow]:
    return [each for each in found if each.scope in scopes]


def _candidates(found: list[PageWindow]) -> list[Window]:
    """Those that may be the general one. The shortest of them cannot be late."""
    # A window for orders from some day on may be the page's newer rule.
    newer = [each for each in _within(found, Scope.PROMOTION) if names_a_period(each.around.sentence)]
    general = _within(found, Scope.ALL, Scope.NAMED_GOODS)
    standing = without_beaten_law([each.window for each in general])
    general = [each for each in general if each.window in standing]
    if _within(general, Scope.ALL):
        best = max(each.score for each in general)
        general = [each for each in general if each.score >= best - _MARGIN or _is_a_whole_rule(each)]
    chosen = general or _within(found, Scope.CATEGORY, Scope.CREDIT)
    return [each.window for each in chosen + newer] if chosen else []


def _is_a_whole_rule(found: PageWindow) -> bool:
    """It needs nothing else on the page to be understood, so no better score can set it aside."""
    says_enough = not found.signs.isdisjoint({Sign.NAMES_ITS_START, Sign.MONEY_BACK, Sign.FOR_ALL_GOODS})
    return found.scope is Scope.ALL and Sign.READS_AS_A_WINDOW in found.signs and says_enough


def _earliest_start_first(window: Window) -> int:
    return [*Anchor, None].index(window.starts)


def _start_elsewhere(sentences: list[Surrounded]) -> Anchor | None:
    """As in "The return period starts on the day of dispatch", anywhere on the page."""
    named = {
        anchor_named(around.sentence)
        for around in sentences
        if around.sentence.has(Cue.PERIOD)
        and not around.sentence.has(Cue.LOOKALIKE, Cue.REFUND_TIMING, Cue.DAMAGE, Cue.STATUTORY)
        and (is_about_returns(around) or any(map(speaks_of_returning, filter(None, (around.sentence, around.before)))))
    }
    return next((anchor for anchor in Anchor if anchor in named), None)
