"""`do`: reply commands from the shell."""

from typing import TYPE_CHECKING, Annotated

import typer

from mailbot.cli.common import AccountOption, TodayOption, open_account

if TYPE_CHECKING:
    pass

commands = typer.Typer()


@commands.command()
def do(
    words: Annotated[list[str], typer.Argument(metavar="COMMAND", help='Such as "returned K7Q". "help" lists them.')],
    today: TodayOption = None,
    account: AccountOption = None,
) -> None:
    """Carry out reply commands, one on each line."""
    from mailbot.commands.run import run_commands

    chosen = open_account(account)
    answer = run_commands(chosen, " ".join(words), today or chosen.today())
    typer.echo(answer.text, nl=False)
    if not answer.ok:
        raise typer.Exit(1)
