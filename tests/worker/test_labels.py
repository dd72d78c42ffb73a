"""The label is on an order's mail exactly while the order is about to expire."""

from datetime import UTC, datetime, timedelta

from mailbot.commands.run import run_commands
from mailbot.mail.folders import LABEL
from mailbot.sandbox.mailbox import TRASH
from mailbot.worker.once import run_once
from tests.servers import gmail
from tests.worker.helpers import at_rest, chatter, eventually, expiring, order, problems, statuses

LABELLED = ["Order #48213 confirmed"]


def test_the_label_comes_and_goes_with_the_days_alone(server, connect):
    server.deliver(order(left=20))
    account = connect(server)
    for days, expected in ((0, []), (15, LABELLED), (23, [])):
        run_once(account, datetime.now(UTC) + timedelta(days))
        assert server.labelled() == expected


def test_a_command_from_another_process_moves_the_label(server, connect, open_accounts, start_thread, no_pause):
    server.deliver(expiring())
    start_thread(account := connect(server))
    at_rest(account)
    for command, expected in (("keep 48213", []), ("undo", LABELLED)):
        run_commands(open_accounts().choose(), command, account.today())
        eventually(lambda expected=expected: server.labelled() == expected)


def test_a_label_that_the_user_deletes_comes_back(sandbox, connect):
    sandbox.deliver(expiring())
    run_once(account := connect(sandbox))
    sandbox.delete_label()
    assert sandbox.labelled() == []
    run_once(account)
    assert sandbox.labelled() == LABELLED


def test_mail_that_the_bot_never_read_keeps_a_label_given_by_hand(sandbox, connect):
    sandbox.deliver(chatter(1), LABEL)
    sandbox.deliver(order(), LABEL)
    run_once(connect(sandbox))
    assert sandbox.labelled() == ["Photos from weekend 1"]


def test_the_label_comes_off_a_mail_that_was_moved_meanwhile(dovecot, connect):
    dovecot.has_all_mail = False
    dovecot.restart()
    dovecot.deliver(expiring())
    run_once(account := connect(dovecot))
    with dovecot.imap() as client:
        client.select_folder("INBOX")
        client.move(client.search(["KEYWORD", "Return_soon"]), "Archive")
    assert dovecot.labelled() == LABELLED
    run_commands(account, "keep 48213", account.today())
    run_once(account)
    assert dovecot.labelled() == []


def test_the_label_comes_off_a_mail_in_trash_but_not_off_one_labelled_by_hand(sandbox, connect):
    ours, theirs = sandbox.deliver(expiring()), sandbox.deliver(chatter(1), LABEL)
    run_once(account := connect(sandbox))
    for mail in (ours, theirs):
        sandbox.mailbox.relabel(mail, {LABEL, TRASH})
    run_once(account)
    assert (ours.labels, theirs.labels) == ({TRASH}, {LABEL, TRASH})


def test_the_keyword_comes_off_a_mail_in_trash(dovecot, connect):
    dovecot.deliver(raw := expiring())
    run_once(account := connect(dovecot))
    dovecot.delete(raw)
    run_once(account)
    with dovecot.imap() as client:
        assert client.select_folder("Trash")[b"EXISTS"] == 1
        assert client.search(["KEYWORD", "Return_soon"]) == []


def test_a_server_that_refuses_the_label_gets_one_note_and_all_else_works(sandbox, connect):
    sandbox.deliver(expiring())
    sandbox.before("UID STORE", gmail.refuse("NO [CANNOT] Keywords are not supported"), times=2)
    account = connect(sandbox)
    run_once(account)
    run_once(account)
    assert [(problem.kind, problem.is_fault) for problem in account.health.problems()] == [("labels", False)]
    assert (statuses(account), len(sandbox.sent)) == ({"48213": "expiring_soon"}, 1)
    run_once(account)
    assert (sandbox.labelled(), problems(account)) == (LABELLED, {})
