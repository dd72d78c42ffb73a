"""A running worker is told of a reply, wherever the mail app files it."""

import pytest

from tests.worker.helpers import answers, at_rest, eventually, order, reply, statuses


@pytest.mark.parametrize("has_all_mail", [True, False])
def test_a_reply_is_heard_in_either_sent_folder_and_answered_once(
    dovecot, connect, start_thread, no_pause, has_all_mail
):
    dovecot.has_all_mail = has_all_mail
    dovecot.restart()
    dovecot.deliver(order("1001"))
    dovecot.deliver(order("1002"))
    with dovecot.imap() as client:
        client.create_folder("Sent Messages")
    start_thread(account := connect(dovecot))
    at_rest(account)
    dovecot.deliver(from_phone := reply(dovecot, "returned 1001"), "Sent Messages")
    eventually(lambda: len(answers(dovecot)) == 1)
    dovecot.deliver(from_desktop := reply(dovecot, "keep 1002"))
    at_rest(account)
    dovecot.deliver(from_desktop, "Sent")
    eventually(lambda: len(answers(dovecot)) == 2)
    dovecot.deliver(from_phone, "Sent")
    at_rest(account)
    assert (statuses(account), len(answers(dovecot))) == ({"1001": "returned", "1002": "dismissed"}, 2)
