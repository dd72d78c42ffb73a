"""The whole path from one mail to its reading."""

import logging
import traceback
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from mailbot.domain.notice import Notice
from mailbot.domain.reading import Facts, Outcome, Reading
from mailbot.reading import evidence, identity, senders, shops, verdict
from mailbot.reading.document import mime
from mailbot.reading.document.document import Document, open_document
from mailbot.reading.extraction import REVERSALS, Extraction
from mailbot.reading.limits import UnreadableError
from mailbot.reading.notices import notices_of
from mailbot.reading.reversals.news import is_a_receipt
from mailbot.reading.reversals.services import shop_behind
from mailbot.reading.terms import terms_of

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Examination:
    """A reading, with what a second opinion would need. Unlike the reading it holds mail text: never store it."""

    reading: Reading
    document: Document | None = None
    open_passage: str | None = None  # speaks of returns beside a duration or a date, but gave no deadline
    undecided: Facts | None = None  # the best guess, when the rules cannot tell whether this is a purchase of goods
    found: Extraction | None = None  # unless its sender rules it out


def read_mail(raw: bytes, zone: ZoneInfo, received: datetime) -> Reading:
    """Never raises. `received` stands in when the mail has no usable date."""
    return examine(raw, zone, received).reading


def examine(raw: bytes, zone: ZoneInfo, received: datetime) -> Examination:
    mail = None
    try:
        mail = mime.parse(raw)
        return _examine(mail, zone, received)
    except UnreadableError as error:
        reason = str(error)
    except Exception as error:
        log_failure(error)  # one odd mail must not stop a scan
        reason = "The reader failed on it."
    if not mail:
        sent_on = received.astimezone(zone).date()
        return Examination(
            Reading(mail_id=identity.broken_mail_id(raw), outcome=Outcome.UNREADABLE, reason=reason, sent_on=sent_on)
        )
    return Examination(_about(mail, zone, received, Outcome.UNREADABLE, reason))


def log_failure(error: Exception) -> None:
    """The error's message may quote the mail, so only its place is logged."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    log.error("The reader failed with %s in %s, line %s", type(error).__name__, place.name, place.lineno)


def _examine(mail: mime.ParsedMessage, zone: ZoneInfo, received: datetime) -> Examination:
    """The stages, in order: visible text, original sender, filter, classify and extract, judge, check evidence."""
    if mime.OWN_HEADER in mail.headers:
        return Examination(_about(mail, zone, received, Outcome.IGNORED, "It is Return Watch's own mail."))
    document = open_document(mail, zone, received)
    sender = shops.identify(document)
    found = Extraction(document, sender)
    if refusal := verdict.by_sender(found):
        # An answer from someone at a shop reads like personal mail.
        terms = terms_of(found, is_about_an_order=False)
        refused = _about(mail, zone, received, refusal.outcome, refusal.reason)
        return Examination(refused.model_copy(update={"terms": terms}), document)
    found = _for_the_shop(found)
    notices = notices_of(found)
    result = verdict.by_content(found, notices)
    notices, rejected = with_proven_quotes(notices, found)

    facts = facts_of(found, notices)
    counts = result.outcome in (Outcome.ORDER, Outcome.UPDATE)
    update = {
        "facts": facts if counts else None,
        "terms": terms_of(found, is_about_an_order=counts),
        "sender_domain": sender.domain,
        "rejected_quotes": rejected,
    }
    return Examination(
        _about(mail, zone, received, result.outcome, result.reason).model_copy(update=update),
        document,
        open_passage=found.policy.open_passage if counts and not found.from_carrier else None,
        undecided=facts if result.is_doubtful else None,
        found=found,
    )


def _for_the_shop(found: Extraction) -> Extraction:
    """A returns service or a carrier that names a shop and its order writes for that shop."""
    if found.classification.type not in REVERSALS or not found.order_ids:
        return found
    shop = shop_behind(found.document, found.sender, is_a_receipt=is_a_receipt(found.document))
    return Extraction(found.document, shop) if shop else found


def facts_of(found: Extraction, notices: tuple[Notice, ...]) -> Facts:
    document, sender, kind = found.document, found.sender, found.classification.type
    return Facts(
        type=kind,
        sent_at=document.sent_at,
        sent_on=document.sent_on,
        merchant_domain=sender.domain,
        merchant_name=sender.name,
        # A stranger's use of a shop's name is not enough to close that shop's orders.
        is_known_by_name=sender.is_known_by_name and not (sender.is_unconfirmed and kind in REVERSALS),
        from_carrier=found.from_carrier,
        fingerprint=identity.fingerprint(document, sender.domain, notices),
        notices=notices,
    )


def _about(mail: mime.ParsedMessage, zone: ZoneInfo, received: datetime, outcome: Outcome, reason: str) -> Reading:
    return Reading(
        mail_id=identity.mail_id(mail),
        message_id=mail.message_id,
        outcome=outcome,
        reason=reason,
        sender_domain=senders.domain_of(mail.sender) or None,
        sent_on=(mail.sent_at or received).astimezone(zone).date(),
    )


def with_proven_quotes(notices: tuple[Notice, ...], found: Extraction) -> tuple[tuple[Notice, ...], tuple[str, ...]]:
    document, in_approval = found.document, found.is_approval
    claimed = {window for notice in notices for window in notice.windows + notice.drop_off_windows}
    windows = {window: evidence.window_fault(window, document, in_approval=in_approval) for window in claimed}
    stated = {day for notice in notices for day in notice.last_days}
    days = {day: evidence.last_day_fault(day, document, in_approval=in_approval) for day in stated}
    proven = tuple(
        notice.model_copy(
            update={
                "windows": tuple(window for window in notice.windows if not windows[window]),
                "drop_off_windows": tuple(window for window in notice.drop_off_windows if not windows[window]),
                "last_days": tuple(day for day in notice.last_days if not days[day]),
            }
        )
        for notice in notices
    )
    return proven, tuple(sorted(filter(None, [*windows.values(), *days.values()])))
