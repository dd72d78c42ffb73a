"""Sending mail to the account's own address."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Self

import aiosmtplib

from mailbot.mail.faults import (
    OUTLOOK_SMTP_FORBIDDEN,
    MailError,
    RefusedError,
    SetupError,
    connection_error,
    gmail_refusal,
)
from mailbot.mail.login import ANSWER_SECONDS, CONNECT_SECONDS, Login

_IMPLICIT_TLS_PORT = 465


class SmtpConnection:
    """A logged-in SMTP connection. It blocks, on an event loop of its own."""

    def __init__(self, login: Login, loop: asyncio.Runner) -> None:
        self._login, self._settings, self._run = login, login.settings, loop.run
        self._server = f"SMTP server {self._settings.smtp_host}"
        is_implicit = self._settings.smtp_port == _IMPLICIT_TLS_PORT
        self._client = aiosmtplib.SMTP(
            hostname=self._settings.smtp_host,
            port=self._settings.smtp_port,
            local_hostname="localhost",  # the machine's name would go into every mail, and is slow to look up
            use_tls=is_implicit,
            start_tls=not is_implicit,  # left to itself, the library logs in unencrypted where STARTTLS is missing
            tls_context=login.tls,
            timeout=ANSWER_SECONDS,
        )

    @classmethod
    @contextmanager
    def connect(cls, login: Login) -> Iterator[Self]:
        with asyncio.Runner() as loop:
            sender = cls(login, loop)
            try:
                login.attempt(sender._sign_in)
                yield sender
                with suppress(aiosmtplib.SMTPException):
                    loop.run(sender._client.quit(timeout=1))
            finally:
                sender._client.close()

    def send(self, content: bytes) -> None:
        """After a `RefusedError` the mail has certainly not gone. After any other failure it may have."""
        address = self._settings.address or ""
        with self._explained():
            options = [] if address.isascii() else ["SMTPUTF8"]
            self._run(self._client.sendmail(address, [address], content, mail_options=options))

    def rehearse(self) -> None:
        """Names the sender and the recipient of a mail, and takes them back."""
        address = self._settings.address or ""
        options, encoding = ([], "ascii") if address.isascii() else (["SMTPUTF8"], "utf-8")
        with self._explained():
            self._run(self._client.mail(address, options=options, encoding=encoding))
            self._run(self._client.rcpt(address, encoding=encoding))
            self._run(self._client.rset())

    def _sign_in(self, secret: str) -> None:
        with self._explained():
            if not self._client.is_connected:
                self._run(self._client.connect(timeout=CONNECT_SECONDS))
                self._client.timeout = ANSWER_SECONDS
            sign_in = self._client.auth_xoauth2 if self._login.is_oauth else self._client.login
            self._run(sign_in(self._login.username, secret))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (aiosmtplib.SMTPException, OSError, UnicodeError) as error:
            raise self._worded(error) from error

    def _worded(self, error: Exception) -> MailError:
        match error:
            case aiosmtplib.SMTPRecipientsRefused():
                return self._worded(error.recipients[0])
            case aiosmtplib.SMTPResponseException() if self._login.is_oauth and "5.7.139" in error.message:
                return SetupError(OUTLOOK_SMTP_FORBIDDEN)  # to a password, Microsoft says so whatever is allowed
            case aiosmtplib.SMTPAuthenticationError() if error.code >= 500:
                return gmail_refusal(error.message) or self._login.refusal("SMTP", self._server)
            case aiosmtplib.SMTPResponseException():
                advice = "check the account's sending limits" if error.code >= 500 else "try again later"
                return RefusedError(f"The {self._server} refused to send (code {error.code}): {advice}.")
            case OSError() | UnicodeError():
                return connection_error("SMTP", self._settings.smtp_host, self._settings.smtp_port, error)
        return SetupError(f"The {self._server} offers no login over TLS: set MAILBOT_SMTP_PORT to 587 or 465.")


def try_smtp(login: Login) -> None:
    with SmtpConnection.connect(login) as connection:
        connection.rehearse()
