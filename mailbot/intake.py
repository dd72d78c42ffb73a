"""The one door through which mail enters an account, from the server or from a file."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from mailbot.account import Account
from mailbot.reading.facts import Reading
from mailbot.reading.reader import read_mail


@dataclass(frozen=True)
class RawMail:
    content: bytes
    received: datetime


def read_for(account: Account, mails: Iterable[RawMail]) -> list[Reading]:
    """The readings to record for these mails. It never waits for the network."""
    return [read_mail(mail.content, account.settings.zone, mail.received) for mail in mails]
