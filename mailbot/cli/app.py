"""Every command, in the order that `--help` lists them."""

from typing import Annotated

import typer

from mailbot.cli import cards, data, demo, digest, do, doctor, explain, importing, login, run, service, status, web

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

for module in (demo, login, run, importing, explain, cards, do, digest, status, web, doctor, service, data):
    app.add_typer(module.commands)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"mailbot {version('mailbot')}")
        raise typer.Exit


@app.callback()
def options(
    context: typer.Context,
    account: Annotated[str | None, typer.Option(metavar="ADDRESS", help="The account to act on.")] = None,
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Return Watch lives in your mailbox, so that you never miss a return window. Try `mailbot demo` first."""
    if account:  # `--account` works before the command as well as after it
        context.default_map = {str(context.invoked_subcommand): {"account": account}}
