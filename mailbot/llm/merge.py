"""A reading with a checked answer worked in. The answer fills gaps; it never replaces what the rules found."""

from mailbot.domain.item import LineItem
from mailbot.domain.notice import Charges, Notice
from mailbot.domain.reading import Facts, MailType, Outcome, Reading
from mailbot.llm.checking import Proven, check
from mailbot.llm.questions import ModelAnswer, Question
from mailbot.reading.document.document import Document
from mailbot.reading.extract.currency import currency_of
from mailbot.reading.extraction import REVERSALS
from mailbot.reading.reader import Examination

_STARTS_AN_ORDER = (MailType.CONFIRMATION, MailType.SHIPPING, MailType.DELIVERY)
_NO_PURCHASE = {"items": (), "amount": None, "charges": Charges()}


def with_answer(examined: Examination, question: Question, answer: ModelAnswer) -> Reading:
    reading, document = examined.reading, examined.document
    if not document or not (facts := reading.facts or examined.undecided):
        return reading
    proven = check(answer, document)
    notices = [_with_policy(notice, proven) for notice in facts.notices]
    if question.wants_fields and len(notices) == 1:
        # In a mail that the rules gave up on, their item and total were only guesses.
        known = notices[0] if reading.facts else notices[0].model_copy(update=_NO_PURCHASE)
        notices = [_with_fields(known, proven, document, facts)]
    facts = facts.model_copy(update={"notices": tuple(notices)})
    if reading.facts:
        return reading.model_copy(update={"facts": facts})
    if answer.is_returnable_purchase is False:
        return reading.model_copy(
            update={"outcome": Outcome.IGNORED, "reason": "A model saw no returnable goods in it."}
        )
    if answer.is_returnable_purchase and answer.email_type and (proven.order_id or proven.total):
        return _as_purchase(reading, facts, MailType(answer.email_type))
    return reading


def _with_policy(notice: Notice, proven: Proven) -> Notice:
    if notice.windows or notice.last_days or notice.final_sale_quote:
        return notice
    windows, last_days = (proven.window,) if proven.window else (), (proven.last_day,) if proven.last_day else ()
    return notice.model_copy(update={"windows": windows, "last_days": last_days})


def _with_fields(notice: Notice, proven: Proven, document: Document, facts: Facts) -> Notice:
    found: dict[str, object] = {}
    if proven.order_id and not notice.order_id:
        found["order_id"] = proven.order_id
    # The model names what was bought. A reversal's items are those that go back, which it is not asked for.
    if proven.item and not notice.items and facts.type not in REVERSALS:
        found["items"] = (LineItem(name=proven.item),)
    if proven.total and notice.amount is None:
        written = next(money for line in document.lines for money in line.money if money.amount == proven.total)
        found |= {"amount": proven.total, "currency": currency_of(written, document, facts.merchant_domain)}
    return notice.model_copy(update=found | {"by_model": True}) if found else notice


def _as_purchase(reading: Reading, facts: Facts, kind: MailType) -> Reading:
    """A type cannot be checked against the text, so the model's can neither close a card nor start a window late."""
    cautious: dict[str, object] = {"by_model": True, "in_part": True, "in_full": False, "handed_over": False}
    cautious |= dict.fromkeys(("refund_amount", "refund_promised", "credit_amount", "delivery_date", "ship_date"))
    if kind in REVERSALS:
        cautious |= {"items": ()}  # to name them would close them
    elif kind in (MailType.SHIPPING, MailType.DELIVERY):
        cautious |= {"ship_date": facts.sent_on, "in_transit": True}
    elif kind is MailType.CONFIRMATION:
        cautious |= {"purchase_date": facts.notices[0].purchase_date or facts.sent_on}
    notices = tuple(notice.model_copy(update=cautious) for notice in facts.notices)
    has_key = any(notice.order_id or notice.tracking_numbers for notice in notices)
    starts = kind is MailType.CONFIRMATION or (kind in _STARTS_AN_ORDER and has_key)
    update = {
        "outcome": Outcome.ORDER if starts else Outcome.UPDATE,
        "reason": f"A model read it as a purchase's {kind} mail.",
        "facts": facts.model_copy(update={"type": kind, "notices": notices}),
    }
    return reading.model_copy(update=update)
