"""Making the label match the cards: on the mail of an order that is about to expire, and off again after."""

import logging

from mailbot.domain.card import Card
from mailbot.mail.faults import RefusedError
from mailbot.mail.mailbox import FolderState
from mailbot.store.locations import Location
from mailbot.wording import count
from mailbot.worker.context import ScanContext

log = logging.getLogger(__name__)

_NO_LABELS = "The server does not let the bot label mail, so go by the digest. Everything else works."
_BATCH = 500


def move_labels(context: ScanContext, cards: list[Card]) -> None:
    """Only mail that the bot has read is ever touched."""
    wanted = {mail_id for card in cards if card.is_urgent for mail_id in card.source_email_ids}
    concerned = {*context.locations.of_mails(wanted), *(seen for seen in context.locations.labelled() if seen.mail_id)}
    if concerned:
        worked = [
            _converge(context, state, there[start : start + _BATCH], wanted)
            for state, there in context.open_each(concerned, to_label=True)
            for start in range(0, len(there), _BATCH)
        ]
        context.note("labels", None if any(worked) else _NO_LABELS)


def _converge(context: ScanContext, state: FolderState, there: list[Location], wanted: set[str]) -> bool:
    """Whether the folder takes the label. The store learns of a label before it is set, so a crash strands none."""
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
    context.locations.set_labelled(to_lose, False)
    context.locations.forget(location for location in there if location.uid not in actual)
    return True
