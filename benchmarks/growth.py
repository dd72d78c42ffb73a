"""What ten times the orders cost: 5,000 against 500. The mails are light, so that the bookkeeping counts."""

import json
import pickle
from contextlib import closing
from datetime import UTC, datetime

from benchmarks.rig import MAILBOT, Row, peak_megabytes, rig_with, seconds_until
from benchmarks.synthetic import light, purchases
from tests.household import owner_mail

MOST_MEGABYTES = {500: 120, 5000: 200}
ROUNDS = 9


def ten_times_the_orders():
    costs = []
    for orders, most in MOST_MEGABYTES.items():
        with rig_with(purchases(2 * orders, light)) as rig:
            peak = _first_scan(rig, orders)
            yield Row(f"The worker's peak memory, {orders:,} orders", f"{peak:.0f} MB", f"{most} MB", peak <= most)
            costs.append(costs_of(rig, orders))
    for kind, small in costs[0].items():
        big, most = costs[1][kind], 10 if kind == "Listing" else 1.3
        figure = f"{big / small:.2f}× ({small * 1000:.0f} and {big * 1000:.0f} ms)"
        yield Row(f"{kind}, 5,000 orders against 500", figure, f"{most}×", big / small <= most)


def costs_of(rig, orders):
    file = rig.server.folder / "news"
    file.write_bytes(pickle.dumps(list(_news(rig, orders))))
    listing = min(float(rig.run("-m", "benchmarks.listing").output) for _ in range(3))
    return json.loads(rig.run("-m", "benchmarks.changes", str(file)).output) | {"Listing": listing}


def _first_scan(rig, orders):
    """Returns the peak memory of a worker with its API, up to and with its first digest."""
    with rig.started(*MAILBOT, "run") as worker:
        seconds_until(lambda: rig.server.smtp.accepted, most=600)
        peak = peak_megabytes(worker.pid)
    with closing((account := rig.account()).database):
        if len(account.orders.keys()) != orders:
            raise RuntimeError("The scan missed orders")
    return peak


def _news(rig, first):
    digest = rig.server.sent[0]
    for number in range(first, first + ROUNDS):
        item = "Lamp " + "".join(chr(ord("k") + int(digit)) for digit in str(number))
        yield "One new mail", "INBOX", light(number, "confirmation", datetime.now(UTC), item)
        for kind, command in (
            ("A command by order number", f"snooze {100_000 + number}"),
            ("A command by words", f"keep {item}"),
            ("`add`", f"add shop{number % 100}.example, Umbrella"),
        ):
            yield kind, "Sent", owner_mail(command, to=digest)
