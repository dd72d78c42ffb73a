from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select

from mailbot.digest.schedule import queue_due_mail
from mailbot.domain.reading import MailType, Outcome, Reading
from mailbot.store.outbox import outbox
from tests.household import FROM_DELIVERY, Household, text_of


@pytest.fixture
def welcomed(house):
    """The welcome went yesterday."""
    house.digest(-1)
    return house


def subjects_by_day(house, days):
    return {offset: mail["Subject"] for offset in days for mail in house.tick(offset)}


def test_the_welcome_goes_at_once_and_counts_as_that_days_digest(house):
    assert house.digest(0, "05:00")["Subject"] == "Welcome to Return Watch"
    house.buy(left=3)
    assert house.tick(0, "08:00") == []


def test_the_digest_goes_once_at_its_time(welcomed):
    welcomed.buy(left=3)
    assert [len(welcomed.tick(0, clock)) for clock in ("07:59", "08:00", "08:01", "23:59")] == [0, 1, 0, 0]


def test_the_owners_time_wins_over_the_setting(welcomed):
    welcomed.buy(left=3)
    welcomed.do("digest 6pm")
    assert [len(welcomed.tick(0, clock)) for clock in ("08:00", "18:00")] == [0, 1]


def test_quiet_days_are_quiet_until_the_seventh(welcomed):
    assert subjects_by_day(welcomed, range(15)) == {6: "Still watching (26 Mar)", 13: "Still watching (2 Apr)"}


def test_an_order_sends_four_digests_in_its_last_week_and_none_when_it_is_new(welcomed):
    welcomed.buy(left=8)
    subjects = subjects_by_day(welcomed, range(10))
    assert subjects == {
        1: "7 days left: Wool jacket ($120)",
        5: "3 days left: Wool jacket ($120)",
        7: "Last day tomorrow: Wool jacket ($120)",
        8: "Last day today: Wool jacket ($120)",
    }


def test_a_stage_that_fell_into_downtime_is_told_late(welcomed):
    welcomed.buy(left=7)
    assert list(subjects_by_day(welcomed, [2, 3, 5, 6])) == [2, 5, 6]


def test_digest_daily_sends_on_every_day_with_anything_expiring_or_new(welcomed):
    welcomed.do("digest daily")
    welcomed.buy(left=10)
    assert list(subjects_by_day(welcomed, range(6))) == [0, 3, 4, 5]
    welcomed.do("digest when needed", 5)
    assert list(subjects_by_day(welcomed, range(6, 11))) == [7, 9, 10]


def test_a_cheap_order_stays_listed_but_sends_nothing(welcomed):
    cheap = welcomed.buy("Socks", left=2, price="24.99")
    welcomed.buy("Tape", left=None, shop="Birch", price="5")
    assert "under $25" in welcomed.do("ignore under $25").text
    assert subjects_by_day(welcomed, range(5)) == {}
    assert (welcomed.card(cheap).status, welcomed.card(cheap).is_urgent) == ("expiring_soon", False)
    welcomed.do("ignore under 0")
    assert welcomed.card(cheap).is_urgent


def test_keep_all_dismisses_one_shops_open_orders(house):
    codes = [house.buy(), house.buy("Lamp"), house.buy("Rug", shop="Birch")]
    house.do("keep all Alder Goods")
    assert [house.card(code).status for code in codes] == ["dismissed", "dismissed", "active"]
    house.do("undo")
    assert all(card.is_open for card in house.cards())


def test_one_pass_with_the_clock_90_days_ahead_silences_nothing(welcomed):
    welcomed.buy(left=3)
    welcomed.tick(90)
    assert list(subjects_by_day(welcomed, range(4))) == [0, 2, 3]


@pytest.mark.parametrize("hours_on_the_way", [1, 21])
def test_a_move_from_auckland_to_los_angeles_keeps_the_last_days_digest(welcomed, hours_on_the_way):
    def live_in(zone):
        welcomed.account.settings = welcomed.account.settings.model_copy(update={"timezone": zone})

    welcomed.buy(left=2)
    live_in("Pacific/Auckland")
    assert list(subjects_by_day(welcomed, range(3))) == [0, 1, 2]
    landing = welcomed.at(2) + timedelta(hours=hours_on_the_way)
    live_in("America/Los_Angeles")
    queue_due_mail(welcomed.account, landing)
    assert "Last day today" in (welcomed.send() + welcomed.tick(2, "09:00"))[-1]["Subject"]


def test_an_order_that_never_shipped_is_announced_on_its_last_two_days_but_a_preorder_is_not(house):
    house.buy("Boots", left=None, on=-26, windows=[FROM_DELIVERY])
    house.buy("Console", left=None, on=-28, windows=[FROM_DELIVERY], preorder=True)
    assert subjects_by_day(house, range(6)) == {
        0: "Welcome to Return Watch",
        3: "A return window may close tomorrow (23 Mar)",
        4: "A return window may close today (24 Mar)",
    }


def test_a_snoozed_order_is_back_on_the_day_before_its_last(welcomed):
    welcomed.do(f"snooze {welcomed.buy(left=5)} 2 weeks")
    assert list(subjects_by_day(welcomed, range(7))) == [4, 5]


def test_questions_and_unreadable_mail_come_up_once(welcomed):
    welcomed.buy(left=None)
    welcomed.record(Reading(mail_id="m", outcome=Outcome.UNREADABLE, reason="Too odd.", sender_domain="odd.example"))
    first = text_of(welcomed.digest())
    assert "policy aldergoods.example 30 days" in first
    assert "odd.example" in first
    assert welcomed.tick(1) == []


def test_a_fault_is_repeated_while_it_lasts_but_a_note_sends_nothing(welcomed):
    health = welcomed.account.health
    health.report("labels", "This server has no labels.", welcomed.at(), is_fault=False)
    assert welcomed.tick(0) == []
    health.report("imap", "The mailbox cannot be read.", welcomed.at())
    assert list(subjects_by_day(welcomed, [1, 2])) == [1, 2]
    health.clear("imap")
    assert welcomed.tick(3) == []


def test_a_refund_is_called_overdue_after_14_days_and_a_week_later_unless_it_comes(welcomed):
    unpaid, paid = welcomed.buy(), welcomed.buy("Scarf", order_id="77001")
    welcomed.do(f"returned {unpaid}, {paid}")
    welcomed.hear(MailType.REFUND, "77001", on=0)
    overdue = {day: text for day, text in subjects_by_day(welcomed, range(30)).items() if "overdue" in text}
    assert list(overdue.values()) == ["Refund overdue: Alder Goods still owes $120"] * 2
    assert list(overdue) == [15, 22]


def test_an_order_that_turns_up_on_its_last_day_gets_one_notice_at_once(house):
    house.digest()
    house.buy("Scarf", left=1)
    assert house.tick(0, "10:00") == []
    house.buy("Boots", left=0)
    notice = house.digest(0, "11:00")
    assert notice["Subject"] == "Last day today: Boots ($120)"
    assert house.tick(0, "11:01") == []
    assert house.digest(1)["Subject"] == "Last day today: Scarf ($120)"


def test_a_date_that_moves_to_today_gets_a_notice_unless_an_answer_has_just_said_so(house):
    first, second = house.buy("Boots", left=5), house.buy("Scarf", left=5)
    digest = house.digest()
    house.reply(f"deadline {first} today", to=digest)
    assert house.tick(0, "10:00") == []
    house.do(f"deadline {second} today")
    assert "Scarf" in house.digest(0, "10:01")["Subject"]


def test_nothing_goes_while_paused_and_the_days_digest_follows_resume(welcomed):
    welcomed.buy(left=10)
    welcomed.do("pause")
    assert subjects_by_day(welcomed, range(10)) == {}
    welcomed.do("resume")
    assert "Last day tomorrow" in welcomed.digest(9, "15:00")["Subject"]


def test_a_refused_digest_goes_later_with_the_orders_that_came_meanwhile(welcomed):
    welcomed.do("digest daily")
    welcomed.buy("Boots")
    queue_due_mail(welcomed.account, welcomed.at())
    (refused,) = welcomed.outbox.waiting()
    welcomed.outbox.mark_attempted(refused.id, welcomed.at())
    welcomed.outbox.mark_refused(refused.id)
    welcomed.buy("Scarf")
    text = text_of(welcomed.digest(0, "09:00"))
    assert "Boots" in text
    assert "Scarf" in text
    assert not welcomed.outbox.mark_attempted(refused.id, welcomed.at())


def test_a_digest_that_may_have_gone_is_not_written_again_that_day(welcomed):
    welcomed.do("digest daily")
    welcomed.buy("Boots")
    queue_due_mail(welcomed.account, welcomed.at())
    (sending,) = welcomed.outbox.waiting()
    welcomed.outbox.mark_attempted(sending.id, welcomed.at())
    welcomed.buy("Scarf")
    assert not queue_due_mail(welcomed.account, welcomed.at(0, "08:01"))
    assert [mail.id for mail in welcomed.outbox.waiting()] == [sending.id]


@pytest.mark.parametrize("worker_ran", [True, False])
def test_three_days_without_sending_end_in_one_digest_with_every_new_order(welcomed, worker_ran):
    welcomed.do("digest daily")
    for offset in range(3):
        welcomed.buy(f"Item {offset}")
        if worker_ran:
            queue_due_mail(welcomed.account, welcomed.at(offset))
    new_orders = text_of(welcomed.digest(3, "06:00")).partition("NEW ORDERS")[2].partition("ALSO OPEN")[0]
    assert all(f"Item {offset}" in new_orders for offset in range(3))
    assert welcomed.tick(3, "08:00") == []


@pytest.mark.parametrize("digest_time", ["01:30", "02:30"])
@pytest.mark.parametrize("night", [datetime(2026, 3, 8, 5, tzinfo=UTC), datetime(2026, 11, 1, 4, tzinfo=UTC)])
def test_one_digest_on_the_nights_when_the_clocks_change(house, night, digest_time):
    house.do(f"digest {digest_time}")
    house.account.health.report("imap", "Something to say every day.", night)
    queue_due_mail(house.account, night - timedelta(hours=12))
    house.send()
    times = [night + timedelta(minutes=minutes) for minutes in range(0, 360, 10)]
    (sent_at,) = [now for now in times if queue_due_mail(house.account, now) and house.send()]
    assert f"{sent_at.astimezone(house.account.settings.zone):%H:%M}" in (digest_time, "03:00")


@pytest.mark.slow
@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_workers_that_reach_the_digest_time_together_queue_one(request, monkeypatch, open_accounts, database):
    if database == "postgres":
        monkeypatch.setenv("MAILBOT_DATABASE_URL", request.getfixturevalue("postgres_url"))
    houses = [Household(open_accounts().choose("sam@example.com", create=True)) for _ in range(4)]
    queue_due_mail(houses[0].account, houses[0].at(-1))  # never sent, so it is withdrawn too
    with ThreadPoolExecutor(4) as pool:
        queued = list(pool.map(lambda house: queue_due_mail(house.account, house.at()), houses))
    assert queued.count(True) == 1
    (digest,) = houses[0].send()
    assert "0 open orders" in text_of(houses[1].reply("list", to=digest))


def test_a_sent_mails_body_is_not_kept(house):
    house.buy()
    house.digest()
    with house.account.database.reading() as connection:
        assert list(connection.scalars(select(outbox.c.content))) == [None]
