"""Prints the CPU seconds that the table of `mailbot orders` takes. Timed from outside, start-up would drown them."""

import gc
import time

from mailbot.cli.common import open_account
from mailbot.cli.table import cards_table

if __name__ == "__main__":
    gc.set_threshold(50_000)  # as the command does
    account = open_account(None)
    today, _, start = account.today(), account.rules, time.process_time()
    cards_table(account.cards(today), today)
    print(time.process_time() - start)
