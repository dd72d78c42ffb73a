"""Options and steps that the commands share."""

import atexit
from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from mailbot.accounts.account import Account
    from mailbot.accounts.registry import Accounts


def _iso_day(text: str) -> date:
    try:
        day = date.fromisoformat(text.strip())
    except ValueError as error:
        raise typer.BadParameter("write the date as YYYY-MM-DD, such as 2026-03-20") from error
    if not 1970 <= day.year < 3000:
        raise typer.BadParameter("give a year from 1970 to 2999")
    return day


AccountOption = Annotated[
    str | None, typer.Option("--account", metavar="ADDRESS", help="The account to act on, if there are several.")
]
TodayOption = Annotated[
    date | None, typer.Option("--today", metavar="DATE", parser=_iso_day, help="Act as if this were today's date.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def open_accounts() -> "Accounts":
    from mailbot.accounts.registry import Accounts
    from mailbot.settings import load_settings

    accounts = Accounts(load_settings())
    atexit.register(accounts.database.close)  # which folds SQLite's write-ahead log into its file
    return accounts


def open_account(address: str | None, *, create: bool = False) -> "Account":
    return open_accounts().choose(address, create=create)


def at_most_one(**flags: object) -> None:
    if len(given := [f"--{name}" for name, value in flags.items() if value]) > 1:
        raise typer.BadParameter(f"{' and '.join(given)} cannot be used together")
