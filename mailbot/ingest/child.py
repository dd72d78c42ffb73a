"""A process that reads mail for `Readers`. It answers each task with a line of readings, separated by tabs.

It ends as soon as its input is closed, which the system does however the parent ends.
"""

import gc
import os
import pickle
import sys
import threading
from queue import SimpleQueue
from zoneinfo import ZoneInfo

from mailbot.domain.message import Message

_Task = tuple[list[Message], str, str]  # with the time zone, and the server whose verdicts count


def main() -> None:
    gc.set_threshold(50_000)
    tasks: SimpleQueue[_Task] = SimpleQueue()
    threading.Thread(target=_listen, args=[tasks], daemon=True).start()
    from mailbot.pdf.opening import examine_with_pdfs  # slow, so only once it listens
    from mailbot.reading.verification import verified

    while True:
        messages, zone, server = tasks.get()
        readings = (verified(examine_with_pdfs(m, ZoneInfo(zone)).reading, m.content, server) for m in messages)
        sys.stdout.buffer.write("\t".join(reading.model_dump_json() for reading in readings).encode() + b"\n")
        sys.stdout.buffer.flush()


def _listen(tasks: SimpleQueue[_Task]) -> None:
    try:
        while True:
            tasks.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


if __name__ == "__main__":
    try:
        main()
    finally:
        os._exit(1)  # the parent then reads that task itself, and reports any fault
