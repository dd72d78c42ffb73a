"""Keeping Spam, Trash and Drafts unread where an All folder shows their mail too."""

from dataclasses import replace
from datetime import date, timedelta

from mailbot.mail.faults import RefusedError
from mailbot.mail.folders import Folder, Role, having
from mailbot.store.locations import Task
from mailbot.worker.context import HEADERS, ScanContext

_BATCH = 500


def drop_forbidden(context: ScanContext, folders: list[Folder]) -> None:
    """Forgets the waiting mail that lies there. If the server will not tell, only what is in the Inbox is read."""
    views = {folder.name for folder in having(folders, Role.ALL)}
    if not (waiting := [location for location in context.locations.waiting() if location.folder in views]):
        return
    since = waiting[0].received.date() - timedelta(1)
    forbidden = [_keys_in(context, folder.name, since) for folder in having(folders, Role.FORBIDDEN)]
    if None in forbidden:
        safe = _keys_in(context, "INBOX", since) or set()
        doubtful = [location for location in waiting if location.key not in safe and not location.mail_id]
        context.locations.replace(doubtful, [replace(location, task=Task.SKIPPED) for location in doubtful])
    context.locations.forget(seen for seen in waiting if any(keys and seen.key in keys for keys in forbidden))


def _keys_in(context: ScanContext, folder: str, since: date) -> set[str] | None:
    """None if the server refuses the folder, or all of its mail."""
    try:
        uids = context.mailbox.uids(1, context.mailbox.open(folder).next_uid, since)
    except RefusedError:
        return None
    keys, is_refused = set[str](), False
    for start in range(0, len(uids), _BATCH):
        envelopes, refused = context.mailbox.envelopes(uids[start : start + _BATCH], HEADERS)
        keys |= {envelope.key for envelope in envelopes}
        is_refused |= bool(refused)
    return None if is_refused and not keys else keys
