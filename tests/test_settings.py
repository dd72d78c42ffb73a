from datetime import time

import pytest
from pydantic import SecretStr

from mailbot.errors import MailbotError
from mailbot.settings import load_settings


def test_the_environment_wins_over_a_settings_file_saved_on_windows(home, monkeypatch):
    home.mkdir()
    text = "MAILBOT_BACKFILL_DAYS = 30\r\n# mine\r\nexport MAILBOT_DIGEST_TIME='7:30 pm'\r\nMAILBOT_SMTP_PORT=25\r\n"
    (home / "settings.env").write_bytes(text.encode("utf-8-sig"))
    monkeypatch.setenv("MAILBOT_SMTP_PORT", "465")
    settings = load_settings()
    assert (settings.backfill_days, settings.digest_time, settings.smtp_port) == (30, time(19, 30), 465)


def test_a_zone_may_be_typed_loosely_and_needs_no_system_database(mailbot, monkeypatch):
    monkeypatch.setenv("MAILBOT_TIMEZONE", "america/new york")
    assert load_settings().zone.key == "America/New_York"
    assert mailbot("orders", "--json", env={"PYTHONTZPATH": "", "MAILBOT_TIMEZONE": "Asia/Kolkata"}).stdout == "[]\n"


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("TIMEZONE", "IST", "such as Asia/Kolkata"),
        ("DIGEST_TIME", "25:00", "such as 08:00"),
        ("IMAP_PORT", "imap", "valid integer"),
        ("PORT", "99999", "65535"),
        ("ADDRESS", "sam", "such as you@gmail.com"),
        ("USE_CATALOG", "perhaps", "valid boolean"),
    ],
)
def test_a_bad_setting_is_named_with_the_next_step(monkeypatch, name, value, advice):
    monkeypatch.setenv(f"MAILBOT_{name}", value)
    with pytest.raises(MailbotError, match=f"^MAILBOT_{name} cannot be '{value}': .*{advice}"):
        load_settings()


def test_a_general_gemini_key_turns_nothing_on(monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "general")
    assert load_settings().gemini_api_key is None
    monkeypatch.setenv("MAILBOT_GEMINI_API_KEY", "ours")
    assert load_settings().gemini_api_key == SecretStr("ours")
