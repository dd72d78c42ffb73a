"""`backup`, `restore` and `forget`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from zoneinfo import ZoneInfo

import typer

from mailbot.cli.common import AccountOption, open_accounts
from mailbot.errors import MailbotError

if TYPE_CHECKING:
    from mailbot.accounts.account import Account
    from mailbot.settings import Settings
    from mailbot.store.database import Database

commands = typer.Typer()

_BEFORE_RESTORE = "before-restore-{}.db"


@commands.command()
def backup(
    file: Annotated[Path | None, typer.Argument(help="A new file, or a folder. By default the current folder.")] = None,
) -> None:
    """Save every account's cards, decisions and login to one file. Safe while the worker runs."""
    from mailbot.store.backup import back_up

    file = file or Path()
    if file.is_dir():
        file /= f"return-watch-{datetime.now(UTC):%Y%m%d-%H%M%S}.db"
    if file.exists():
        raise MailbotError(f"{file} exists already: give another name, or remove it first.")
    if not file.parent.is_dir():
        raise MailbotError(f"There is no folder {file.parent}: create it, or give another.")
    back_up(open_accounts().database, file)
    typer.echo(f"Saved to {file}. The key to saved logins is not in it: on another machine, log in again.")


@commands.command()
def restore(file: Annotated[Path, typer.Argument(help="A file made by `mailbot backup`.")]) -> None:
    """Put the accounts in a backup back as they were. What they held until now is saved first."""
    from mailbot.settings import load_settings
    from mailbot.store import backup as backups
    from mailbot.store.database import database_file, database_url
    from mailbot.store.locks import has_worker

    if not file.is_file():
        raise MailbotError(f"{file} does not exist: give a file made by `mailbot backup`.")
    # Opening the database would create it, so that waits until nothing speaks against the restore.
    settings = load_settings()
    if (live := database_file(database_url(settings))) and has_worker(live):
        raise MailbotError("The worker is running, so nothing was changed: stop it, then try again.")
    with backups.opened_backup(file, partial(_try_out, settings)) as saved:
        accounts = open_accounts()
        with _without_worker(accounts.all()):
            settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            names = (settings.home / _BEFORE_RESTORE.format(number) for number in count(1))
            backups.back_up(accounts.database, before := next(name for name in names if not name.exists()))
            try:
                with accounts.database.transaction():
                    backups.restore(accounts.database, saved)
                    accounts.upgrade_orders()
            except Exception:
                before.unlink()
                raise
    typer.echo(f"Restored {file}. To take that back, restore {before}.")


@commands.command()
def forget(
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False, account: AccountOption = None
) -> None:
    """Erase an account's cards, decisions and login. The mailbox itself is not touched."""
    accounts = open_accounts()
    chosen = accounts.choose(account)
    name = chosen.mailboxes[0].address or "the local account"
    if (account or accounts.settings.address) and not chosen.is_first:
        raise MailbotError(f"{chosen.address} is a mailbox of the account {name}: log it out, or forget that account.")
    with _without_worker([chosen]):
        if not yes and not typer.confirm(f"Erase everything stored for {name}? (--yes skips this question)", err=True):
            raise MailbotError("Nothing was erased.")
        accounts.erase(chosen)
        for copy in accounts.settings.home.glob(_BEFORE_RESTORE.format("*")):
            copy.unlink()
    typer.echo(f"Erased {name}. Backups that you made still hold it.")


def _try_out(settings: "Settings", database: "Database") -> None:
    """Reads every stored mail, decision and card, in an empty data folder so that the user's files play no part."""
    from mailbot.accounts.registry import Accounts
    from mailbot.domain.reading import Reading
    from mailbot.store.tables import accounts, mails

    with database.reading() as connection:
        for row in connection.execute(accounts.select()):
            ZoneInfo(row.timezone or "UTC")
        for row in connection.execute(mails.select()):
            reading = Reading.model_validate_json(row.reading)
            if (reading.mail_id, reading.outcome) != (row.mail_id, row.outcome):
                raise ValueError("a reading disagrees with its row")
    scratch = settings.model_copy(update={"home": Path(database.engine.url.database or "").parent})
    for account in Accounts(scratch, database).all():
        account.cards(account.today())


@contextmanager
def _without_worker(accounts: list["Account"]) -> Iterator[None]:
    from mailbot.store.locks import AccountLock

    with ExitStack() as held:
        for account in (mailbox for each in accounts for mailbox in each.mailboxes):
            lock = AccountLock(account.database, account.mailbox_id)
            if not lock.acquire():
                raise MailbotError(
                    f"The worker is using {account.address}, so nothing was changed: stop it, then try again."
                )
            held.callback(lock.release)
        yield
