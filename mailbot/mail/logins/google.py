"""Logging in with Google's OAuth, whose refresh token lasts."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from mailbot.mail.faults import LoginRefusedError, MailError, Protocol
from mailbot.mail.login import CONNECT_SECONDS, Login

if TYPE_CHECKING:
    from google.oauth2.credentials import Credentials


class GoogleLogin(Login):
    name, is_oauth = "OAuth", True

    def secrets(self) -> Iterator[str]:
        """A token can die before its time, so one that was kept is followed by a fresh one."""
        if self._grant.valid:
            yield str(self._grant.token)
        self._refresh()
        yield str(self._grant.token)

    def refusal(self, protocol: Protocol, server: str) -> LoginRefusedError:
        return LoginRefusedError(f"The {server} refused the access token: run `mailbot login` again.")

    def end(self) -> str:
        import requests

        token, url = self.settings.oauth_refresh_token, urljoin(self.settings.oauth_token_url, "revoke")
        with suppress(requests.RequestException):
            if token and requests.post(url, data={"token": token.get_secret_value()}, timeout=CONNECT_SECONDS).ok:
                return "Its access is revoked."
        return "Its access could not be revoked from here: do it at https://myaccount.google.com/permissions."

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
