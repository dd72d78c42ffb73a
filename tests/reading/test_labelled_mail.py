"""The labelled mail of the accuracy benchmark. A misread mail goes there, and needs no new test code."""

import pytest

from benchmarks import accuracy

KNOWN_MISSES = (accuracy.LABELLED / "known_misses.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.slow
@pytest.mark.parametrize("folder", accuracy.SETS, ids=lambda folder: folder.name)
def test_labelled_mail_gives_the_labelled_cards(folder):
    tally = accuracy.measure([folder])
    assert tally.checks["never late"]
    assert [miss for miss in tally.misses() if miss not in KNOWN_MISSES] == []
