"""At a release, `python -m tests.store.keep_release` adds that release's data folder and backup to releases/."""

import json
import os
import shutil
from datetime import date
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from mailbot.accounts.registry import Accounts
from mailbot.commands.run import run_commands
from mailbot.settings import load_settings
from mailbot.store.backup import back_up
from mailbot.store.database import DATABASE_FILE
from mailbot.store.secrets import KEY_FILE
from mailbot.worker.once import run_once
from tests.household import owner_mail
from tests.mails import confirmation, delivery, mail, noon, refund, shipping
from tests.servers.gmail import Sandbox

RELEASES = Path(__file__).parent / "releases"
PASSWORD, TODAY = "an invented password", date(2026, 3, 8)
BRAMBLE, COBALT = "Bramble <orders@bramble.example>", "Cobalt <orders@cobalt.example>"
COMMANDS = """
note 48213 The receipt is in the blue folder, größe M
policy bramble.example 1 month from order
policy cobalt.example 45 days from delivery
deadline 51002 2026-03-30
snooze 51002 3 days
add Corner Shop, Umbrella, $20, by 2026-03-25
digest 7am
refunded 70001
keep 70002
returned 70003 partly
delivered 70004 2026-03-05
merge 70005 70006
note 80002 One of two orders in one mail
keep 80002
policy dune.example 60 days
policy dune.example forget
ignore elm.example
ignore dune.example
unignore dune.example
pause
resume
"""
TWO_IN_ONE = (("80001", "Teapot"), ("80002", "Tray"))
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
    for number, item in enumerate(["Rug", "Vase", "Mirror", "Stool", "Candle", "Shelf"], 70001):
        yield confirmation(str(number), on="2026-03-01", item=item, sender="Dune <orders@dune.example>")
    yield confirmation("90001", on="2026-03-01", item="Trowel", sender="Elm <orders@elm.example>")
    orders = (f"Order #{number}\n\n{item} x 1  $30.00\nTotal: $30.00\n\n" for number, item in TWO_IN_ONE)
    yield mail("Your orders are confirmed", f"Thank you for your order!\n\n{''.join(orders)}", on="2026-03-04")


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
    kept = RELEASES / version("mailbot")
    kept.mkdir()  # never written over
    with TemporaryDirectory() as folder, Sandbox(Path(folder)) as sandbox:
        sandbox.credentials.password = PASSWORD
        own = {"MAILBOT_HOME": folder, "MAILBOT_TIMEZONE": "America/New_York", "MAILBOT_USE_CATALOG": "false"}
        os.environ.clear()
        os.environ.update(sandbox.env() | own)
        account = lived_in(sandbox)
        cards = [card.public() for card in account.cards(TODAY)]
        lasting = [{name: value for name, value in card.items() if name not in _WORDING} for card in cards]
        (kept / "cards.json").write_text(json.dumps(lasting, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
        (kept / "digest.eml").write_bytes(sandbox.smtp.accepted[0].original_content)
        back_up(account.database, kept / "backup.db")
        account.database.close()
        for name in (DATABASE_FILE, KEY_FILE):
            shutil.copyfile(Path(folder, name), kept / name)


if __name__ == "__main__":
    main()
