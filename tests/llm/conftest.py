"""Loopback servers that answer as Gemini's REST API and as an OpenAI-compatible server do."""

import json
import threading
from contextlib import contextmanager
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


def chats(content, finish="stop"):
    """An OpenAI-compatible answer: this text, or these fields as JSON."""
    message = {"role": "assistant", "content": json.dumps(content) if isinstance(content, dict) else content}
    usage = {"prompt_tokens": 300, "completion_tokens": 40}
    return 200, {"choices": [{"index": 0, "message": message, "finish_reason": finish}], "usage": usage}


class ModelServer(ThreadingHTTPServer):
    """Gives its `replies` in turn, and the last one from then on."""

    def __init__(self, key_header, reply):
        super().__init__(("127.0.0.1", 0), Handler)
        self.replies, self.requests, self.released = [reply], [], threading.Event()
        self.key_header, self.url = key_header, f"http://127.0.0.1:{self.server_port}"

    @property
    def prompts(self):
        return [
            body["messages"][-1]["content"] if "messages" in body else body["contents"][0]["parts"][0]["text"]
            for _, _, body in self.requests
        ]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append((self.path, self.headers[server.key_header], body))
        reply = server.replies.pop(0) if len(server.replies) > 1 else server.replies[0]
        if reply is HANG:
            server.released.wait(60)
            return
        content = reply[1] if isinstance(reply[1], bytes) else json.dumps(reply[1]).encode()
        self.send_response(reply[0])
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def serving(key_header, reply):
    with ModelServer(key_header, reply) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture(autouse=True)
def gemini(home, monkeypatch):
    with serving("x-goog-api-key", says()) as server:
        monkeypatch.setenv("MAILBOT_GEMINI_API_KEY", "test-key")
        monkeypatch.setenv("MAILBOT_GEMINI_BASE_URL", server.url)
        yield server


@pytest.fixture
def local(gemini, monkeypatch):
    """Set beside Gemini, so that every test of it also shows that nothing goes to Google."""
    with serving("Authorization", chats({})) as server:
        monkeypatch.setenv("MAILBOT_LLM_BASE_URL", f"{server.url}/v1")
        monkeypatch.setenv("MAILBOT_LLM_MODEL", "small")
        yield server
    assert gemini.requests == []
