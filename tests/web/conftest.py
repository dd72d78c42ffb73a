"""The API on a real socket, and a client that holds the account's token."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import httpx2
import pytest

from mailbot.sandbox.loopback import free_port
from mailbot.store.locks import AccountLock
from mailbot.web.server import serving


@contextmanager
def served_in_a_thread(accounts):
    started, leaving = threading.Event(), threading.Event()

    async def serve():
        async with serving(accounts):
            started.set()
            await asyncio.to_thread(leaving.wait)

    with ThreadPoolExecutor(1) as pool:
        thread = pool.submit(asyncio.run, serve())
        try:
            assert started.wait(60)
            yield
        finally:
            leaving.set()
            thread.result()


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def client_for(port, token):
    return httpx2.Client(base_url=f"http://127.0.0.1:{port}", headers=bearer(token), trust_env=False, timeout=60)


@pytest.fixture
def port(home, monkeypatch):
    port = free_port()
    monkeypatch.setenv("MAILBOT_PORT", str(port))
    return port


@pytest.fixture
def start_api(port, account, open_accounts, monkeypatch):
    with ExitStack() as running:

        def start(**settings):
            for name, value in settings.items():
                monkeypatch.setenv(f"MAILBOT_{name.upper()}", value)
            running.enter_context(served_in_a_thread(open_accounts()))
            return running.enter_context(client_for(port, account.api_token))

        yield start


@pytest.fixture
def worker_lock(account):
    """Held, as by a worker that is alive."""
    lock = AccountLock(account.database, account.id)
    assert lock.acquire()
    yield lock
    lock.release()


@pytest.fixture
def api(start_api):
    return start_api()
