"""When the bot writes unasked: the day's digest, and a notice that cannot wait for the next one."""

from datetime import date, datetime, timedelta

from mailbot.accounts.account import Account
from mailbot.digest.contents import gather, urgent_digest, warning_topic
from mailbot.digest.flagging import needs_warning, update_flags
from mailbot.digest.rendering import digest_draft
from mailbot.store.announcements import Announcements
from mailbot.store.outbox import Outbox, OutgoingKind
from mailbot.views.outgoing import Draft, queue

LONGEST_SILENCE = timedelta(7)


def queue_due_mail(account: Account, now: datetime) -> bool:
    """Whether it queued a mail. Any number of processes may call it at any time."""
    with account.transaction():
        _withdraw_outdated(account, now)
        preferences, today = account.decisions.preferences(), account.today(now)
        if preferences.paused:
            return False
        announcements = Announcements(account.database, account.id)
        announcements.take_back_early(today, account.settings.zone)
        last_day = announcements.last_day()
        if last_day == today:
            return _queue_urgent(account, now)
        is_time = now.astimezone(account.settings.zone).time() >= (
            preferences.digest_time or account.settings.digest_time
        )
        is_owed = last_day != today - timedelta(1)  # the welcome, or a day that was missed
        return (is_time or is_owed) and _queue_digest(
            account, now, is_first=last_day is None, is_daily=preferences.is_daily
        )


def current_digest(account: Account, today: date) -> Draft:
    """The digest as it would be if it went now. It changes nothing."""
    told = Announcements(account.database, account.id).told()
    return digest_draft(account, gather(account, today, told))


def _withdraw_outdated(account: Account, now: datetime) -> None:
    """A mail that has not gone yet is written again when the day, the cards or the sending mailbox have changed."""
    outbox = Outbox(account.database, account.id)
    for mail in outbox.waiting():
        is_old = account.today(mail.queued_at) != account.today(now)
        is_overtaken = mail.kind is not OutgoingKind.REQUESTED and mail.revision != account.revision.current()
        is_overtaken |= mail.sender not in (None, account.address) and mail.kind is not OutgoingKind.REQUESTED
        is_kept = mail.kind in (OutgoingKind.ANSWER, OutgoingKind.COURIER)
        if not is_kept and (is_old or (is_overtaken and not mail.attempted_at)):
            outbox.withdraw(mail.id)


def _queue_digest(account: Account, now: datetime, *, is_first: bool, is_daily: bool) -> bool:
    today, announcements = account.today(now), Announcements(account.database, account.id)
    told = {} if is_first else announcements.told()
    digest, last_mail = gather(account, today, told), announcements.last_day(with_mail=True)
    if (
        digest.is_quiet
        and not (is_daily and digest.has_daily_news)
        and last_mail
        and today - last_mail < LONGEST_SILENCE
    ):
        announcements.claim_day(today, None)
        return False
    announcements.claim_day(today, queue(account, digest_draft(account, digest), OutgoingKind.DIGEST, now))
    return True


def _queue_urgent(account: Account, now: datetime) -> bool:
    """Today's digest has had its turn, so the next one is too late for a window that may end today."""
    today = account.today(now)
    update_flags(account, today)
    if not account.flags.has_untold_warning():
        return False
    cards, told = account.cards(today), Announcements(account.database, account.id).told()
    if unwarned := [card for card in cards if needs_warning(card, today) and warning_topic(card, today) not in told]:
        queue(account, digest_draft(account, urgent_digest(cards, today, unwarned)), OutgoingKind.URGENT, now)
    return bool(unwarned)
