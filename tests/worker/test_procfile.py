"""The Procfile as a hosting platform runs it: variables alone, and a disk that is wiped at each restart."""

import os
import shlex
import sys
from pathlib import Path

from mailbot.sandbox.loopback import free_port
from tests.worker.helpers import answers, asked_over_http, digests, eventually, expiring, logged, reply

PROCFILE = Path(__file__).parents[2] / "Procfile"


def test_it_carries_on_after_its_disk_is_wiped(sandbox, postgres_url, start_process, tmp_path):
    def start_dyno(name):
        platform = {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "PORT": str(port := free_port()),
            "DATABASE_URL": postgres_url.replace("postgresql://", "postgres://"),
            "MAILBOT_PORT": "",
            "MAILBOT_HOME": str(tmp_path / name),
            "MAILBOT_API_TOKEN": token,
        }
        dyno = start_process(
            command=shlex.split(PROCFILE.read_text().removeprefix("web:")), env=sandbox.env() | platform
        )
        logged(dyno, f":{port}")
        return dyno

    token = "a-token-that-the-owner-chose-0123456789"
    sandbox.deliver(expiring())
    first = start_dyno("first")
    eventually(lambda: sandbox.sent)
    first.terminate()
    assert first.wait(5) == 0

    sandbox.send_as_owner(reply(sandbox, "returned 48213"))
    second = start_dyno("second")
    eventually(lambda: answers(sandbox))
    (card,) = asked_over_http(second, "/api/orders", token).json()["orders"]
    assert (card["status"], len(digests(sandbox))) == ("returned", 1)
    assert asked_over_http(second, "/healthz").status_code == 200
