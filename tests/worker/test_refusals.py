"""Whichever command the server refuses, the scan does what it still can, says so, and catches up later."""

import math
import re
from datetime import UTC, datetime, timedelta

import pytest

from mailbot.mail.faults import BusyError, MailError
from mailbot.worker.once import run_once
from tests.mails import confirmation
from tests.servers import gmail
from tests.servers.base import parse
from tests.worker.helpers import chatter, day, expiring, order, problems, retitled, statuses

UNAVAILABLE = "NO [UNAVAILABLE] UID FETCH Server error - Please try again later"
NOT_FETCHED = "NO Some messages could not be FETCHed (Failure)"
EVERY_ORDER = {"1001", "1002", "1003", "1004"}

# Without these no mail can be found.
ESSENTIAL = ["LOGIN", "LIST", r"EXAMINE \[Gmail]/All", r"UID SEARCH UID \d+:\d+( SINCE \S+)?$"]
# With the orders that are still found, and the kinds of problem that tell of it.
OPTIONAL = {
    r"EXAMINE \[Gmail]/Sent": (EVERY_ORDER, {"folders"}),
    r"UID FETCH .*HEADER\.FIELDS": (set(), {"headers"}),
    r"UID SEARCH .*X-GM-RAW (category|label):": (EVERY_ORDER, {"categories"}),
    r"UID SEARCH .*X-GM-RAW \{.*after:": (EVERY_ORDER, set()),
    r"UID SEARCH .*X-GM-RAW \{": (EVERY_ORDER - {"1002"}, {"searches", "terms"}),
    r"UID SEARCH .*FROM": (EVERY_ORDER, {"terms"}),
    gmail.BODY_FETCH: ({"1003"}, {"downloads"}),
    r"UID FETCH .*BODYSTRUCTURE": (EVERY_ORDER, set()),
    r"UID FETCH .*BODY\.PEEK\[(HEADER]|\d)": (EVERY_ORDER - {"1003"}, {"downloads"}),
    r"SELECT": (EVERY_ORDER, {"labels"}),
    r"UID FETCH \S+ X-GM-LABELS$": (EVERY_ORDER, {"labels"}),
    r"UID STORE": (EVERY_ORDER, {"labels"}),
    r"LOGOUT": (EVERY_ORDER, set()),
}


def big(raw):
    message = parse(raw)
    message.add_attachment(b"\0" * 400_000, maintype="image", subtype="png", filename="photo.png")
    return message.as_bytes()


def fill(sandbox):
    undated = confirmation("1004", on=day(-3), policy="", sender="Birch <orders@birch.example>")
    for raw in (expiring("1001"), retitled(order("1002"), "Good choice"), big(order("1003")), undated, chatter(1)):
        sandbox.deliver(raw)


def has_caught_up(sandbox, account):
    sandbox.faults.clear()
    run_once(account, datetime.now(UTC) + timedelta(hours=2))
    return (set(statuses(account)), sandbox.labelled(), problems(account)) == (
        EVERY_ORDER,
        ["Order #1001 confirmed"],
        {},
    )


def test_these_are_all_the_commands_of_a_scan(sandbox, connect):
    fill(sandbox)
    run_once(connect(sandbox))
    known = "|".join(["CAPABILITY", *ESSENTIAL, *OPTIONAL])
    assert [command for command in sandbox.commands if not re.match(known, command)] == []


@pytest.mark.parametrize("command", OPTIONAL)
def test_a_scan_goes_on_without_a_command_that_is_always_refused(sandbox, connect, command):
    fill(sandbox)
    fault = sandbox.before(command, gmail.refuse(UNAVAILABLE), times=math.inf)
    run_once(account := connect(sandbox))
    assert fault.hits
    assert (set(statuses(account)), set(problems(account))) == OPTIONAL[command]
    assert has_caught_up(sandbox, account)


@pytest.mark.parametrize("command", ["CAPABILITY", *ESSENTIAL])
def test_a_refused_command_that_a_scan_needs_is_a_fault_and_loses_nothing(sandbox, connect, command):
    fill(sandbox)
    sandbox.before(command, gmail.refuse("BAD Not now"), times=math.inf)
    with pytest.raises(MailError):
        run_once(account := connect(sandbox))
    assert problems(account)
    assert has_caught_up(sandbox, account)


@pytest.mark.parametrize(
    ("items", "refusal", "kind"),
    [(r".*HEADER\.FIELDS", NOT_FETCHED, "headers"), (r"BODY\.PEEK\[]", UNAVAILABLE, "downloads")],
)
def test_one_mail_that_is_never_given_is_counted_and_tried_again(sandbox, connect, mailbot, items, refusal, kind):
    for number in range(1, 21):
        sandbox.deliver(order(str(1000 + number)))
    sandbox.before(rf"UID FETCH (\d+,)*7(,\d+)* {items}", gmail.refuse(refusal), times=math.inf)
    account = connect(sandbox)
    for _ in range(2):
        run_once(account)
        assert (len(statuses(account)), list(problems(account))) == (19, [kind])
    assert "1 mail" in problems(account)[kind]
    assert problems(account)[kind] in mailbot("status").stdout
    sandbox.faults.clear()
    run_once(account)
    assert (len(statuses(account)), problems(account)) == (20, {})


def test_refused_headers_become_a_note_and_are_forgotten_with_their_mail(sandbox, connect):
    for raw in (chatter(1), chatter(2), order()):
        sandbox.deliver(raw)
    sandbox.before(r"UID FETCH (\d+,)*3(,\d+)* ", gmail.refuse(NOT_FETCHED), times=math.inf)
    account = connect(sandbox)
    for days, is_fault in ((0, True), (4, False)):
        run_once(account, datetime.now(UTC) + timedelta(days))
        assert [problem.is_fault for problem in account.health.problems()] == [is_fault]
    sandbox.faults.clear()
    sandbox.delete(raw)
    run_once(account, datetime.now(UTC) + timedelta(4))
    assert problems(account) == {}


def test_a_server_that_refuses_every_fetch_is_not_asked_for_each_mail(sandbox, connect):
    for number in range(200):
        sandbox.deliver(chatter(number))
    fault = sandbox.before("UID FETCH", gmail.refuse(UNAVAILABLE), times=math.inf)
    run_once(account := connect(sandbox))
    assert "200 mails" in problems(account)["headers"]
    assert fault.hits < 40


@pytest.mark.parametrize("command", ["LOGIN", "LIST"])
def test_a_server_that_is_unavailable_as_a_whole_is_busy(sandbox, connect, command):
    sandbox.before(command, gmail.refuse("NO [UNAVAILABLE] Try later"))
    with pytest.raises(BusyError):
        run_once(connect(sandbox))


@pytest.mark.parametrize(
    "structure",
    [
        b'("ALTERNATIVE" ("BOUNDARY" "x") NIL NIL)',
        b'(("ALTERNATIVE" ("BOUNDARY" "x") NIL NIL)("IMAGE" "PNG" NIL NIL NIL "BASE64" 9) "MIXED" NIL NIL NIL)',
        b'((NIL NIL) "MIXED")',
        b"()",
        b"NIL",
    ],
)
def test_a_big_mail_is_read_however_the_server_describes_it(sandbox, connect, structure):
    sandbox.deliver(big(order()))
    sandbox.rewrites.append((rb"BODYSTRUCTURE .*\)$", b"BODYSTRUCTURE " + structure + b")"))
    run_once(account := connect(sandbox))
    assert (list(statuses(account)), problems(account)) == (["48213"], {})


def test_a_refused_body_search_in_plain_imap_is_made_up_for(sandbox, connect):
    sandbox.speak_plain_imap()
    fill(sandbox)
    sandbox.before("UID SEARCH .*BODY", gmail.refuse("NO Search is off"), times=math.inf)
    run_once(account := connect(sandbox))
    assert set(statuses(account)) == EVERY_ORDER - {"1002"}
    assert "2 mails" in problems(account)["searches"]
    sandbox.faults.clear()
    run_once(account)
    assert set(statuses(account)) == EVERY_ORDER


def test_while_spam_cannot_be_ruled_out_only_the_inbox_is_read(sandbox, connect):
    sandbox.speak_plain_imap()
    sandbox.deliver(order("1001"))
    sandbox.deliver(order("1002"), "Archive")
    sandbox.before("EXAMINE .*Spam", gmail.refuse("NO Not now"))
    run_once(account := connect(sandbox))
    assert (list(statuses(account)), list(problems(account))) == (["1001"], ["searches"])
    run_once(account)
    assert (set(statuses(account)), problems(account)) == ({"1001", "1002"}, {})
