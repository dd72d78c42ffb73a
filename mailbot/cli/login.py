"""`login` and `logout`."""

from pathlib import Path
from typing import Annotated

import typer

from mailbot.cli.common import AccountOption, open_accounts
from mailbot.errors import MailbotError

commands = typer.Typer()

_NEXT_STEPS = """\
Next, `mailbot service install` keeps Return Watch running in the background, or `mailbot run` runs it here.
The first digest arrives when the first scan ends."""


@commands.command()
def login(
    account: Annotated[
        str | None, typer.Option("--account", "--address", metavar="ADDRESS", help="Asked for if not given.")
    ] = None,
    oauth: Annotated[
        Path | None, typer.Option(metavar="CLIENT.json", help="Use your own Google OAuth client, not a password.")
    ] = None,
    microsoft: Annotated[
        str | None, typer.Option(metavar="CLIENT_ID", help="For Outlook.com and Microsoft 365: your app's ID.")
    ] = None,
    into: Annotated[
        str | None, typer.Option(metavar="ACCOUNT", help="Add this mailbox to that account's list of orders.")
    ] = None,
    digest: Annotated[bool, typer.Option("--digest", help="With --into: this mailbox gets the digest too.")] = False,
    browser: Annotated[
        bool, typer.Option(help="With --oauth: open the consent page, or only print its address.")
    ] = True,
    timezone: Annotated[str | None, typer.Option(metavar="ZONE", help="Such as Europe/Berlin.")] = None,
    username: Annotated[str | None, typer.Option(metavar="NAME", help="If it is not the address.")] = None,
    imap_host: Annotated[str | None, typer.Option(metavar="HOST", help="For providers other than Gmail.")] = None,
    imap_port: Annotated[int | None, typer.Option(metavar="PORT", help="993 if not given.")] = None,
    imap_starttls: Annotated[bool | None, typer.Option("--imap-starttls/--imap-tls", help="TLS if not given.")] = None,
    smtp_host: Annotated[str | None, typer.Option(metavar="HOST", help="For providers other than Gmail.")] = None,
    smtp_port: Annotated[int | None, typer.Option(metavar="PORT", help="587 if not given; 465 is TLS.")] = None,
    ca_file: Annotated[Path | None, typer.Option(metavar="FILE", help="A certificate to trust.")] = None,
) -> None:
    """Connect a mailbox. Another address adds another account, unless --into is given."""
    from mailbot.setup.login import ask_address, login_settings, try_login
    from mailbot.store.health import NEEDS_LOGIN

    flags = {
        "microsoft_client_id": microsoft,
        "timezone": timezone,
        "username": username,
        "imap_host": imap_host,
        "imap_port": imap_port,
        "imap_starttls": imap_starttls,
        "smtp_host": smtp_host,
        "smtp_port": smtp_port,
        "ca_file": ca_file,
    }
    if digest and not into:
        raise typer.BadParameter("--digest goes with --into ACCOUNT")
    if oauth and microsoft is not None:
        raise typer.BadParameter("--oauth is for Google and --microsoft for Microsoft: give one of them")
    accounts = open_accounts()
    given = {name: value for name, value in flags.items() if value is not None}
    address = ask_address(accounts, account, is_new=bool(into))
    target = accounts.check_joining(address, into) if into else None
    settings = login_settings(accounts, address, given, oauth, use_browser=browser)
    zone = (target.settings if target else settings).zone
    tokens = try_login(settings)
    saved = (
        accounts.join(settings, target, tokens, gets_digest=digest) if target else accounts.save_login(settings, tokens)
    )
    saved.health.clear(NEEDS_LOGIN)
    saved.health.request_scan()
    typer.echo(f"Connected {saved.address}: reading and sending both work. Its time zone is {zone}.\n{_NEXT_STEPS}")
    if target:
        shared = "It gets the digest too." if digest else "It gets the digest only while no other mailbox can."
        typer.echo(f"It now shares one list with {target.address}: each sees all the orders of both. {shared}")
    if saved.settings.password != settings.password:
        typer.echo("Credentials in MAILBOT_* variables or settings.env win over this login: remove them.", err=True)


@commands.command()
def logout(account: AccountOption = None) -> None:
    """Forget a mailbox's credentials, and revoke its OAuth grant. Its orders stay."""
    from mailbot.accounts.logins import login_of

    accounts = open_accounts()
    leaving = accounts.choose(account)
    connected = [each.address or "" for each in leaving.mailboxes if each.is_connected]
    if connected[1:] and not (account or accounts.settings.address):
        raise MailbotError(f"Choose the mailbox with --account ADDRESS: {', '.join(connected)}.")
    if not (leaving.is_connected or leaving.login_error):
        typer.echo("No mailbox is logged in." if leaving.address is None else f"{leaving.address} is not logged in.")
        return
    accounts.drop_login(leaving)
    typer.echo(f"Logged out of {leaving.address}. Its orders stay until you run `mailbot forget`.")
    typer.echo(login_of(leaving).end())
    if any(each.address == leaving.address and each.is_connected for each in accounts.mailboxes()):
        typer.echo("Its credentials are also in MAILBOT_* variables or settings.env: remove them there.", err=True)
