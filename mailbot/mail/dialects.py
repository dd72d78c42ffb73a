"""Connecting to a mailbox in the dialect of IMAP that its server speaks."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from mailbot.mail.gmail import Gmail
from mailbot.mail.imap import Connection
from mailbot.mail.login import Login
from mailbot.mail.mailbox import Mailbox


@contextmanager
def open_mailbox(login: Login) -> Iterator[Mailbox]:
    with closing(Connection(login)) as connection:
        yield (Gmail if connection.can("X-GM-EXT-1") else Mailbox)(connection)
        connection.log_out()
