"""Prints the seconds that the table of `mailbot orders` takes. Timed from outside, start-up would drown them."""

import time

from mailbot.cli.common import open_account
from mailbot.cli.table import cards_table

if __name__ == "__main__":
    account = open_account(None)
    today, start = account.today(), time.perf_counter()
    cards_table(account.cards(today), today)
    print(time.perf_counter() - start)
