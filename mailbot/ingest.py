"""The one door through which mail enters an account, from the server or from a file."""

from collections.abc import Iterable

from mailbot.accounts.account import Account
from mailbot.domain.message import Message
from mailbot.domain.reading import Reading
from mailbot.llm.cache import with_cached_answer
from mailbot.reading.reader import examine, read_mail


def read_for(account: Account, mails: Iterable[Message]) -> list[Reading]:
    """The readings to record for these mails. It never waits for the network."""
    zone = account.settings.zone
    if not account.settings.gemini_api_key:
        return [read_mail(mail.content, zone, mail.received) for mail in mails]
    return [with_cached_answer(account, examine(mail.content, zone, mail.received), mail.content) for mail in mails]
