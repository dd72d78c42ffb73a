"""How well the reader does on generated full-size mail, and which layout features its misses go with."""

import argparse
import re
import sys
from collections import Counter
from zoneinfo import ZoneInfo

from benchmarks.tally import Tally
from mailbot.reading.reader import read_mail
from tests.shop_mail.generator import SENT, sample

ZONE = ZoneInfo("America/New_York")
MAILS = 400
_CHARGES = ("discount", "tax", "postage")


def checks(mail):
    """(measure, is right, what was found and wanted) for all that this mail settles."""
    reading = read_mail(mail.raw, ZONE, SENT)
    yield "found", len(reading.notices) == 1, f"{len(reading.notices)} orders: {reading.reason}"
    if not reading.notices:
        return
    notice = reading.notices[0]
    found = dict(notice) | dict(notice.charges) | {"type": reading.facts.type, "shop": reading.facts.merchant_domain}
    for name, wanted in mail.fields.items():
        is_right = (found[name] or None) == (wanted or None)
        about = f"{name} is {found[name]}, not {wanted}"
        yield "charges" if name in _CHARGES else "fields", is_right, about
        yield "not wrong", is_right or not found[name], about
    yield from _item_checks(mail.items, notice.items)


def _item_checks(wanted_items, found_items):
    left = list(found_items)
    for wanted in wanted_items:
        match = next((item for item in left if _is_same_item(wanted, item)), None)
        yield "items", match is not None, f"no {_shown(wanted)} among {[_shown(item) for item in left]}"
        if match:
            left.remove(match)
    are_all_bought = all(any(wanted.name in item.name for wanted in wanted_items) for item in found_items)
    yield "no false item", are_all_bought and len(found_items) <= len(wanted_items), [item.name for item in found_items]


def _is_same_item(wanted, item):
    rest = f"{item.name.replace(wanted.name, '')} {item.variant or ''}"
    return (
        wanted.name in item.name
        and all(re.search(rf"(?<![\w.]){re.escape(part)}(?!\w|\.\d)", rest) for part in wanted.variant)
        and (item.quantity, item.amount, item.final_sale) == (wanted.quantity, wanted.amount, wanted.final_sale)
    )


def _shown(item):
    return f"{item.name} ({item.variant}) x{item.quantity} {item.amount}{' final' if item.final_sale else ''}"


def measure(numbers=range(MAILS), **fixed):
    """The tally, and for each value of a feature how many mails have it and how many of those have a miss."""
    tally, having, missed = Tally(), Counter(), Counter()
    for number in numbers:
        mail = sample(number, **fixed)
        results = list(checks(mail))
        for name, is_right, about in results:
            tally.note(name, is_right, f"mail {number} ({mail.features['language']} {mail.features['type']}): {about}")
        having.update(mail.features.items())
        if not all(is_right for _, is_right, _ in results):
            missed.update(mail.features.items())
    return tally, having, missed


def _print_worst_features(having, missed, count):
    usual = sum(number for (name, _), number in missed.items() if name == "type") / count
    print(f"\n{usual:.0%} of the mails have a miss. The features most above that:")
    by_excess = sorted(missed, key=lambda key: (usual * having[key] - missed[key]) / having[key] ** 0.5)
    for name, value in by_excess[:12]:
        print(f"{missed[name, value]:>4} of {having[name, value]:<4} {name}={value}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fixed", nargs="*", metavar="FEATURE=VALUE", help="see tests/shop_mail/layouts.toml")
    parser.add_argument("-n", "--count", type=int, default=MAILS)
    parser.add_argument("--first", type=int, default=0, help="the first mail's number")
    parser.add_argument("-v", "--verbose", action="store_true", help="list each miss")
    parser.add_argument("--show", type=int, metavar="NUMBER", help="print that mail, as an .eml file")
    options = parser.parse_args()
    fixed = dict(pair.split("=") for pair in options.fixed)
    if options.show is not None:
        sys.stdout.buffer.write(sample(options.show, **fixed).raw)
        return
    tally, having, missed = measure(range(options.first, options.first + options.count), **fixed)
    tally.print(with_misses=options.verbose)
    _print_worst_features(having, missed, options.count)


if __name__ == "__main__":
    main()
