"""`login` and `logout`."""

from pathlib import Path
from typing import Annotated

import typer

from mailbot.cli.common import AccountOption, open_accounts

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
    """Connect a mailbox, with an app password or OAuth. Another address adds another account."""
    from mailbot.mail.imap import try_imap
    from mailbot.mail.smtp import try_smtp
    from mailbot.setup.login import ask_address, login_settings
    from mailbot.store.health import NEEDS_LOGIN

    flags = {
        "timezone": timezone,
        "username": username,
        "imap_host": imap_host,
        "imap_port": imap_port,
        "imap_starttls": imap_starttls,
        "smtp_host": smtp_host,
        "smtp_port": smtp_port,
        "ca_file": ca_file,
    }
    accounts = open_accounts()
    given = {name: value for name, value in flags.items() if value is not None}
    settings = login_settings(accounts, ask_address(accounts, account), given, oauth, use_browser=browser)
    zone = settings.zone
    try_imap(settings)
    try_smtp(settings)
    saved = accounts.save_login(settings)
    saved.health.clear(NEEDS_LOGIN)
    saved.health.request_scan()
    typer.echo(f"Connected {saved.address}: reading and sending both work. Its time zone is {zone}.\n{_NEXT_STEPS}")
    if saved.settings.password != settings.password:
        typer.echo("Credentials in MAILBOT_* variables or settings.env win over this login: remove them.", err=True)


@commands.command()
def logout(account: AccountOption = None) -> None:
    """Forget a mailbox's credentials, and revoke its OAuth grant. Its orders stay."""
    from mailbot.mail.login import revoke

    accounts = open_accounts()
    leaving = accounts.choose(account)
    if not (leaving.is_connected or leaving.login_error):
        typer.echo("No mailbox is logged in." if leaving.address is None else f"{leaving.address} is not logged in.")
        return
    accounts.drop_login(leaving)
    typer.echo(f"Logged out of {leaving.address}. Its orders stay until you run `mailbot forget`.")
    if not leaving.settings.oauth_refresh_token:
        typer.echo("Delete its app password too; for Gmail, at https://myaccount.google.com/apppasswords.")
    elif revoke(leaving.settings):
        typer.echo("Its access is revoked.")
    else:
        typer.echo("Its access could not be revoked from here: do it at https://myaccount.google.com/permissions.")
    if accounts.choose(leaving.address).is_connected:
        typer.echo("Its credentials are also in MAILBOT_* variables or settings.env: remove them there.", err=True)
