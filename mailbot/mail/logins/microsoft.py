"""Logging in with Microsoft's OAuth: by a device code once, and then by a refresh token that changes at every use."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from mailbot.mail.faults import OUTLOOK_IMAP_SWITCH, LoginRefusedError, MailError, Protocol, SetupError
from mailbot.mail.login import CONNECT_SECONDS, Login
from mailbot.settings import Settings

if TYPE_CHECKING:
    from msal import PublicClientApplication

_SCOPES = ["https://outlook.office.com/IMAP.AccessAsUser.All", "https://outlook.office.com/SMTP.Send"]
_PASSING_ERRORS = ("temporarily_unavailable", "server_error")
_NO_ANSWER = "Microsoft's login service gave no usable answer: check the network and MAILBOT_MICROSOFT_AUTHORITY."
_RAN_OUT = "The code ran out before it was used: run `mailbot login` again."
_DECLINED = "Access was declined at Microsoft: run `mailbot login` again and accept, or ask your administrator."
_ADVICE = {
    "authorization_pending": _RAN_OUT,
    "slow_down": _RAN_OUT,
    "expired_token": _RAN_OUT,
    "authorization_declined": _DECLINED,
    "access_denied": _DECLINED,
    "unauthorized_client": (
        "Microsoft does not know this app for this kind of account: check the client ID, and that the app "
        "admits personal Microsoft accounts and any organization."
    ),
    "invalid_client": 'Microsoft refused the app: in its registration, turn on "Allow public client flows".',
}

logging.getLogger("msal").setLevel(logging.CRITICAL)  # it logs whole answers that it cannot parse, with a traceback


@dataclass
class Tokens:
    text: str | None = None  # msal's cache


# Lends the tokens to one caller at a time, and keeps what that leaves in them.
TokenKeeper = Callable[[], AbstractContextManager[Tokens]]


class MicrosoftLogin(Login):
    name, is_oauth = "Microsoft's OAuth", True

    def __init__(self, settings: Settings, keeper: TokenKeeper) -> None:
        super().__init__(settings)
        self._keeper, self._discovered, self._signed_in_as = keeper, dict[Any, Any](), ""

    def ask_consent(self, show: Callable[[str, str], None]) -> None:
        """Calls `show` with a page and the code to type there, and waits until the user has done so."""
        with self._client() as client:
            flow = client.initiate_device_flow(_SCOPES)
            if "user_code" in flow:
                show(flow["verification_uri"], flow["user_code"])
            outcome = client.acquire_token_by_device_flow(flow) if "user_code" in flow else flow
        if "access_token" not in outcome:
            raise _worded(outcome, "Microsoft refused the login ({}): check the app's registration, and try again.")

    def secrets(self) -> Iterator[str]:
        """A token can die before its time, so one that was kept is followed by a fresh one."""
        granted = self._granted(is_forced=False)
        yield granted["access_token"]
        if granted.get("token_source") == "cache":
            yield self._granted(is_forced=True)["access_token"]

    def refusal(self, protocol: Protocol, server: str) -> LoginRefusedError:
        advice = OUTLOOK_IMAP_SWITCH if protocol == "IMAP" else "check that the mailbox may send by SMTP"
        if self._signed_in_as.lower() not in ("", self.username.lower()):  # which may also be an alias
            advice = f"it was made for another address, so run `mailbot login` and sign in as this one. Else {advice}"
        return LoginRefusedError(f"The {server} refused a login that Microsoft granted: {advice}.")

    def end(self) -> str:
        return (
            "Remove the app's access too: at https://account.live.com/consent/Manage, "
            "or for a work account at https://myapps.microsoft.com."
        )

    def _granted(self, *, is_forced: bool) -> dict[str, Any]:
        with self._client() as client:
            user = next(iter(client.get_accounts()), None)
            outcome = client.acquire_token_silent_with_error(_SCOPES, user, force_refresh=is_forced)
        if outcome is None:
            raise LoginRefusedError("No Microsoft login is saved for this mailbox: run `mailbot login`.")
        if "access_token" not in outcome:
            raise _worded(outcome, "The Microsoft login has expired or was revoked ({}): run `mailbot login` again.")
        self._signed_in_as = user["username"] if user else ""
        return dict(outcome)

    @contextmanager
    def _client(self) -> Iterator["PublicClientApplication"]:
        """Made anew each time, as another process may have renewed the tokens since."""
        import msal  # slow to import, and unused with any other login
        import requests

        self.tls  # noqa: B018  it explains a CA file that cannot be read
        cache, ca_file = msal.SerializableTokenCache(), self.settings.ca_file
        with self._keeper() as tokens, requests.Session() as http:
            # With each request, as REQUESTS_CA_BUNDLE would win over msal's own `verify`.
            http.request = partial(http.request, timeout=CONNECT_SECONDS, verify=str(ca_file) if ca_file else True)  # type: ignore[method-assign]
            cache.deserialize(tokens.text)
            try:
                yield msal.PublicClientApplication(
                    self.settings.microsoft_client_id,
                    authority=self.settings.microsoft_authority,
                    instance_discovery=False,  # else it asks Microsoft about any other authority
                    token_cache=cache,
                    http_client=http,
                    http_cache=self._discovered,
                )
            except requests.exceptions.SSLError as error:
                raise SetupError(
                    "No trusted connection to Microsoft's login service could be made: check MAILBOT_CA_FILE."
                ) from error
            except (msal.exceptions.MsalError, OSError, ValueError, KeyError, RuntimeError) as error:
                raise MailError(_NO_ANSWER) from error
            if cache.has_state_changed:
                tokens.text = cache.serialize()


def _worded(outcome: dict[str, Any], otherwise: str) -> MailError:
    """Microsoft's own description may name the user, so only its number is passed on."""
    if (error := outcome.get("error")) in (None, *_PASSING_ERRORS):
        return MailError(_NO_ANSWER)
    code = next((f"AADSTS{number}" for number in outcome.get("error_codes", ())), error)
    return LoginRefusedError(_ADVICE.get(str(error), otherwise.format(code)))
