"""Making the label match the cards: on the mail of an order that is about to expire, and off again after."""

import logging
from contextlib import suppress

from mailbot.mail.faults import RefusedError
from mailbot.mail.folders import Role, having
from mailbot.mail.mailbox import FolderState
from mailbot.store.locations import Location
from mailbot.wording import count
from mailbot.worker.context import HEADERS, ScanContext

log = logging.getLogger(__name__)

_NO_LABELS = "There is no label in this mailbox, as its server takes none: go by the digest. Everything else works."
_BATCH = 500


def move_labels(context: ScanContext, wanted: set[str], *, is_hurried: bool) -> None:
    """`wanted` holds the ids of the urgent cards' mail. Only mail that the bot has read is ever touched.

    A hurried step leaves alone what the store has as right, unless that has not been checked on this connection.
    """
    labelled = context.locations.labelled_mail_ids()
    is_checking = not (is_hurried and context.has_checked_labels)
    concerned = context.locations.of_mails(wanted | labelled if is_checking else wanted ^ labelled)
    concerned = [seen for seen in concerned if seen.is_labelled or seen.mail_id in wanted]
    if not (concerned or context.has_checked_labels):  # so that `status` says it before any order is urgent
        with suppress(RefusedError):
            context.note("labels", None if context.mailbox.open("INBOX", to_label=True).takes_label else _NO_LABELS)
    context.has_checked_labels = True
    if concerned:
        gone: list[Location] = []
        worked = [
            _converge(context, state, there[start : start + _BATCH], wanted, gone)
            for state, there in context.open_each(concerned, to_label=True)
            for start in range(0, len(there), _BATCH)
        ]
        context.note("labels", None if any(worked) else _NO_LABELS)
        if gone and _unlabel_discarded(context, {location.key for location in gone}):
            context.locations.forget(gone)


def _converge(
    context: ScanContext, state: FolderState, there: list[Location], wanted: set[str], gone: list[Location]
) -> bool:
    """Whether the folder takes the label. Mail that has left the folder is added to `gone`.

    The store learns of a label before it is set, so a crash strands none.
    """
    if not state.takes_label:
        return False
    to_have = [location for location in there if location.mail_id in wanted]
    to_lose = [location for location in there if location.mail_id not in wanted]
    context.locations.set_labelled(to_have, True)
    try:
        actual = context.mailbox.labels([location.uid for location in there])
        for on, seen in ((True, to_have), (False, to_lose)):
            if uids := [location.uid for location in seen if actual.get(location.uid, on) != on]:
                context.mailbox.set_label(uids, on=on)
                change = "put on" if on else "taken off"
                log.info("account %d: label %s %s", context.account.id, change, count(len(uids), "mail"))
    except RefusedError:
        return False
    context.locations.set_labelled([location for location in to_lose if location.uid in actual], False)
    gone += (location for location in there if location.uid not in actual)
    return True


def _unlabel_discarded(context: ScanContext, keys: set[str]) -> bool:
    """A mail takes its label along to Trash or Spam. Returns whether the server let the bot see to that."""
    mailbox, is_done = context.mailbox, True
    for folder in having(mailbox.folders(), Role.FORBIDDEN):
        try:
            if mailbox.open(folder.name, to_label=True).takes_label:
                envelopes, refused = mailbox.envelopes(mailbox.labelled()[-_BATCH:], HEADERS)
                is_done &= not refused
                if uids := [envelope.uid for envelope in envelopes if envelope.key in keys]:
                    mailbox.set_label(uids, on=False)
        except RefusedError:
            is_done = False
    return is_done
