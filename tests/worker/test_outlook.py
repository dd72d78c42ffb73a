"""Reading, replies and sending once on a server with Outlook's ways."""

import pytest

from mailbot.mail.dialects import open_mailbox
from mailbot.mail.faults import BusyError, MailError
from mailbot.worker.once import run_once
from mailbot.worker.retry import Backoff
from mailbot.worker.step import login_for
from tests.household import owner_mail
from tests.mails import mail
from tests.servers.gmail import BODY_FETCH
from tests.servers.outlook import not_connected, throttled, with_new_id
from tests.worker.helpers import answers, chatter, day, digests, eventually, expiring, order, problems, reply, statuses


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


def test_two_copies_of_a_reply_in_sent_are_one_command(outlook, connect):
    outlook.deliver(expiring())
    run_once(account := connect(outlook))
    outlook.send_as_owner(written := reply(outlook, "returned 48213"))
    outlook.deliver(with_new_id(written), "Sent")
    run_once(account)
    assert len(answers(outlook)) == 1


def test_a_bare_word_in_reply_to_an_answer_means_its_order(outlook, connect):
    outlook.deliver(expiring())
    outlook.deliver(order("77001"))
    run_once(account := connect(outlook))
    outlook.send_as_owner(reply(outlook, "show 77001"))
    run_once(account)
    outlook.send_as_owner(owner_mail("keep", to=answers(outlook)[0]))
    run_once(account)
    assert statuses(account) == {"48213": "expiring_soon", "77001": "dismissed"}


def test_a_digest_whose_receipt_was_lost_is_not_sent_again(outlook, connect):
    def hang_up():
        outlook.smtp.after_filing = None
        for transport in transports:
            transport.abort()

    async def note_transport(server, _session, envelope, address, _options):
        transports.append(server.transport)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    transports, outlook.smtp.after_filing, outlook.smtp.handle_RCPT = [], hang_up, note_transport
    outlook.deliver(expiring())
    with pytest.raises(MailError):
        run_once(account := connect(outlook))
    run_once(account)
    assert len(digests(outlook)) == 1


def test_status_says_that_there_is_no_label_before_any_order_is_urgent(outlook, connect, mailbot):
    outlook.deliver(order())
    run_once(connect(outlook))
    said = mailbot("status").stdout
    assert "no label" in said
    assert "Needs fixing" not in said


def test_phrases_with_other_letters_are_found_without_fetching_other_mail(outlook, connect):
    texts = {"Post für dich": "Ihre Rücksendung ist da", "ありがとう": "ご注文を承りました", "週末": "写真です"}
    for subject, text in (texts | {"Hej": "Die Paecksendung"}).items():
        outlook.deliver(mail(subject, text, on=day(-1)))
    outlook.deliver(chatter(1))
    with open_mailbox(login_for(connect(outlook))) as mailbox:
        mailbox.open("INBOX")
        assert mailbox.mentioning(["invoice", "rücksendung", "ご注文"], range(1, 6)) == {1, 2}
    assert (outlook.bodies_fetched, outlook.seen()) == (4, [])


@pytest.mark.parametrize("command", ["LOGIN|AUTH", "EXAMINE", "UID SEARCH", BODY_FETCH])
@pytest.mark.parametrize("status", ["NO", "BAD"])
def test_throttling_is_waited_out_for_the_time_named_and_skips_nothing(outlook, connect, command, status):
    outlook.deliver(order())
    outlook.before(command, throttled(299961, status))
    with pytest.raises(BusyError, match="throttling") as caught:
        run_once(account := connect(outlook))
    assert Backoff().pause_after(caught.value) == 300
    run_once(account)
    assert (list(statuses(account)), list(problems(account))) == (["48213"], ["labels"])


def test_a_running_worker_gets_past_authenticated_but_not_connected(outlook, connect, start_thread):
    outlook.deliver(expiring())
    outlook.before("LIST", not_connected)
    start_thread(account := connect(outlook))
    eventually(lambda: digests(outlook))
    assert list(problems(account)) == ["labels"]
