"""`demo` shows the main job, whatever the day and whatever the user has set."""

import re
from datetime import datetime

import pytest

from mailbot.demo.mails import demo_mails


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
def test_the_demo_runs_from_mail_to_the_label_coming_off(mailbot, tmp_path):
    cards, digest, labelled, answer, unlabelled = re.split(r"\n\d\. ", mailbot("demo").stdout)[1:]
    assert "2 days left" in cards
    assert all(words in digest for words in ("within 30 days of delivery", "$22.50 short", "Keeping Brass desk lamp"))
    assert "Order #48213 confirmed" in labelled
    assert all(words in answer for words in ("Marked as returned", "Marked as kept"))
    assert "Order #48213 confirmed" in unlabelled
    assert "TA-90417" not in unlabelled
    assert "Merino field jacket" in (tmp_path / "return-watch-demo.html").read_text(encoding="utf-8")


def test_the_demo_leaves_the_users_mailbox_settings_and_data_alone(mailbot, sandbox, home, tmp_path):
    users = {"DATABASE_URL": f"sqlite:///{tmp_path}/users.db", "MAILBOT_DIGEST_TIME": "not a time"}
    mailbot("demo", env=sandbox.env() | users)
    assert (sandbox.commands, sandbox.sent) == ([], [])
    assert not home.exists()
    assert not (tmp_path / "users.db").exists()


@pytest.mark.parametrize("moment", ["2026-01-01T00:05", "2027-03-14T23:55", "2028-02-29T12:00"])
def test_the_demo_mailbox_tells_the_same_story_on_any_day(account, receive, moment):
    now = datetime.fromisoformat(moment).replace(tzinfo=account.settings.zone)
    receive(*(raw for raw, _ in demo_mails(now)))
    cards = account.cards(now.date())
    assert len(cards) == 8
    assert sorted(card.days_remaining for card in cards if card.is_open and card.return_by_date) == [
        2,
        5,
        6,
        21,
        29,
        38,
    ]
