from datetime import date
from decimal import Decimal

import pytest

from mailbot.domain.policy import LastDay, Window
from mailbot.reading import evidence
from mailbot.reading.reader import examine
from tests import mails
from tests.reading.helpers import SENT, ZONE


def examined(policy):
    return examine(mails.confirmation(on=SENT, policy=policy), ZONE, mails.noon(SENT))


DOCUMENT = examined("Keep it or not: you get thirty days, until April 1. The warranty lasts 90 days.").document


@pytest.mark.parametrize(
    ("days", "quote", "fault"),
    [
        (30, "you get  thirty days", None),
        (30, "you get 30 days", "not a passage"),
        (60, "you get thirty days", "not written"),
        (90, "lasts 90 days", "something other"),
        (30, "you get thirty days" * 20, "too long"),
    ],
)
def test_a_window_needs_a_literal_quote_with_its_number_and_no_lookalike(days, quote, fault):
    found = evidence.window_fault(Window(days=days, quote=quote), DOCUMENT)
    assert fault in found if fault else found is None


def test_a_last_day_must_be_written_in_its_quote():
    assert evidence.last_day_fault(LastDay(day=date(2026, 4, 1), quote="until April 1"), DOCUMENT) is None
    assert evidence.last_day_fault(LastDay(day=date(2026, 4, 2), quote="until April 1"), DOCUMENT)
    assert evidence.last_day_fault(LastDay(day=date(2027, 4, 1), quote="until April 1"), DOCUMENT)


def test_an_amount_must_be_written_in_the_mail():
    assert evidence.amount_is_written(Decimal(120), DOCUMENT)
    assert not evidence.amount_is_written(Decimal(12), DOCUMENT)


def test_only_talk_of_returns_that_the_rules_do_not_understand_is_left_open():
    unclear = "April 9 is when the returns desk stops listening."
    assert examined(unclear).open_passage == unclear
    assert examined("Returns take 10 days to process.").open_passage is None
    assert examined(mails.POLICY).open_passage is None
