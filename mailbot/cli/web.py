"""The commands for the API and the sidebar: serve and pair."""

import logging
from typing import Annotated

import typer

from mailbot.cli.common import AccountOption, open_account, open_accounts

commands = typer.Typer()

_STEPS = """\
Keep `mailbot run` or `mailbot serve` running. Then, in Chrome:

  1. Open chrome://extensions and turn on Developer mode.
  2. Press "Load unpacked" and choose {folder}
  3. Press the Return Watch icon, and paste the link below into the sidebar.

In any other browser, just open the link. Whoever has it can see and change your orders.
"""


@commands.command()
def serve() -> None:
    """Serve the API and the sidebar's page, without reading mail. `mailbot run` does both."""
    from mailbot.logs import start_logging
    from mailbot.web.server import serve_until_stopped

    start_logging(logging.INFO)
    accounts = open_accounts()
    if not accounts.all():
        accounts.choose()  # makes the local account, for a token to open
    serve_until_stopped(accounts)


@commands.command()
def pair(
    token: Annotated[bool, typer.Option("--token", help="Print only the API token, for scripts.")] = False,
    renew: Annotated[bool, typer.Option("--renew", help="Make a new token first. The old one stops working.")] = False,
    account: AccountOption = None,
) -> None:
    """Print the link that connects the sidebar, and where the extension is."""
    from mailbot.resources import EXTENSION
    from mailbot.web.addresses import pairing_link

    chosen = open_account(account)
    if renew:
        chosen = open_accounts().renew_api_token(chosen)
    if token:
        typer.echo(chosen.api_token)
        return
    link = pairing_link(chosen)
    typer.echo(_STEPS.format(folder=EXTENSION), err=True)
    typer.echo(link)
