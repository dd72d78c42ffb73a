"""Searching the folders for new mail, and noting what is worth a download. No body is fetched here."""

import random
import re
from collections.abc import Sequence
from datetime import date, timedelta

from mailbot.commands import replies
from mailbot.mail.faults import RefusedError
from mailbot.mail.folders import Folder, Role, to_read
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
from mailbot.worker.context import HEADERS, ScanContext
from mailbot.worker.forbidden import drop_forbidden
from mailbot.worker.retry import log_unexpected
from mailbot.worker.skipped import note_skipped

_BATCH = 500
_RETRY_AFTER = timedelta(minutes=15)  # for skipped mail
_LATE_PERIOD = timedelta(days=7)  # for which the server is asked again, as it may categorise or index a mail late
_ANSWER_PERIOD = timedelta(days=30)  # after `ask`, for which the shop's answer is expected
_OUTGOING_ID = re.compile(rf"^{ID_HEADER}:\s*([!-~]+)".encode(), re.IGNORECASE | re.MULTILINE)


def find_new_mail(context: ScanContext, folders: list[Folder]) -> None:
    cursors, readable = Cursors(context.account.database, context.account.mailbox_id), to_read(folders)
    known, advice, shut = cursors.by_folder(), context.mailbox.folder_advice(folders), 0
    for name in known.keys() - {folder.name for folder in readable}:
        context.locations.forget_folder(name)
        cursors.forget(name)
    skipped = []
    if not context.retried_at or abs(context.clock() - context.retried_at) >= _RETRY_AFTER:
        skipped, context.retried_at = context.locations.skipped(), context.clock()
    for folder in readable:
        try:
            state = context.mailbox.open(folder.name)
            search = _Search(context, folder, state)
            search.run(known.get(folder.name))
            search.retry(skipped)
        except RefusedError:
            if folder.role in (Role.ALL, Role.INBOX):
                raise
            shut += 1
            continue
        advice = advice or context.mailbox.size_advice(folder, state)
    if shut and not advice:
        advice = f"The server would not open or search {count(shut, 'folder')}: move any receipts there to the Inbox."
    context.note("folders", advice)
    if context.mailbox.all_shows_forbidden:
        drop_forbidden(context, folders)
    note_skipped(context)


class _Search:
    """Of one open folder. Each batch is saved with the cursor behind it, so a search that is cut off resumes."""

    def __init__(self, context: ScanContext, folder: Folder, state: FolderState) -> None:
        self._visit, self._folder, self._state = context, folder, state
        self._account, self._mailbox = context.account, context.mailbox
        self._cursors = Cursors(context.account.database, context.account.mailbox_id)

    def run(self, stored: Cursor | None) -> None:
        cursor, name = self._cursor(stored), self._folder.name
        since = None if self._folder.role is Role.PURCHASES else cursor.since
        uids = self._mailbox.uids(cursor.next_uid, cursor.first_new_uid, since)
        uids += self._mailbox.uids(max(cursor.next_uid, cursor.first_new_uid), self._state.next_uid)
        for start in range(0, len(uids), _BATCH):
            batch = uids[start : start + _BATCH]
            found = [location for location in self._prefilter(batch) if location.task]
            seen = self._visit.locations.known_uids(name, [each.uid for each in found if not each.size])
            self._visit.locations.add(location for location in found if location.uid not in seen)
            self._cursors.advance(name, batch[-1] + 1)
            self._visit.progress("Searching", start + len(batch), len(uids))
        if cursor.next_uid < self._state.next_uid:
            self._cursors.advance(name, self._state.next_uid)
        if self._folder.role in (Role.ALL, Role.INBOX):
            self._add_indexed_late(cursor.since)

    def retry(self, skipped: list[Location]) -> None:
        """Asks for those of this folder again, for as long as that gets anywhere."""
        place = self._folder.name, self._state.uid_validity
        here = [location for location in skipped if (location.folder, location.uid_validity) == place]
        random.shuffle(here)  # so that each gets its turn
        for start in range(0, len(here), _BATCH):
            batch = {location.uid: location for location in here[start : start + _BATCH]}
            found = self._prefilter(sorted(batch))
            unchanged = {each.uid for each in found if each.task == Task.SKIPPED and each.size == batch[each.uid].size}
            self._visit.locations.replace(
                [location for uid, location in batch.items() if uid not in unchanged],
                [location for location in found if location.task and location.uid not in unchanged],
            )
            if len(unchanged) == len(batch):
                return
            self._visit.progress("Searching", start + len(batch), len(here))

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
        envelopes, refused = self._mailbox.envelopes(uids, HEADERS)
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
        tasks |= dict.fromkeys(hits, Task.READ)
        tasks |= self._by_text(search_words(), unclear - hits - adverts)
        tasks |= self._by_text(receipt_words(), adverts - hits)
        tasks |= self._answers([each for each in envelopes if tasks.get(each.uid) in (None, Task.SKIPPED)])
        found = [self._location(envelope, tasks.get(envelope.uid)) for envelope in envelopes]
        return found + [self._unseen(uid) for uid in refused]

    def _by_text(self, phrases: Sequence[str], uids: set[int]) -> dict[int, Task]:
        try:
            return dict.fromkeys(self._mailbox.mentioning(phrases, uids), Task.READ)
        except RefusedError:
            return dict.fromkeys(uids, Task.SKIPPED)

    def _answers(self, envelopes: list[Envelope]) -> dict[int, Task]:
        """Mail about returns from a shop that the user has asked, whatever its subject."""
        since = self._account.today(self._visit.clock()) - _ANSWER_PERIOD
        shops = self._account.shop_searches.asked_since(since)
        recent = (each for each in envelopes if not each.is_discarded and each.received.date() >= since)
        uids = {each.uid for each in recent if any(may_be_from(each.header, shop) for shop in shops)}
        return self._by_text(return_words(), uids)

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

    def _unseen(self, uid: int) -> Location:
        """A mail whose headers were refused. It is dated by that refusal."""
        place = self._folder.name, uid, self._state.uid_validity
        return Location(*place, "", 0, self._visit.clock(), Task.SKIPPED, None, is_labelled=False)
