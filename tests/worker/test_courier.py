"""A courier by mail alone, on the real worker."""

from datetime import UTC, datetime, timedelta

import pytest

from mailbot.worker.once import run_once
from tests.courier.stand_in import BOOK, CANCEL, DEPOT, FOLLOW, HOME, QUOTE, confirmation_in, hang_up
from tests.household import owner_mail, quoted, text_of
from tests.mails import mail
from tests.worker.helpers import answers, day, eventually, expiring, reply, statuses


def test_a_return_goes_by_courier_to_a_checked_refund(uber, sandbox, connect, start_thread, monkeypatch):
    def say(text):
        before, last = len(answers(sandbox)), sandbox.sent[-1]
        sandbox.send_as_owner(owner_mail(f"{text}\n\n{quoted(last)}", to=last))
        return text_of(eventually(lambda: answers(sandbox)[before:])[0])

    monkeypatch.setattr("mailbot.courier.jobs.FOLLOW_PAUSE", timedelta(seconds=0.2))
    sandbox.deliver(expiring())
    start_thread(account := connect(sandbox))
    eventually(lambda: sandbox.sent)
    say(f"{HOME}\n{DEPOT}\nreturn 48213")
    assert "https://courier.example/track/" in say(confirmation_in(say("pickup 48213")))
    for status, words in (("pickup_complete", "has collected"), ("delivered", "has delivered")):
        uber.reach(status)
        eventually(lambda words=words: words in sandbox.sent[-1]["Subject"])
    assert "refund awaited" in text_of(sandbox.sent[-1])
    eventually(lambda: not sandbox.labelled())
    sandbox.deliver(mail("Your refund for order #48213", "We have refunded $90.00 for order #48213.", on=day(0)))
    eventually(lambda: account.cards(account.today())[0].refund_status == "short")
    assert (len(uber.deliveries), len(answers(sandbox))) == (1, 3)


@pytest.mark.parametrize(
    ("call", "moment", "minutes"),
    [
        (QUOTE, "after", 0),
        (BOOK, "before", 0),
        (BOOK, "after", 0),
        (BOOK, "after", 90),
        (FOLLOW, "after", 0),
        (CANCEL, "after", 0),
    ],
)
def test_a_worker_that_is_killed_at_any_call_books_and_answers_once(
    uber, sandbox, connect, start_process, call, moment, minutes
):
    def step(calls, text=None):
        if text:
            sandbox.send_as_owner(reply(sandbox, text))
        if calls == call:
            getattr(uber, moment)(call, lambda: (process.kill(), process.wait(), hang_up()))
            process = start_process("--once")
            assert process.wait(60) != 0
            uber.ahead = timedelta(minutes=minutes)
        run_once(account, datetime.now(UTC) + uber.ahead)
        return text_of(sandbox.sent[-1])

    sandbox.deliver(expiring())
    run_once(account := connect(sandbox))
    command = confirmation_in(step(QUOTE, f"{HOME}\n{DEPOT}\npickup 48213"))
    assert "The courier is booked" in step(BOOK, command)
    if call == CANCEL:
        assert "The courier is cancelled" in step(CANCEL, "cancel pickup 48213")
    else:
        uber.reach("delivered")
        assert "has delivered" in step(FOLLOW)
        assert (statuses(account), len(account.decisions.all()), sandbox.labelled()) == ({"48213": "returned"}, 1, [])
    assert (len(uber.deliveries), len(sandbox.sent)) == (1, 4)
