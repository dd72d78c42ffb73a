"""Where the API is reached, and which pages may call it."""

import base64
import hashlib
import json
import re
from urllib.parse import quote, urlsplit

from pydantic import HttpUrl, ValidationError

from mailbot.accounts.account import Account
from mailbot.errors import MailbotError
from mailbot.resources import EXTENSION
from mailbot.settings import Settings

LOOPBACK = frozenset({"127.0.0.1", "::1", "localhost"})
_EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Addresses:
    def __init__(self, settings: Settings) -> None:
        self._local_hosts = {*LOOPBACK, _EVERY_INTERFACE.get(settings.host, settings.host.lower())}
        self._hosts, self.origins = set(self._local_hosts), [extension_origin()]
        if url := public_url(settings):
            parts = urlsplit(url)
            self._hosts.add(_name_in(parts.netloc))
            self.origins.append(f"{parts.scheme}://{parts.netloc}")

    def is_own_host(self, host: str) -> bool:
        """Any port will do, as a tunnel or a container changes it."""
        return _name_in(host) in self._hosts

    def is_own_origin(self, origin: str, host: str) -> bool:
        """A page on another port of this machine is foreign."""
        return origin in self.origins or (origin == f"http://{host}" and _name_in(host) in self._local_hosts)


def _name_in(host: str) -> str:
    return re.sub(r":\d+$", "", host).strip("[]").lower()


def extension_origin() -> str:
    """Chrome derives the id from the manifest's public key, so it is the same wherever the folder lies."""
    key = json.loads((EXTENSION / "manifest.json").read_bytes())["key"]
    digest = hashlib.sha256(base64.b64decode(key)).hexdigest()[:32]
    return "chrome-extension://" + digest.translate(str.maketrans("0123456789abcdef", "abcdefghijklmnop"))


def local_url(host: str, port: int) -> str:
    host = _EVERY_INTERFACE.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def public_url(settings: Settings) -> str | None:
    """Spelled as a browser would, with a closing slash."""
    if not settings.public_url:
        return None
    advice = "MAILBOT_PUBLIC_URL is not usable: write it as https://returns.example.org, or unset it."
    try:
        url = HttpUrl(settings.public_url)
    except ValidationError as error:
        raise MailbotError(advice) from error
    if url.username or url.query or url.fragment:
        raise MailbotError(advice)
    return str(url).rstrip("/") + "/"


def pairing_link(account: Account) -> str:
    """The token stands after the #, which a browser never sends."""
    settings, token = account.settings, account.api_token
    if not (token.isascii() and token.isprintable()):
        raise MailbotError("A browser cannot send this MAILBOT_API_TOKEN: use only ASCII letters, digits and signs.")
    if not (settings.port or settings.public_url):
        raise MailbotError("MAILBOT_PORT is 0, so the port changes at every start: set a fixed one, or unset it.")
    # With its own dots escaped, a full stop after a pasted link is never taken for part of it.
    escaped = quote(token, safe="").replace(".", "%2E")
    return f"{public_url(settings) or local_url(settings.host, settings.port)}#token={escaped}"
