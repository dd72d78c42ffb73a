"""`import`: reading mail from files."""

import logging
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mailbot.cli.common import AccountOption, open_account
from mailbot.wording import count, one_line

if TYPE_CHECKING:
    from mailbot.domain.message import Message
    from mailbot.mailfiles.finding import MailFiles

commands = typer.Typer()

_NAMES_SHOWN = 10
_MAILS_PER_BATCH = 200
_BYTES_PER_BATCH = 10_000_000


@commands.command("import")
def import_(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", show_default=False)],
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Log the decision on each mail, and name every skipped file.")
    ] = False,
    account: AccountOption = None,
) -> None:
    """Read .eml, .emlx and mbox files, Maildirs, and folders or zips of them (Google Takeout). Needs no account."""
    from mailbot.domain.reading import Outcome
    from mailbot.logs import start_logging
    from mailbot.mailfiles.finding import MailFiles

    if verbose:
        start_logging(logging.INFO)
    files = context.with_resource(MailFiles())
    for path in paths:  # every path is checked before any is read
        files.add(path)
    chosen = open_account(account, create=True)
    queue = chosen.ingest.question_queue() if chosen.settings.uses_model else None
    outcomes: dict[str, Outcome] = {}
    for batch in _batches(_with_progress(files)):
        readings = chosen.ingest.read(batch)
        chosen.ingest.record(readings, datetime.now(UTC))
        if queue:
            queue.ask_waiting({reading.mail_id: mail for reading, mail in zip(readings, batch, strict=True)}.get)
            readings = chosen.mails.readings([reading.mail_id for reading in readings])
        outcomes |= {reading.mail_id: reading.outcome for reading in readings}
    tally, cards = Counter(outcomes.values()), sum(chosen.shops().values())
    typer.echo(
        f"Read {count(len(outcomes), 'mail')}: {tally[Outcome.ORDER] + tally[Outcome.UPDATE]} about purchases, "
        f"{tally[Outcome.IGNORED]} ignored, {tally[Outcome.UNREADABLE]} unreadable. "
        f"`mailbot orders` now shows {count(cards, 'card')}."
    )
    for line in _skipped_lines(files, None if verbose else _NAMES_SHOWN):
        typer.echo(line)


def _skipped_lines(files: "MailFiles", most: int | None) -> Iterator[str]:
    if files.never_read_mails:
        yield f"Skipped {count(files.never_read_mails, 'mail')} labelled Spam, Trash or Drafts."
    for reason, paths in files.skipped.items():
        yield f"Skipped as {reason}."
        yield from (f"  {one_line(typer.format_filename(str(path)))}" for path in paths[:most])
        if most and len(paths) > most:
            yield f"  and {len(paths) - most} more, which --verbose names"


def _batches(mails: Iterator["Message"]) -> Iterator[list["Message"]]:
    batch, size = [], 0
    for mail in mails:
        batch.append(mail)
        size += len(mail.content)
        if len(batch) == _MAILS_PER_BATCH or size > _BYTES_PER_BATCH:
            yield batch
            batch, size = [], 0
    yield batch


def _with_progress(files: "MailFiles") -> Iterator["Message"]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Reading", total=sum(file.size for file in files.files))
        for mail in files.mails():
            yield mail
            progress.advance(task, len(mail.content))
