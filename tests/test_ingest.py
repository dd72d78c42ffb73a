import logging
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mailbot.domain.decision import Decision, Purchase
from tests.mails import noon
from tests.orders.readings import cancelled, day, delivered, ordered, refunded, shipped, window

TODAY = day(10)
_addresses = (f"shopper{number}@example.com" for number in count())


def record(account, *readings):
    account.mails.record(readings, noon(TODAY))
    return account.ledger.cards(TODAY)


def decide(account, action, *about, **fields):
    refs = tuple(ref for card in about for ref in card.refs)
    account.ledger.decide(Decision(action=action, made_on=TODAY, refs=refs, **fields))
    return account.ledger.cards(TODAY)


def without_names(cards):
    return [{k: v for k, v in card.public().items() if k not in ("order_key", "code")} for card in cards]


@st.composite
def any_mail(draw):
    """Few shops, ids and parcels, so that they collide in every way."""
    build = draw(st.sampled_from([ordered, shipped, delivered, cancelled, refunded]))
    carrier = build in (shipped, delivered) and draw(st.booleans())
    return build(
        draw(st.integers(1, 45)),
        None if carrier else draw(st.sampled_from([None, "1", "2", "3"])),
        *draw(st.lists(st.sampled_from("ABC"), min_size=int(carrier), max_size=2, unique=True)),
        shop=draw(st.sampled_from(["alder.example", "birch.example"])),
        carrier=carrier,
        items=draw(st.lists(st.sampled_from(["Lamp", "Rug"]), max_size=2, unique=True)),
        windows=draw(st.lists(st.builds(window, st.sampled_from([14, 30])), max_size=1)),
    )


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
    account.ledger.undo()
    assert account.ledger.cards(TODAY) == apart


def test_undo_takes_back_a_whole_command_or_the_last_decision_on_one_card(account):
    one, two = record(account, ordered(2, "1"), ordered(1, "2"))
    both = [Decision(action="returned", made_on=TODAY, refs=card.refs) for card in (one, two)]
    account.ledger.decide(*both)
    assert account.ledger.undo() == both
    account.ledger.decide(*both)
    account.ledger.undo(one)
    assert [card.status for card in account.ledger.cards(TODAY)] == ["active", "returned"]


def test_an_added_purchase_is_a_card_with_the_users_date(account):
    purchase = Purchase(merchant_name="Corner shop", item="Umbrella", amount=15, currency="USD")
    account.ledger.decide(Decision(action="add", made_on=TODAY, refs=["added-1"], purchase=purchase, day=day(14)))
    (card,) = account.ledger.cards(TODAY)
    assert (card.item_summary, card.deadline_source, card.days_remaining) == ("Umbrella", "user", 4)


def test_a_failed_transaction_leaves_no_trace(account):
    (card,) = record(account, ordered(1, "1"))

    def fail_after_deciding():
        with account.ledger.transaction():
            decide(account, "returned", card)
            raise RuntimeError

    with pytest.raises(RuntimeError):
        fail_after_deciding()
    assert decide(account, "note", card, text="still here")[0].status == "active"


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
