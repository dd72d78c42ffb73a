"""The routes, the page and the guards, put together."""

from datetime import UTC, datetime
from http import HTTPStatus
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware import Middleware
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from mailbot.accounts.registry import Accounts
from mailbot.resources import EXTENSION
from mailbot.web import api
from mailbot.web.addresses import Addresses
from mailbot.web.guard import MAX_BODY_BYTES, TOO_LARGE, Guard, OriginCheck, refusal
from mailbot.web.schemas import Health
from mailbot.web.sidebar.routes import routes as sidebar_routes
from mailbot.web.worker_state import WorkerState, worker_state

_BODY_ADVICE = 'Send a body such as {"text": "list"}, in UTF-8, with the header `Content-Type: application/json`.'
_SENTENCES = {HTTPStatus.BAD_REQUEST: _BODY_ADVICE, HTTPStatus.REQUEST_ENTITY_TOO_LARGE: TOO_LARGE}


def build_app(accounts: Accounts) -> FastAPI:
    app = FastAPI(
        title="Return Watch",
        version=version("mailbot"),
        docs_url=None,  # both viewers load their scripts from other sites
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        middleware=_layers(accounts),
        exception_handlers={RequestValidationError: _explain_invalid, **dict.fromkeys(_SENTENCES, _explain_unread)},
    )
    app.include_router(api.routes)
    app.include_router(sidebar_routes)

    @app.head("/healthz", include_in_schema=False)
    @app.get("/healthz", responses={HTTPStatus.SERVICE_UNAVAILABLE.value: {"model": Health}})
    def check_health(response: Response) -> Health:
        """The worst state among the accounts' workers. 503 if one is stalled or needs a login."""
        states = {worker_state(account, datetime.now(UTC)) for account in accounts.all()}
        worst = next((state for state in WorkerState if state in states), WorkerState.NOT_CONNECTED)
        response.status_code = HTTPStatus.OK if worst.is_healthy else HTTPStatus.SERVICE_UNAVAILABLE
        return Health(ok=worst.is_healthy, worker=worst)

    @app.get("/", include_in_schema=False)
    def show_page() -> FileResponse:
        return FileResponse(EXTENSION / "index.html")

    for folder in ("panel", "icons"):
        app.mount(f"/{folder}", StaticFiles(directory=EXTENSION / folder))
    return app


def _layers(accounts: Accounts) -> list[Middleware]:
    """The outermost first. CORS is what spares the extension every host permission."""
    addresses = Addresses(accounts.settings)
    return [
        Middleware(BaseHTTPMiddleware, dispatch=OriginCheck(addresses)),
        Middleware(
            CORSMiddleware,
            allow_origins=addresses.origins,
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization"],
            allow_private_network=True,
        ),
        Middleware(BaseHTTPMiddleware, dispatch=Guard(accounts)),
        Middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES),  # for a body of no stated length
    ]


async def _explain_invalid(_: Request, error: RequestValidationError) -> Response:
    """FastAPI's own answer repeats what was sent."""
    first = error.errors()[0]
    place, *names = first["loc"]
    sentence = _BODY_ADVICE if place == "body" else f"`{names[0]}` is not usable. {first['msg']}."
    return refusal(HTTPStatus.UNPROCESSABLE_ENTITY, sentence)


async def _explain_unread(_: Request, error: HTTPException) -> Response:
    return refusal(error.status_code, _SENTENCES[HTTPStatus(error.status_code)])
