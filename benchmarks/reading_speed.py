"""How many 60 KB HTML mails the reader gets through in a second of one core."""

import statistics
import time
from itertools import islice
from zoneinfo import ZoneInfo

from benchmarks.rig import Row
from benchmarks.synthetic import purchases, usual, wordy
from mailbot.domain.reading import Outcome
from mailbot.reading.reader import read_mail

ZONE = ZoneInfo("America/New_York")
ROUNDS, MAILS_A_ROUND = 5, 200


def seconds_per_mail(mails):
    """CPU time, so that other work on the machine does not count."""
    start = time.process_time()
    readings = [read_mail(raw, ZONE, received) for raw, received in mails]
    seconds = time.process_time() - start
    if any(reading.outcome is not Outcome.ORDER for reading in readings):
        raise RuntimeError("A purchase was not read as one, so the timing means nothing")
    return seconds / len(mails)


def reading_alone():
    """No mail is read twice. The median leaves out the first round's loading of the phrases."""
    for write in (usual, wordy):
        mails = purchases(ROUNDS * MAILS_A_ROUND, write)
        rate = 1 / statistics.median(seconds_per_mail(list(islice(mails, MAILS_A_ROUND))) for _ in range(ROUNDS))
        yield Row(f"Reading {write.__name__} purchases, on one core", f"{rate:.0f} mails/s", "200 mails/s", rate >= 200)
