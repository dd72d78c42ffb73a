"""Takes the running worker's step again and again, and prints what that costs as JSON."""

import json
import os
import statistics
import sys
import time

from benchmarks.rig import resident_megabytes
from mailbot.accounts.registry import Accounts
from mailbot.mail.dialects import open_mailbox
from mailbot.settings import load_settings
from mailbot.worker.context import ScanContext, real_time
from mailbot.worker.step import login_for, scan, write

WARM_UP = 20


def main(passes):
    account = Accounts(load_settings()).choose()
    login = login_for(account)
    with open_mailbox(login) as mailbox:
        context = ScanContext(account, mailbox)

        def step():
            start = time.perf_counter()
            scan(context, mailbox.folders())
            write(account, login, real_time(), after_scan=True)
            return time.perf_counter() - start

        for _ in range(WARM_UP):
            step()
        before = resident_megabytes(os.getpid())
        busy = time.process_time()
        seconds = statistics.median(step() for _ in range(passes))
        cpu = (time.process_time() - busy) / passes
        print(json.dumps({"seconds": seconds, "cpu": cpu, "growth": resident_megabytes(os.getpid()) - before}))


if __name__ == "__main__":
    main(int(sys.argv[1]))
