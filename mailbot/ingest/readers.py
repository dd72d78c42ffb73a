"""Reading a long run of mail on several cores, while the caller fetches more and records what has been read."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue

from mailbot.domain.message import Message
from mailbot.domain.reading import Reading
from mailbot.settings import Settings

CHILD = (sys.executable, "-P", "-m", "mailbot.ingest.child")  # -P: nothing is imported from the current folder
_FEWEST_MAILS = 300  # fewer are read here before a process has paid for its start
_MOST_PROCESSES = 4  # recording, which only the caller can do, keeps up with no more
_MAILS_A_TASK = 8


def processes_for(mails: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_PROCESSES) if cores > 1 and mails >= _FEWEST_MAILS else 0


class Readers:
    """What no process can read, because there is none or it has died, is read by `read_here`."""

    def __init__(self, read_here: Callable[[list[Message]], list[Reading]], settings: Settings, processes: int) -> None:
        self._read_here, self._terms = read_here, (settings.zone.key, settings.trusted_authserv_id)
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        self.children: list[subprocess.Popen[bytes]] = []
        with suppress(OSError):
            for _ in range(processes):
                self.children.append(subprocess.Popen(CHILD, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
                self._idle.put(self.children[-1])
        self._threads = ThreadPoolExecutor(len(self.children) or 1)

    def start(self, messages: Iterable[Message]) -> Iterator[Reading]:
        """Returns at once. The readings come in the order of the messages."""
        mails = list(messages)
        tasks = [mails[start : start + _MAILS_A_TASK] for start in range(0, len(mails), _MAILS_A_TASK)]
        answers = self._threads.map(self._ask, tasks) if self.children else [None] * len(tasks)
        return (each for task, answer in zip(tasks, answers, strict=True) for each in answer or self._read_here(task))

    def close(self) -> None:
        for child in self.children:
            child.kill()
        self._threads.shutdown(cancel_futures=True)
        for child in self.children:
            with suppress(OSError), child:  # closes its pipes, and waits for it
                pass

    def _ask(self, messages: list[Message]) -> list[Reading] | None:
        child = self._idle.get()
        assert child.stdin
        assert child.stdout
        try:
            pickle.dump((messages, *self._terms), child.stdin)
            child.stdin.flush()
            answer = child.stdout.readline()
        except OSError:
            return None
        finally:
            self._idle.put(child)
        return list(map(Reading.model_validate_json, answer.split(b"\t"))) if answer.endswith(b"\n") else None
