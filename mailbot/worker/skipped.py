"""Telling the user of the mail and the searches that a scan had to go on without."""

from datetime import timedelta

from mailbot.wording import count
from mailbot.worker.context import ScanContext

_FAULT_FOR = timedelta(days=3)  # then a note, as a mail that is never given must not bring a digest each day for good
_NO_CATEGORIES = (
    "The server refused a search for mail that it files as purchases, so the bot goes by subject and text: "
    "if an order is missing, file its mail under Purchases."
)


def note_skipped(context: ScanContext) -> None:
    skipped = context.locations.skipped()
    unseen = [location for location in skipped if not location.size]
    advice = (
        f"The server would not give the headers of {count(len(unseen), 'mail')}. The bot reads the rest and keeps "
        "trying: if an order is missing, forward its mail to yourself."
    )
    is_recent = any(context.clock() - location.received < _FAULT_FOR for location in unseen)
    context.note("headers", advice if unseen else None, is_fault=is_recent)
    advice = (
        f"The server refused a search that would tell what {count(len(skipped) - len(unseen), 'mail')} may be about. "
        "The bot keeps trying: if an order is missing, file its mail under Purchases."
    )
    context.note("searches", advice if len(skipped) > len(unseen) else None)
    context.note("categories", _NO_CATEGORIES if context.mailbox.refuses_categories else None)
