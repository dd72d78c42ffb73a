"""First scans, passes with nothing new, and both in a big mailbox."""

import json

from benchmarks.rig import MAILBOT, Row, rig_with
from benchmarks.synthetic import others, purchases

PURCHASES, OTHERS = 1000, 100_000
ROUNDS = 2


def first_scan(rig, cards):
    """A scan that is quick because it misses orders must not count."""
    rig.forget()
    cost = rig.run(*MAILBOT, "run", "--once")
    orders = json.loads(rig.run(*MAILBOT, "orders", "--json").output)
    if (dated := sum(bool(order["delivery_date"] and order["return_by_date"]) for order in orders)) != cards:
        raise RuntimeError(f"The scan gave {dated} delivered cards with a deadline, not {cards}")
    return cost


def passes(rig, number):
    cost = rig.run("-m", "benchmarks.passes", str(number))
    return json.loads(cost.output) | {"bodies": cost.bodies}


def against_the_bare_script(rig, what, least):
    rounds = [(rig.run("-m", "benchmarks.bare"), first_scan(rig, PURCHASES // 2)) for _ in range(ROUNDS)]
    bare, bot = (PURCHASES / min(cost.seconds for cost in costs) for costs in zip(*rounds, strict=True))
    figure = f"{bot / bare:.2f} of its rate ({bot:.0f} and {bare:.0f} mails/s)"
    yield Row(f"First scan of 1,000 {what}, against the bare script", figure, f"{least}", bot / bare >= least)


def listing(rig):
    seconds = min(rig.run(*MAILBOT, "orders").seconds for _ in range(3))
    yield Row("`mailbot orders` with 500 cards", f"{seconds:.2f} s", "under 1 s", seconds < 1)


def many_passes(rig):
    growth = passes(rig, 300)["growth"]
    yield Row("Memory over 300 passes", f"{growth:+.1f} MB", "not growing (under 2 MB)", growth < 2)


def among_other_mail():
    with rig_with(purchases(PURCHASES)) as rig:
        first_scan(rig, PURCHASES // 2)
        small = passes(rig, 50)
        rig.fill(others(OTHERS))
        cost = first_scan(rig, PURCHASES // 2)
        big = passes(rig, 50)
    share = (cost.bodies - PURCHASES) / OTHERS
    figure = f"{cost.bodies - PURCHASES} ({share:.2%}), in a scan of {cost.seconds:.0f} s"
    yield Row("Among 100,000 other mails: their bodies fetched", figure, "under 1%", share < 0.01)
    yield Row("Peak memory of that scan", f"{cost.peak_megabytes:.0f} MB", "under 250 MB", cost.peak_megabytes < 250)
    bodies = small["bodies"] + big["bodies"]
    yield Row("A pass with nothing new: bodies fetched", str(bodies), "none", bodies == 0)
    for what, key in (("Its CPU time in the bot", "cpu"), ("Its time with the server's", "seconds")):
        figure, is_flat = f"{small[key] * 1000:.0f} ms and {big[key] * 1000:.0f} ms", big[key] < 2 * small[key]
        yield Row(f"{what}, among 1,000 and 101,000 mails", figure, "independent (under twice)", is_flat)
