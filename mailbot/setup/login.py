"""Working out a login's settings from flags, variables, the last login and what the user types."""

import getpass
import re
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from mailbot.accounts.logins import login_with
from mailbot.accounts.registry import Accounts
from mailbot.errors import MailbotError
from mailbot.mail.imap import try_imap
from mailbot.mail.logins.microsoft import MicrosoftLogin, Tokens
from mailbot.mail.providers import GMAIL, hosts_for, is_microsoft, is_microsoft_host, provider_of
from mailbot.mail.smtp import try_smtp
from mailbot.settings import CONNECTION, CREDENTIALS, Settings, plain_address

_APP_PASSWORD_ADVICE = """\
The two-minute way in is an app password. For Gmail:
  1. Turn on 2-Step Verification, if it is off.
  2. Make a password at https://myaccount.google.com/apppasswords and paste it below.
If your account has no app passwords, use `mailbot login --oauth CLIENT.json`."""
_MICROSOFT_ADVICE = """\
Microsoft takes no passwords from mail programs. You sign in through an app of your own, registered once:
  1. At https://entra.microsoft.com, open App registrations, New registration.
     Admit accounts in any organization and personal Microsoft accounts. It needs no redirect address.
  2. Under Authentication, turn on "Allow public client flows".
  3. Paste its Application (client) ID below, or run `mailbot login --microsoft CLIENT_ID`.
Outlook.com starts with IMAP off: turn it on under Settings, Mail, Forwarding and IMAP."""
_CLIENT_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def ask_address(accounts: Accounts, given: str | None, *, is_new: bool = False) -> str:
    known = [account.address for account in accounts.all()]
    default = known[0] if len(known) == 1 and not is_new else None
    text = given or accounts.settings.address or _ask("Mail address", "MAILBOT_ADDRESS", default)
    try:
        return plain_address(text)
    except ValueError as error:  # not repeated, as it may be a password typed too early
        raise MailbotError(f"That is not a mail address: {error}.") from error


def login_settings(
    accounts: Accounts, address: str, flags: dict[str, Any], client_file: Path | None, *, use_browser: bool
) -> Settings:
    """Flags win over variables, those over the last login, and that over what the address tells."""
    shared = accounts.settings
    last, given = _last_login(accounts, address), _from_variables(shared, address) | flags
    if given.get("imap_host") not in (None, last.get("imap_host")):
        last.pop("smtp_host", None)  # the mailbox has moved, and its new password is not for the old provider
        last.pop("microsoft_client_id", None)
    if flags.get("microsoft_client_id") and last and not _is_at_microsoft(address, last):
        last = {"timezone": last["timezone"]}  # nor is Microsoft's token
    values = last | given
    if flags.get("microsoft_client_id"):
        values |= {"password": None, "oauth_refresh_token": None}
    elif client_file or values.get("password") or values.get("oauth_refresh_token"):
        values["microsoft_client_id"] = None
    _validated(shared, address, values)  # before the user goes to any trouble
    is_known = "imap_host" in values or provider_of(address) or client_file or values.get("microsoft_client_id")
    if not is_known and sys.stdin.isatty():
        values = _ask_servers(address) | values
    if not (client_file or values.get("microsoft_client_id")) and _needs_microsoft(address, values, flags):
        values |= {"microsoft_client_id": _ask_client_id(), "password": None}
    values |= hosts_for(address, values)
    if client_file:
        from mailbot.setup.consent import ask_consent

        token_url = shared.oauth_token_url if "oauth_token_url" in shared.model_fields_set else None
        values |= ask_consent(client_file, address, token_url=token_url, use_browser=use_browser) | {"password": None}
    elif not (values.get("password") or values.get("oauth_refresh_token") or values.get("microsoft_client_id")):
        values["password"] = _ask_password(is_gmail=values["imap_host"] == GMAIL.imap_host)
    return _validated(shared, address, values)


def try_login(settings: Settings) -> str | None:
    """Raises unless reading and sending both work. Returns the tokens to save with the settings, if there are any."""
    tokens = Tokens()
    login = login_with(settings, lambda: nullcontext(tokens))
    if isinstance(login, MicrosoftLogin):
        ask = "Open {} on any device, enter the code {} and sign in as {}. This waits until you have."
        login.ask_consent(lambda page, code: print(ask.format(page, code, settings.address), flush=True))
    try_imap(login)
    try_smtp(login)
    return tokens.text


def _is_at_microsoft(address: str, values: dict[str, Any]) -> bool:
    return bool(values.get("microsoft_client_id")) or is_microsoft_host(hosts_for(address, values)["imap_host"])


def _needs_microsoft(address: str, values: dict[str, Any], flags: dict[str, Any]) -> bool:
    """A Microsoft address may be read through a bridge that does take a password."""
    is_bridged = values.get("password") or "imap_host" in flags
    is_direct = _is_at_microsoft(address, values) or (is_microsoft(address) and not is_bridged)
    return is_direct and not values.get("oauth_refresh_token")


def _default(name: str) -> Any:
    return Settings.model_fields[name].default


def _last_login(accounts: Accounts, address: str) -> dict[str, Any]:
    for account in accounts.mailboxes():
        if account.address == address and account.is_connected:
            return account.settings.model_dump(include={*CONNECTION - CREDENTIALS, "microsoft_client_id", "timezone"})
    return {}


def _from_variables(shared: Settings, address: str) -> dict[str, Any]:
    """Beside another MAILBOT_ADDRESS, the servers and credentials are that mailbox's."""
    names = {"timezone", "microsoft_authority", *(CONNECTION if shared.address in (None, address) else ())}
    return shared.model_dump(include=names, exclude_unset=True)


def _validated(shared: Settings, address: str, values: dict[str, Any]) -> Settings:
    blank = {name: _default(name) for name in CONNECTION}
    try:
        return Settings(**blank | values, home=shared.home, address=address)
    except ValidationError as error:
        first = error.errors()[0]
        flag, advice = str(first["loc"][0]).replace("_", "-"), first["msg"].removeprefix("Value error, ")
        raise MailbotError(f"--{flag} cannot be used as given: {advice}.") from error


def _ask_servers(address: str) -> dict[str, Any]:
    imap_host = _ask("IMAP server", "MAILBOT_IMAP_HOST", GMAIL.imap_host)
    if is_microsoft_host(imap_host):
        return {"imap_host": imap_host}
    smtp_host = _ask("SMTP server", "MAILBOT_SMTP_HOST", hosts_for(address, {"imap_host": imap_host})["smtp_host"])
    return {"imap_host": imap_host, "smtp_host": smtp_host}


def _ask_client_id() -> str:
    print(_MICROSOFT_ADVICE, file=sys.stderr)
    if found := _CLIENT_ID.search(_ask("Client ID", "MAILBOT_MICROSOFT_CLIENT_ID")):
        return found[0]
    # Neither repeated nor sent, as it may be a password.
    raise MailbotError("That is not a client ID, which has 36 characters: copy it from the app's Overview page.")


def _ask_password(*, is_gmail: bool) -> str:
    advice = _APP_PASSWORD_ADVICE if is_gmail else "Most providers want an app password, made in their settings."
    print(advice, file=sys.stderr)
    return _ask("App password", "MAILBOT_PASSWORD", is_secret=True)


def _ask(question: str, variable: str, default: str | None = None, *, is_secret: bool = False) -> str:
    """From the terminal, or the next line of piped input."""
    prompt = f"{question} [{default}]: " if default else f"{question}: "
    if is_secret and sys.stdin.isatty():
        answer = getpass.getpass(prompt)
    else:
        print(prompt, end="" if sys.stdin.isatty() else "\n", file=sys.stderr, flush=True)
        answer = sys.stdin.readline()
    if answer := answer.strip() or default or "":
        return answer
    raise MailbotError(f"No {question.lower()} was given: type it when asked, or set {variable}.")
