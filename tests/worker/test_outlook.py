"""Reading, replies and sending once on a server with Outlook's ways."""

from mailbot.worker.once import run_once
from tests.worker.helpers import answers, digests, expiring, order, problems, reply, statuses


def test_each_folder_is_read_but_junk_and_deleted(outlook, connect):
    for number, folder in enumerate(("INBOX", "Archive", "Shopping", "Spam", "Trash")):
        outlook.deliver(order(f"4821{number}"), folder)
    run_once(account := connect(outlook))
    assert sorted(statuses(account)) == ["48210", "48211", "48212"]


def test_a_reply_is_obeyed_once_though_every_message_id_is_replaced(outlook, connect):
    outlook.deliver(expiring())
    run_once(account := connect(outlook))
    assert account.reply_token not in outlook.sent[0]["Message-ID"]
    outlook.send_as_owner(reply(outlook, "returned 48213"))
    run_once(account)
    run_once(account)
    assert (statuses(account), len(digests(outlook)), len(answers(outlook))) == ({"48213": "returned"}, 1, 1)
    assert list(problems(account)) == ["labels"]
