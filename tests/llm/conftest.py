"""A loopback server that answers as Gemini's REST API does."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

HANG = object()


def says(**fields):
    return writes(json.dumps(fields))


def writes(text, finish="STOP"):
    candidate = {"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": finish}
    return 200, {"candidates": [candidate], "usageMetadata": {"promptTokenCount": 300, "candidatesTokenCount": 40}}


def fails(code, status, *details, message="no"):
    return code, {"error": {"code": code, "message": message, "status": status, "details": list(details)}}


class Gemini(ThreadingHTTPServer):
    """Gives its `replies` in turn, and the last one from then on."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.replies, self.requests, self.released = [says()], [], threading.Event()

    @property
    def prompts(self):
        return [body["contents"][0]["parts"][0]["text"] for _, _, body in self.requests]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        gemini = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        gemini.requests.append((self.path, self.headers["x-goog-api-key"], body))
        reply = gemini.replies.pop(0) if len(gemini.replies) > 1 else gemini.replies[0]
        if reply is HANG:
            gemini.released.wait(60)
            return
        content = reply[1] if isinstance(reply[1], bytes) else json.dumps(reply[1]).encode()
        self.send_response(reply[0])
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def gemini(home, monkeypatch):
    with Gemini() as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        monkeypatch.setenv("MAILBOT_GEMINI_API_KEY", "test-key")
        monkeypatch.setenv("MAILBOT_GEMINI_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        yield server
        server.released.set()
        server.shutdown()
