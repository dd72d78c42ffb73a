"""For each measure of accuracy, what was checked and whether it was right."""

from collections import defaultdict


class Tally:
    def __init__(self):
        self.checks = defaultdict(list)

    def note(self, measure, is_right, about):
        self.checks[measure].append((bool(is_right), about))

    def share(self, measure):
        return sum(is_right for is_right, _ in self.checks[measure]) / len(self.checks[measure])

    def misses(self):
        return [f"{name}: {about}" for name, checks in self.checks.items() for right, about in checks if not right]

    def print(self, *, with_misses=False):
        if with_misses:
            print(*self.misses(), sep="\n")
        for name, checks in sorted(self.checks.items()):
            print(f"{name:<20}{self.share(name):>7.1%} of {len(checks)}")
