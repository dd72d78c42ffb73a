"""Every measure in turn, or those named, as a Markdown table. It exits with 1 if a target is missed."""

import sys

import pytest

from benchmarks import accuracy, backfill, generated, growth
from benchmarks.reading_speed import reading_alone
from benchmarks.rig import rig_with
from benchmarks.running import reply_during_scan, running_worker
from benchmarks.synthetic import purchases, wordy


def usual_mailbox():
    with rig_with(purchases(backfill.PURCHASES)) as rig:
        yield from backfill.against_the_bare_script(rig, "usual purchases", 0.5)
        yield from backfill.listing(rig)
        yield from backfill.many_passes(rig)
        yield from running_worker(rig)


def wordy_mailbox():
    with rig_with(purchases(backfill.PURCHASES, wordy)) as rig:
        yield from backfill.against_the_bare_script(rig, "wordy purchases", 0.7)
        yield from reply_during_scan(rig)


MEASURES = {
    "reading": reading_alone,
    "usual": usual_mailbox,
    "wordy": wordy_mailbox,
    "big": backfill.among_other_mail,
    "growth": growth.ten_times_the_orders,
}
ON_REQUEST = ("big",)  # it takes longer than all the others


def main(names):
    if unknown := set(names) - MEASURES.keys():
        sys.exit(f"There is no measure {unknown.pop()}: choose from {', '.join(MEASURES)}.")
    if not names:
        print("Labelled mail")
        accuracy.main()
        print("\nGenerated mail")
        generated.measure()[0].print()
    print("\n| Measure | Figure | Target | Met |\n|---|---|---|---|", flush=True)
    missed = 0
    for name in names or (name for name in MEASURES if name not in ON_REQUEST):
        for row in MEASURES[name]():
            print(f"| {row.measure} | {row.figure} | {row.target} | {'yes' if row.is_met else 'no'} |", flush=True)
            missed += not row.is_met
    if missed:
        sys.exit(f"Targets missed: {missed}.")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except pytest.skip.Exception as missing_program:
        sys.exit(str(missing_program))
