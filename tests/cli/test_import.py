import io
import json
import tracemalloc
import zipfile

import pytest

from mailbot.mailfiles.formats import mails_in
from tests.mails import POLICY, confirmation, delivery, mail

pytestmark = pytest.mark.slow

CONFIRMED, DELIVERED = confirmation(on="2026-03-02"), delivery(on="2026-03-05")
SEPARATOR = b"From 1790000000000000001@xxx Mon Mar 02 17:00:00 +0000 2026\n"


def mbox(*mails):
    return b"".join(SEPARATOR + raw + b"\n" for raw in mails)


def emlx(raw):
    return b"%-10d\n" % len(raw) + raw + b'<?xml version="1.0"?>\n<plist version="1.0"><dict/></plist>\n'


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def orders(mailbot):
    return json.loads(mailbot("orders", "--json", "--today", "2026-03-10").stdout)


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def test_every_kind_of_file_holds_the_same_mail(tmp_path, mailbot):
    files = {
        "saved/a.EML": b"\xef\xbb\xbf" + CONFIRMED,
        "saved/deeper/b.eml": DELIVERED.replace(b"\n", b"\r\n"),
        "saved/photo.png": b"\x89PNG",
        "Takeout/Mail/All mail.mbox": mbox(CONFIRMED, DELIVERED).replace(b"\n", b"\r\n"),
        "Maildir/cur/1:2,S": CONFIRMED,
        "Maildir/.Archive/new/2": DELIVERED,
        "Maildir/dovecot-uidlist": b"3 V1 N3",
    }
    done = mailbot("import", save(tmp_path / "mail", files))
    assert done.stdout.startswith("Read 2 mails: 2 about purchases, 0 ignored, 0 unreadable.")
    (card,) = orders(mailbot)
    assert (card["return_by_date"], len(card["source_email_ids"])) == ("2026-04-04", 2)


def test_spam_and_trash_are_never_read(tmp_path, mailbot):
    files = {
        "all.mbox": mbox(b"X-Gmail-Labels: Spam,Unread\n" + CONFIRMED, b"X-Gmail-Labels: Inbox\n" + DELIVERED),
        "Maildir/.Trash/cur/1": CONFIRMED,
        "Junk.mbox": mbox(CONFIRMED),
    }
    said = mailbot("import", save(tmp_path / "mail", files)).stdout
    assert all(part in said for part in ("Read 1 mail:", "Skipped 1 mail labelled Spam", ".Trash", "Junk.mbox"))
    assert [(len(card["source_email_ids"]), card["delivery_date"]) for card in orders(mailbot)] == [(1, "2026-03-05")]


@pytest.mark.parametrize("escape", ["", ">"])
def test_a_body_line_that_starts_with_from_splits_no_mail(tmp_path, mailbot, escape):
    raw = confirmation(on="2026-03-02", policy=f"{escape}From our workshop to your door.\n\n{POLICY}")
    mailbot("import", save(tmp_path, {"a.mbox": mbox(raw, DELIVERED)}) / "a.mbox")
    assert [card["return_window_days"] for card in orders(mailbot)] == [30]


def test_a_large_mbox_is_read_in_bounded_memory(tmp_path):
    newsletter = mail("News", ("word " * 14 + "\n") * 700, on="2026-03-02")
    file = save(tmp_path, {"big.mbox": mbox(*[newsletter] * 200)}) / "big.mbox"
    tracemalloc.start()
    number = sum(1 for _ in mails_in(file))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert number == 200
    assert peak < file.stat().st_size / 10


def test_a_mail_that_cannot_be_read_is_counted_and_the_rest_go_on(tmp_path, mailbot):
    mailbot("import", save(tmp_path / "mail", {"1.eml": CONFIRMED, "2.eml": b"\x00\xff" * 50, "3.eml": DELIVERED}))
    assert json.loads(mailbot("status", "--json").stdout)["mails"]["unreadable"] == 1
    assert orders(mailbot)[0]["delivery_date"] == "2026-03-05"


@pytest.mark.parametrize(
    ("name", "advice"), [("gone.eml", "does not exist"), ("t.zip", "unpack"), ("n.txt", "no mail")]
)
def test_a_wrong_path_is_refused_before_anything_is_read(tmp_path, mailbot, name, advice):
    save(tmp_path, {"good.eml": CONFIRMED, "t.zip": b"PK", "n.txt": b"milk, eggs"})
    assert advice in mailbot("import", tmp_path / "good.eml", tmp_path / name, code=1).stderr
    assert orders(mailbot) == []


def test_neither_log_nor_database_holds_mail_text_or_addresses(tmp_path, mailbot, home):
    raw = confirmation(on="2026-03-02", policy=f"{POLICY}\n\nLeave it behind the blue gate.")
    log = mailbot("import", "--verbose", save(tmp_path / "mail", {"a.eml": raw})).stderr
    assert "NEW_ORDER" in log
    assert not any(text in log for text in ("@", "Wool", "48213"))
    stored = b"".join(file.read_bytes() for file in home.iterdir())
    assert b"Wool jacket" in stored
    assert b"blue gate" not in stored
    assert b"sam@example.com" not in stored


def test_explain_answers_for_each_file_in_turn_and_stores_nothing(tmp_path, mailbot, home):
    files = {"a.eml": CONFIRMED, "b.eml": b"", "c.eml": delivery(None, on="2026-03-05")}
    files["d.eml"] = mail("Lunch?", "Shall we meet at noon?", on="2026-03-02", sender="Kim <kim@example.org>")
    paths = [str(save(tmp_path, files) / name) for name in files]
    lines = [json.loads(line) for line in mailbot("explain", "--json", *paths).stdout.splitlines()]
    assert [line["file"] for line in lines] == paths
    assert [line["outcome"] for line in lines] == ["order", "unreadable", "update", "ignored"]
    assert "ordered 2 Mar + 30 days = 1 Apr" in mailbot("explain", "--today", "2026-03-02", paths[0]).stdout
    assert not home.exists()


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize(
    "separator", [b"From ", b"From", b"From - ", b"From MAILER-DAEMON", b"From - 2026-03-02 17:00"]
)
def test_a_bare_separator_splits_mails_but_no_gift_note(tmp_path, separator, newline):
    mails = [CONFIRMED + b"\nFrom \nName: Kim\n\nFrom\n", DELIVERED, CONFIRMED]
    content = b"\n" + b"".join(separator + b"\n" + raw for raw in mails)
    file = save(tmp_path, {"Inbox": content.replace(b"\n", newline)}) / "Inbox"
    assert [each.content for each in mails_in(file)] == [raw.replace(b"\n", newline) for raw in mails]


def test_apples_notes_are_no_part_of_the_mail(tmp_path):
    assert [each.content for each in mails_in(save(tmp_path, {"1.emlx": emlx(CONFIRMED)}) / "1.emlx")] == [CONFIRMED]


@pytest.mark.parametrize("pack", [False, True])
@pytest.mark.parametrize(
    "files",
    [
        {"Inbox": b"From \r\n" + CONFIRMED + b"\nFrom \r\n" + DELIVERED, "Inbox.msf": b"// <mdb"},
        {"INBOX.mbox/Messages/1.emlx": emlx(CONFIRMED), "INBOX.mbox/Messages/2.partial.emlx": emlx(DELIVERED)},
        {"Takeout/Mail/All mail Including Spam and Trash.mbox": mbox(CONFIRMED, DELIVERED), "._a.eml": b"\0"},
    ],
)
def test_thunderbirds_apples_and_googles_files_are_read_zipped_or_not(tmp_path, mailbot, files, pack):
    said = mailbot("import", save(tmp_path / "mail", {"all.ZIP": zipped(files)} if pack else files)).stdout
    assert said.startswith("Read 2 mails: 2 about purchases")
    assert "Skipped" not in said
    assert [card["return_by_date"] for card in orders(mailbot)] == ["2026-04-04"]


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("a.msg", lambda: b"\xd0\xcf\x11\xe0", "Outlook"),
        ("a.tgz", lambda: b"\x1f\x8b", "unpack"),
        ("a.pdf", lambda: b"%PDF", "no mail"),
        ("cut.zip", lambda: zipped({"a.eml": DELIVERED})[:-30], "cut short"),
        ("changed.zip", lambda: zipped({"a.eml": DELIVERED}, zipfile.ZIP_STORED).replace(b"Mar", b"May"), "damaged"),
        ("nested.zip", lambda: zipped({"b.zip": zipped({"a.eml": DELIVERED})}), "packed"),
        ("bzip.zip", lambda: zipped({"a.eml": DELIVERED}, zipfile.ZIP_BZIP2), "unusual"),
        ("huge.zip", lambda: zipped({"a.eml": DELIVERED + bytes(11_000_000)}), "limits"),
    ],
)
def test_what_is_skipped_is_named_with_the_reason(tmp_path, mailbot, name, make, reason):
    folder = save(tmp_path / "mail", {"good.eml": CONFIRMED, name: make()})
    for said in (mailbot("import", folder).stdout, mailbot("import", folder / name, code=1).stderr):
        assert name in said
        assert reason in said
    assert [card["delivery_date"] for card in orders(mailbot)] == [None]


def test_a_long_list_of_skipped_files_is_cut_unless_verbose(tmp_path, mailbot):
    folder = save(tmp_path / "mail", {"good.eml": CONFIRMED} | {f"{number}.msg": b"\xd0" for number in range(25)})
    assert "and 15 more" in mailbot("import", folder).stdout
    assert mailbot("import", "-v", folder).stdout.count(".msg") == 25
