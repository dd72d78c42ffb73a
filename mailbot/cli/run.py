"""The commands that work the mailbox: run and rescan."""

import logging
from typing import Annotated

import typer

from mailbot.cli.common import AccountOption, open_account, open_accounts

commands = typer.Typer()


@commands.command()
def run(
    once: Annotated[bool, typer.Option("--once", help="Take one step and exit, as from cron.")] = False,
    account: AccountOption = None,
) -> None:
    """Watch the mailbox: read new mail, obey replies, set the label and send the digest."""
    from mailbot.logs import start_logging
    from mailbot.worker import memory, process, service

    start_logging(logging.INFO)
    accounts = open_accounts()
    address = accounts.choose(account).address if account else None
    if not once and service.served(accounts, address):
        accounts.database.close()
        memory.restart_if_migrated()
    (process.step_and_exit if once else process.run_until_stopped)(accounts, address)


@commands.command()
def rescan(account: AccountOption = None) -> None:
    """Search the mailbox from the start and read its mail again. Your decisions are kept."""
    from mailbot.store.cursors import Cursors
    from mailbot.worker import process
    from mailbot.worker.once import run_once
    from mailbot.worker.step import login_for

    chosen = open_account(account)
    login_for(chosen)
    mailboxes = [each for each in chosen.mailboxes if each.is_connected]
    with chosen.database.transaction():
        chosen.mails.outdate_all()
        for each in mailboxes:
            each.shop_searches.make_all_due()
            Cursors(each.database, each.mailbox_id).rewind()
    with process.progress_bars() as progress_for:
        for each in mailboxes:
            run_once(each, progress=progress_for(each))
    is_done = not chosen.mails.outdated()
    typer.echo("The mailbox has been read again." if is_done else "The running worker is reading the mailbox again.")
