"""Searching the folders for new mail, and noting what is worth a download. No body is fetched here."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from mailbot.commands import replies
from mailbot.mail.faults import RefusedError
from mailbot.mail.folders import Folder, Role, having, to_read
from mailbot.mail.mailbox import Envelope, FolderState
from mailbot.reading.prefilter import (
    may_be_from,
    receipt_words,
    return_words,
    ruled_out,
    search_words,
    sounds_like_an_advert,
    worth_fetching,
)
from mailbot.store.cursors import REWOUND, Cursor, Cursors
from mailbot.store.locations import Location, Task
from mailbot.store.outbox import ID_HEADER, Outbox
from mailbot.wording import count
from mailbot.worker.context import ScanContext
from mailbot.worker.retry import log_unexpected

HEADERS = (*replies.HEADERS, "Message-ID", "Date")
_BATCH = 500
_LATE_PERIOD = timedelta(days=7)  # for which the server is asked again, as it may categorise or index a mail late
_ANSWER_PERIOD = timedelta(days=30)  # after `ask`, for which the shop's answer is expected
_OUTGOING_ID = re.compile(rf"^{ID_HEADER}:\s*([!-~]+)".encode(), re.IGNORECASE | re.MULTILINE)


def find_new_mail(context: ScanContext, folders: list[Folder]) -> None:
    cursors, readable = Cursors(context.account.database, context.account.id), to_read(folders)
    known, advice, shut = cursors.by_folder(), context.mailbox.folder_advice(folders), 0
    for name in known.keys() - {folder.name for folder in readable}:
        context.locations.forget_folder(name)
        cursors.forget(name)
    for folder in readable:
        try:
            state = context.mailbox.open(folder.name)
        except RefusedError:
            if folder.role in (Role.ALL, Role.INBOX):
                raise
            shut += 1
            continue
        _Search(context, folder, state).run(known.get(folder.name))
        advice = advice or context.mailbox.size_advice(folder, state)
    if shut and not advice:
        advice = f"The server would not open {count(shut, 'folder')}: move any receipts there to the Inbox."
    context.note("folders", advice)
    if context.mailbox.all_shows_forbidden:
        _drop_forbidden(context, folders)


class _Search:
    """Of one open folder. Each batch is saved with the cursor behind it, so a search that is cut off resumes."""

    def __init__(self, context: ScanContext, folder: Folder, state: FolderState) -> None:
        self._visit, self._folder, self._state = context, folder, state
        self._account, self._mailbox = context.account, context.mailbox
        self._cursors = Cursors(context.account.database, context.account.id)

    def run(self, stored: Cursor | None) -> None:
        cursor, name = self._cursor(stored), self._folder.name
        since = None if self._folder.role is Role.PURCHASES else cursor.since
        uids = self._mailbox.uids(cursor.next_uid, cursor.first_new_uid, since)
        uids += self._mailbox.uids(max(cursor.next_uid, cursor.first_new_uid), self._state.next_uid)
        for start in range(0, len(uids), _BATCH):
            batch = uids[start : start + _BATCH]
            self._visit.locations.add(location for location in self._prefilter(batch) if location.task)
            self._cursors.advance(name, batch[-1] + 1)
            self._visit.progress("Searching", start + len(batch), len(uids))
        if cursor.next_uid < self._state.next_uid:
            self._cursors.advance(name, self._state.next_uid)
        if self._folder.role in (Role.ALL, Role.INBOX):
            self._add_indexed_late(cursor.since)

    def _cursor(self, stored: Cursor | None) -> Cursor:
        """It starts anew when the folder is new or renumbered, on a rescan, and when the backfill is made longer."""
        since = self._account.today(self._visit.clock()) - timedelta(self._account.settings.backfill_days)
        if stored and stored.uid_validity != self._state.uid_validity:
            self._visit.locations.forget_folder(self._folder.name)
        elif stored and stored.next_uid != REWOUND and stored.since <= since:
            return stored
        since = min(since, stored.since) if stored else since
        cursor = Cursor(self._folder.name, self._state.uid_validity, 1, self._state.next_uid, since)
        self._cursors.start(cursor)
        return cursor

    def _add_indexed_late(self, since: date) -> None:
        now = self._visit.clock()
        start = now - min(_LATE_PERIOD, self._account.today(now) - since)
        hits = self._mailbox.recognised_since(start, search_words())
        late = sorted(hits - self._visit.locations.known_uids(self._folder.name, hits))
        for first in range(0, len(late), _BATCH):  # those with no task are kept too, so as not to be asked about again
            self._visit.locations.add(self._prefilter(late[first : first + _BATCH]))

    def _prefilter(self, uids: Sequence[int]) -> list[Location]:
        """The headers decide what they can. For the rest, the server searches the text."""
        envelopes = self._mailbox.envelopes(uids, HEADERS)
        tasks: dict[int, Task | None] = {}
        for envelope in envelopes:
            self._confirm_if_ours(envelope)
            try:
                tasks |= self._task_by_headers(envelope)
            except Exception as error:  # one mail that trips over a bug must not hold up all the rest
                log_unexpected(self._account, error)
                tasks[envelope.uid] = Task.READ
        unclear = {envelope.uid for envelope in envelopes} - tasks.keys()
        hits = self._mailbox.categorised(unclear)
        adverts = {each.uid for each in envelopes if each.uid in unclear and sounds_like_an_advert(each.header)}
        hits |= self._mailbox.mentioning(search_words(), unclear - hits - adverts)
        hits |= self._mailbox.mentioning(receipt_words(), adverts - hits)
        tasks |= dict.fromkeys(hits, Task.READ)
        tasks |= dict.fromkeys(self._answers([each for each in envelopes if not tasks.get(each.uid)]), Task.READ)
        return [self._location(envelope, tasks.get(envelope.uid)) for envelope in envelopes]

    def _answers(self, envelopes: list[Envelope]) -> set[int]:
        """Mail about returns from a shop that the user has asked, whatever its subject."""
        since = self._account.today(self._visit.clock()) - _ANSWER_PERIOD
        shops = self._account.shop_searches.asked_since(since)
        recent = (each for each in envelopes if not each.is_discarded and each.received.date() >= since)
        uids = {each.uid for each in recent if any(may_be_from(each.header, shop) for shop in shops)}
        return self._mailbox.mentioning(return_words(), uids)

    def _task_by_headers(self, envelope: Envelope) -> dict[int, Task | None]:
        """Empty if they leave it open."""
        uid, header = envelope.uid, envelope.header
        if envelope.is_discarded:
            return {uid: None}
        if self._folder.role is Role.PURCHASES:
            return {uid: Task.READ}
        is_sent = envelope.is_sent or self._folder.role is Role.SENT
        if is_sent or replies.looks_like_reply(self._account, header):
            task = Task.OBEY if is_sent else Task.NOTE
            return {uid: task if replies.is_to_self(self._account, header) else None}
        if worth_fetching(header):
            return {uid: Task.READ}
        return {uid: None} if ruled_out(header) else {}

    def _confirm_if_ours(self, envelope: Envelope) -> None:
        """Mail of the bot's that has arrived was sent, even if a crash kept that from being saved."""
        if found := _OUTGOING_ID.search(envelope.header):
            Outbox(self._account.database, self._account.id).mark_sent(found[1].decode(), self._visit.clock())

    def _location(self, envelope: Envelope, task: Task | None) -> Location:
        place = self._folder.name, envelope.uid, self._state.uid_validity
        return Location(*place, envelope.key, envelope.size, envelope.received, task, None, envelope.is_labelled)


def _drop_forbidden(context: ScanContext, folders: list[Folder]) -> None:
    """Forgets the waiting mail of an All folder that also lies in Spam, Trash or Drafts."""
    views = {folder.name for folder in having(folders, Role.ALL)}
    if not (waiting := [location for location in context.locations.waiting() if location.folder in views]):
        return
    since, forbidden = waiting[0].received.date() - timedelta(1), set[str]()
    for folder in having(folders, Role.FORBIDDEN):
        state = context.mailbox.open(folder.name)
        uids = context.mailbox.uids(1, state.next_uid, since)
        for start in range(0, len(uids), _BATCH):
            forbidden |= {envelope.key for envelope in context.mailbox.envelopes(uids[start : start + _BATCH], HEADERS)}
    context.locations.forget(location for location in waiting if location.key in forbidden)
