"""Microsoft's login service over https, as far as msal's device-code login needs it."""

import base64
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from mailbot.sandbox.loopback import HOST

CLIENT_ID = "6f1c2a9e-3b7d-4c58-9e20-a41d5b8c7f03"
USER_CODE = "F7KQ2MXD"
_MAIL_SCOPES = {"https://outlook.office.com/IMAP.AccessAsUser.All", "https://outlook.office.com/SMTP.Send"}


def refusal(error, number=None):
    described = {"error_description": f"AADSTS{number}: Refused.", "error_codes": [number]} if number else {}
    return 400, {"error": error} | described


class Authority(ThreadingHTTPServer):
    """Stricter than Microsoft's: only the newest refresh token works, so one that was not saved shows."""

    def __init__(self, credentials, tls):
        super().__init__((HOST, 0), _Request)
        self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.credentials, self.url = credentials, f"https://{HOST}:{self.server_port}/common"
        self.refresh_token = None
        self.refreshes = 0  # refused ones too
        self.lifetime = 3599  # msal renews a token that has under five minutes left
        self.polls_before_consent = 0
        self.signed_in_as = credentials.username
        self.answer = None  # a status and a body for every token request
        self.before_refresh = lambda: None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that has given up is no news."""

    def expire_access_token(self):
        self.credentials.access_token = secrets.token_hex(16)

    def revoke_grant(self):
        self.refresh_token = None
        self.expire_access_token()

    def configuration(self, _fields):
        names = {"authorization": "authorize", "token": "token", "device_authorization": "devicecode"}
        endpoints = {f"{name}_endpoint": f"{self.url}/oauth2/v2.0/{path}" for name, path in names.items()}
        return 200, endpoints | {"issuer": f"{self.url}/v2.0"}

    def device_code(self, fields):
        if fields["client_id"] != CLIENT_ID:
            return refusal("unauthorized_client", 700016)
        if not {*_MAIL_SCOPES, "offline_access"} <= set(fields["scope"].split()):
            return refusal("invalid_scope", 70011)
        codes = {"user_code": USER_CODE, "device_code": secrets.token_hex(8)}
        return 200, codes | {"verification_uri": f"{self.url}/link", "expires_in": 900, "interval": 1}

    def token(self, fields):
        if self.answer:
            return self.answer
        if "client_secret" in fields:
            return refusal("invalid_client", 700025)
        if fields["grant_type"] == "refresh_token":
            self.refreshes += 1
            self.before_refresh()
            if fields["refresh_token"] != self.refresh_token:
                return refusal("invalid_grant", 70000)
        elif self.polls_before_consent:
            self.polls_before_consent -= 1
            return refusal("authorization_pending", 70016)
        return 200, self._grant()

    def _grant(self):
        self.refresh_token, now = secrets.token_hex(16), int(time.time())
        claims = {"iss": f"{self.url}/v2.0", "sub": "1", "aud": CLIENT_ID, "iat": now, "exp": now + 3600}
        is_owner = self.signed_in_as == self.credentials.username
        return {
            "access_token": self.credentials.access_token if is_owner else secrets.token_hex(16),
            "refresh_token": self.refresh_token,
            "id_token": f"{_part({'alg': 'none'})}.{_part(claims | {'preferred_username': self.signed_in_as})}.",
            "client_info": _part({"uid": "1", "utid": "2"}),
            "token_type": "Bearer",
            "expires_in": self.lifetime,
            "scope": " ".join(_MAIL_SCOPES),
        }


def _part(value):
    return base64.urlsafe_b64encode(json.dumps(value).encode()).decode().rstrip("=")


class _Request(BaseHTTPRequestHandler):
    def do_GET(self):
        self._answer("")

    def do_POST(self):
        self._answer(self.rfile.read(int(self.headers["Content-Length"])).decode())

    def _answer(self, form):
        server = self.server
        routes = {"openid-configuration": server.configuration, "devicecode": server.device_code, "token": server.token}
        status, answer = routes[urlsplit(self.path).path.rpartition("/")[2]](dict(parse_qsl(form)))
        body = (answer if isinstance(answer, str) else json.dumps(answer)).encode()
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        """Keeps the tests' output clean."""
