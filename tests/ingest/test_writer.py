import logging
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import event

from mailbot.domain.decision import AddedPurchase, Decision
from mailbot.domain.notice import Notice
from mailbot.domain.reading import Outcome, Reading
from tests.ingest.strategies import any_mail, without_names
from tests.mails import noon
from tests.orders.readings import day, delivered, ordered, reading, refunded, shipped

TODAY = day(10)
_addresses = (f"shopper{number}@example.com" for number in count())


def record(account, *readings):
    account.ingest.record(readings, noon(TODAY))
    return account.cards(TODAY)


def decide(account, action, *about, **fields):
    refs = tuple(ref for card in about for ref in card.refs)
    account.ingest.decide(Decision(action=action, made_on=TODAY, refs=refs, **fields))
    return account.cards(TODAY)


@pytest.mark.slow
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(mail=st.lists(any_mail(), min_size=1, max_size=10), data=st.data())
def test_any_order_or_repetition_of_mail_gives_the_same_cards_and_every_code_stays_valid(open_accounts, mail, data):
    accounts = open_accounts()
    at_once, one_by_one = (accounts.choose(next(_addresses), create=True) for _ in range(2))
    arrivals = data.draw(st.permutations(mail + data.draw(st.lists(st.sampled_from(mail), max_size=3))))
    seen = [record(one_by_one, reading) for reading in arrivals]
    assert without_names(seen[-1]) == without_names(record(at_once, *mail))

    valid = {name for card in seen[-1] for name in (card.code, *card.former_names)}
    assert {card.code for cards in seen for card in cards} <= valid
    accounts.erase(at_once)
    accounts.erase(one_by_one)


def test_a_decision_and_a_code_follow_a_parcel_into_its_order(account):
    (parcel,) = record(account, delivered(5, None, "P1", carrier=True))
    decide(account, "note", parcel, text="in the shed")
    record(account, ordered(1, "1001"))
    (card,) = record(account, shipped(2, "1001", "P1"))
    assert card.notes == "in the shed"
    assert {parcel.code, parcel.order_key} <= set(card.former_names)


def test_a_decision_stays_behind_when_a_hint_moves_to_another_order(account):
    (first,) = record(account, ordered(1, "1"), shipped(3, None, "P1"))
    decide(account, "returned", first)
    cards = record(account, delivered(5, "2", "P1"))
    assert {card.order_id: card.status for card in cards} == {"1": "returned", "2": "active"}


def test_undoing_a_merge_gives_both_codes_back(account):
    apart = record(account, ordered(2, "1"), ordered(1, "2"))
    (merged,) = decide(account, "merge", *apart)
    assert {card.code for card in apart} <= {merged.code, *merged.former_names}
    account.ingest.undo()
    assert account.cards(TODAY) == apart


def test_undo_takes_back_a_whole_command_or_the_last_decision_on_one_card(account):
    one, two = record(account, ordered(2, "1"), ordered(1, "2"))
    both = [Decision(action="returned", made_on=TODAY, refs=card.refs) for card in (one, two)]
    account.ingest.decide(*both)
    assert account.ingest.undo() == both
    account.ingest.decide(*both)
    account.ingest.undo(one.all_refs)
    assert [card.status for card in account.cards(TODAY)] == ["active", "returned"]


def test_an_added_purchase_is_a_card_with_the_users_date(account):
    purchase = AddedPurchase(merchant_name="Corner shop", item="Umbrella", amount=15, currency="USD")
    account.ingest.decide(Decision(action="add", made_on=TODAY, refs=["added-1"], purchase=purchase, day=day(14)))
    (card,) = account.cards(TODAY)
    assert (card.item_summary, card.deadline_source, card.days_remaining) == ("Umbrella", "user", 4)


def test_a_failed_transaction_leaves_no_trace(account):
    (card,) = record(account, ordered(1, "1"))

    def fail_after_deciding():
        with account.transaction():
            decide(account, "returned", card)
            raise RuntimeError

    with pytest.raises(RuntimeError):
        fail_after_deciding()
    assert decide(account, "note", card, text="still here")[0].status == "active"


@pytest.mark.slow
def test_codes_stay_unique_past_the_short_ones(account):
    cards = record(account, *(ordered(1, str(number)) for number in range(3000)))
    assert len({card.code for card in cards}) == 3000


def test_each_mail_logs_one_decision(account, caplog):
    mail = [
        ordered(1, "1"),
        shipped(2, "1", "P1"),
        delivered(4, None, "P1", carrier=True),
        ordered(3, shop="b.example"),
    ]
    with caplog.at_level(logging.INFO, "mailbot"):
        record(account, *mail)
        record(account, *mail, refunded(5, "9"))
    decisions = sorted(line.split(", ")[1].partition(":")[0] for line in caplog.messages)
    assert decisions == ["MERGE_BY_ORDER_ID", "MERGE_BY_TRACKING", "NEW_ORDER", "NO_ORDER", "TEMP_ORDER_KEY"]


def read_as(mail, *order_ids, **fields):
    """The same confirmation, as a reader that finds these orders in it sees it."""
    notices = [Notice(order_id=order_id, **fields) for order_id in order_ids]
    return reading("confirmation", 1, *notices).model_copy(update={"mail_id": mail})


@pytest.mark.parametrize(
    ("readings", "dismissed"),
    [
        ([["A"], ["A", "B"]], {"A"}),
        ([["A"], ["B", "A"]], {"A"}),
        ([["A", "B"], ["A"]], {"A"}),
        ([["A", "B"], ["B"]], set()),
        ([["A", "B"], ["B"], ["B", "A"]], {"A"}),
        ([[None], ["A", "B"]], {"A"}),
        ([["misread"], ["A"]], {"A"}),
        ([["misread", "B"], ["B", "A"]], {"A"}),
    ],
)
def test_a_decision_and_a_code_stay_with_their_order_when_its_mail_is_read_again(account, readings, dismissed):
    first = next(card for card in record(account, read_as("m", *readings[0])) if card.order_id == readings[0][0])
    decide(account, "dismissed", first)
    for order_ids in readings[1:]:
        cards = record(account, read_as("m", *order_ids))
    assert {card.order_id for card in cards} == set(readings[-1])
    assert {card.order_id for card in cards if card.status == "dismissed"} == dismissed
    assert {card.order_id for card in cards if card.code == first.code} == dismissed


def test_a_decision_waits_while_its_mail_is_ignored_and_a_failed_reading_changes_nothing(account):
    (card,) = decide(account, "dismissed", *record(account, read_as("m", "A", "B"))[:1])[:1]
    before = account.cards(TODAY)
    assert record(account, Reading(mail_id="m", outcome=Outcome.UNREADABLE, reason="A test.")) == before
    assert record(account, Reading(mail_id="m", outcome=Outcome.IGNORED, reason="A test.")) == []
    assert card in record(account, read_as("m", "B", "A"))


def test_undo_on_one_order_of_a_mail_leaves_the_other_alone(account):
    decide(account, "dismissed", *record(account, read_as("m", "A")))
    second = next(card for card in record(account, read_as("m", "A", "B")) if card.order_id == "B")
    assert account.ingest.undo(second.all_refs) == []


def statements_of(account, action):
    statements = []

    def note(_connection, _cursor, statement, parameters, *_):
        statements.append((statement, parameters))

    event.listen(account.database.engine, "before_cursor_execute", note)
    action()
    event.remove(account.database.engine, "before_cursor_execute", note)
    return statements


def test_listing_cards_writes_nothing(account):
    account.ingest.record([ordered(1, "1"), shipped(2, "1", "P1")], noon(TODAY))
    statements = statements_of(account, lambda: account.cards(TODAY))
    assert {statement.split()[0] for statement, _ in statements} == {"BEGIN", "SELECT"}


def test_a_new_mail_loads_only_the_mail_of_its_order(account):
    own, *others = (ordered(1, str(number)) for number in range(20))
    record(account, own, *others)
    asked = str(statements_of(account, lambda: account.ingest.record([delivered(5, "0")], noon(TODAY))))
    assert [mail.mail_id for mail in (own, *others) if mail.mail_id in asked] == [own.mail_id]
