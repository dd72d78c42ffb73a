"""Mail read on other cores."""

import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from mailbot.domain.message import Message
from mailbot.ingest.readers import Readers
from tests.mails import noon
from tests.worker.helpers import chatter, day, eventually, order

pytestmark = pytest.mark.slow

MAILS = [Message(order(f"4{n:04}") if n % 5 else chatter(n), noon(day(0))) for n in range(30)]
PARENT = """
from mailbot.ingest.readers import Readers
from mailbot.settings import load_settings
readers = Readers(list, load_settings(), 2)
print(*(child.pid for child in readers.children), flush=True)
input()
"""


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    try:
        return stat.read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_they_read_as_the_worker_does_and_end_when_closed(house):
    account = house.account
    with closing(Readers(lambda _: pytest.fail("read here"), account.settings, 2)) as readers:
        assert list(readers.start(MAILS)) == account.ingest.read(MAILS)
    assert [child.poll() is None for child in readers.children] == [False, False]


def test_no_mail_is_lost_with_a_process(house):
    account = house.account
    with closing(Readers(account.ingest.read, account.settings, 2)) as readers:
        coming = readers.start(MAILS)
        readers.children[0].kill()
        assert list(coming) == account.ingest.read(MAILS)


def test_they_end_with_a_killed_worker(home):
    with subprocess.Popen([sys.executable, "-c", PARENT], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        children = [int(pid) for pid in parent.stdout.readline().split()]
        assert [is_running(pid) for pid in children] == [True, True]
        parent.kill()
    eventually(lambda: not any(map(is_running, children)), 10)
