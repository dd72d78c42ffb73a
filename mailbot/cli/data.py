"""`backup`, `restore` and `forget`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mailbot.cli.common import AccountOption, open_accounts
from mailbot.errors import MailbotError

if TYPE_CHECKING:
    from mailbot.accounts.account import Account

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
    from mailbot.store import backup as backups

    if not file.is_file():
        raise MailbotError(f"{file} does not exist: give a file made by `mailbot backup`.")
    accounts = open_accounts()
    with backups.opened_backup(file) as saved, _without_worker(accounts.all()):
        accounts.settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        names = (accounts.settings.home / _BEFORE_RESTORE.format(number) for number in count(1))
        backups.back_up(accounts.database, before := next(name for name in names if not name.exists()))
        with accounts.database.transaction():
            backups.restore(accounts.database, saved)
            accounts.upgrade_orders()
    typer.echo(f"Restored {file}. To take that back, restore {before}.")


@commands.command()
def forget(
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False, account: AccountOption = None
) -> None:
    """Erase an account's cards, decisions and login. The mailbox itself is not touched."""
    accounts = open_accounts()
    chosen = accounts.choose(account)
    name = chosen.address or "the local account"
    with _without_worker([chosen]):
        if not yes and not typer.confirm(f"Erase everything stored for {name}? (--yes skips this question)", err=True):
            raise MailbotError("Nothing was erased.")
        accounts.erase(chosen)
        for copy in accounts.settings.home.glob(_BEFORE_RESTORE.format("*")):
            copy.unlink()
    typer.echo(f"Erased {name}. Backups that you made still hold it.")


@contextmanager
def _without_worker(accounts: list["Account"]) -> Iterator[None]:
    from mailbot.store.locks import AccountLock

    with ExitStack() as held:
        for account in accounts:
            lock = AccountLock(account.database, account.id)
            if not lock.acquire():
                raise MailbotError(
                    f"The worker is using {account.address}, so nothing was changed: stop it, then try again."
                )
            held.callback(lock.release)
        yield
