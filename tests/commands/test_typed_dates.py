import pytest

from mailbot.commands.typed_dates import Dates, Leaning, UnclearDateError
from tests.household import TODAY

BACK, FROM_TODAY, AFTER_TODAY = Leaning


@pytest.mark.parametrize(
    ("typed", "leaning", "expected"),
    [
        ("2026-04-02", FROM_TODAY, "2026-04-02"),
        ("2026–04–02", FROM_TODAY, "2026-04-02"),
        ("Apr 2", FROM_TODAY, "2026-04-02"),
        ("APRIL 2nd, 2027", FROM_TODAY, "2027-04-02"),
        ("the 2nd of April", FROM_TODAY, "2026-04-02"),
        ("Thu 2 Apr", FROM_TODAY, "2026-04-02"),
        ("Mar 25", FROM_TODAY, "2026-03-25"),
        ("2. Mai", FROM_TODAY, "2026-05-02"),
        ("1er août", FROM_TODAY, "2026-08-01"),
        ("2 de abril", FROM_TODAY, "2026-04-02"),
        ("2.4.2026", FROM_TODAY, "2026-04-02"),
        ("4/30", FROM_TODAY, "2026-04-30"),
        ("30/4/26", FROM_TODAY, "2026-04-30"),
        ("Jan 30", FROM_TODAY, "2027-01-30"),
        ("Mar 10", FROM_TODAY, "2026-03-10"),
        ("Dec 30", BACK, "2025-12-30"),
        ("friday", FROM_TODAY, "2026-03-20"),
        ("friday", AFTER_TODAY, "2026-03-27"),
        ("friday", BACK, "2026-03-20"),
        ("last friday", BACK, "2026-03-13"),
        ("Monday", BACK, "2026-03-16"),
        ("next mon", FROM_TODAY, "2026-03-23"),
        ("Montag", FROM_TODAY, "2026-03-23"),
        ("yesterday", BACK, "2026-03-19"),
        ("3 days ago", BACK, "2026-03-17"),
        ("a week", AFTER_TODAY, "2026-03-27"),
        ("in two days", AFTER_TODAY, "2026-03-22"),
    ],
)
def test_reads_dates_as_people_write_them(typed, leaning, expected):
    assert str(Dates(TODAY).read(typed, leaning)) == expected


@pytest.mark.parametrize("typed", ["04/03", "4-3-2026", "Feb 30", "2026-13-01", "0001-01-01", "Monday 2 April"])
def test_refuses_a_date_that_names_no_day_or_two(typed):
    with pytest.raises(UnclearDateError):
        Dates(TODAY).read(typed, FROM_TODAY)


@pytest.mark.parametrize("typed", ["4821", "K7Q", "shoes 3", "3", "soon", ""])
def test_other_words_are_no_date(typed):
    assert Dates(TODAY).read(typed, FROM_TODAY) is None
