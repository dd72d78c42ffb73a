"""What it takes to get into a mailbox: a trusted certificate, and a password or an OAuth access token."""

import re
import ssl
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import urljoin

from mailbot.mail.faults import LoginRefusedError, MailError, SetupError
from mailbot.mail.providers import MICROSOFT_ADVICE, is_microsoft
from mailbot.settings import Settings

if TYPE_CHECKING:
    from google.oauth2.credentials import Credentials

Session = TypeVar("Session")

CONNECT_SECONDS = 15
ANSWER_SECONDS = 30
_IN_GROUPS_OF_FOUR = re.compile(r"\w{4}(?:\s+\w{4}){3}")  # as Google shows an app password


class Login:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.username = settings.username or settings.address or ""
        self.is_oauth = settings.oauth_refresh_token is not None

    @cached_property
    def tls(self) -> ssl.SSLContext:
        try:
            return ssl.create_default_context(cafile=self.settings.ca_file)
        except OSError as error:
            raise SetupError(
                f"No certificate can be read from {self.settings.ca_file}: set MAILBOT_CA_FILE to a PEM file."
            ) from error

    def attempt(self, sign_in: Callable[[str], Session]) -> Session:
        """Calls `sign_in` with the password or token, and once more if a refusal leaves another worth trying."""
        refusal = LoginRefusedError("No mailbox is connected: run `mailbot login`.")
        for secret in self._access_tokens() if self.is_oauth else self._passwords():
            try:
                return sign_in(secret)
            except LoginRefusedError as error:
                refusal = error
        raise refusal

    def refusal(self, server: str) -> LoginRefusedError:
        if self.is_oauth:
            return LoginRefusedError(f"The {server} refused the access token: run `mailbot login` again.")
        if is_microsoft(self.settings.address or ""):
            return LoginRefusedError(MICROSOFT_ADVICE)
        return LoginRefusedError(f"The {server} refused the password: run `mailbot login` with a new app password.")

    def _passwords(self) -> Iterator[str]:
        if self.settings.password:
            typed = self.settings.password.get_secret_value()
            if _IN_GROUPS_OF_FOUR.fullmatch(typed.strip()):
                yield "".join(typed.split())
            yield typed

    def _access_tokens(self) -> Iterator[str]:
        """A token can die before its time, so one that was kept is followed by a fresh one."""
        if self._grant.valid:
            yield str(self._grant.token)
        self._refresh()
        yield str(self._grant.token)

    @cached_property
    def _grant(self) -> "Credentials":
        from google.oauth2.credentials import Credentials  # slow to import, and unused with a password

        settings = self.settings
        if not (settings.oauth_refresh_token and settings.oauth_client_id and settings.oauth_client_secret):
            raise LoginRefusedError(
                "The OAuth login is incomplete: set MAILBOT_OAUTH_CLIENT_ID and MAILBOT_OAUTH_CLIENT_SECRET too, "
                "or run `mailbot login`."
            )
        return Credentials(  # type: ignore[no-untyped-call]
            token=None,
            refresh_token=settings.oauth_refresh_token.get_secret_value(),
            token_uri=settings.oauth_token_url,
            client_id=settings.oauth_client_id,
            client_secret=settings.oauth_client_secret.get_secret_value(),
        )

    def _refresh(self) -> None:
        from google.auth.exceptions import GoogleAuthError
        from google.auth.transport.requests import Request

        try:
            self._grant.refresh(partial(Request(), timeout=CONNECT_SECONDS))  # type: ignore[no-untyped-call]
        except GoogleAuthError as error:
            is_verdict = any(isinstance(detail, dict) and "error" in detail for detail in error.args)
            if is_verdict and not error.retryable:
                raise LoginRefusedError(
                    "The permission to use the mailbox has expired or was revoked: run `mailbot login` again."
                ) from error
            raise MailError(
                "No access token could be fetched: check the network and MAILBOT_OAUTH_TOKEN_URL."
            ) from error


def revoke(settings: Settings) -> bool:
    """Ends the OAuth grant with the service that issued it. Returns whether the service confirmed that."""
    import requests

    if not settings.oauth_refresh_token:
        return False
    form = {"token": settings.oauth_refresh_token.get_secret_value()}
    try:
        return requests.post(urljoin(settings.oauth_token_url, "revoke"), data=form, timeout=CONNECT_SECONDS).ok
    except requests.RequestException:
        return False
