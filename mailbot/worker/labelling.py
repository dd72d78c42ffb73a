"""Making the label match the cards: on the mail of an order that is about to expire, and off again after."""

import logging

from mailbot.mail.faults import RefusedError
from mailbot.mail.mailbox import FolderState
from mailbot.store.locations import Sighting
from mailbot.wording import count
from mailbot.worker.context import Visit

log = logging.getLogger(__name__)

_NO_LABELS = "The server does not let the bot label mail, so go by the digest. Everything else works."
_BATCH = 500


def move_labels(visit: Visit) -> None:
    """Only mail that the bot has read is ever touched."""
    cards = visit.account.ledger.cards(visit.account.today(visit.clock()))
    wanted = {mail_id for card in cards if card.is_urgent for mail_id in card.source_email_ids}
    concerned = {*visit.sightings.of_mails(wanted), *(seen for seen in visit.sightings.labelled() if seen.mail_id)}
    if concerned:
        worked = [
            _converge(visit, state, there[start : start + _BATCH], wanted)
            for state, there in visit.open_each(concerned, to_label=True)
            for start in range(0, len(there), _BATCH)
        ]
        visit.note("labels", None if any(worked) else _NO_LABELS)


def _converge(visit: Visit, state: FolderState, there: list[Sighting], wanted: set[str]) -> bool:
    """Whether the folder takes the label. The store learns of a label before it is set, so a crash strands none."""
    if not state.takes_label:
        return False
    to_have = [sighting for sighting in there if sighting.mail_id in wanted]
    to_lose = [sighting for sighting in there if sighting.mail_id not in wanted]
    visit.sightings.set_labelled(to_have, True)
    try:
        actual = visit.mailbox.labels([sighting.uid for sighting in there])
        for on, seen in ((True, to_have), (False, to_lose)):
            if uids := [sighting.uid for sighting in seen if actual.get(sighting.uid, on) != on]:
                visit.mailbox.set_label(uids, on=on)
                change = "put on" if on else "taken off"
                log.info("account %d: label %s %s", visit.account.id, change, count(len(uids), "mail"))
    except RefusedError:
        return False
    visit.sightings.set_labelled(to_lose, False)
    visit.sightings.forget(sighting for sighting in there if sighting.uid not in actual)
    return True
