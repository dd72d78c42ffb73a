"""Which mail the worker finds on a server, and how little else it downloads."""

import secrets
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy
from email.message import EmailMessage

import pytest

from benchmarks.accuracy import LABELLED
from mailbot.commands.run import run_commands
from mailbot.demo.mails import demo_mails
from mailbot.domain.message import Message
from mailbot.mailfiles.formats import mails_in
from mailbot.worker.once import run_once
from tests.household import owner_mail
from tests.mails import confirmation, delivery, mail, refund, shipping
from tests.servers import gmail
from tests.worker.helpers import (
    answers,
    chatter,
    day,
    expiring,
    imported,
    order,
    problems,
    reply,
    retitled,
    statuses,
    substance,
)

LONG_AGO = datetime.now(UTC) - timedelta(200)


def wordless(order_id):
    """A purchase with none of the words that are searched for."""
    text = f"Order {order_id} is confirmed.\n\nWool jacket x 1  $120.00\nAmount paid: $120.00\n"
    return mail("Good choice, Sam", text, on=day(-2))


def forwarded(raw):
    original = message_from_bytes(raw, policy=policy.default)
    head = "".join(f"{name}: {original[name]}\n" for name in ("From", "Date", "Subject", "To"))
    return f"---------- Forwarded message ---------\n{head}\n{original.get_content()}"


def test_the_server_gives_the_cards_that_import_gives_even_if_no_subject_says_order(server, connect, open_accounts):
    story = [confirmation(on=day(-9)), shipping(on=day(-8)), delivery(on=day(-6)), refund(on=day(-1))]
    subjects = ["Good choice, Sam", "Wheels up", "Knock knock", "No hard feelings"]
    mails = [*map(retitled, story, subjects), *(raw for raw, _ in demo_mails(datetime.now(UTC)))]
    for raw in mails:
        server.deliver(raw)
    run_once(account := connect(server))
    assert statuses(account)["48213"] == "refunded"
    assert substance(account) == substance(imported(open_accounts(), *mails))


@pytest.mark.parametrize("path", sorted(LABELLED.glob("*/mailbox/mail.mbox")), ids=lambda path: path.parts[-3])
def test_the_search_misses_no_purchase_of_a_labelled_mailbox(server, connect, open_accounts, path):
    mails = [each.content for each in mails_in(path)]
    for raw in mails:
        server.deliver(raw)
    run_once(account := connect(server))
    assert len(substance(account)) > 25
    assert substance(account) == substance(imported(open_accounts(), *mails))


def test_other_mail_is_not_downloaded_and_a_second_scan_downloads_nothing(server, connect):
    for raw in (*map(chatter, range(20)), order(), mail("20% off your next order", "Shop now!", on=day(0))):
        server.deliver(raw)
    account = connect(server)
    run_once(account)
    run_once(account)
    assert server.bodies_fetched == 1


def test_a_scan_with_nothing_new_takes_the_same_commands_in_any_mailbox(sandbox, connect):
    def commands_of_a_quiet_scan():
        run_once(account)
        run_once(account)
        sandbox.commands.clear()
        run_once(account)
        return [command.split()[:2] for command in sandbox.commands]

    account = connect(sandbox)
    sandbox.deliver(order())
    small = commands_of_a_quiet_scan()
    for number in range(600):
        sandbox.deliver(chatter(number))
    assert commands_of_a_quiet_scan() == small
    assert ["UID", "FETCH"] not in small


@pytest.mark.parametrize("folder", ["Spam", "Trash", "Drafts"])
def test_spam_trash_and_drafts_are_never_read(server, connect, folder):
    server.deliver(order("1001"), folder)
    server.deliver(order("1002"))
    run_once(account := connect(server))
    assert list(statuses(account)) == ["1002"]
    assert server.bodies_fetched == 1


def test_a_draft_commands_nothing(server, connect):
    server.deliver(order())
    run_once(account := connect(server))
    server.deliver(reply(server, "returned 48213"), "Drafts")
    run_once(account)
    assert (statuses(account), answers(server)) == ({"48213": "active"}, [])


def test_whatever_is_filed_under_purchases_is_read_however_old(server, connect):
    server.deliver(wordless("1001"))
    server.deliver(wordless("1002"), "Purchases", received=LONG_AGO)
    run_once(account := connect(server))
    assert list(statuses(account)) == ["1002"]


def test_a_mail_that_two_folders_show_is_downloaded_once(server, connect):
    server.deliver(order(), "Purchases")
    run_once(connect(server))
    assert server.bodies_fetched == 1


def test_gmails_category_finds_what_words_miss_even_when_it_comes_late(sandbox, connect):
    sandbox.deliver(wordless("1001"), category="purchases")
    sandbox.deliver(late := wordless("1002"))
    run_once(account := connect(sandbox))
    assert list(statuses(account)) == ["1001"]
    sandbox.categorise(late)
    run_once(account)
    assert set(statuses(account)) == {"1001", "1002"}


def test_the_backfill_stops_at_its_setting_but_what_arrives_later_is_read_whatever_its_date(server, connect):
    server.deliver(order("1001"), received=LONG_AGO)
    run_once(account := connect(server))
    server.deliver(order("1002"), received=LONG_AGO)
    run_once(account)
    assert list(statuses(account)) == ["1002"]
    run_once(account := connect(server, backfill_days=365))
    assert set(statuses(account)) == {"1001", "1002"}


def test_a_receipt_forwarded_to_oneself_is_added_however_old_and_one_sent_to_a_friend_is_not(server, connect):
    run_once(account := connect(server))
    server.send_as_owner(owner_mail(forwarded(confirmation("1001", on=day(-400))), headers={"Subject": "Fwd: this"}))
    to_friend = {"Subject": "Fwd: Order #1002 confirmed", "To": "kim@example.org"}
    server.deliver(owner_mail(forwarded(order("1002")), headers=to_friend), "Sent")
    run_once(account)
    (card,) = account.cards(account.today())
    assert (card.order_id, card.purchase_date) == ("1001", day(-400))


def test_without_all_mail_a_filed_receipt_makes_its_card_and_deleting_it_leaves_the_card(dovecot, connect):
    dovecot.has_all_mail = False
    dovecot.restart()
    dovecot.deliver(receipt := expiring("1001"), "Shopping/Clothes")
    dovecot.deliver(order("1002"), "Archive")
    dovecot.deliver(order("1003"), "Trash/Old")
    dovecot.deliver(order("1004"), "Junk")
    run_once(account := connect(dovecot))
    dovecot.delete(receipt)
    run_once(account)
    assert set(statuses(account)) == {"1001", "1002"}
    assert problems(account) == {}


def test_gmails_folders_are_found_under_translated_names(sandbox, connect):
    sandbox.translate_folders()
    sandbox.deliver(order("1001"), "Archive")
    sandbox.deliver(order("1002"), "Spam")
    run_once(account := connect(sandbox))
    sandbox.send_as_owner(reply(sandbox, "returned 1001"))
    run_once(account)
    assert statuses(account) == {"1001": "returned"}


def test_with_all_mail_hidden_the_rest_is_read_and_status_names_the_setting(sandbox, connect, mailbot):
    sandbox.hide("All Mail")
    sandbox.deliver(expiring("1001"))
    sandbox.deliver(order("1002"), "Archive")
    run_once(account := connect(sandbox))
    assert list(statuses(account)) == ["1001"]
    assert sandbox.labelled() == ["Order #1001 confirmed"]
    assert "Show in IMAP" in " ".join(mailbot("status").stdout.split())
    sandbox.hide("All Mail", hidden=False)
    run_once(account)
    assert (set(statuses(account)), problems(account)) == ({"1001", "1002"}, {})


@pytest.mark.parametrize("is_forward", [False, True], ids=["plain", "attached"])
def test_a_big_attachment_is_left_on_the_server(server, connect, open_accounts, is_forward):
    message = message_from_bytes(order(html=None), policy=policy.default)
    if is_forward:
        receipt, message = (
            message,
            message_from_bytes(owner_mail("For the bot"), _class=EmailMessage, policy=policy.default),
        )
        message.add_attachment(receipt)
    message.add_attachment(secrets.token_bytes(2_000_000), maintype="application", subtype="pdf", filename="a.pdf")
    (server.send_as_owner if is_forward else server.deliver)(raw := message.as_bytes())
    run_once(account := connect(server))
    assert list(statuses(account)) == ["48213"]
    assert substance(account) == substance(imported(open_accounts(), raw))
    assert server.bytes_fetched < 100_000


def test_imported_mail_that_is_later_seen_on_the_server_is_one_mail_and_gets_its_label(server, connect):
    account, raw, now = connect(server), expiring(), datetime.now(UTC)
    account.ingest.record(account.ingest.read([Message(raw, now)]), now)
    before = substance(account)
    server.deliver(raw)
    run_once(account)
    assert substance(account) == before
    assert server.labelled() == ["Order #48213 confirmed"]


def test_rescan_reads_everything_again_and_keeps_decisions_and_deleted_mail(server, connect, mailbot):
    server.deliver(order("1001"))
    server.deliver(gone := order("1002"))
    run_once(account := connect(server))
    server.send_as_owner(reply(server, "returned 1001"))
    run_once(account)
    run_commands(account, "undo\nkeep 1001", account.today())
    server.delete(gone)
    fetched = server.bodies_fetched
    mailbot("rescan")
    assert server.bodies_fetched == fetched + 1
    assert statuses(account) == {"1001": "dismissed", "1002": "active"}
    assert (len(answers(server)), account.mails.outdated()) == (1, [])


def test_check_reads_one_order_again_and_is_then_finished(sandbox, connect):
    sandbox.deliver(order("1001"))
    sandbox.deliver(order("1002"))
    run_once(account := connect(sandbox))
    account.mails.request_check(account.cards(account.today())[0].source_email_ids)
    run_once(account)
    assert (sandbox.bodies_fetched, account.mails.checks_requested()) == (3, set())


def test_a_mail_that_the_server_will_not_give_holds_up_no_other_and_is_tried_again(sandbox, connect):
    sandbox.deliver(order("1001"))
    sandbox.deliver(order("1002"))
    sandbox.before(gmail.BODY_FETCH, gmail.refuse("NO Some messages could not be FETCHed (Failure)"), times=2)
    run_once(account := connect(sandbox))
    assert (len(statuses(account)), list(problems(account))) == (1, ["downloads"])
    run_once(account)
    assert (set(statuses(account)), problems(account)) == ({"1001", "1002"}, {})
