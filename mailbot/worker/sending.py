"""Sending what waits in the outbox, each mail once."""

import logging
from datetime import datetime, timedelta

from mailbot.accounts.account import Account
from mailbot.accounts.logins import login_of
from mailbot.mail.faults import MailError, RefusedError
from mailbot.mail.login import Login
from mailbot.mail.smtp import SmtpConnection
from mailbot.store.locks import AccountLock, Purpose
from mailbot.store.outbox import Outbox, Outgoing
from mailbot.store.secrets import WrongKeyError
from mailbot.views.outgoing import content_of

log = logging.getLogger(__name__)

# A mail that may have gone is looked for in the mailbox first. If that is out of reach, a double beats a loss.
_LONGEST_DOUBT = timedelta(minutes=10)


def send_waiting(account: Account, now: datetime, login: Login | None = None, *, after_scan: bool = False) -> None:
    """Safe beside a running worker. A mail that the server refuses waits on, and does not hold up the others."""
    outbox = Outbox(account.database, account.id)

    def due() -> list[Outgoing]:
        own = (mail for mail in outbox.waiting() if (mail.sender or account.mailboxes[0].address) == account.address)
        return [mail for mail in own if after_scan or not _is_in_doubt(mail, now)]

    if not due():
        return
    refusal, lock = None, AccountLock(account.database, account.mailbox_id, Purpose.SEND)
    busy = MailError("Another mailbot process is still sending: try again in a minute.")
    with lock.held(or_raise=busy), SmtpConnection.connect(login or login_of(account)) as sender:
        for mail in due():
            if not outbox.mark_attempted(mail.id, now):
                continue
            try:
                sender.send(content_of(account, mail))
            except WrongKeyError:
                outbox.withdraw(mail.id)
                log.warning("account %d: a mail was queued under another key, and is dropped", account.id)
            except RefusedError as error:
                outbox.mark_refused(mail.id)
                refusal = error
            else:
                outbox.mark_sent(mail.id, now)
                log.info("account %d: %s sent", account.id, mail.kind)
    if refusal:
        raise refusal


def _is_in_doubt(mail: Outgoing, now: datetime) -> bool:
    return mail.attempted_at is not None and now - mail.attempted_at < _LONGEST_DOUBT
