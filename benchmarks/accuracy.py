"""How well the `mailbot` command reads the model-labelled mail in labelled/. `-v` lists each miss."""

import json
import os
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from benchmarks.tally import Tally
from tests import mails

LABELLED = Path(__file__).parent / "labelled"
SETS = sorted(path for path in LABELLED.iterdir() if path.is_dir())
SENT = date(2026, 3, 2)  # the day of the single mails, and of the confirmation that each sentence is put into


def _note_card(tally, label, card, about):
    for name, wanted in label.items():
        if name != "about":
            found = card.get("item_summary" if name == "item_words" else name)
            measure = "deadlines" if name == "return_by_date" and wanted else "fields"
            tally.note(measure, _is_same(name, wanted, found), f"{about}: {name} is {found}, not {wanted}")
    if "return_by_date" in label:
        found, wanted = card.get("return_by_date"), label["return_by_date"]
        tally.note("never late", not found or (wanted and found <= wanted), f"{about}: {found}, not {wanted}")


def _is_same(name, wanted, found):
    if not wanted or not found:
        return not wanted and not found
    if name == "item_words":
        return any(word.lower() in found.lower() for word in wanted)
    if name == "tracking_numbers":
        return set(wanted) == set(found)
    return Decimal(wanted) == Decimal(found) if name == "amount" else wanted == found


def mailbot(home, *arguments, settings=None):
    own = {"MAILBOT_HOME": str(home), "MAILBOT_USE_CATALOG": "false", "MAILBOT_TIMEZONE": "America/New_York"}
    outer = {name: value for name, value in os.environ.items() if not name.startswith(("MAILBOT_", "DATABASE_URL"))}
    command = [sys.executable, "-m", "mailbot", *map(str, arguments)]
    return subprocess.run(
        command, env=outer | own | (settings or {}), capture_output=True, text=True, check=True
    ).stdout


class RulesAlone:
    def explained(self, home, files):
        lines = mailbot(home, "explain", "--json", "--prompt", "--today", SENT, *files).splitlines()
        return [json.loads(line) for line in lines]

    def import_(self, home, path):
        mailbot(home, "import", path)


def _rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def _take_card(label, cards):
    """Removes and returns the card that shares the most of the label's keys."""

    def shared(card):
        names = ("order_id", "tracking_numbers", "amount", "merchant_domain")
        return [bool(label.get(name)) and _is_same(name, label[name], card[name]) for name in names]

    best = max(cards, key=shared, default=None)
    if best is None or not any(shared(best)):
        return {}
    cards.remove(best)
    return best


def score_single_mails(tally, folder, home, reader):
    labels = _rows(folder / "labels.jsonl")
    for label, answer in zip(labels, reader.explained(home, [folder / each["file"] for each in labels]), strict=True):
        about = f"{label['file']} is {answer['outcome']}"
        if "ignored" in label["outcome"]:
            tally.note("no false card", answer["outcome"] != "order" or "order" in label["outcome"], about)
            continue
        tally.note("found", answer["outcome"] in label["outcome"], about)
        if "email_type" in label:
            tally.note("type", answer["email_type"] == label["email_type"], f"{about}, {answer['email_type']}")
        for order in label.get("orders", ()):
            _note_card(tally, order, _take_card(order, answer["orders"]), label["file"])


def score_sentences(tally, path, home, reader):
    rows = _rows(path)
    files = [home / f"{number}.eml" for number in range(len(rows))]
    for file, row in zip(files, rows, strict=True):
        file.write_bytes(mails.confirmation(on=SENT, policy=row["text"]))
    for row, answer in zip(rows, reader.explained(home, files), strict=True):
        label, card = row["expect"], next(iter(answer["orders"]), {})
        days = label.get("return_window_days")
        latest = str(SENT + timedelta(days)) if days else label.get("return_by_date")
        is_right = card and all(_is_same(name, wanted, card[name]) for name, wanted in label.items())
        tally.note("sentences read" if any(label.values()) else "lookalikes refused", is_right, row["text"])
        found = card.get("return_by_date")
        tally.note("never late", not found or (latest and found <= latest), row["text"])


def score_mailbox(tally, folder, home, reader):
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    reader.import_(home, folder / "mail.mbox")
    cards = json.loads(mailbot(home, "orders", "--json", "--today", expected["today"]))
    for label in sorted(expected["cards"], key=lambda label: not label.get("order_id")):
        card, about = _take_card(label, cards), f"{label.get('merchant_domain')} {label.get('order_id')}"
        tally.note("found", card, about)
        if card:
            tally.note("no false card", True, about)
            _note_card(tally, label, card, about)
    for card in cards:
        tally.note("no false card", False, f"{card['merchant_domain']} {card['order_id']}")


SCORERS = {"single": score_single_mails, "sentences.jsonl": score_sentences, "mailbox": score_mailbox}


def measure(folders=SETS, reader=None):
    tally, reader = Tally(), reader or RulesAlone()
    for folder in folders:
        with tempfile.TemporaryDirectory() as home:
            for part in sorted(folder.iterdir()):
                SCORERS[part.name](tally, part, Path(home), reader)
    return tally


def main():
    measure().print(with_misses="-v" in sys.argv)


if __name__ == "__main__":
    main()
