"""The whole job through the real command, on the sandbox and on Dovecot."""

import json
from datetime import timedelta

import pytest

from tests.household import owner_mail, quoted, text_of
from tests.mails import confirmation, delivery, shipping
from tests.worker.helpers import answers, at_rest, day, digests, eventually, expiring, order, reply, statuses


@pytest.mark.parametrize("oauth", [False, True], ids=["password", "xoauth2"])
def test_mail_in_digest_out_reply_obeyed_label_set(server, connect, mailbot, oauth):
    connect(server, oauth=oauth)
    server.deliver(confirmation(on=day(-30)))
    server.deliver(shipping(on=day(-28)))
    server.deliver(delivery(on=day(-26)))

    def card_after_a_run():
        mailbot("run", "--once")
        (card,) = json.loads(mailbot("orders", "--json").stdout)
        return card

    card = card_after_a_run()
    assert (len(card["source_email_ids"]), card["status"]) == (3, "expiring_soon")
    assert card["return_by_date"] == str(day(-26) + timedelta(30))
    (digest,) = server.sent
    assert "Wool jacket" in text_of(digest)
    assert len(server.labelled()) == 3

    server.deliver(owner_mail(f"returned {card['code']}\n\n{quoted(digest)}", to=digest))  # forged: never in Sent
    server.send_as_owner(owner_mail(f"returned {card['code']}"))  # without the token
    assert card_after_a_run()["status"] == "expiring_soon"
    assert len(server.sent) == 1

    server.send_as_owner(reply(server, f"returned {card['code']}"))
    assert card_after_a_run()["status"] == "returned"
    assert len(answers(server)) == 1
    assert server.labelled() == []

    mailbot("run", "--once")
    assert len(server.sent) == 2
    assert server.seen() == []


def test_a_running_worker_follows_mail_and_the_shell_and_stops_on_sigterm(server, connect, mailbot, start_process):
    account = connect(server)
    server.deliver(order("1001"))
    worker = start_process()
    eventually(lambda: server.sent)

    server.deliver(expiring("1002"))
    eventually(lambda: server.labelled() == ["Order #1002 confirmed"])
    server.send_as_owner(reply(server, "returned 1001"))
    eventually(lambda: answers(server))
    mailbot("do", "keep 1002")
    eventually(lambda: not server.labelled())
    at_rest(account)

    worker.terminate()
    assert worker.wait(5) == 0
    assert statuses(account) == {"1001": "returned", "1002": "dismissed"}
    assert (len(digests(server)), len(answers(server))) == (1, 1)
    assert account.health.activity().heartbeat_at is None
    for private in (server.address, server.credentials.password, "Wool jacket", "confirmed", "Traceback"):
        assert private not in worker.whole_log()


@pytest.mark.parametrize("arguments", [("run",), ("run", "--once"), ("rescan",)])
def test_without_a_mailbox_it_says_to_log_in(mailbot, arguments):
    assert "mailbot login" in mailbot(*arguments, code=1).stderr
