"""How many 60 KB HTML mails the reader gets through in a second of one core, and how that grows with size."""

import time
from zoneinfo import ZoneInfo

from benchmarks.synthetic import purchases
from mailbot.reading.facts import Outcome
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
            raise SystemExit("A purchase was not read as one, so the timing means nothing.")
    return min(rounds) / len(mails)


def main():
    for mails in (list(purchases(200)), list(purchases(20, filler_rows=710))):
        kilobytes = sum(len(raw) for raw, _ in mails) / len(mails) / 1000
        seconds = seconds_per_mail(mails)
        print(f"Reading {kilobytes:.0f} KB HTML mail: {1 / seconds:.0f} a second, {seconds * 1000:.1f} ms each")


if __name__ == "__main__":
    main()
