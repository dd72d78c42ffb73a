"""What the parts of one step share."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime

from mailbot.accounts.account import Account
from mailbot.commands import replies
from mailbot.mail.faults import RefusedError
from mailbot.mail.mailbox import FolderState, Mailbox
from mailbot.store.locations import Location, Locations

HEADERS = (*replies.HEADERS, "Message-ID", "Date")  # also what a mail's key is made from

Clock = Callable[[], datetime]
Progress = Callable[[str, int, int], None]  # what is being done, to how many mails so far, of how many


def real_time() -> datetime:
    return datetime.now(UTC)


def unreported(_what: str, _done: int, _total: int) -> None:
    """The progress of a step that nobody watches."""


@dataclass
class ScanContext:
    account: Account
    mailbox: Mailbox
    clock: Clock = real_time
    progress: Progress = unreported
    retried_at: datetime | None = None  # when skipped mail was last asked for
    has_checked_labels: bool = False
    locations: Locations = field(init=False)

    def __post_init__(self) -> None:
        self.locations = self.account.locations

    def open_each(
        self, seen: Iterable[Location], *, to_label: bool = False
    ) -> Iterator[tuple[FolderState, list[Location]]]:
        """Opens each folder in turn. One that has been renumbered is left out, as its UIDs now mean other mail."""
        by_folder = defaultdict(list)
        for location in seen:
            by_folder[location.folder].append(location)
        for folder, there in by_folder.items():
            try:
                state = self.mailbox.open(folder, to_label=to_label)
            except RefusedError:  # it may have been deleted just now
                continue
            if state.uid_validity == there[0].uid_validity:
                yield state, there

    def note(self, kind: str, advice: str | None, *, is_fault: bool = False) -> None:
        """Shows the advice in `status` for as long as there is any."""
        if advice is None:
            self.account.health.clear(kind)
        elif all(
            (problem.message, problem.is_fault) != (advice, is_fault) for problem in self.account.health.problems()
        ):
            self.account.health.report(kind, advice, self.clock(), is_fault=is_fault)
