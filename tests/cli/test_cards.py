import csv
import io
import json
from datetime import UTC, datetime, timedelta

from icalendar import Calendar

from tests.mails import noon
from tests.orders.readings import day, delivered, ordered, window

TODAY = ("--today", str(day(30)))
HOSTILE = '=HYPERLINK("https://evil.example")\x1b[2J\u202e[bold]\nLamp'


def stock(account, item="Wool jacket"):
    mail = [
        ordered(1, "48213", items=[item], amount="120.00", currency="USD", windows=[window(30)]),
        delivered(3, "48213"),
    ]
    account.ingest.record([*mail, ordered(20, "7001", items=["Rug"], shop="birch.example")], noon(day(20)))


def test_the_table_puts_the_most_urgent_first(account, mailbot):
    stock(account)
    _, _, first, second = mailbot("orders", *TODAY).stdout.splitlines()
    assert first.split()[1:] == ["Alder", "Wool", "jacket", "$120", "Thu", "2", "Apr", "3", "days", "left"]
    assert second.split()[1:] == ["Birch", "Rug", "unknown", "active"]


def test_json_has_iso_dates_and_decimal_strings(account, mailbot):
    stock(account)
    card = json.loads(mailbot("orders", "--json", *TODAY).stdout)[1]
    assert (card["amount"], card["return_by_date"], card["days_remaining"], card["ship_date"]) == (
        "120.00",
        "2026-04-02",
        3,
        None,
    )


def test_show_gives_the_quote_and_the_sum(account, mailbot):
    stock(account)
    text = mailbot("show", "wool", "jacket", *TODAY).stdout
    assert "Return it within 30 days." in text
    assert "delivered 3 Mar + 30 days = 2 Apr" in text
    assert "DTSTART;VALUE=DATE:20260402" in mailbot("show", "48213", "--ics", *TODAY).stdout
    assert mailbot("show", "teapot", code=1).stdout == ""


def test_hostile_text_stays_text_in_the_terminal_and_a_spreadsheet(account, mailbot):
    stock(account, HOSTILE)
    for command in (["orders"], ["show", "48213"], ["orders", "--csv"]):
        text = mailbot(*command, *TODAY, env={"COLUMNS": "200"}).stdout
        assert "[bold] Lamp" in text
        assert not {"\x1b", "\u202e"} & set(text)
    assert list(csv.DictReader(io.StringIO(text)))[1]["item_summary"].startswith("'=HYPERLINK")


def test_status_and_orders_say_how_old_the_last_good_scan_is(account, mailbot):
    stock(account)
    now = datetime.now(UTC)
    account.health.scanned(now - timedelta(days=3, hours=1))
    account.health.report("login", "The password was refused: run `mailbot login`.", now)
    for text in (mailbot("status").stdout, mailbot("orders").stderr):
        assert "3 days ago" in text
        assert "The password was refused" in text


def test_wrong_usage_exits_2(mailbot):
    assert "YYYY-MM-DD" in mailbot("orders", "--today", "soon", code=2).stderr
    assert "cannot be used together" in mailbot("orders", "--json", "--csv", code=2).stderr


def test_an_events_sequence_rises_whichever_way_its_date_moves(account, mailbot, tmp_path):
    stock(account)
    mailbot("backup", saved := tmp_path / "saved.db")
    moves = [["do", *TODAY, line] for line in ("deadline 48213 2026-04-20", "deadline 48213 2026-04-01")]
    events = []
    for command in (["orders"], *moves, ["restore", saved]):
        mailbot(*command)
        events += Calendar.from_ical(mailbot("orders", "--ics", *TODAY).stdout).walk("VEVENT")
    assert [event["dtstart"].dt.day for event in events] == [2, 20, 1, 2]
    assert len({event["uid"] for event in events}) == 1
    sequences = [event["sequence"] for event in events]
    assert sequences == sorted(set(sequences))
    assert sequences[-1] < 2**31
