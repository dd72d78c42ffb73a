"""Hearing of new mail at once, by IDLE."""

import selectors
import time
from contextlib import suppress

from mailbot.mail.faults import BusyError, RefusedError
from mailbot.mail.imap import Connection
from mailbot.mail.login import Login

_RENEW_SECONDS = 240  # Gmail and home routers drop a connection that is silent for much longer


class Watch:
    """One idling connection for each folder. What the server says there is only ever a reason to look."""

    def __init__(self, login: Login) -> None:
        self._login = login
        self._folders: list[str] = []
        self._idling: dict[Connection, str] = {}
        self._renewed = time.monotonic()

    @property
    def is_complete(self) -> bool:
        """False where the server lacks or refuses IDLE, or has no connection to spare."""
        return len(self._idling) == len(self._folders)

    def keep(self, folders: list[str]) -> None:
        """Call it before looking for new mail, so that none falls between the look and the watch."""
        is_due = time.monotonic() - self._renewed > _RENEW_SECONDS
        if folders != self._folders or (is_due and not self.is_complete):
            self.close()
            self._folders = folders
            self._connect()
        elif is_due:
            for connection in list(self._idling):
                self._renew(connection)
        if is_due:
            self._renewed = time.monotonic()

    def wait(self, seconds: float) -> bool:
        """Whether a server spoke within the time. Raises if it hung up."""
        if not self._idling:
            time.sleep(seconds)
            return False
        with selectors.DefaultSelector() as selector:  # select() fails once many accounts hold 1,024 files open
            for connection in self._idling:
                selector.register(connection, selectors.EVENT_READ, connection)
            spoke = [key.data for key, _ in selector.select(seconds)]
        for connection in spoke:
            self._renew(connection)
        return bool(spoke)

    def close(self) -> None:
        while self._idling:
            self._idling.popitem()[0].close()

    def _connect(self) -> None:
        for folder in self._folders:
            try:
                connection = Connection(self._login)
            except BusyError:
                return
            self._idling[connection] = folder
            if not connection.can("IDLE"):
                self.close()
                return
            self._idle(connection)

    def _renew(self, connection: Connection) -> None:
        with suppress(RefusedError), connection.talking() as client:
            client.idle_done()
        self._idle(connection)

    def _idle(self, connection: Connection) -> None:
        """A folder that the server will not watch is left to the timer."""
        try:
            with connection.talking() as client:
                client.select_folder(self._idling[connection], readonly=True)  # also empties imaplib's store of news
            connection.idle()
        except RefusedError:
            del self._idling[connection]
            connection.close()
