"""`do`: reply commands from the shell."""

from datetime import UTC, datetime
from typing import Annotated

import typer

from mailbot.cli.common import AccountOption, TodayOption, open_account

commands = typer.Typer()


@commands.command()
def do(
    words: Annotated[list[str], typer.Argument(metavar="COMMAND", help='Such as "returned K7Q". "help" lists them.')],
    today: TodayOption = None,
    account: AccountOption = None,
) -> None:
    """Carry out reply commands, one on each line."""
    from mailbot.commands.run import run_commands
    from mailbot.courier.jobs import advance_jobs

    chosen = open_account(account)
    if chosen.settings.has_courier and not chosen.health.activity().is_beating(now := datetime.now(UTC)):
        advance_jobs(chosen, now, at_once=True)  # no worker follows the bookings
    answer = run_commands(chosen, " ".join(words), today or chosen.today())
    typer.echo(answer.text, nl=False)
    if not answer.ok:
        raise typer.Exit(1)
