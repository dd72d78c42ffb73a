"""`explain`: what one mail would give, and why."""

import json
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mailbot.cli.common import JsonOption, TodayOption
from mailbot.wording import one_line

if TYPE_CHECKING:
    from mailbot.domain.card import Card
    from mailbot.domain.reading import Reading
    from mailbot.settings import Settings

commands = typer.Typer()


@commands.command()
def explain(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", show_default=False)],
    as_json: JsonOption = False,
    with_prompt: Annotated[
        bool, typer.Option("--prompt", "--gemini", help="Also show what a model would be sent. Sends nothing.")
    ] = False,
    today: TodayOption = None,
) -> None:
    """Show what each .eml file would give if it were the only mail. Stores nothing."""
    from mailbot.accounts.account import rules_from
    from mailbot.domain.reading import Outcome, Reading
    from mailbot.orders.cards import cards_from
    from mailbot.settings import load_settings

    settings = load_settings()
    today, rules, failed = today or datetime.now(settings.zone).date(), rules_from(settings), False
    for file in files:
        try:
            reading, prompt = _read(Path(file), settings, with_prompt=with_prompt)
        except OSError as error:
            reason = f"{error.strerror}: give the path of an .eml file."
            reading, prompt, failed = Reading(mail_id="", outcome=Outcome.UNREADABLE, reason=reason), None, True
            typer.echo(f"{one_line(file)}: {reason}", err=True)
            if not as_json:
                continue
        cards = cards_from([reading], [], rules, today)
        if as_json:
            typer.echo(json.dumps(_verdict(file, reading, cards) | ({"gemini_prompt": prompt} if with_prompt else {})))
        else:
            sent = f"A model would be sent:\n\n{prompt}" if prompt else "A model would be sent nothing."
            typer.echo("\n\n".join([*_paragraphs(file, reading, cards, today), *[sent] * with_prompt]) + "\n")
    raise typer.Exit(failed)


def _read(file: Path, settings: "Settings", *, with_prompt: bool) -> tuple["Reading", str | None]:
    from mailbot.domain.reading import Outcome, Reading
    from mailbot.llm.questions import question_about
    from mailbot.mailfiles.formats import mails_in
    from mailbot.pdf.opening import examine_with_pdfs
    from mailbot.reading.verification import verified

    mails = mails_in(file)
    if not (mail := next(mails, None)):
        return Reading(mail_id="", outcome=Outcome.IGNORED, reason="Spam, Trash and Drafts are never read."), None
    if next(mails, None):
        typer.echo(f"{one_line(str(file))} holds several mails. This is its first; `import` reads them all.", err=True)
    examined = examine_with_pdfs(mail, settings.zone)
    question = question_about(examined, mail.content) if with_prompt else None
    reading = verified(examined.reading, mail.content, settings.trusted_authserv_id)
    return reading, question.prompt if question else None


def _verdict(file: str, reading: "Reading", cards: list["Card"]) -> dict[str, object]:
    return {
        "file": file,
        "outcome": reading.outcome,
        "reason": reading.reason,
        "email_type": reading.facts.type if reading.facts else "other",
        "orders": [card.public() for card in cards],
    }


def _paragraphs(file: str, reading: "Reading", cards: list["Card"], today: date) -> list[str]:
    from mailbot.views.templates import card_text

    kind = f" ({reading.facts.type})" if reading.facts else ""
    refused = [f"Refused as evidence: {why}." for why in reading.rejected_quotes]
    verdict = "\n".join([f"{one_line(file)}: {reading.outcome}{kind}", reading.reason, *refused])
    return [verdict, *(card_text(card, today) for card in cards)]
