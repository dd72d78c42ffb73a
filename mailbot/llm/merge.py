"""A reading with a checked answer worked in. The answer fills gaps; it never replaces what the rules found."""

from mailbot.domain.notice import Mention
from mailbot.domain.reading import Facts, MailType, Outcome, Reading
from mailbot.llm.checking import Proven, check
from mailbot.llm.questions import Answer, Question
from mailbot.reading.document.document import Letter
from mailbot.reading.extract.totals import currency_of
from mailbot.reading.reader import Examination

_STARTS_AN_ORDER = (MailType.CONFIRMATION, MailType.SHIPPING, MailType.DELIVERY)


def amended(examined: Examination, question: Question, answer: Answer) -> Reading:
    reading, letter = examined.reading, examined.letter
    if not letter or not (facts := reading.facts or examined.undecided):
        return reading
    proven = check(answer, letter)
    reading = reading.model_copy(update={"rejected_quotes": (*reading.rejected_quotes, *proven.faults)})
    mentions = [_with_policy(mention, proven) for mention in facts.mentions]
    if question.wants_fields and len(mentions) == 1:
        # In a mail that the rules gave up on, their item and total were only guesses.
        known = mentions[0] if reading.facts else mentions[0].model_copy(update={"items": (), "amount": None})
        mentions = [_with_fields(known, proven, letter, facts)]
    facts = facts.model_copy(update={"mentions": tuple(mentions)})
    if reading.facts:
        return reading.model_copy(update={"facts": facts})
    if answer.is_returnable_purchase is False:
        return reading.model_copy(
            update={"outcome": Outcome.IGNORED, "reason": "A model saw no returnable goods in it."}
        )
    if answer.is_returnable_purchase and answer.email_type and (proven.order_id or proven.total):
        return _as_purchase(reading, facts, MailType(answer.email_type))
    return reading


def _with_policy(mention: Mention, proven: Proven) -> Mention:
    if mention.windows or mention.last_days or mention.final_sale_quote:
        return mention
    windows, last_days = (proven.window,) if proven.window else (), (proven.last_day,) if proven.last_day else ()
    return mention.model_copy(update={"windows": windows, "last_days": last_days})


def _with_fields(mention: Mention, proven: Proven, letter: Letter, facts: Facts) -> Mention:
    found: dict[str, object] = {}
    if proven.order_id and not mention.order_id:
        found["order_id"] = proven.order_id
    if proven.item and not mention.items:
        found["items"] = (proven.item,)
    if proven.total and mention.amount is None:
        written = next(money for line in letter.lines for money in line.money if money.amount == proven.total)
        found |= {"amount": proven.total, "currency": currency_of(written, letter, facts.merchant_domain)}
    return mention.model_copy(update=found | {"by_model": True}) if found else mention


def _as_purchase(reading: Reading, facts: Facts, kind: MailType) -> Reading:
    """A type cannot be checked against the text, so the model's can neither close a card nor start a window late."""
    cautious: dict[str, object] = {"by_model": True, "in_part": True, "in_full": False, "handed_over": False}
    cautious |= {"refund_amount": None, "delivery_date": None, "ship_date": None}
    if kind in (MailType.SHIPPING, MailType.DELIVERY):
        cautious |= {"ship_date": facts.sent_on, "in_transit": True}
    elif kind is MailType.CONFIRMATION:
        cautious |= {"purchase_date": facts.mentions[0].purchase_date or facts.sent_on}
    mentions = tuple(mention.model_copy(update=cautious) for mention in facts.mentions)
    has_key = any(mention.order_id or mention.tracking_numbers for mention in mentions)
    starts = kind is MailType.CONFIRMATION or (kind in _STARTS_AN_ORDER and has_key)
    update = {
        "outcome": Outcome.ORDER if starts else Outcome.UPDATE,
        "reason": f"A model read it as a purchase's {kind} mail.",
        "facts": facts.model_copy(update={"type": kind, "mentions": mentions}),
    }
    return reading.model_copy(update=update)
