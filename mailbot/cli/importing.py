"""`import`: reading mail from files."""

import logging
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mailbot.cli.common import AccountOption, open_account
from mailbot.wording import count

if TYPE_CHECKING:
    from mailbot.domain.message import Message

commands = typer.Typer()

_MAILS_PER_BATCH = 200
_BYTES_PER_BATCH = 10_000_000


@commands.command("import")
def import_(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", show_default=False)],
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Log the decision on each mail.")] = False,
    account: AccountOption = None,
) -> None:
    """Read .eml files, folders of them, mbox files (Google Takeout) or Maildirs. Needs no account."""
    from mailbot.domain.reading import Outcome
    from mailbot.logs import start_logging
    from mailbot.mailfiles import mail_files

    if verbose:
        start_logging(logging.INFO)
    files = mail_files(paths)
    chosen = open_account(account, create=True)
    queue = chosen.ingest.question_queue() if chosen.settings.gemini_api_key else None
    outcomes: dict[str, Outcome] = {}
    for batch in _batches(_with_progress(files)):
        readings = chosen.ingest.read(batch)
        chosen.ingest.record(readings, datetime.now(UTC))
        if queue:
            queue.ask_waiting({reading.mail_id: mail for reading, mail in zip(readings, batch, strict=True)}.get)
            readings = chosen.mails.readings([reading.mail_id for reading in readings])
        outcomes |= {reading.mail_id: reading.outcome for reading in readings}
    tally, cards = Counter(outcomes.values()), chosen.cards(chosen.today())
    typer.echo(
        f"Read {count(len(outcomes), 'mail')}: {tally[Outcome.ORDER] + tally[Outcome.UPDATE]} about purchases, "
        f"{tally[Outcome.IGNORED]} ignored, {tally[Outcome.UNREADABLE]} unreadable. "
        f"`mailbot orders` now shows {count(len(cards), 'card')}."
    )


def _batches(mails: Iterator["Message"]) -> Iterator[list["Message"]]:
    batch, size = [], 0
    for mail in mails:
        batch.append(mail)
        size += len(mail.content)
        if len(batch) == _MAILS_PER_BATCH or size > _BYTES_PER_BATCH:
            yield batch
            batch, size = [], 0
    yield batch


def _with_progress(files: list[Path]) -> Iterator["Message"]:
    from rich.console import Console
    from rich.progress import Progress

    from mailbot.mailfiles import mails_in

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Reading", total=sum(file.stat().st_size for file in files))
        for file in files:
            for mail in mails_in(file):
                yield mail
                progress.advance(task, len(mail.content))
