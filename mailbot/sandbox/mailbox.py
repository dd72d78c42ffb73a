"""Mail as Gmail keeps it: each message once, with labels, and folders as views of a label."""

import re
import secrets
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email import message_from_bytes, policy
from email.header import decode_header
from email.message import Message
from functools import cached_property

INBOX, SENT, DRAFT, SPAM, TRASH = "\\Inbox", "\\Sent", "\\Draft", "\\Spam", "\\Trash"
ALL = "\\All"  # no message carries it: it stands for everything outside Spam and Trash

SYSTEM_FOLDERS = {
    INBOX: ("INBOX", ""),
    ALL: ("[Gmail]/All Mail", "\\All"),
    DRAFT: ("[Gmail]/Drafts", "\\Drafts"),
    "\\Important": ("[Gmail]/Important", "\\Important"),
    SENT: ("[Gmail]/Sent Mail", "\\Sent"),
    SPAM: ("[Gmail]/Spam", "\\Junk"),
    "\\Starred": ("[Gmail]/Starred", "\\Flagged"),
    TRASH: ("[Gmail]/Trash", "\\Trash"),
}


def spaced_words(text: str) -> str:
    """Gmail finds whole words only. With a space around each, a phrase is a plain substring."""
    return " ".join(["", *re.findall(r"\w+", text.lower()), ""])


@dataclass(eq=False)
class SandboxMail:
    raw: bytes
    received: datetime
    labels: set[str]
    categories: set[str]  # found by search alone: Gmail shows them neither as folders nor as labels
    flags: set[str] = field(default_factory=set)
    gmail_id: int = field(default_factory=lambda: 2**60 + secrets.randbits(60))  # not in order of arrival

    @cached_property
    def parsed(self) -> Message:
        return message_from_bytes(self.raw, policy=policy.compat32)

    def header(self, name: str) -> str:
        pieces = [piece for value in self.parsed.get_all(name, []) for piece, _ in decode_header(value)]
        return "".join(piece if isinstance(piece, str) else piece.decode(errors="replace") for piece in pieces)

    @cached_property
    def text(self) -> str:
        bodies = [part.get_payload(decode=True) for part in self.parsed.walk() if part.get_content_maintype() == "text"]
        return "\n".join(body.decode(errors="replace") for body in bodies if isinstance(body, bytes))

    @cached_property
    def words(self) -> str:
        return spaced_words(f"{self.header('From')} {self.header('Subject')} {self.text}")


@dataclass(eq=False)
class SandboxFolder:
    label: str
    name: str
    special_use: str = ""
    shown_in_imap: bool = True
    uid_validity: int = 11
    next_uid: int = 1
    uids: dict[SandboxMail, int] = field(default_factory=dict)

    def holds(self, mail: SandboxMail) -> bool:
        if thrown_out := mail.labels & {SPAM, TRASH}:
            return self.label in thrown_out
        return self.label == ALL or self.label in mail.labels

    def refile(self, mail: SandboxMail) -> None:
        if not self.holds(mail):
            self.uids.pop(mail, None)
        elif mail not in self.uids:
            self.uids[mail] = self.next_uid
            self.next_uid += 1


class SandboxMailbox:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.folders = {label: SandboxFolder(label, *naming) for label, naming in SYSTEM_FOLDERS.items()}

    def add(
        self,
        raw: bytes,
        labels: Iterable[str] = (INBOX,),
        *,
        received: datetime | None = None,
        categories: Iterable[str] = (),
    ) -> SandboxMail:
        mail = SandboxMail(re.sub(rb"\r?\n", b"\r\n", raw), received or datetime.now(UTC), set(), set(categories))
        self.relabel(mail, set(labels))
        return mail

    def relabel(self, mail: SandboxMail, labels: set[str]) -> None:
        with self.lock:
            mail.labels = labels
            for label in labels:
                self.create_label(label)
            for folder in self.folders.values():
                folder.refile(mail)

    def create_label(self, label: str) -> None:
        with self.lock:
            self.folders.setdefault(label, SandboxFolder(label, label))

    def listed(self) -> list[SandboxFolder]:
        with self.lock:
            return [folder for folder in self.folders.values() if folder.shown_in_imap]

    def contents(self, folder: SandboxFolder) -> dict[int, SandboxMail]:
        """By rising UID."""
        with self.lock:
            return {uid: mail for mail, uid in folder.uids.items()}
