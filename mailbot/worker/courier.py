"""The courier's part of a step."""

from datetime import datetime

from mailbot.accounts.account import Account
from mailbot.commands.courier_answers import tend_courier
from mailbot.courier import jobs
from mailbot.errors import MailbotError
from mailbot.worker.retry import log_unexpected


def follow_courier(account: Account, now: datetime, *, at_once: bool = False) -> None:
    """A bug here must not keep the digest from going."""
    try:
        tend_courier(account, now, at_once=at_once)
    except MailbotError:
        raise
    except Exception as error:
        log_unexpected(account, error)


def pause_for_courier(account: Account, pause: float) -> float:
    """The seconds until the next step, which are fewer while a job is open."""
    is_open = account.settings.has_courier and account.courier_jobs.due()
    return min(pause, jobs.FOLLOW_PAUSE.total_seconds()) if is_open else pause
