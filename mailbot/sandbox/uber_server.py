"""The stand-in for Uber Direct, served over HTTP on loopback."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from mailbot.sandbox.loopback import HOST
from mailbot.sandbox.uber import RefusalError, SandboxUber

_TOKEN_PATH = "/oauth/v2/token"


@contextmanager
def serving_uber(uber: SandboxUber) -> Iterator[dict[str, str]]:
    """Gives the settings that lead to it."""

    class Handler(BaseHTTPRequestHandler):
        def handle_call(self) -> None:
            url, content = urlsplit(self.path), self.rfile.read(int(self.headers["Content-Length"] or 0)).decode()
            token = self.headers.get("Authorization", "").removeprefix("Bearer ")
            with suppress(ConnectionError):  # the caller has gone, or is to get no answer
                try:
                    if url.path == _TOKEN_PATH:
                        self.respond(200, uber.grant(dict(parse_qsl(content))))
                    else:
                        values = json.loads(content) if content else dict(parse_qsl(url.query))
                        self.respond(200, uber.answer(self.command, url.path, token, values))
                except RefusalError as refusal:
                    self.respond(refusal.status, refusal.body)

        do_GET = do_POST = handle_call  # noqa: N815

        def respond(self, status: int, body: object) -> None:
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer((HOST, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        address = f"http://{HOST}:{server.server_port}"
        try:
            yield {
                "uber_client_id": uber.client_id,
                "uber_client_secret": uber.client_secret,
                "uber_customer_id": uber.customer_id,
                "uber_api_url": address,
                "uber_token_url": address + _TOKEN_PATH,
            }
        finally:
            server.shutdown()
