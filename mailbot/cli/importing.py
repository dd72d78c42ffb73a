"""`import` and `explain`: reading mail from files."""

import json
import logging
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mailbot.cli.common import AccountOption, JsonOption, TodayOption, open_account
from mailbot.wording import count, one_line

if TYPE_CHECKING:
    from mailbot.intake import RawMail
    from mailbot.orders.card import Card
    from mailbot.reading.facts import Reading
    from mailbot.settings import Settings

commands = typer.Typer()

_READINGS_PER_COMMIT = 200


@commands.command("import")
def import_(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", show_default=False)],
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Log the decision on each mail.")] = False,
    account: AccountOption = None,
) -> None:
    """Read .eml files, folders of them, mbox files (Google Takeout) or Maildirs. Needs no account."""
    from mailbot.intake import read_for
    from mailbot.logs import start_logging
    from mailbot.mailfiles import mail_files
    from mailbot.reading.facts import Outcome

    if verbose:
        start_logging(logging.INFO)
    files = mail_files(paths)
    chosen = open_account(account, create=True)
    outcomes: Counter[Outcome] = Counter()
    readings = (reading for mail in _with_progress(files) for reading in read_for(chosen, [mail]))
    while batch := list(islice(readings, _READINGS_PER_COMMIT)):
        chosen.mails.record(batch, datetime.now(UTC))
        outcomes.update(reading.outcome for reading in batch)
    typer.echo(
        f"Read {count(outcomes.total(), 'mail')}: {outcomes[Outcome.ORDER] + outcomes[Outcome.UPDATE]} about purchases, "
        f"{outcomes[Outcome.IGNORED]} ignored, {outcomes[Outcome.UNREADABLE]} unreadable. "
        f"`mailbot orders` now shows {count(len(chosen.ledger.cards(chosen.today())), 'card')}."
    )


def _with_progress(files: list[Path]) -> Iterator["RawMail"]:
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


@commands.command()
def explain(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", show_default=False)],
    as_json: JsonOption = False,
    today: TodayOption = None,
) -> None:
    """Show what each .eml file would give if it were the only mail. Stores nothing."""
    from mailbot.account import rules_from
    from mailbot.conversation.rendering import card_text
    from mailbot.orders.dealing import cards_from
    from mailbot.settings import load_settings

    settings = load_settings()
    today, rules = today or datetime.now(settings.zone).date(), rules_from(settings)
    failed = False
    for file in files:
        try:
            reading = _read(Path(file), settings)
        except OSError as error:
            reading, failed = _unopened(error), True
            typer.echo(f"{one_line(file)}: {reading.reason}", err=True)
        cards = cards_from([reading], [], rules, today)
        if as_json:
            typer.echo(json.dumps(_verdict(file, reading, cards)))
        else:
            kind = f" ({reading.facts.type})" if reading.facts else ""
            refused = [f"Refused as evidence: {why}" for why in reading.rejected_quotes]
            lines = [f"{one_line(file)}: {reading.outcome}{kind}", reading.reason, *refused]
            typer.echo("\n\n".join(["\n".join(lines), *(card_text(card, today) for card in cards)]) + "\n")
    raise typer.Exit(failed)


def _read(file: Path, settings: "Settings") -> "Reading":
    from mailbot.mailfiles import mails_in
    from mailbot.reading.facts import Outcome, Reading
    from mailbot.reading.reader import read_mail

    if mail := next(mails_in(file), None):
        return read_mail(mail.content, settings.zone, mail.received)
    return Reading(mail_id="", outcome=Outcome.IGNORED, reason="Spam, Trash and Drafts are never read.")


def _unopened(error: OSError) -> "Reading":
    from mailbot.reading.facts import Outcome, Reading

    return Reading(mail_id="", outcome=Outcome.UNREADABLE, reason=f"{error.strerror}: give the path of an .eml file.")


def _verdict(file: str, reading: "Reading", cards: list["Card"]) -> dict[str, Any]:
    return {
        "file": file,
        "outcome": reading.outcome,
        "reason": reading.reason,
        "email_type": reading.facts.type if reading.facts else "other",
        "orders": [card.public() for card in cards],
    }
