"""The courier's commands, against the stand-in on loopback."""

import json
import logging
from datetime import UTC, datetime

import pytest

from mailbot.commands.courier_answers import tend_courier
from mailbot.commands.replies import MOST_FRUITLESS
from mailbot.domain.item import LineItem
from tests.courier.stand_in import BOOK, CANCEL, DEPOT, HOME, QUOTE, confirmation_in, hang_up, refusal
from tests.household import html_of, owner_mail, text_of


def book(house, code):
    return house.do(confirmation_in(house.do(f"pickup {code}").text)).text


def news(house):
    tend_courier(house.account, datetime.now(UTC), at_once=True)
    return [mail["Subject"] for mail in house.send()]


def answer_to(house, text, to):
    house.hand_in(owner_mail(text, to=to))
    tend_courier(house.account, house.at(0, "09:00"))
    (answer,) = house.send()
    return answer


@pytest.fixture
def connected(monkeypatch):
    monkeypatch.setenv("MAILBOT_ADDRESS", "sam@example.com")
    monkeypatch.setenv("MAILBOT_PASSWORD", "unused")


def test_without_credentials_it_is_offered_nowhere(house):
    code = house.buy()
    said = [house.say(text).text for text in ("help", f"return {code}", f"show {code}", f"pickp {code}", "confrim")]
    assert not any(word in " ".join(said).lower() for word in ("courier", "pickup", "confirm ", "uber"))
    assert "No courier is set up" in house.refused(f"pickup {code}")
    assert house.card(code).public()["pickup"] is None


def test_a_quote_books_nothing_and_its_confirmation_books_once(uber, house, code):
    assert "→ confirm CODE" in house.do("help").text
    quote = house.do(f"pickup {code}").text
    assert all(words in quote for words in ("$8.99", "should arrive by", "shop's label", "400 Main St"))
    assert house.card(code).public()["pickup"] == {
        "status": "quoted",
        "fee": "8.99",
        "currency": "USD",
        "tracking_url": None,
    }
    assert not uber.deliveries
    first, second = (house.do(confirmation_in(quote).lower()).text for _ in range(2))
    (delivery,) = uber.deliveries
    assert all(delivery["tracking_url"] in text and "may cost money" in text for text in (first, second))
    assert house.card(code).pickup.status == "pending"
    assert f"cancel pickup {code}" in house.refused(f"pickup {code}")
    assert (len(uber.tokens), uber.count(BOOK)) == (1, 1)
    assert not any(word in json.dumps(uber.calls) for word in ("jacket", "Alder", "sam@"))


@pytest.mark.parametrize(
    "words",
    ["yes", "ok, thanks", "Yes please, book it", "confirm", "go ahead", "{}?", "don't {}", "{} tomorrow", "if so, {}"],
)
def test_other_words_book_nothing_and_are_told_so(uber, house, code, words):
    quote = answer_to(house, f"pickup {code}", house.digest())
    command = confirmation_in(text_of(quote))
    assert command.replace(" ", "%20") in html_of(quote)
    answer = answer_to(house, words.format(command), quote)
    assert (confirmation_in(text_of(answer).rpartition("Only")[2]), uber.deliveries) == (command, [])


def test_an_auto_responder_is_cut_off_while_a_quote_is_open_too(uber, house, code):
    quote = answer_to(house, f"pickup {code}", house.digest())
    for _ in range(MOST_FRUITLESS + 3):
        house.hand_in(owner_mail("I am away until further notice.", to=quote))
    tend_courier(house.account, house.at(0, "09:00"))
    assert len(house.send()) == MOST_FRUITLESS


def test_a_reply_with_other_commands_gets_one_answer_for_all(uber, house, code):
    lamp = house.buy("Desk lamp")
    answer = text_of(answer_to(house, f"keep {lamp}\npickup {code}\nnonsense", house.digest()))
    assert all(words in answer for words in ("Marked as kept", "Desk lamp", "$8.99", "did not understand"))


def test_a_quote_warns_of_a_fee_above_the_refund_and_of_a_closed_window(uber, house, code):
    assert "Careful" not in house.do(f"pickup {code}").text
    quote = house.do(f"pickup {house.buy('Socks', price='6', left=-2)}").text
    assert "more than the refund of $6" in quote
    assert "may refuse it. The window closed" in quote


def test_places_are_asked_for_chosen_and_forgotten(uber, house):
    code = house.buy("Back to school bag")
    assert "place home:" in house.refused(f"pickup {code}")
    house.do(f"{HOME}\n{DEPOT}\n{DEPOT.replace('depot', 'UPS Store').replace('400', '77')}")
    assert f'"pickup {code} to UPS Store"' in house.refused(f"pickup {code}")
    assert "No place is saved" in house.refused(f"pickup {code} to the moon")
    assert "77 Main St" in house.do("Pick up back to school bag to the ups store").text
    house.do("place ups store forget")
    assert "400 Main St" in house.do("pickup back to school bag").text


def test_a_newer_quote_takes_the_place_of_the_older(uber, house, code):
    old, new = (confirmation_in(house.do(f"pickup {code}").text) for _ in range(2))
    assert "no longer holds" in house.refused(old)
    house.do(new)
    assert len(uber.deliveries) == 1


def test_the_user_hears_of_each_step_once_and_only_the_items_that_went_are_returned(connected, uber, house, code):
    items = [LineItem(name="Mug", quantity=3, amount=30), LineItem(name="Tray", amount=20)]
    code = house.buy(items=items, price="50")
    house.do(f"return {code} 2 mugs")
    book(house, code)
    house.do(f"return {code} tray")
    heard = []
    for status in ("pickup", "pickup_complete", "dropoff", "delivered", "delivered"):
        uber.reach(status)
        heard += [subject.partition(":")[0] for subject in news(house)]
    assert heard == ["The courier has collected the parcel", "The courier has delivered the parcel"]
    card = house.card(code)
    assert [(item.status, item.sent_back) for item in card.items] == [("open", 2), ("returning", 0)]


@pytest.mark.parametrize(("status", "words"), [("canceled", "is cancelled"), ("returned", "brought it back")])
def test_a_delivery_that_fails_leaves_the_order_open_for_another(connected, uber, house, code, status, words):
    book(house, code)
    uber.reach(status)
    (subject,) = news(house)
    assert (words in subject, house.card(code).status, house.card(code).pickup.status) == (True, "active", status)
    book(house, code)
    assert len(uber.deliveries) == 2


def test_undo_points_to_cancel_pickup_which_cancels_at_once(uber, house, code):
    house.do(f"return {code}")
    book(house, code)
    house.do(f"note {code} in the hall\nundo")
    assert all(f'"cancel pickup {code}"' in house.refused(text) for text in ("undo", f"undo {code}"))
    assert "is cancelled" in house.do(f"cancel pickup {code}").text
    assert uber.deliveries[0]["status"] == "canceled"
    assert "no courier to cancel" in house.refused(f"cancel pickup {code}")


def test_a_cancellation_is_tried_again_if_unanswered_and_refused_if_too_late(connected, uber, house, code):
    book(house, code)
    uber.before(CANCEL, hang_up)
    assert "not cancelled yet" in house.refused(f"cancel pickup {code}")
    assert news(house) == ["The courier is cancelled: Wool jacket"]
    book(house, code)
    uber.reach("dropoff")
    assert "can no longer cancel" in house.refused(f"cancel pickup {code}")
    assert (house.card(code).pickup.status, news(house)) == ("dropoff", [])


@pytest.mark.parametrize(
    ("status", "name", "advice", "code_holds"),
    [
        (400, "invalid_params", "save the right one", False),
        (400, "unknown_location", "cannot find", False),
        (400, "address_undeliverable", "nearer drop-off place", False),
        (402, "customer_suspended", "Check its billing", True),
        (403, "customer_blocked", "Ask Uber's support", True),
        (429, "customer_limited", "Wait ten minutes", True),
        (503, "couriers_busy", "Try again in a few minutes", True),
    ],
)
def test_each_refusal_names_a_next_step(uber, house, code, status, name, advice, code_holds):
    for call in (QUOTE, BOOK):
        uber.before(call, refusal(status, name))
    assert advice in house.refused(f"pickup {code}")
    command = confirmation_in(house.do(f"pickup {code}").text)
    assert advice in house.refused(command)
    assert not uber.deliveries
    assert house.say(command).ok is code_holds
    assert len(uber.deliveries) == code_holds


def test_a_revoked_token_is_renewed_and_refused_credentials_are_named(uber, house, code):
    house.do(f"pickup {code}")
    uber.tokens.clear()
    house.do(f"pickup {code}")
    uber.tokens, uber.client_secret = [], "another"
    assert "MAILBOT_UBER_CLIENT_SECRET" in house.refused(f"pickup {code}")


def test_no_place_or_token_is_stored_or_logged_in_the_clear(uber, house, home, caplog):
    caplog.set_level(logging.DEBUG, "mailbot")
    code, digest = house.buy(), house.digest()
    assert "12 Oak St" in text_of(answer_to(house, HOME, digest))
    quote = answer_to(house, f"{DEPOT}\npickup {code}", digest)
    answer_to(house, confirmation_in(text_of(quote)), quote)
    stored = b"".join(file.read_bytes() for file in home.iterdir()).decode("latin-1") + caplog.text
    assert len(uber.deliveries) == 1
    assert not [each for each in ("Oak St", "Main St", "5550142", uber.client_secret, *uber.tokens) if each in stored]


def test_the_shell_makes_the_calls_and_follows_the_courier(uber, code, mailbot):
    mailbot("do", confirmation_in(mailbot("do", f"pickup {code}").stdout))
    uber.reach("delivered")
    assert "Returned, refund awaited. Delivered by courier." in mailbot("do", "list").stdout
    header, row = mailbot("orders", "--csv").stdout.splitlines()
    assert header.endswith(",pickup")
    assert row.endswith(f",delivered 8.99 USD {uber.deliveries[0]['tracking_url']}")
