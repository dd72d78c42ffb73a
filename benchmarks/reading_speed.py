"""How many 60 KB HTML mails the reader gets through in a second of one core."""

import time
from zoneinfo import ZoneInfo

from benchmarks.rig import Row
from benchmarks.synthetic import USUAL, WORDY, purchases
from mailbot.domain.reading import Outcome
from mailbot.reading.reader import read_mail

ZONE = ZoneInfo("America/New_York")
ROUNDS = 5


def seconds_per_mail(mails):
    """CPU time of the best round, so that other work on the machine and the loading of the phrases do not count."""
    rounds = []
    for _ in range(ROUNDS):
        start = time.process_time()
        readings = [read_mail(raw, ZONE, received) for raw, received in mails]
        rounds.append(time.process_time() - start)
        if any(reading.outcome is not Outcome.ORDER for reading in readings):
            raise RuntimeError("A purchase was not read as one, so the timing means nothing")
    return min(rounds) / len(mails)


def reading_alone():
    for what, shape in (("usual", USUAL), ("wordy", WORDY)):
        rate = 1 / seconds_per_mail(list(purchases(200, shape)))
        yield Row(f"Reading {what} purchases, on one core", f"{rate:.0f} mails/s", "200 mails/s", rate >= 200)
