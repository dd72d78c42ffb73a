"""The real command as a process that serves the API."""

import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx2

from tests.worker.helpers import eventually


@contextmanager
def running(*arguments, **options):
    with subprocess.Popen([sys.executable, "-m", "mailbot", *arguments], text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for_api(port):
    def answers():
        with suppress(httpx2.TransportError):
            return httpx2.get(f"http://127.0.0.1:{port}/healthz", trust_env=False).is_success

    eventually(answers, 60)
