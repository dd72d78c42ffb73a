import csv
import io
import json

from tests.household import TODAY, text_of


def test_do_exits_1_if_a_line_was_not_carried_out(mailbot, house):
    code = house.buy()
    assert f"undo {code}" in mailbot("do", "--today", TODAY, "keep", code).stdout
    assert 'Did you mean "undo"?' in mailbot("do", "--today", TODAY, f"note {code} =1+1\nudno", code=1).stdout
    (order,) = json.loads(mailbot("orders", "--json").stdout)
    assert (order["status"], order["notes"]) == ("dismissed", "=1+1")
    (row,) = csv.DictReader(io.StringIO(mailbot("orders", "--csv").stdout))
    assert not row["notes"].startswith("=")


def test_printing_the_digest_changes_nothing(mailbot, house):
    house.buy(left=1)
    assert "Last day tomorrow: Wool jacket ($120)" in mailbot("digest", "--today", TODAY).stdout
    assert mailbot("digest", "--html", "--today", TODAY).stdout.startswith("<!DOCTYPE html>")
    assert "I found 1 order" in text_of(house.digest())


def test_sending_needs_a_mailbox_and_excludes_html(mailbot):
    assert "mailbot login" in mailbot("digest", "--send", code=1).stderr
    mailbot("digest", "--send", "--html", code=2)


def test_a_digest_sent_on_request_is_not_the_days_digest(mailbot, sandbox):
    mailbot("digest", "--send", env=sandbox.env())
    mailbot("run", "--once", env=sandbox.env())
    mailbot("run", "--once", env=sandbox.env())
    assert [mail["Subject"] for mail in sandbox.sent] == ["Welcome to Return Watch"] * 2


def test_a_refused_digest_on_request_does_not_turn_up_later(mailbot, sandbox, house):
    sandbox.smtp.refusal = "451 4.3.0 Try again later"
    mailbot("digest", "--send", env=sandbox.env(), code=1)
    assert house.outbox.waiting() == []
