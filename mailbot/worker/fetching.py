"""Downloading the mail that was found: purchases are read, and then replies are obeyed."""

import logging
from collections.abc import Iterator

from mailbot.commands.replies import Handling, handle_own_mail
from mailbot.domain.message import RawMail
from mailbot.errors import MailbotError
from mailbot.ingest import read_for
from mailbot.mail.bodies import WHOLE_UP_TO, download
from mailbot.mail.faults import RefusedError
from mailbot.store.locations import Sighting, Task
from mailbot.wording import count
from mailbot.worker.context import Visit
from mailbot.worker.retry import log_surprise

log = logging.getLogger(__name__)

_BATCH_MAILS = 100
_BATCH_BYTES = 4_000_000


def fetch_waiting(visit: Visit) -> int:
    """Returns how many mails it took up. One that fails keeps its task, and the next step tries it again."""
    mails, outdated = visit.account.mails, set(visit.account.mails.outdated())
    visit.sightings.read_again(outdated)
    waiting = visit.sightings.waiting()
    _read(visit, [sighting for sighting in waiting if sighting.task == Task.READ])
    for sighting in waiting:
        if sighting.task != Task.READ:
            _obey(visit, sighting)
    left = visit.sightings.waiting()
    if outdated:
        mails.keep_as_read(outdated - {sighting.mail_id for sighting in visit.sightings.of_mails(outdated)})
    if not visit.account.settings.gemini_api_key and (checked := mails.checks_requested() - set(mails.outdated())):
        mails.finish_check(checked)
    advice = f"{count(len(left), 'mail')} on the server could not be read yet: if this lasts, see the worker's log."
    visit.note("downloads", advice if left else None, is_fault=True)
    return len(waiting) - len(left)


def fetch_again(visit: Visit, mail_id: str) -> RawMail | None:
    for _, there in visit.open_each(visit.sightings.of_mails([mail_id])):
        if contents := download(visit.mailbox, {there[0].uid: there[0].size}):
            return RawMail(contents[there[0].uid], there[0].received)
    return None


def _read(visit: Visit, waiting: list[Sighting]) -> None:
    done = 0
    for _, there in visit.open_each(waiting):
        for batch in _batches(there):
            known = _read_elsewhere(visit, batch)
            visit.sightings.finish(known)
            _record(visit, _download(visit, [sighting for sighting in batch if sighting not in known]))
            done += len(batch)
            visit.progress("Reading", done, len(waiting))


def _obey(visit: Visit, sighting: Sighting) -> None:
    for _ in visit.open_each([sighting]):
        for mail in _download(visit, [sighting]).values():
            try:
                in_sent = sighting.task == Task.OBEY
                handling = handle_own_mail(visit.account, mail.content, in_sent=in_sent, now=visit.clock())
            except MailbotError:
                raise
            except Exception as error:  # one reply that trips over a bug must not hold up all the rest
                log_surprise(visit.account, error)
                return
            if handling is Handling.READ:  # such as a receipt that the owner forwarded to themselves
                _record(visit, {sighting: mail})
            else:
                visit.sightings.finish({sighting: None})


def _record(visit: Visit, mails: dict[Sighting, RawMail]) -> None:
    if readings := read_for(visit.account, mails.values()):
        with visit.account.database.transaction():
            visit.account.mails.record(readings, visit.clock())
            visit.sightings.finish({seen: reading.mail_id for seen, reading in zip(mails, readings, strict=True)})


def _download(visit: Visit, batch: list[Sighting]) -> dict[Sighting, RawMail]:
    """Forgets mail that has been deleted. If the server refuses the batch, finds out which mails it will give."""
    try:
        contents = download(visit.mailbox, {sighting.uid: sighting.size for sighting in batch})
    except RefusedError:
        if len(batch) == 1:
            log.warning("account %d: the server will not give the mail of %s", visit.account.id, batch[0].received)
        singly = [_download(visit, [sighting]) for sighting in batch] if len(batch) > 1 else []
        contents = {sighting.uid: mail.content for found in singly for sighting, mail in found.items()}
    missing = [sighting for sighting in batch if sighting.uid not in contents]
    visit.sightings.forget(seen for seen in missing if not visit.mailbox.uids(seen.uid, seen.uid + 1))
    return {seen: RawMail(contents[seen.uid], seen.received) for seen in batch if seen.uid in contents}


def _read_elsewhere(visit: Visit, batch: list[Sighting]) -> dict[Sighting, str | None]:
    """The ids of those whose copy in another folder has been read."""
    copies = visit.sightings.with_keys({sighting.key for sighting in batch})
    read = {copy.key: copy.mail_id for copy in copies if not copy.task and copy.folder != batch[0].folder}
    return {sighting: read[sighting.key] for sighting in batch if read.get(sighting.key)}


def _batches(seen: list[Sighting]) -> Iterator[list[Sighting]]:
    batch, size = [], 0
    for sighting in seen:
        batch.append(sighting)
        size += sighting.size if sighting.size <= WHOLE_UP_TO else _BATCH_BYTES // 4
        if size >= _BATCH_BYTES or len(batch) == _BATCH_MAILS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
