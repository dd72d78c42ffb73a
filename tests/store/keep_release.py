"""At a release, `python -m tests.store.keep_release` adds a database of that release to releases/."""

import json
import os
import sqlite3
from contextlib import closing
from datetime import date
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from mailbot.accounts.registry import Accounts
from mailbot.commands.run import run_commands
from mailbot.settings import load_settings
from mailbot.store.database import DATABASE_FILE
from mailbot.worker.once import run_once
from tests.household import owner_mail
from tests.mails import confirmation, delivery, noon, refund, shipping
from tests.servers.gmail import Sandbox

RELEASES = Path(__file__).parent / "releases"
KEY, PASSWORD, TODAY = "the key of the kept databases", "an invented password", date(2026, 3, 8)
BRAMBLE, COBALT = "Bramble <orders@bramble.example>", "Cobalt <orders@cobalt.example>"
COMMANDS = """
note 48213 The receipt is in the blue folder, größe M
policy bramble.example 1 month from order
policy cobalt.example 45 days from delivery
deadline 51002 2026-03-30
snooze 51002 3 days
add Corner Shop, Umbrella, $20, by 2026-03-25
digest 7am
"""
# Sentences, which a later release is free to word better.
_WORDING = ("basis", "date_sum", "caveats")


def story():
    yield confirmation(on="2026-02-06")
    yield shipping(on="2026-02-08")
    yield delivery(on="2026-02-10")
    yield confirmation("51001", on="2026-02-10", item="Desk lamp", sender=BRAMBLE, policy="")
    yield confirmation("51002", on="2026-03-01", item="Linen sheet", sender=BRAMBLE, policy="")
    yield confirmation("62001", on="2026-03-02", item="Kettle", sender=COBALT, policy="Return by April 3, 2026.")
    yield confirmation("62002", on="2026-03-03", item="Toaster", sender=COBALT, policy="")
    yield confirmation("62003", on="2026-02-20", item="Blender", sender=COBALT, policy="")
    yield refund("62003", on="2026-03-04", sender=COBALT)


def lived_in(sandbox):
    accounts = Accounts(settings := load_settings())
    account = accounts.save_login(settings)
    for raw in story():
        sandbox.deliver(raw)
    run_once(account, noon(TODAY))
    sandbox.send_as_owner(owner_mail("returned 62001", to=sandbox.sent[0]))
    run_once(account, noon(TODAY))
    answer = run_commands(account, COMMANDS, TODAY)
    assert answer.ok, answer.text
    return account


def main():
    with TemporaryDirectory() as folder, Sandbox(Path(folder)) as sandbox:
        sandbox.credentials.password = PASSWORD
        own = {"MAILBOT_HOME": folder, "MAILBOT_SECRET_KEY": KEY, "MAILBOT_TIMEZONE": "America/New_York"}
        os.environ.clear()
        os.environ.update(sandbox.env() | own | {"MAILBOT_USE_CATALOG": "false"})
        cards = [card.public() for card in lived_in(sandbox).ledger.cards(TODAY)]
        lasting = [{name: value for name, value in card.items() if name not in _WORDING} for card in cards]
        with closing(sqlite3.connect(Path(folder, DATABASE_FILE))) as connection:
            dump = "".join(f"{statement}\n" for statement in connection.iterdump())
    for suffix, text in (("sql", dump), ("json", json.dumps(lasting, indent=2, ensure_ascii=False) + "\n")):
        with (RELEASES / f"{version('mailbot')}.{suffix}").open("x", encoding="utf-8") as file:  # never written over
            file.write(text)


if __name__ == "__main__":
    main()
