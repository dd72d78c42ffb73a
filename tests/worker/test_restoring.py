"""The worker after a restore: the mailbox has moved on since the backup."""

from mailbot.commands.run import run_commands
from mailbot.worker.once import run_once
from tests.worker.helpers import day, order, reply, statuses


def test_later_mail_is_read_again_but_nothing_is_obeyed_or_sent_again(sandbox, connect, mailbot, tmp_path):
    sandbox.deliver(order("1001"))
    sandbox.deliver(order("1002"))
    run_once(account := connect(sandbox))
    mailbot("backup", file := tmp_path / "saved.db")
    sandbox.deliver(order("1003"))
    sandbox.send_as_owner(reply(sandbox, "returned 1001"))
    run_commands(account, f"deadline 1002 {day(4)}", account.today())
    run_once(account)
    assert (sandbox.labelled(), len(sandbox.sent)) == (["Order #1002 confirmed"], 2)

    mailbot("restore", file)
    run_once(account)
    assert statuses(account) == {"1001": "active", "1002": "active", "1003": "active"}
    assert (sandbox.labelled(), len(sandbox.sent)) == ([], 2)
