"""A selected folder as one connection sees it, and the commands that act on its mail."""

from collections.abc import Callable, Iterator

from mailbot.sandbox.fetch import fetch_items
from mailbot.sandbox.mailbox import SandboxFolder, SandboxMail, SandboxMailbox
from mailbot.sandbox.search import search
from mailbot.sandbox.wire import CommandError, Token, decoded_name, number_set, quoted, words

_FLAGS = "\\Answered \\Flagged \\Draft \\Deleted \\Seen $NotPhishing $Phishing"


class Selection:
    def __init__(
        self, mailbox: SandboxMailbox, folder: SandboxFolder, send: Callable[[str | bytes], None], *, read_only: bool
    ) -> None:
        self.mailbox, self.folder, self.send, self.read_only = mailbox, folder, send, read_only
        # As on Gmail, a search misses mail that the connection has not yet been told of.
        self.known = mailbox.contents(folder)

    def describe(self) -> None:
        permanent = "" if self.read_only else f"{_FLAGS} \\*"
        self.send(f"* FLAGS ({_FLAGS})")
        self.send(f"* OK [PERMANENTFLAGS ({permanent})] Flags permitted.")
        self.send(f"* OK [UIDVALIDITY {self.folder.uid_validity}] UIDs valid.")
        self.send(f"* {len(self.known)} EXISTS")
        self.send("* 0 RECENT")
        self.send(f"* OK [UIDNEXT {self.folder.next_uid}] Predicted next UID.")

    def report_status(self, items: list[str]) -> None:
        figures = {
            "MESSAGES": len(self.known),
            "RECENT": 0,
            "UIDNEXT": self.folder.next_uid,
            "UIDVALIDITY": self.folder.uid_validity,
            "UNSEEN": sum("\\Seen" not in mail.flags for mail in self.known.values()),
        }
        self.send(f"* STATUS {quoted(self.folder.name)} ({' '.join(f'{i} {figures[i.upper()]}' for i in items)})")

    def catch_up(self) -> None:
        before, self.known = self.known, self.mailbox.contents(self.folder)
        for number, uid in reversed(list(enumerate(before, 1))):
            if uid not in self.known:
                self.send(f"* {number} EXPUNGE")
        if self.known.keys() - before.keys():
            self.send(f"* {len(self.known)} EXISTS")

    def search(self, *keys: Token) -> str:
        self.send(" ".join(["* SEARCH", *map(str, search(list(keys), self.known))]))
        return "SEARCH completed (Success)"

    def fetch(self, uids: str, items: Token) -> None:
        for number, uid, mail in self._named(uids):
            self._report(number, uid, mail, words(items))

    def store(self, uids: str, action: str, values: Token) -> None:
        if self.read_only:
            raise CommandError("NO STORE attempt on READ-ONLY folder (Failure)")
        item, _, silent = action.upper().lstrip("+-").partition(".")
        for number, uid, mail in self._named(uids):
            if item == "FLAGS":
                mail.flags = _changed(mail.flags, action, set(words(values)))
            else:  # the selected folder's own label stays, whatever is asked
                labels = _changed(mail.labels, action, set(map(decoded_name, words(values))))
                self.mailbox.relabel(mail, labels | (mail.labels & {self.folder.label}))
            if not silent:
                self._report(number, uid, mail, [item])

    def _named(self, uids: str) -> Iterator[tuple[int, int, SandboxMail]]:
        is_named = number_set(uids, max(self.known, default=0))
        for number, (uid, mail) in enumerate(self.known.items(), 1):
            if is_named(uid) and mail in self.folder.uids:
                yield number, uid, mail

    def _report(self, number: int, uid: int, mail: SandboxMail, items: list[str]) -> None:
        self.send(b"* %d FETCH (%s)" % (number, fetch_items(items, uid, mail, self.folder)))


def _changed(current: set[str], action: str, given: set[str]) -> set[str]:
    return {"+": current | given, "-": current - given}.get(action[0], given)
