"""The demo's mails, dated from today."""

import re
import tomllib
from datetime import datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime, formataddr, make_msgid
from pathlib import Path
from typing import Any

from jinja2 import Template

OWNER = "sam@example.com"
_HERE = Path(__file__).parent


def demo_mails(now: datetime) -> list[tuple[bytes, datetime]]:
    """Each mail with the time it arrived, oldest first. `now` is in the account's zone."""

    def written_date(days_ahead: re.Match[str]) -> str:
        day = now + timedelta(days=int(days_ahead[1]))
        return f"{day:%B} {day.day}, {day.year}"

    story = tomllib.loads(re.sub(r"\{\+(\d+)\}", written_date, (_HERE / "mailbox.toml").read_text(encoding="utf-8")))
    layout = Template((_HERE / "shop_mail.html").read_text(encoding="utf-8"), autoescape=True)
    mails: list[tuple[bytes, datetime]] = []
    for entry in sorted(story["mails"], key=lambda entry: -entry["days_ago"]):
        sent = now.replace(hour=11, minute=len(mails), second=0) - timedelta(days=entry["days_ago"])
        mails.append((_compose(entry, story["senders"][entry["sender"]], sent, layout), sent))
    return mails


def _compose(entry: dict[str, Any], sender: dict[str, str], sent: datetime, layout: Template) -> bytes:
    domain = sender["address"].partition("@")[2]
    message = EmailMessage()
    message["From"], message["To"] = formataddr((sender["name"], sender["address"])), OWNER
    message["Subject"], message["Date"] = entry["subject"], format_datetime(sent)
    message["Message-ID"] = make_msgid(domain=domain)
    message.set_content(layout.render(entry, sender=sender, domain=domain), subtype="html")
    return message.as_bytes()
