"""Google's OAuth endpoints, as far as google-auth, its login flow and Dovecot need them."""

import base64
import hashlib
import json
import secrets
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from mailbot.sandbox.loopback import HOST

CLIENT_ID, CLIENT_SECRET = "sandbox-client", "sandbox-secret"
DEAD_GRANT = {"error": "invalid_grant", "error_description": "Token has been expired or revoked."}


class OAuthServer(ThreadingHTTPServer):
    def __init__(self, credentials):
        super().__init__((HOST, 0), _Request)
        self.credentials, self.url = credentials, f"http://{HOST}:{self.server_port}"
        self.refresh_token = secrets.token_hex(16)
        self.refreshes = 0  # refused ones too
        self.lifetime = 3599
        self.outage = None  # an HTTP status for every token request
        self.user_consents = True
        self.scope = "https://mail.google.com/"
        self._challenges = {}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def env(self):
        return {
            "MAILBOT_OAUTH_CLIENT_ID": CLIENT_ID,
            "MAILBOT_OAUTH_CLIENT_SECRET": CLIENT_SECRET,
            "MAILBOT_OAUTH_REFRESH_TOKEN": self.refresh_token,
            "MAILBOT_OAUTH_TOKEN_URL": f"{self.url}/token",
        }

    def client_json(self):
        """The file that Google's console gives for a Desktop client."""
        addresses = {"auth_uri": f"{self.url}/consent", "token_uri": f"{self.url}/token"}
        return json.dumps({"installed": {"client_id": CLIENT_ID, "client_secret": CLIENT_SECRET} | addresses})

    def expire_access_token(self):
        self.credentials.access_token = secrets.token_hex(16)

    def revoke_grant(self):
        self.refresh_token = secrets.token_hex(16)
        self.expire_access_token()

    def consent(self, fields):
        code = secrets.token_hex(8)
        self._challenges[code] = fields["code_challenge"]
        outcome = {"code": code} if self.user_consents else {"error": "access_denied"}
        return 302, {"Location": f"{fields['redirect_uri']}?{urlencode(outcome | {'state': fields['state']})}"}

    def token(self, fields):
        if self.outage:
            return self.outage, {"error": "temporarily_unavailable"}
        granted = {"access_token": self.credentials.access_token, "token_type": "Bearer"}
        granted |= {"expires_in": self.lifetime, "scope": self.scope}
        if fields["grant_type"] == "refresh_token":
            self.refreshes += 1
            return (200, granted) if fields["refresh_token"] == self.refresh_token else (400, DEAD_GRANT)
        proof = base64.urlsafe_b64encode(hashlib.sha256(fields["code_verifier"].encode()).digest())
        if self._challenges.pop(fields["code"], None) != proof.decode().rstrip("="):
            return 400, DEAD_GRANT
        return 200, granted | {"refresh_token": self.refresh_token}

    def revoke(self, fields):
        if fields["token"] != self.refresh_token:
            return 400, {"error": "invalid_token"}
        self.revoke_grant()
        return 200, {}

    def whose(self, fields):
        """Dovecot asks this about each access token."""
        if fields["token"] == self.credentials.access_token:
            return 200, {"user": self.credentials.username}
        return 401, {"error": "invalid_token"}


class _Request(BaseHTTPRequestHandler):
    def do_GET(self):
        self._answer(urlsplit(self.path).query)

    def do_POST(self):
        self._answer(self.rfile.read(int(self.headers["Content-Length"])).decode())

    def _answer(self, form):
        server = self.server
        routes = {"/consent": server.consent, "/token": server.token, "/revoke": server.revoke, "/whose": server.whose}
        status, answer = routes[urlsplit(self.path).path](dict(parse_qsl(form)))
        body = json.dumps(answer).encode()
        headers = answer if status == 302 else {"Content-Type": "application/json"}
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        """Keeps the tests' output clean."""
