"""What the sandbox takes as a login, over IMAP and SMTP alike."""

import base64
import json
import secrets
from dataclasses import dataclass, field

# Gmail sends this as a challenge before it refuses a token.
BAD_TOKEN = base64.b64encode(
    json.dumps({"status": "400", "schemes": "Bearer", "scope": "https://mail.google.com/"}).encode()
)


@dataclass
class Credentials:
    username: str
    password: str = field(default_factory=lambda: secrets.token_hex(8))
    access_token: str = field(default_factory=lambda: secrets.token_hex(16))

    def accepts_password(self, username: str, password: str) -> bool:
        return (username, password) == (self.username, self.password)

    def accepts_xoauth2(self, offer: bytes) -> bool:
        return offer == f"user={self.username}\1auth=Bearer {self.access_token}\1\1".encode()
