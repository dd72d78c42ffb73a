"""Downloading the mail that was found: purchases are read, and then replies are obeyed."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress

from mailbot.commands.replies import Handling, handle_own_mail
from mailbot.domain.message import Message
from mailbot.domain.reading import Reading
from mailbot.errors import MailbotError
from mailbot.mail.bodies import WHOLE_UP_TO, download
from mailbot.mail.faults import MailError, RefusedError
from mailbot.reading.invoices.attachments import needs_pdfs
from mailbot.reading.reader import examine
from mailbot.store.locations import Location, Task
from mailbot.wording import count
from mailbot.worker.context import ScanContext
from mailbot.worker.retry import log_unexpected

log = logging.getLogger(__name__)

_BATCH_MAILS = 100
_BATCH_BYTES = 4_000_000
_BATCHES_AHEAD = 2  # fetched and being read, while an earlier one is recorded


def fetch_waiting(context: ScanContext) -> int:
    """Returns how many mails it took up. One that fails keeps its task, and the next step tries it again."""
    mails, outdated = context.account.mails, set(context.account.mails.outdated())
    context.locations.read_again(outdated)
    waiting = context.locations.waiting()
    _read(context, [location for location in waiting if location.task == Task.READ])
    for location in waiting:
        if location.task != Task.READ:
            _obey(context, location)
    left = context.locations.waiting()
    if outdated:
        on_a_server = (each.locations.of_mails(outdated) for each in context.account.mailboxes if each.is_connected)
        mails.keep_as_read(outdated - {location.mail_id for found in on_a_server for location in found})
    if not context.account.settings.uses_model and (checked := mails.checks_requested() - set(mails.outdated())):
        mails.finish_check(checked)
    advice = f"{count(len(left), 'mail')} on the server could not be read yet: if this lasts, see the worker's log."
    context.note("downloads", advice if left else None, is_fault=True)
    return len(waiting) - len(left)


def fetch_again(context: ScanContext, mail_id: str) -> Message | None:
    for _, there in context.open_each(context.locations.of_mails([mail_id])):
        for mail in _download(context, there[:1]).values():
            return mail
    return None


def _read(context: ScanContext, waiting: list[Location]) -> None:
    done = 0
    with closing(context.account.ingest.readers(len(waiting))) as readers:
        for _, there in context.open_each(waiting):
            under_way: deque[tuple[list[Location], Iterator[Reading]]] = deque()
            try:
                for batch in _batches(there):
                    known = _read_elsewhere(context, batch)
                    context.locations.finish(known)
                    mails = _download(context, [location for location in batch if location not in known])
                    under_way.append((list(mails), readers.start(mails.values())))
                    if len(under_way) > (_BATCHES_AHEAD if readers.children else 0):
                        _record(context, *under_way.popleft())
                    done += len(batch)
                    context.progress("Reading", done, len(waiting))
            except MailError:  # else a server that keeps hanging up would be asked for the same mail for ever
                _record_all(context, under_way)
                raise
            _record_all(context, under_way)


def _obey(context: ScanContext, location: Location) -> None:
    for _ in context.open_each([location]):
        for mail in _download(context, [location]).values():
            try:
                in_sent = location.task == Task.OBEY
                handling = handle_own_mail(context.account, mail.content, in_sent=in_sent, now=context.clock())
            except MailbotError:
                raise
            except Exception as error:  # one reply that trips over a bug must not hold up all the rest
                log_unexpected(context.account, error)
                return
            if handling is Handling.READ:  # such as a receipt that the owner forwarded to themselves
                _record(context, [location], context.account.ingest.read([mail]))
            else:
                context.locations.finish({location: None})


def _record_all(context: ScanContext, batches: Iterable[tuple[list[Location], Iterator[Reading]]]) -> None:
    for batch in batches:
        _record(context, *batch)


def _record(context: ScanContext, places: list[Location], coming: Iterable[Reading]) -> None:
    if readings := list(coming):
        with context.account.transaction():
            context.account.ingest.record(readings, context.clock())
            context.locations.finish({seen: reading.mail_id for seen, reading in zip(places, readings, strict=True)})


def _download(context: ScanContext, batch: list[Location]) -> dict[Location, Message]:
    """Forgets mail that has been deleted. What the server refuses keeps its task."""
    sizes, zone = {location.uid: location.size for location in batch}, context.account.settings.zone
    contents, refused = download(context.mailbox, sizes, lambda text: needs_pdfs(examine(text, zone, context.clock())))
    if refused:
        log.warning("account %d: the server will not give %s", context.account.id, count(len(refused), "mail"))
    if missing := [location for location in batch if location.uid not in contents]:
        with suppress(RefusedError):
            uids = [location.uid for location in missing]
            still_there = set(context.mailbox.uids(min(uids), max(uids) + 1))
            context.locations.forget(location for location in missing if location.uid not in still_there)
    return {seen: Message(contents[seen.uid], seen.received) for seen in batch if seen.uid in contents}


def _read_elsewhere(context: ScanContext, batch: list[Location]) -> dict[Location, str | None]:
    """The ids of those whose copy in another folder has been read."""
    copies = context.locations.with_keys({location.key for location in batch})
    read = {copy.key: copy.mail_id for copy in copies if not copy.task and copy.folder != batch[0].folder}
    return {location: read[location.key] for location in batch if read.get(location.key)}


def _batches(seen: list[Location]) -> Iterator[list[Location]]:
    batch, size = [], 0
    for location in seen:
        batch.append(location)
        size += location.size if location.size <= WHOLE_UP_TO else _BATCH_BYTES // 4
        if size >= _BATCH_BYTES or len(batch) == _BATCH_MAILS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
