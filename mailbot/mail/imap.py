"""A logged-in IMAP connection whose failures are `MailError`s."""

import imaplib
import math
import re
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial

from imapclient import IMAPClient, SocketTimeout
from imapclient.exceptions import (
    IMAPClientAbortError,
    IMAPClientError,
    IMAPClientReadOnlyError,
    LoginError,
    ProtocolError,
)

from mailbot.mail.faults import (
    OUTLOOK_IMAP_SWITCH,
    BusyError,
    MailError,
    RefusedError,
    SetupError,
    connection_error,
    gmail_refusal,
)
from mailbot.mail.login import ANSWER_SECONDS, CONNECT_SECONDS, Login

_BUSY = re.compile(
    r"\[(?:OVERQUOTA|THROTTLED|LIMIT|INUSE)]|too many|maximum number of conn|is throttled", re.IGNORECASE
)
_OUTLOOK_BACKOFF = re.compile(r"suggested backoff time: (\d{1,12}) milliseconds")
_ATOM = re.compile(r"[\w.@+-]+", re.ASCII)

# A search result is one line, and imaplib's own limit for a line is reached at 140,000 mails.
imaplib._MAXLINE = 50_000_000  # type: ignore[attr-defined]


class Connection:
    """It blocks, so it belongs to one thread."""

    def __init__(self, login: Login) -> None:
        self._login, self._settings = login, login.settings
        self._server = f"IMAP server {self._settings.imap_host}"
        with self._explained():
            self._client = self._open()
        try:
            login.attempt(self._sign_in)
        except MailError:
            self.close()
            raise

    @contextmanager
    def talking(self) -> Iterator[IMAPClient]:
        with self._explained():
            self._client._imap.untagged_responses.pop("READ-ONLY", None)  # or imaplib fails every later command
            yield self._client

    def can(self, capability: str) -> bool:
        with self.talking() as client:
            return bool(client.has_capability(capability))

    def idle(self) -> None:
        """As imapclient's, which takes any news that comes before the server's go-ahead for a refusal."""
        with self.talking() as client:
            tag = client._idle_tag = client._imap._command("IDLE")
            while client._imap._get_response() is not None:
                client._imap._check_bye()
                if answer := client._imap.tagged_commands[tag]:
                    raise IMAPClientError(answer)

    def fileno(self) -> int:
        return int(self._client.socket().fileno())

    def log_out(self) -> None:
        with suppress(MailError), self.talking() as client:
            client.logout()

    def close(self) -> None:
        """Hangs up without waiting for a server that may be gone."""
        with suppress(OSError):
            self._client.shutdown()

    def _open(self) -> IMAPClient:
        settings, tls = self._settings, self._login.tls
        timeout = SocketTimeout(connect=CONNECT_SECONDS, read=ANSWER_SECONDS)
        client = IMAPClient(
            settings.imap_host, settings.imap_port, ssl=not settings.imap_starttls, ssl_context=tls, timeout=timeout
        )
        client._imap.debug = 0  # else every mail body is formatted for the debug log
        client.normalise_times = False
        client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # a command goes out in small pieces
        if settings.imap_starttls:
            if not client.has_capability("STARTTLS"):
                client.shutdown()
                raise SetupError(f"The {self._server} offers no STARTTLS: check MAILBOT_IMAP_PORT.")
            client.starttls(tls)
        return client

    def _sign_in(self, secret: str) -> None:
        is_ascii = (self._login.username + secret).isascii()
        with self.talking() as client:
            if self._login.is_oauth:
                client.oauth2_login(self._login.username, secret)
            elif self._suits_login(secret) or (is_ascii and not client.has_capability("AUTH=PLAIN")):
                client.login(self._login.username, secret)
            else:
                client.plain_login(self._login.username, secret)

    def _suits_login(self, secret: str) -> bool:
        """LOGIN comes first, as iCloud offers PLAIN and then refuses it. imaplib does not quote the name."""
        is_plain = bool(_ATOM.fullmatch(self._login.username)) and secret.isascii() and secret.isprintable()
        return is_plain and not self.can("LOGINDISABLED")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (IMAPClientError, OSError, UnicodeError) as error:
            raise self._worded(error) from error

    def _worded(self, error: Exception) -> MailError:
        """The server's own words are never passed on, as they may name an address or quote a mail."""
        lost = partial(connection_error, "IMAP", self._settings.imap_host, self._settings.imap_port)
        if not isinstance(error, IMAPClientError):
            return lost(error)
        words = "" if isinstance(error, ProtocolError) else str(error).lower()  # that one quotes what it cannot parse
        # Yahoo also says "unavailable" of a single mail or folder, and for good.
        is_down = "[unavailable]" in words and not words.startswith(("fetch", "uid", "search", "store", "select"))
        if backoff := _OUTLOOK_BACKOFF.search(words):
            seconds = math.ceil(int(backoff[1]) / 1000)
            return BusyError(f"The {self._server} is throttling this mailbox: wait {seconds} s.", seconds)
        if "authenticated but not connected" in words:
            return BusyError(
                f"The {self._server} took the login but did not open the mailbox, which often passes. "
                f"If it lasts, {OUTLOOK_IMAP_SWITCH}, and close mail apps you can spare."
            )
        if is_down or _BUSY.search(words):
            return BusyError(f"The {self._server} is busy or over its quota: wait, and close mail apps you can spare.")
        cause = error.__context__ if isinstance(error, LoginError) else error  # any failed login is a LoginError
        is_aborted = isinstance(cause, IMAPClientAbortError) and not isinstance(cause, IMAPClientReadOnlyError)
        if is_aborted:
            return lost(error)
        if refusal := gmail_refusal(words):
            return refusal
        if isinstance(error, LoginError):
            return self._login.refusal("IMAP", self._server)
        return RefusedError(f"The {self._server} refused a command: if this lasts, run `mailbot doctor`.")


def try_imap(login: Login) -> None:
    with closing(Connection(login)) as connection:
        with connection.talking() as client:
            client.list_folders(pattern="INBOX")  # Outlook may take a login and then refuse all else
        connection.log_out()
