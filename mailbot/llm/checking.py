"""What of an answer the mail bears out. The rest is dropped, with the reason."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal, InvalidOperation

from mailbot.domain.policy import Anchor, LastDay, Window
from mailbot.llm.questions import ModelAnswer
from mailbot.reading import evidence
from mailbot.reading.document.document import Document
from mailbot.reading.language.dates import find_dates
from mailbot.reading.language.durations import find_durations
from mailbot.reading.language.normalizing import collapse
from mailbot.reading.language.passage import Passage
from mailbot.reading.policy.anchors import anchor_after
from mailbot.reading.policy.clauses import speaks_of_returning
from mailbot.wording import one_line

_LONGEST_ID, _LONGEST_ITEM = 40, 120


@dataclass
class Proven:
    order_id: str | None = None
    item: str | None = None
    total: Decimal | None = None
    window: Window | None = None
    last_day: LastDay | None = None
    faults: list[str] = field(default_factory=list)

    def only(self, answer: ModelAnswer) -> ModelAnswer:
        """The answer without what failed, so that no stray text of the mail is stored with it."""
        failed = {name: None for name in ("order_id", "item", "total") if getattr(self, name) is None}
        if not (self.window or self.last_day):
            failed |= dict.fromkeys(("quote", "return_window_days", "return_by_date"))
        return answer.model_copy(update=failed)


def check(answer: ModelAnswer, document: Document) -> Proven:
    proven = Proven()
    order_id, item = one_line(answer.order_id or "").lstrip("# "), one_line(answer.item or "")
    if _is_order_id(order_id, document):
        proven.order_id = order_id
    if 2 < len(item) <= _LONGEST_ITEM and item.casefold() in collapse(f"{document.subject} {document.text}").casefold():
        proven.item = item
    proven.total = _written_total(answer.total or "", document)
    for name in ("order_id", "item", "total"):
        if getattr(answer, name) and getattr(proven, name) is None:
            proven.faults.append(f"the model's {name.replace('_', ' ')} is not written in the mail")
    if (answer.return_window_days or answer.return_by_date) and (fault := _prove_policy(answer, document, proven)):
        proven.faults.append(f"from the model, {fault}")
    return proven


def _is_order_id(text: str, document: Document) -> bool:
    words = {word.strip("#.,:;()[]!°") for word in f"{document.subject} {document.text}".replace("#", " ").split()}
    return 2 < len(text) <= _LONGEST_ID and any(map(str.isdigit, text)) and text in words


def _written_total(text: str, document: Document) -> Decimal | None:
    try:
        total = Decimal(text).quantize(Decimal("0.01"))
    except InvalidOperation:
        return None
    return total if evidence.amount_is_written(total, document) else None


def _prove_policy(answer: ModelAnswer, document: Document, proven: Proven) -> str | None:
    """Sets the window or the last day, or returns why not."""
    quote = collapse(answer.quote or "")
    if fault := evidence.quote_fault(quote, document):
        return fault
    around = next((line for line in document.lines if quote in collapse(line.text)), Passage(quote))
    if not speaks_of_returning(around):
        return "the quote is not about returns"
    if answer.return_by_date:
        last_day = _last_day(answer.return_by_date, quote, document)
        fault = evidence.last_day_fault(last_day, document) if last_day else "the date is not written in the quote"
        proven.last_day = None if fault else last_day
        return fault
    windows = [window for window in _windows(quote, answer) if not evidence.window_fault(window, document)]
    shortest = min(windows, key=lambda window: window.days, default=None)
    if shortest and shortest.days == answer.return_window_days:
        proven.window = shortest
        return None
    claimed = Window(days=answer.return_window_days or 0, quote=quote)
    return evidence.window_fault(claimed, document) or "the quote states a shorter window too"


def _last_day(claimed: str, quote: str, document: Document) -> LastDay | None:
    """The model only points at a date. Which day that is, the rules work out: never the later of two readings."""
    try:
        day = date.fromisoformat(claimed)
    except ValueError:
        return None
    for written in find_dates(Passage(quote)):
        readings = written.readings(document.sent_on, None)
        is_meant = written.year in (None, day.year) and (day.month, day.day) in {(d.month, d.day) for d in readings}
        if is_meant and (earliest := written.next_from(document.sent_on, None)):
            return LastDay(day=earliest, quote=quote, by_model=True)
    return None


def _windows(quote: str, answer: ModelAnswer) -> Iterator[Window]:
    passage = Passage(quote)
    # A start cannot be checked, so the model's counts only when it makes the date earlier than assuming delivery.
    claimed = Anchor(answer.window_starts) if answer.window_starts in (Anchor.ORDER, Anchor.SHIP) else None
    for duration in find_durations(passage):
        starts = anchor_after(passage, duration.end) or claimed
        yield Window(days=duration.days, months=duration.months, starts=starts, quote=quote, by_model=True)
