"""The sandbox is only worth testing against if it answers as Dovecot does, and as Gmail is known to."""

import smtplib
import ssl
from datetime import UTC, date, datetime, timedelta

import psycopg
import pytest
from imapclient.exceptions import IMAPClientError, LoginError

from tests import mails
from tests.servers import gmail
from tests.servers.base import parse

ORDER = mails.confirmation(on="2026-03-02")
PARCEL = mails.shipping(on="2026-03-04")
GERMAN = mails.mail("Bestellbestätigung", "Vielen Dank", on="2026-03-05", sender="Laden <post@laden.example>")
ALL_MAIL = "[Gmail]/All Mail"


def fill(server):
    for raw, day in ((ORDER, "2026-03-02"), (PARCEL, "2026-03-04"), (GERMAN, "2026-03-05")):
        server.deliver(raw, received=mails.noon(day))


def test_both_servers_search_alike(server):
    fill(server)
    searches = [
        (["SINCE", date(2026, 3, 4)], [2, 3]),
        (["OR", "SUBJECT", "SHIPPED", "FROM", "laden"], [2, 3]),
        (["NOT", ["BODY", "wool jacket"], "UNSEEN"], [2, 3]),
        (["SUBJECT", "bestätigung"], [3]),
        (["HEADER", "X-Missing", ""], []),
        (["UID", "9:*"], [3]),
    ]
    with server.imap() as client:
        client.select_folder("INBOX")
        assert [(keys, client.search(keys, "UTF-8")) for keys, _ in searches] == searches


def test_both_servers_fetch_alike_and_only_a_fetch_without_peek_marks_mail_read(server):
    fill(server)
    with server.imap() as client:
        client.select_folder("INBOX")
        got = client.fetch([1, 9], ["RFC822.SIZE", "BODY.PEEK[HEADER.FIELDS (SUBJECT)]", "BODY.PEEK[]<0.10>"])
        client.fetch([2], ["BODY[]"])
    assert list(got) == [1]
    assert got[1][b"RFC822.SIZE"] == len(ORDER.replace(b"\n", b"\r\n"))
    assert got[1][b"BODY[HEADER.FIELDS (SUBJECT)]"] == b"Subject: Order #48213 confirmed\r\n\r\n"
    assert got[1][b"BODY[]<0>"] == ORDER[:10]
    assert server.seen() == ["Your order #48213 has shipped"]


def test_both_servers_describe_and_give_parts_alike(server):
    message = parse(mails.mail("Invoice", "Plain", on="2026-03-02", html="<p>Rich</p>"))
    message.add_attachment(b"%PDF", maintype="application", subtype="pdf", filename="invoice.pdf")
    server.deliver(message.as_bytes())
    with server.imap() as client:
        client.select_folder("INBOX")
        got = client.fetch([1], ["BODYSTRUCTURE", "BODY.PEEK[1.2]", "BODY.PEEK[1.2.MIME]"])[1]
    texts, attachment = got[b"BODYSTRUCTURE"][0]
    assert [(part[1].lower(), part[6]) for part in (*texts[0], attachment)] == [
        (b"plain", 7),
        (b"html", 13),
        (b"pdf", 10),
    ]
    assert got[b"BODY[1.2]"] == b"<p>Rich</p>\r\n"
    assert parse(got[b"BODY[1.2.MIME]"]).get_content_type() == "text/html"


def test_idle_hears_of_new_mail_in_the_folder_that_holds_everything(server):
    with server.imap() as client:
        client.select_folder(client.find_special_folder(b"\\All"))
        client.idle()
        server.deliver(ORDER, "Archive")
        assert (1, b"EXISTS") in client.idle_check(30)
        client.idle_done()


def test_only_the_current_access_token_logs_in(server):
    old = server.credentials.access_token
    server.oauth.expire_access_token()
    with server.connect() as client:
        with pytest.raises(LoginError):
            client.oauth2_login(server.address, old)
        client.oauth2_login(server.address, server.credentials.access_token)


def test_mail_to_oneself_is_filed_in_inbox_and_sent(server):
    with smtplib.SMTP("127.0.0.1", server.smtp_port, "localhost") as smtp:
        smtp.starttls(context=ssl.create_default_context(cafile=server.certificate.ca_file))
        smtp.login(server.address, server.credentials.password)
        smtp.sendmail(server.address, [server.address], ORDER.decode())
    with server.imap() as client:
        folders = ["INBOX", client.find_special_folder(b"\\Sent")]
        assert [client.select_folder(name)[b"EXISTS"] for name in folders] == [1, 1]
    assert [mail["Subject"] for mail in server.sent] == ["Order #48213 confirmed"]


def test_mail_survives_a_new_uid_validity_and_can_be_deleted(server):
    def validity():
        with server.imap() as client:
            return client.select_folder(client.find_special_folder(b"\\All"))[b"UIDVALIDITY"]

    fill(server)
    before = validity()
    server.change_uid_validity()
    server.delete(GERMAN)
    assert validity() != before
    assert len(server.mails()) == 2


def test_a_restart_drops_open_connections(server):
    with server.imap() as client:
        server.restart()
        with pytest.raises((IMAPClientError, OSError)):
            client.noop()


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ('subject:(confirmed OR "has shipped") from:aldergoods.example', [1, 2]),
        ("subject:confirm newer_than:1y", []),
        ("{jacket bestellbestätigung} -in:sent", [1, 3]),
        ("category:purchases -from:laden", [2]),
        ("order newer_than:7d", [1]),
    ],
)
def test_the_sandbox_takes_gmail_queries(sandbox, query, found):
    sandbox.deliver(ORDER)
    sandbox.deliver(PARCEL, received=datetime.now(UTC) - timedelta(days=9), category="purchases")
    sandbox.deliver(GERMAN)
    sandbox.deliver(ORDER, "Spam")
    with sandbox.imap() as client:
        client.select_folder(ALL_MAIL)
        assert client.gmail_search(query) == found


def test_a_label_becomes_a_folder_in_which_it_cannot_be_removed(sandbox):
    sandbox.deliver(ORDER)
    with sandbox.imap() as client:
        client.select_folder(ALL_MAIL)
        assert client.add_gmail_labels([1], ["Rückgabe"]) == {1: ["Rückgabe", "\\Inbox"]}
        client.select_folder("Rückgabe")
        assert client.remove_gmail_labels([1], ["Rückgabe"]) == {1: ["\\Inbox"]}
        client.select_folder(ALL_MAIL, readonly=True)
        with pytest.raises(IMAPClientError, match="READ-ONLY"):
            client.remove_gmail_labels([1], ["Rückgabe"])
    assert "Rückgabe" in sandbox.find(ORDER).labels


def test_a_fault_strikes_the_chosen_command(sandbox):
    fill(sandbox)
    sandbox.before(gmail.BODY_FETCH, gmail.over_quota, skip=1)
    with sandbox.imap() as client:
        client.select_folder("INBOX")
        client.fetch([1, 2], ["BODY.PEEK[]"])
        with pytest.raises(IMAPClientError, match="OVERQUOTA"):
            client.fetch([3], ["BODY.PEEK[]"])
    assert sandbox.bodies_fetched == 2


def test_postgres_starts_with_an_empty_database(postgres_url):
    with psycopg.connect(postgres_url) as connection:
        assert connection.execute("SELECT * FROM pg_tables WHERE schemaname = 'public'").fetchall() == []
