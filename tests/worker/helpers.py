"""Mail dated relative to today, and ways to see what the worker made of it."""

import time
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy

import requests

from mailbot.domain.message import Message
from tests.household import owner_mail, quoted
from tests.mails import confirmation, mail


def day(offset):
    return (datetime.now(UTC) + timedelta(offset)).date()


def order(order_id="48213", *, left=20, **options):
    return confirmation(order_id, on=day(-3), policy=f"Return by {day(left):%B %d, %Y}.", **options)


def expiring(order_id="48213", **options):
    return order(order_id, left=4, **options)


def chatter(number):
    return mail(f"Photos from weekend {number}", "Here they are!", on=day(-1), sender="Kim <kim@example.org>")


def reply(server, text):
    """The owner's reply to the first digest."""
    return owner_mail(f"{text}\n\n{quoted(server.sent[0])}", to=server.sent[0])


def retitled(raw, subject):
    message = message_from_bytes(raw, policy=policy.default)
    message.replace_header("Subject", subject)
    return message.as_bytes()


def answers(server):
    return [sent for sent in server.sent if sent["Auto-Submitted"] == "auto-replied"]


def digests(server):
    return [sent for sent in server.sent if sent["Auto-Submitted"] == "auto-generated"]


def imported(accounts, *mails):
    """Another account, which got the mails as `import` gives them."""
    account, now = accounts.choose("importer@example.com", create=True), datetime.now(UTC)
    account.ingest.record(account.ingest.read([Message(raw, now) for raw in mails]), now)
    return account


def statuses(account):
    return {card.order_id: card.status for card in account.cards(account.today())}


def substance(account):
    """The cards without the names that depend on the order of arrival."""
    cards = [card.public() | {"order_key": None, "code": None} for card in account.cards(account.today())]
    return sorted(cards, key=str)


def problems(account):
    return {problem.kind: problem.message for problem in account.health.problems()}


def eventually(condition, seconds=60):
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up, "it never came true"
        time.sleep(0.05)
    return result


def logged(process, words):
    """Waits for the first line of its log that has the words."""
    return eventually(lambda: next((line for line in process.log if words in line), None))


def asked_over_http(process, path, token=""):
    port = logged(process, "http://").rpartition(":")[2].strip("/\n")
    with requests.Session() as session:
        session.trust_env = False  # no proxy
        return session.get(f"http://127.0.0.1:{port}{path}", headers={"Authorization": f"Bearer {token}"}, timeout=60)


def at_rest(account):
    """Waits until the running worker has taken a whole step that began after this call."""
    account.health.request_scan()
    eventually(lambda: not account.health.activity().scan_requested)
