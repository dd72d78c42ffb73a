"""Every measure in turn. The speed table comes out as Markdown, and the exit code says whether all targets are met."""

import subprocess
import sys

import pytest

from benchmarks import backfill
from benchmarks.rig import rig_with
from benchmarks.running import running_worker
from benchmarks.synthetic import purchases


def speed_rows():
    with rig_with(purchases(backfill.PURCHASES)) as rig:
        yield from backfill.against_the_bare_script(rig)
        yield from backfill.listing(rig)
        yield from backfill.many_passes(rig)
        yield from backfill.among_other_mail(rig)
        yield from running_worker(rig)
    yield from backfill.ten_times_as_much()


def main():
    for module in ("accuracy", "reading_speed"):
        subprocess.run([sys.executable, "-m", f"benchmarks.{module}"], check=True)
    print("\n| Measure | Figure | Target | Met |\n|---|---|---|---|", flush=True)
    missed = 0
    for row in speed_rows():
        print(f"| {row.measure} | {row.figure} | {row.target} | {'yes' if row.is_met else 'NO'} |", flush=True)
        missed += not row.is_met
    sys.exit(f"Targets missed: {missed}" if missed else 0)


if __name__ == "__main__":
    try:
        main()
    except pytest.skip.Exception as missing_program:
        sys.exit(str(missing_program))
