"""Sixty days of the real worker step against the sandbox, with every mail that it sends."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
import time_machine

from mailbot.worker.once import run_once
from tests.household import owner_mail, quoted, text_of
from tests.mails import POLICY, confirmation, delivery, refund, shipping

ZONE = ZoneInfo("America/New_York")
FIRST_DAY = date(2026, 2, 15)  # the clocks go forward on 8 March
OUTAGE = (date(2026, 3, 11), date(2026, 3, 12))
PASSES = (time(7, 30), time(8), time(14))


def order(number, item, shop, on, policy, total="$120.00"):
    return confirmation(number, on=on, item=item, total=total, policy=policy, sender=f"{shop} <orders@{shop}.example>")


def by(last_day):
    return f"Return by {last_day}, 2026."


ALDER, TERN = ({"sender": f"{shop} <orders@{shop}.example>"} for shop in ("Alder", "Tern"))
# What reaches the mailbox just before the afternoon's pass: a shop's mail, or the owner's reply to the latest mail.
EVENTS = {
    "02-07": [order("48213", "Wool jacket", "Alder", "2026-02-07", POLICY)],
    "02-10": [delivery("48213", on="2026-02-10", **ALDER)],  # its last day, 12 March, falls in the outage
    "02-16": [order("70155", "Trail shoes", "Ridge", "2026-02-16", by("February 27"), "$80.00")],
    "02-21": ["I returned the trail shoes, thanks"],  # and no refund ever comes
    "02-24": [order("30917", "Headphones", "Tern", "2026-02-24", POLICY, "$229.00")],
    "02-25": [shipping("30917", on="2026-02-25", **TERN)],  # and no delivery mail ever comes
    "03-11": [order("55102", "Desk lamp", "Birch", "2026-03-11", "", "$45.00")],
    "03-14": ["policy birch 20 days from order"],
    "03-28": ["Snooze the lamp 2 weeks"],
    "04-01": [order("48877", "Linen shirt", "Alder", "2026-04-01", by("April 1"), "$60.00")],
    "04-02": ["returned 48877"],
    "04-04": [refund("48877", on="2026-04-04", total="$60.00", **ALDER)],
}

EXPECTED = """
02-15 07:30 Welcome to Return Watch
02-20 08:00 7 days left: Trail shoes ($80)
02-21 14:00 Re: 7 days left: Trail shoes ($80)
02-27 08:00 A new order to watch (27 Feb)
03-05 08:00 7 days left: Wool jacket ($120)
03-08 08:00 Refund overdue: Ridge still owes $80
03-09 08:00 3 days left: Wool jacket ($120)
03-14 14:00 Re: 3 days left: Wool jacket ($120)
03-15 08:00 Refund overdue: Ridge still owes $80
03-20 08:00 At least 7 days left: Headphones ($229)
03-24 08:00 At least 3 days left: Headphones ($229), and 1 more
03-26 08:00 Last day may be tomorrow: Headphones ($229), and 1 more
03-27 08:00 Last day may be today: Headphones ($229), and 1 more
03-28 08:00 3 days left: Desk lamp ($45)
03-28 14:00 Re: 3 days left: Desk lamp ($45)
03-30 08:00 Last day tomorrow: Desk lamp ($45)
03-31 08:00 Last day today: Desk lamp ($45)
04-01 14:00 Last day today: Linen shirt ($60)
04-02 14:00 Re: Last day today: Linen shirt ($60)
04-07 08:00 Still watching (7 Apr)
04-14 08:00 Still watching (14 Apr)
"""


def happen(sandbox, day):
    arrival = datetime.combine(day, time(13, 30), ZONE)
    for event in EVENTS.get(f"{day:%m-%d}", []):
        if isinstance(event, bytes):
            sandbox.deliver(event, received=arrival)
        else:
            latest = sandbox.sent[-1]
            sandbox.send_as_owner(owner_mail(f"{event}\n\n{quoted(latest)}", to=latest, headers={"Date": arrival}))


@pytest.mark.slow
def test_sixty_days_across_a_clock_change_and_an_outage(sandbox, monkeypatch, open_accounts):
    for name, value in sandbox.env().items():
        monkeypatch.setenv(name, value)
    account, journal, warned = open_accounts().choose(), [], []
    for day in (FIRST_DAY + timedelta(offset) for offset in range(-10, 60)):
        already_sent = len(sandbox.sent)
        for now in (datetime.combine(day, clock, ZONE) for clock in PASSES):
            with time_machine.travel(now.timestamp()):
                if now.time() == PASSES[-1]:
                    happen(sandbox, day)
                if day >= FIRST_DAY and day not in OUTAGE:
                    run_once(account, now)
            journal += [f"{now:%m-%d %H:%M} {mail['Subject']}" for mail in sandbox.sent[len(journal) :]]
        if day >= FIRST_DAY and day not in OUTAGE:
            unasked = [text_of(mail) for mail in sandbox.sent[already_sent:] if not mail["In-Reply-To"]]
            assert sum("could not wait" not in text for text in unasked) <= 1
            for card in account.cards(day):
                if card.is_open and card.days_remaining in (0, 1):
                    assert any(card.code in text.partition("EXPIRING SOON")[2] for text in unasked), (day, card.title)
                    warned.append(card.title)

    assert journal == EXPECTED.strip().splitlines()
    assert warned == ["Headphones", "Headphones", "Desk lamp", "Desk lamp", "Linen shirt"]
    assert "Money refunded: $60\nRefunds awaited: $80" in text_of(sandbox.sent[-1])
