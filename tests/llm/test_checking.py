from datetime import UTC, date

import pytest

from mailbot.llm.checking import check
from mailbot.llm.questions import ModelAnswer
from mailbot.reading.reader import examine
from tests.mails import confirmation, noon


def proven(text, quote=None, **claims):
    document = examine(confirmation(on="2026-03-02", policy=text), UTC, noon("2026-03-02")).document
    return check(ModelAnswer(quote=quote or text, **claims), document)


@pytest.mark.parametrize(
    ("text", "quote", "days"),
    [
        ("Refunds for returns are paid within 14 days.", None, 14),
        ("Returns aside, our warranty lasts 365 days.", "lasts 365 days", 365),
        ("This wax keeps for 90 days.", None, 90),
        ("Return it within 30 days, or within 90 days as a member.", None, 90),
        ("Return it within 130 days.", "30 days.", 30),
    ],
)
def test_a_real_quote_that_proves_no_such_window_is_refused(text, quote, days):
    result = proven(text, quote, return_window_days=days)
    assert (result.window, len(result.faults)) == (None, 1)


@pytest.mark.parametrize(
    ("text", "claimed", "starts"),
    [
        ("Return it within one month of purchase.", "delivery", "order"),
        ("Return it within one month.", "delivery", None),
        ("Return it within one month.", "ship", "ship"),
    ],
)
def test_the_models_start_can_only_make_a_date_earlier(text, claimed, starts):
    window = proven(text, return_window_days=30, window_starts=claimed).window
    assert (window.days, window.months, window.starts) == (30, 1, starts)


@pytest.mark.parametrize(
    ("written", "claimed", "expected"),
    [("05/04/2026", "2026-05-04", date(2026, 4, 5)), ("2 April", "2031-04-02", date(2026, 4, 2))],
)
def test_the_rules_decide_which_day_a_written_date_is(written, claimed, expected):
    assert proven(f"Returns end on {written}.", return_by_date=claimed).last_day.day == expected
