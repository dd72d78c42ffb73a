"""Gmail's dialect of IMAP: labels, message ids and the web's search."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from mailbot.mail.faults import RefusedError
from mailbot.mail.folders import LABEL, Folder, Role, having
from mailbot.mail.mailbox import Envelope, FolderState, Items, Mailbox, uid_set

_FOLDER_SIZE_LIMITS = (1000, 2000, 5000, 10_000)  # a setting that silently hides all older mail
_PURCHASE_CATEGORIES = ("category:purchases", "label:^smartlabel_receipt")  # they match different mail


class Gmail(Mailbox):
    all_shows_forbidden = False
    _label_item = "X-GM-LABELS"
    _label_search = ("X-GM-LABELS", LABEL)
    _envelope_items = (*Mailbox._envelope_items, "X-GM-MSGID", "X-GM-LABELS")

    def to_watch(self, folders: list[Folder]) -> list[Folder]:
        return having(folders, Role.ALL)[:1] or super().to_watch(folders)

    def folder_advice(self, folders: list[Folder]) -> str | None:
        if having(folders, Role.ALL):
            return None
        return (
            'All Mail is hidden from IMAP, so archived mail is not read: tick "Show in IMAP" for it in Gmail, '
            "under Settings, Labels."
        )

    def size_advice(self, folder: Folder, state: FolderState) -> str | None:
        if folder.role is not Role.ALL or state.size not in _FOLDER_SIZE_LIMITS:
            return None
        return (
            f"Gmail shows exactly {state.size:,} mails, so it may be hiding older ones: "
            'check "Folder size limits" under Settings, Forwarding and POP/IMAP.'
        )

    def mentioning(self, phrases: Sequence[str], uids: Collection[int]) -> set[int]:
        return self._web_search(_any_of(phrases), ["UID", uid_set(uids)]) if uids else set()

    def categorised(self, uids: Collection[int]) -> set[int]:
        return self._in_categories("", ["UID", uid_set(uids)]) if uids else set()

    def recognised_since(self, moment: datetime, phrases: Sequence[str]) -> set[int]:
        after = f"after:{moment.timestamp():.0f}"
        found = self._in_categories(after, [])
        with suppress(RefusedError):  # a second look, which every scan takes again
            found |= self._web_search(f"{_any_of(phrases)} {after}", [])
        return found

    def set_label(self, uids: Sequence[int], *, on: bool) -> None:
        with self._talking() as client:
            (client.add_gmail_labels if on else client.remove_gmail_labels)(uids, [LABEL], silent=True)

    def _in_categories(self, condition: str, scope: list[str]) -> set[int]:
        """Neither query is documented for IMAP, so each may be refused."""
        found, self.refuses_categories = set[int](), False
        for category in _PURCHASE_CATEGORIES:
            try:
                found |= self._web_search(f"{category} {condition}".strip(), scope)
            except RefusedError:
                self.refuses_categories = True
        return found

    def _web_search(self, query: str, scope: list[str]) -> set[int]:
        # The space makes imapclient quote a query that has none of its own.
        return self._search([*scope, "X-GM-RAW", f"{query} "])

    def _envelope(self, uid: int, items: Items) -> Envelope:
        plain, labels = super()._envelope(uid, items), _labels(items)
        is_discarded = plain.is_discarded or b"\\draft" in labels  # Gmail's drafts lack the flag
        return replace(
            plain, key=str(items.get(b"X-GM-MSGID", plain.key)), is_discarded=is_discarded, is_sent=b"\\sent" in labels
        )

    def _takes_label(self, permanent_flags: set[bytes]) -> bool:
        return True

    def _is_labelled(self, items: Items) -> bool:
        return LABEL.lower().encode() in _labels(items)


def _any_of(phrases: Sequence[str]) -> str:
    """Gmail ignores punctuation, so a phrase such as "order #" would find every mail with the word."""
    return "{" + " ".join(f'"{phrase}"' for phrase in phrases if phrase[-1].isalnum()) + "}"


def _labels(items: Items) -> set[bytes]:
    return {label.lower() for label in items.get(b"X-GM-LABELS", ()) if isinstance(label, bytes)}
