"""What every request passes before it reaches a route, and what every response carries."""

import logging
import secrets
import time
import traceback
from collections import defaultdict
from dataclasses import dataclass
from http import HTTPStatus
from typing import Annotated

from fastapi import Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from starlette.middleware.base import RequestResponseEndpoint

from mailbot.accounts.account import Account
from mailbot.accounts.registry import Accounts
from mailbot.errors import MailbotError
from mailbot.web.addresses import Addresses

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 2 * 1024**2  # the longest commands and pasted page, with every character escaped
TOO_LARGE = f"The body is over {MAX_BODY_BYTES // 1024**2} MB. Send a shorter text."

_SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


@dataclass
class RateLimit:
    """A burst at once, and then a steady rate."""

    burst: int
    per_second: float
    _used: float = 0
    _seen_at: float = 0

    def take(self, now: float) -> bool:
        self._used = max(0, self._used - (now - self._seen_at) * self.per_second)
        self._seen_at = now
        is_allowed = self._used + 1 <= self.burst
        self._used += is_allowed
        return is_allowed


class OriginCheck:
    """Turns away other sites, which a browser lets call any address, also under a name that they point here."""

    def __init__(self, addresses: Addresses) -> None:
        self._addresses = addresses

    async def __call__(self, request: Request, proceed: RequestResponseEndpoint) -> Response:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self._addresses.is_own_host(host):
            response = refusal(HTTPStatus.BAD_REQUEST, "This host name is not served. Set MAILBOT_PUBLIC_URL to it.")
        elif origin is not None and not self._addresses.is_own_origin(origin, host):
            response = refusal(HTTPStatus.FORBIDDEN, "Other sites may not call this API. Check MAILBOT_PUBLIC_URL.")
        else:
            response = await proceed(request)
        response.headers.update(_SECURITY_HEADERS)
        return response


class Guard:
    """Asks for the token on every path under /api, before any body is read."""

    def __init__(self, accounts: Accounts) -> None:
        self._accounts = accounts
        # Apart, so that no stranger can use up an account's requests.
        self._account_limits: dict[int, RateLimit] = defaultdict(lambda: RateLimit(burst=300, per_second=20))
        self._wrong_tokens = RateLimit(burst=60, per_second=1)
        self._open_paths = RateLimit(burst=600, per_second=50)

    async def __call__(self, request: Request, proceed: RequestResponseEndpoint) -> Response:
        try:
            return await self._objection(request) or await proceed(request)
        except MailbotError as error:  # its words may name a path or a server
            log.warning("The API could not answer: %s", error)
            return refusal(HTTPStatus.SERVICE_UNAVAILABLE, "The data is out of reach. Try again, or see the log.")
        except Exception as error:  # its words may quote an order
            place = "".join(traceback.format_tb(error.__traceback__)).rstrip()
            log.error("The API met an unexpected %s at\n%s", type(error).__name__, place)
            return refusal(HTTPStatus.INTERNAL_SERVER_ERROR, "Return Watch ran into a bug. Its log says where.")

    async def _objection(self, request: Request) -> Response | None:
        needs_token = request.scope["path"].startswith("/api/")
        account = request.state.account = await self._account_of(request) if needs_token else None
        limit = self._account_limits[account.id] if account else self._wrong_tokens if needs_token else self._open_paths
        if not limit.take(time.monotonic()):
            return refusal(HTTPStatus.TOO_MANY_REQUESTS, "Too many requests. Wait a second.", {"Retry-After": "1"})
        if needs_token and not account:
            advice = "Send the header `Authorization: Bearer TOKEN`, with the token from `mailbot pair --token`."
            return refusal(HTTPStatus.UNAUTHORIZED, advice, {"WWW-Authenticate": "Bearer"})
        if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, TOO_LARGE)
        return None

    async def _account_of(self, request: Request) -> Account | None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not token.strip():
            return None
        # Looked up each time, so that an erased account's token stops working at once.
        accounts, given = await run_in_threadpool(self._accounts.all), token.strip().encode("latin-1")
        return next((each for each in accounts if secrets.compare_digest(each.api_token.encode(), given)), None)


def refusal(status: int, sentence: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"detail": sentence}, status, headers)


async def _caller(request: Request, _: Annotated[object, Depends(HTTPBearer())]) -> Account:
    """`HTTPBearer` puts the token into the OpenAPI description. `Guard` has checked it."""
    account: Account = request.state.account
    return account


Caller = Annotated[Account, Depends(_caller)]
