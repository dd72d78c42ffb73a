"""Prints as JSON the CPU seconds of the running worker's step for each kind of news. It reads the news as a pickle."""

import json
import pickle
import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.bare import logged_in
from mailbot.cli.common import open_account
from mailbot.mail.dialects import open_mailbox
from mailbot.worker.context import ScanContext, real_time
from mailbot.worker.step import login_for, scan, write


def main(news):
    account, seconds = open_account(None), defaultdict(list)
    login = login_for(account)
    with open_mailbox(login) as mailbox, logged_in() as app:
        context = ScanContext(account, mailbox)
        for kind, folder, raw in news:
            app.append(folder, raw)
            revision, start = account.revision.current(), time.process_time()
            scan(context, mailbox.folders())
            write(account, login, real_time(), after_scan=True)
            seconds[kind].append(time.process_time() - start)
            if account.revision.current() == revision:
                raise RuntimeError(f"{kind} changed nothing, so the timing means nothing")
    print(json.dumps({kind: statistics.median(each) for kind, each in seconds.items()}))


if __name__ == "__main__":
    main(pickle.loads(Path(sys.argv[1]).read_bytes()))
