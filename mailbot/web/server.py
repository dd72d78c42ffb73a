"""The socket and the server on it, alone or beside the worker."""

import asyncio
import errno
import logging
import signal
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

import uvicorn

from mailbot.accounts.registry import Accounts
from mailbot.errors import MailbotError
from mailbot.settings import Settings
from mailbot.web.addresses import local_url
from mailbot.web.app import build_app

log = logging.getLogger(__name__)

RETRY_SECONDS = 2
_GRACE_SECONDS = 1


class _Server(uvicorn.Server):
    def __init__(self, accounts: Accounts) -> None:
        config = uvicorn.Config(
            build_app(accounts),
            log_config=None,
            log_level=logging.ERROR,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        super().__init__(config)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to whoever runs the process."""
        yield


def serve_until_stopped(accounts: Accounts) -> None:
    server = _Server(accounts)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, server.handle_exit)
    server.run([_listen(accounts.settings)])


@asynccontextmanager
async def serving(accounts: Accounts) -> AsyncIterator[None]:
    """Serves while the block runs. Nothing that keeps the API from starting stops the block."""
    leaving = asyncio.Event()
    task = asyncio.create_task(_serve_until(leaving, accounts))
    await asyncio.sleep(0)  # the task's first step opens the port
    try:
        yield
    finally:
        leaving.set()
        await task


async def _serve_until(leaving: asyncio.Event, accounts: Accounts) -> None:
    try:
        server = _Server(accounts)
    except MailbotError as error:
        log.error("The API and the sidebar are off, but mail is still read. %s", error)
        return
    if listener := await _listen_once_free(leaving, accounts.settings):
        running = asyncio.create_task(server.serve([listener]))
        await leaving.wait()
        server.should_exit = True
        await running


async def _listen_once_free(leaving: asyncio.Event, settings: Settings) -> socket.socket | None:
    """A worker that stands by for another must get its port too when that one ends."""
    is_told = False
    while not leaving.is_set():
        try:
            return _listen(settings)
        except MailbotError as error:
            if not is_told:
                log.warning("The API and the sidebar are off for now, but mail is still read. %s", error)
            is_told = True
        with suppress(TimeoutError):
            await asyncio.wait_for(leaving.wait(), RETRY_SECONDS)
    return None


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise MailbotError(_advice(error, settings)) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each body waits 40 ms behind its headers
    log.info("The API and the sidebar's page are at %s", local_url(settings.host, listener.getsockname()[1]))
    return listener


def _advice(error: OSError, settings: Settings) -> str:
    if error.errno == errno.EADDRINUSE:
        return f"Port {settings.port} is in use, perhaps by another mailbot: stop that program, or set MAILBOT_PORT."
    if error.errno == errno.EACCES:
        return f"This user may not open port {settings.port}: set MAILBOT_PORT to one above 1023."
    return f"{settings.host!r} is no address of this machine: set MAILBOT_HOST to one, such as 127.0.0.1."
