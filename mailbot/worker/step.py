"""The one step that `run --once` takes once, and that `run` repeats: scan, then write."""

from datetime import datetime

from mailbot.accounts.account import Account
from mailbot.accounts.logins import login_of
from mailbot.digest.flagging import update_flags
from mailbot.digest.schedule import queue_due_mail
from mailbot.mail.faults import LoginRefusedError
from mailbot.mail.folders import Folder
from mailbot.mail.login import Login
from mailbot.store.health import READING
from mailbot.store.outbox import SENDING
from mailbot.worker.context import ScanContext
from mailbot.worker.fetching import fetch_waiting
from mailbot.worker.labelling import move_labels
from mailbot.worker.searching import find_new_mail
from mailbot.worker.sending import send_waiting
from mailbot.worker.shop_search import search_shops


def login_for(account: Account) -> Login:
    if not account.is_connected:
        raise LoginRefusedError(account.login_error or "No mailbox is connected: run `mailbot login`.")
    return login_of(account)


def scan(context: ScanContext, folders: list[Folder]) -> int:
    """Reads new mail, obeys replies, looks for shops' terms and moves the label. Returns how many mails it took up."""
    account = context.account
    find_new_mail(context, folders)
    taken_up = fetch_waiting(context)
    today = account.today(context.clock())
    update_flags(account, today)
    undated = account.flags.undated(except_shops=account.shop_searches.not_due(context.clock()))
    if search_shops(context, folders, account.cards(today, account.orders.with_keys(undated))):
        update_flags(account, today)
    move_labels(context, account.flags.urgent_mail_ids(), is_hurried=taken_up > 0)
    account.health.clear(*READING)
    account.health.scanned(context.clock())
    return taken_up


def write(account: Account, login: Login, now: datetime, *, after_scan: bool, with_digest: bool = True) -> None:
    """Sends the answers, and the digest if it is due. The first digest waits for the first scan to end."""
    if with_digest and account.sends_digest() and _has_been_read(account, now):
        queue_due_mail(account, now)
    send_waiting(account, now, login, after_scan=after_scan)
    account.health.clear(SENDING)


def _has_been_read(account: Account, now: datetime) -> bool:
    """Another mailbox holds the digest up only while its first scan runs."""
    others = (each.health.activity() for each in account.others if not each.is_failing())
    is_scanning = any(not each.last_scan_at and each.is_beating(now) for each in others)
    return account.health.activity().last_scan_at is not None and not is_scanning
