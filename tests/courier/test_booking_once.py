"""One confirmation books at most one courier, whatever is lost, repeated or restored."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from mailbot.courier.jobs import advance_jobs
from mailbot.store.database import DATABASE_FILE
from tests.courier.stand_in import BOOK, LIST, confirmation_in, hang_up, refusal
from tests.household import Household


@pytest.fixture
def command(house, code):
    return confirmation_in(house.do(f"pickup {code}").text)


def later(minutes):
    return time_machine.travel(datetime.now(UTC) + timedelta(minutes=minutes))


def carry_on(house):
    advance_jobs(house.account, datetime.now(UTC), at_once=True)


@pytest.mark.parametrize("moment", ["before", "after"])
@pytest.mark.parametrize(("fault", "minutes"), [(hang_up, 0), (hang_up, 90), (refusal(500, "internal_error"), 20)])
def test_a_booking_without_an_answer_ends_in_one_delivery(uber, house, code, command, moment, fault, minutes):
    uber.deliveries += [{"id": f"del_{number}", "quote_id": None, "status": "delivered"} for number in range(45)]
    getattr(uber, moment)(BOOK, fault)
    assert "cannot tell yet" in house.refused(command)
    with later(minutes):
        uber.before(LIST, hang_up)
        carry_on(house)
        assert uber.count(BOOK) == 1
        carry_on(house)
        assert uber.deliveries[45]["tracking_url"] in house.do(command).text
    assert len(uber.deliveries) == 46


def test_a_409_names_the_delivery_that_the_list_did_not_show_yet(uber, house, code, command):
    uber.after(BOOK, hang_up)
    house.refused(command)
    made = uber.deliveries.pop()
    uber.before(BOOK, lambda: uber.deliveries.append(made))
    carry_on(house)
    assert (house.card(code).pickup.tracking_url, uber.deliveries) == (made["tracking_url"], [made])


def test_a_409_that_names_another_orders_delivery_is_not_taken_for_this_ones(uber, house, code, command):
    house.do(command)
    uber.before(BOOK, refusal(409, "duplicate_delivery", delivery_id=uber.deliveries[0]["id"]))
    lamp = house.buy("Desk lamp")
    assert "already has a delivery" in house.refused(confirmation_in(house.do(f"pickup {lamp}").text))
    assert house.card(lamp).pickup.status == "quoted"


def test_confirmations_at_the_same_moment(either_database, uber, house, command):
    with ThreadPoolExecutor(4) as pool:
        assert [answer.text for answer in pool.map(house.say, [command] * 4) if not answer.ok] == []
    assert (len(uber.deliveries), uber.count(BOOK)) == (1, 1)


@pytest.mark.parametrize("moment", ["before", "after"])
def test_cancelling_a_booking_that_is_in_doubt_leaves_no_courier(uber, house, code, command, moment):
    getattr(uber, moment)(BOOK, hang_up)
    house.refused(command)
    house.do(f"cancel pickup {code}")
    carry_on(house)
    assert [delivery["status"] for delivery in uber.deliveries] == ["canceled"] * (moment == "after")


@pytest.mark.parametrize("fee", [899, 750])
def test_an_expired_quote_is_renewed_at_the_same_or_a_lower_fee(uber, house, command, fee):
    uber.fee, uber.ahead = fee, timedelta(minutes=20)
    house.do(command)
    assert [delivery["fee"] for delivery in uber.deliveries] == [fee]


@pytest.mark.parametrize(("minutes", "fee", "words"), [(20, 900, "has expired and risen"), (61, 899, "lapsed")])
def test_a_higher_fee_or_a_lapsed_code_needs_a_new_confirmation(uber, house, command, minutes, fee, words):
    uber.fee = fee
    with later(minutes):
        answer = house.refused(command).partition("\n")[2]
        assert (words in answer, uber.deliveries) == (True, [])
        house.refused(command)
        house.do(confirmation_in(answer))
    assert [delivery["fee"] for delivery in uber.deliveries] == [fee]


def test_a_confirmation_that_never_reached_uber_sends_no_courier_the_next_day(uber, house, code, command):
    uber.before(BOOK, hang_up)
    house.refused(command)
    with later(24 * 60):
        carry_on(house)
        assert (house.card(code).pickup.status, uber.deliveries) == ("quoted", [])


@pytest.mark.parametrize("is_database_lost", [False, True])
@pytest.mark.parametrize("is_confirmed", [False, True])
def test_a_backup_from_before_the_booking_books_no_second(
    uber, house, code, command, mailbot, home, tmp_path, open_accounts, empty_database, is_confirmed, is_database_lost
):
    if is_confirmed:
        uber.before(BOOK, hang_up)
        house.refused(command)
    mailbot("backup", tmp_path / "saved.db")
    house.do(command)
    if is_database_lost:
        house.account.database.close()
        for file in home.glob(f"{DATABASE_FILE}*"):
            file.unlink()
        shutil.copy(empty_database, home)
    mailbot("restore", tmp_path / "saved.db")
    with later(90):
        assert uber.deliveries[0]["tracking_url"] in mailbot("do", command).stdout
    assert (len(uber.deliveries), Household(open_accounts().choose()).card(code).pickup.status) == (1, "pending")


def test_forget_erases_places_token_and_jobs(uber, house, command, mailbot):
    house.do(command)
    mailbot("forget", "--yes")
    secrets = house.account.courier_secrets
    assert (secrets.places(), secrets.token(), house.account.courier_jobs.all()) == ({}, None, [])
