"""What the bot does in a mailbox, in standard IMAP. Nothing here can mark mail read, move it or delete it."""

import hashlib
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any

from imapclient.exceptions import IMAPClientReadOnlyError, ProtocolError

from mailbot.mail.ascii_search import ascii_part, is_in_another_script, may_mention
from mailbot.mail.faults import RefusedError
from mailbot.mail.folders import LABEL, Folder, Role, folders_from, having
from mailbot.mail.imap import Connection
from mailbot.mail.refusals import around_refusals

KEYWORD = LABEL.replace(" ", "_").encode()
MOST_HEADER_BYTES = 64_000  # of the fields that are asked for
_NO_SENT_FOLDER = "There is no Sent folder, so replies are not obeyed: have your mail app save sent mail on the server."
_YAHOO_SHOWS = 10_000  # mails of a folder, the newest
_PHRASES_PER_SEARCH = 12  # servers limit how deep ORs may nest
_MOST_SEARCHED_BYTES = 300_000  # of a mail that the server cannot search
_SEARCHED_AT_ONCE = 25
_NOT_PLAIN = re.compile(r"[^A-Za-z0-9 .&'-]")  # imapclient leaves some of IMAP's own signs unquoted

Items = dict[bytes, Any]  # one mail's answer to FETCH


@dataclass(frozen=True)
class FolderState:
    uid_validity: int
    next_uid: int
    size: int
    takes_label: bool


@dataclass(frozen=True)
class Envelope:
    """What can be known of a mail without its body."""

    uid: int
    key: str  # the same for its copies in other folders
    header: bytes
    size: int
    received: datetime
    is_labelled: bool
    is_discarded: bool  # a draft, or marked as deleted
    is_sent: bool = False  # by its own marks, whichever folder shows it


class Mailbox:
    """UIDs are those of the folder that was opened last."""

    all_shows_forbidden = True  # an All folder may also show what lies in Spam, Trash or Drafts
    refuses_categories = False  # at the last search by category
    _label_item = "FLAGS"
    _label_search = ("KEYWORD", KEYWORD.decode())
    _envelope_items: tuple[str, ...] = ("FLAGS", "INTERNALDATE", "RFC822.SIZE")

    def __init__(self, connection: Connection) -> None:
        self._talking = connection.talking

    def folders(self) -> list[Folder]:
        with self._talking() as client:
            return folders_from(client.list_folders())

    def to_watch(self, folders: list[Folder]) -> list[Folder]:
        """Where new mail must be noticed at once. Each takes a connection, and servers allow only a few."""
        return (having(folders, Role.ALL)[:1] or having(folders, Role.INBOX)) + having(folders, Role.SENT)[:3]

    def folder_advice(self, folders: list[Folder]) -> str | None:
        if not having(folders, Role.SENT):
            return _NO_SENT_FOLDER
        return None

    def size_advice(self, folder: Folder, state: FolderState) -> str | None:
        """For a folder whose older mail the server may be hiding."""
        if state.size != _YAHOO_SHOWS:
            return None
        return (
            f"A folder shows exactly {state.size:,} mails, and Yahoo and AOL hide all older ones from mail programs: "
            "move older receipts to a folder of their own."
        )

    def open(self, folder: str, *, to_label: bool = False) -> FolderState:
        with self._talking() as client:
            try:
                state = client.select_folder(folder, readonly=not to_label)
            except IMAPClientReadOnlyError:
                state = client.select_folder(folder, readonly=True)
            next_uid = state.get(b"UIDNEXT") or max(client.search("UID *"), default=0) + 1
        takes_label = b"READ-ONLY" not in state and self._takes_label(
            {flag.lower() for flag in state.get(b"PERMANENTFLAGS", [b"\\*"])}
        )
        return FolderState(state[b"UIDVALIDITY"], next_uid, state[b"EXISTS"], takes_label)

    def uids(self, start: int, stop: int, since: date | None = None) -> list[int]:
        """From `start` up to but not including `stop`, in order."""
        if start >= stop:
            return []
        return sorted(self._search(["UID", f"{start}:{stop - 1}", *(["SINCE", since] if since else [])]))

    def envelopes(self, uids: Sequence[int], header_names: Collection[str]) -> tuple[list[Envelope], list[int]]:
        """With the UIDs that the server refuses. Here and below, mail that has gone meanwhile is left out."""
        header = f"BODY.PEEK[HEADER.FIELDS ({' '.join(header_names)})]<0.{MOST_HEADER_BYTES}>"
        answers, refused = around_refusals(uids, lambda some: self.fetch(some, [*self._envelope_items, header]))
        return [self._envelope(uid, items) for uid, items in answers.items() if items.get(b"RFC822.SIZE")], refused

    def mentioning(self, phrases: Sequence[str], uids: Collection[int]) -> set[int]:
        """Those of the mails that have one of the phrases in their text. The server does the reading, if it can."""
        found = self._with_any([phrase for phrase in phrases if phrase.isascii()], set(uids))
        others, rest = [phrase for phrase in phrases if not phrase.isascii()], set(uids) - found
        try:
            return found | self._with_any(others, rest)
        except RefusedError:  # a server need not search in any other character set
            return found | self._searched_here(others, rest)

    def sent_by(self, names: Collection[str], since: date) -> list[int]:
        """The mails with one of the names in their From, in order. Of each name, the longest plain part counts."""
        parts = sorted({max(_NOT_PLAIN.split(name), key=len).strip() for name in names} - {""})
        return sorted(self._search(["SINCE", since, *_either("FROM", parts)])) if parts else []

    def categorised(self, uids: Collection[int]) -> set[int]:
        """Those of the mails that the provider itself takes for purchases."""
        return set()

    def recognised_since(self, moment: datetime, phrases: Sequence[str]) -> set[int]:
        """Recent mail that the provider's search may have come to know only after it arrived."""
        return set()

    def labels(self, uids: Sequence[int]) -> dict[int, bool]:
        """Whether each mail has the bot's label."""
        return {uid: self._is_labelled(items) for uid, items in self.fetch(uids, [self._label_item]).items()}

    def labelled(self) -> list[int]:
        return sorted(self._search(list(self._label_search)))

    def set_label(self, uids: Sequence[int], *, on: bool) -> None:
        with self._talking() as client:
            (client.add_flags if on else client.remove_flags)(uids, [KEYWORD], silent=True)

    def fetch(self, uids: Sequence[int], items: Sequence[str]) -> dict[int, Items]:
        with self._talking() as client:
            client._imap.untagged_responses.pop("FETCH", None)  # what came before a refusal is not this answer
            try:
                return dict(client.fetch(uids, items))
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
                raise ProtocolError from error  # imapclient cannot parse what the server says of some mail

    def _with_any(self, phrases: Sequence[str], uids: set[int]) -> set[int]:
        found: set[int] = set()
        for start in range(0, len(phrases), _PHRASES_PER_SEARCH):
            if rest := uids - found:
                some = phrases[start : start + _PHRASES_PER_SEARCH]
                found |= self._search(["UID", uid_set(rest), *_either("BODY", some)])
        return found

    def _searched_here(self, phrases: Sequence[str], uids: set[int]) -> set[int]:
        parts = [ascii_part(phrase) for phrase in phrases]
        likely = self._with_any(sorted(set(filter(None, parts))), uids)
        if None in parts and (rest := sorted(uids - likely)):
            envelopes, _ = self.envelopes(rest, ["From", "Subject"])
            likely |= {envelope.uid for envelope in envelopes if is_in_another_script(envelope.header)}
        found, ordered = set[int](), sorted(likely)
        for start in range(0, len(ordered), _SEARCHED_AT_ONCE):
            starts, refused = around_refusals(
                ordered[start : start + _SEARCHED_AT_ONCE],
                lambda some: self.fetch(some, [f"BODY.PEEK[]<0.{_MOST_SEARCHED_BYTES}>"]),
            )
            found.update(refused, (uid for uid, items in starts.items() if may_mention(_section(items), phrases)))
        return found

    def _search(self, criteria: list[Any]) -> set[int]:
        is_ascii = all(str(word).isascii() for word in criteria)
        with self._talking() as client:
            return set(client.search(criteria, charset=None if is_ascii else "UTF-8"))

    def _envelope(self, uid: int, items: Items) -> Envelope:
        header = _section(items)
        size, received = items[b"RFC822.SIZE"], items.get(b"INTERNALDATE") or datetime.now(UTC)
        key = hashlib.sha256(b"%d %d %b" % (size, received.timestamp(), header)).hexdigest()[:24]
        flags = _flags(items)
        is_discarded = not flags.isdisjoint({b"\\draft", b"\\deleted"})
        return Envelope(uid, key, header, size, received, self._is_labelled(items), is_discarded)

    def _takes_label(self, permanent_flags: set[bytes]) -> bool:
        return not permanent_flags.isdisjoint({b"\\*", KEYWORD.lower()})

    def _is_labelled(self, items: Items) -> bool:
        return KEYWORD.lower() in _flags(items)


def uid_set(uids: Collection[int]) -> str:
    return ",".join(map(str, sorted(uids)))


def _either(key: str, values: Sequence[str]) -> list[str]:
    return ["OR"] * (len(values) - 1) + [word for value in values for word in (key, value)]


def _section(items: Items) -> bytes:
    return next((value for name, value in items.items() if name.startswith(b"BODY[")), None) or b""


def _flags(items: Items) -> set[bytes]:
    return {flag.lower() for flag in items.get(b"FLAGS", ()) if isinstance(flag, bytes)}
