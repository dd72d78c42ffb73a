"""Mail that is too big, too deep or broken costs little, and the next mail is read."""

import re
from pathlib import Path

import pytest

from mailbot.mail.bodies import MOST_TEXT, WHOLE_UP_TO
from mailbot.worker.once import run_once
from tests.household import text_of
from tests.worker.helpers import answers, at_rest, order, problems, reply, statuses

HEAD = b"From: orders@aldergoods.example\nSubject: Order #666 confirmed\nMIME-Version: 1.0\n"
HTML = HEAD + b"Content-Type: text/html\n\n"
LINE = b"x " * 38 + b"\n"
BULK = LINE * (WHOLE_UP_TO // len(LINE) + 1)  # makes a mail one that is fetched part by part
MEMORY_CAP_KB = 250_000


def nested(levels):
    return b"".join(b"Content-Type: multipart/mixed; boundary=b%05d\n\n--b%05d\n" % (n, n) for n in range(levels))


def test_mail_past_the_limits_is_unreadable_within_the_memory_cap(dovecot, connect, start_process):
    past_a_limit = [
        HEAD + b"\n" + LINE * (4 * MOST_TEXT // len(LINE)),
        HTML + LINE * (MOST_TEXT // len(LINE)),
        HTML + b"<br>\n" * 90_000,
        HTML + b"<div>\n" * 20_000,
        HEAD + nested(2000),
        HEAD + nested(2000) + b"\n" + BULK,
        HEAD + b"Content-Type: message/rfc822\n\n" * 2000 + HEAD + b"\n" + BULK,
        HEAD + b"Content-Type: multipart/mixed; boundary=b\n\n" + b"--b\n\nx x\n" * 100_000,
        b"References:" + (b" " + LINE) * 300_000 + HEAD + b"\nHello\n",
    ]
    for number, raw in enumerate(past_a_limit):
        dovecot.deliver(b"Message-ID: <%d@aldergoods.example>\n" % number + raw)
    dovecot.deliver(order())
    account, worker = connect(dovecot), start_process()
    at_rest(account)
    assert (list(statuses(account)), problems(account)) == (["48213"], {})
    assert len(account.mails.unreadable()) == len(past_a_limit)
    assert int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{worker.pid}/status").read_text())[1]) < MEMORY_CAP_KB


def test_big_mail_of_any_odd_shape_holds_up_no_other(dovecot, connect):
    for structure in (
        b"Content-Type: multipart/mixed\n\n",
        b"Content-Type: multipart/mixed; boundary=never\n\n",
        b"Content-Type: multipart/mixed; boundary=\xff\xfe\n\n--\xff\xfe\n\n",
        b"Content-Type: multipart/digest; boundary=b\n\n--b\n\n",
        b"Content-Type: message/rfc822\n\n",
        b"Content-Type: 2026/12; 1=2\n\n",
        b"Content-Type: application/pdf\n\n",
        b"Content-Type: text/plain; charset=unknown-8bit\nContent-Transfer-Encoding: base64\n\n\xff",
    ):
        dovecot.deliver(HEAD + structure + BULK)
    dovecot.deliver(order())
    run_once(account := connect(dovecot))
    assert ("48213" in statuses(account), problems(account)) == (True, {})


def test_headers_that_trip_over_a_bug_are_left_to_the_reader(sandbox, connect, monkeypatch, caplog):
    monkeypatch.setattr("mailbot.worker.searching.worth_fetching", lambda header: header.no_such_thing)
    sandbox.deliver(order())
    run_once(account := connect(sandbox))
    assert list(statuses(account)) == ["48213"]
    assert "unexpected AttributeError" in caplog.text


@pytest.mark.parametrize(
    ("text", "limit"),
    [("list\n" * 500, "50 commands"), (LINE.decode() * 20_000, "20,000 characters")],
    ids=["commands", "length"],
)
def test_a_reply_past_a_limit_is_told_so_and_the_next_is_obeyed(sandbox, connect, text, limit):
    sandbox.deliver(order())
    run_once(account := connect(sandbox))
    sandbox.send_as_owner(reply(sandbox, text))
    sandbox.send_as_owner(reply(sandbox, "returned 48213"))
    run_once(account)
    refusal, _ = answers(sandbox)
    assert limit in text_of(refusal)
    assert statuses(account) == {"48213": "returned"}
