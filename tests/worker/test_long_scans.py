"""What a scan of much mail does, and what it leaves out."""

import threading

from mailbot.worker.loop import Worker
from mailbot.worker.once import run_once
from tests.mails import mail
from tests.worker.helpers import answers, at_rest, day, eventually, order, reply, statuses


def test_a_reply_is_answered_before_the_scan_ends_and_only_once(dovecot, connect):
    dovecot.deliver(order("1001"))
    run_once(account := connect(dovecot))
    for number in range(110):
        dovecot.deliver(order(f"2{number:04}"))
    is_held, may_go_on = threading.Event(), threading.Event()

    def hold(what, done, total):
        if what == "Reading" and done < total:
            is_held.set()
            may_go_on.wait(60)

    (worker := Worker(account, hold)).start()
    try:
        assert is_held.wait(60)
        dovecot.send_as_owner(reply(dovecot, "keep 1001"))
        eventually(lambda: answers(dovecot), 30)
        assert len(statuses(account)) < 111
        may_go_on.set()
        at_rest(account)
    finally:
        may_go_on.set()
        worker.stop()
        worker.join(10)
    assert (len(statuses(account)), statuses(account)["1001"], len(answers(dovecot))) == (111, "dismissed", 1)


def test_adverts_that_speak_of_orders_are_not_downloaded(dovecot, connect):
    text = "Free shipping on your order over $50, delivered in two days. Free returns within 30 days. Unsubscribe"
    for subject in ("20% off your next order", "Free shipping this weekend", "New arrivals are here", "Last chance!"):
        dovecot.deliver(mail(subject, text, on=day(-1), sender="Birch <news@birch.example>"))
    run_once(connect(dovecot))
    assert dovecot.bodies_fetched == 0
