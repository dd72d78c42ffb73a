"""Google's consent page, from the user's own OAuth client file to a refresh token."""

import json
import os
import sys
import threading
import webbrowser
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from google_auth_oauthlib.flow import InstalledAppFlow, WSGITimeoutError
from oauthlib.oauth2 import AccessDeniedError, OAuth2Error  # type: ignore[import-untyped]
from requests import RequestException

from mailbot.errors import MailbotError
from mailbot.wording import one_line

MAIL_SCOPE = "https://mail.google.com/"
_LOOPBACK = "127.0.0.1"
_WAIT_MINUTES = 10
_INSTRUCTIONS = """\
Open the address below in a browser and allow access.
If that browser is on another machine, it ends on a page that fails to load: paste that page's address here.
"""


class _Flow(InstalledAppFlow):  # type: ignore[misc]
    """The library's loopback flow, which also takes the browser's last address from standard input."""

    may_open_browser = False

    def authorization_url(self, **options: Any) -> tuple[str, str]:
        url, state = super().authorization_url(**options)
        print(_INSTRUCTIONS, file=sys.stderr)
        print(url, flush=True)
        threading.Thread(target=self._pass_on_pasted_address, args=[state], daemon=True).start()
        if self.may_open_browser:  # some browsers return only once the page has loaded
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        return url, state

    def fetch_token(self, **options: Any) -> Any:
        return super().fetch_token(timeout=30, **options)

    def _pass_on_pasted_address(self, state: str) -> None:
        # Unbuffered, as Python aborts at exit while a thread waits in sys.stdin.
        with suppress(OSError), open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as typed:
            for line in filter(bytes.strip, typed):
                query = line.decode("ascii", errors="ignore").partition("?")[2].split()
                if query and state in query[0] and "client_id=" not in query[0]:
                    with closing(HTTPConnection(urlsplit(self.redirect_uri).netloc)) as listener:
                        listener.request("GET", f"/?{query[0]}")
                        listener.getresponse().read()
                    return
                print("That is not it: paste the whole address of the page that failed to load.", file=sys.stderr)


def ask_consent(client_file: Path, address: str, *, token_url: str | None, use_browser: bool) -> dict[str, Any]:
    """The OAuth settings for `address`. `token_url` takes the place of the one in the file."""
    client = _read_client(client_file) | ({"token_uri": token_url} if token_url else {})
    if urlsplit(client["token_uri"]).hostname in (_LOOPBACK, "localhost"):
        os.environ["OAUTHLIB_INSECURE_TRANSPORT"] = "1"
    os.environ["OAUTHLIB_RELAX_TOKEN_SCOPE"] = "1"  # more scopes than asked for are fine, and fewer are checked below
    flow = _Flow.from_client_config({"installed": client}, [MAIL_SCOPE])
    flow.may_open_browser = use_browser and _has_browser()
    granted = _run(flow, address)
    if MAIL_SCOPE not in granted.get("scope", [MAIL_SCOPE]) or not granted.get("refresh_token"):
        raise MailbotError("Google gave no lasting access to the mail: log in again and tick the box for Gmail.")
    return {
        "oauth_client_id": client["client_id"],
        "oauth_client_secret": client["client_secret"],
        "oauth_refresh_token": granted["refresh_token"],
        "oauth_token_url": client["token_uri"],
    }


def _read_client(path: Path) -> dict[str, str]:
    try:
        client = json.loads(path.expanduser().read_bytes())["installed"]
        return {name: client[name].strip() for name in ("client_id", "client_secret", "auth_uri", "token_uri")}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise MailbotError(
            f"{path} is not the file of a Desktop app client: create one at "
            "https://console.cloud.google.com/auth/clients and download its JSON."
        ) from error


def _has_browser() -> bool:
    """On a server, webbrowser would start a text browser in this very terminal."""
    return sys.platform != "linux" or any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))


def _run(flow: _Flow, address: str) -> dict[str, Any]:
    try:
        flow.run_local_server(
            host=_LOOPBACK,
            port=0,
            open_browser=False,
            authorization_prompt_message=None,
            success_message="You can close this page and go back to the terminal.",
            timeout_seconds=_WAIT_MINUTES * 60,
            prompt="consent",  # without it, a second login brings no refresh token
            login_hint=address,
        )
    except WSGITimeoutError as error:
        raise MailbotError(f"No answer came from the browser in {_WAIT_MINUTES} minutes: log in again.") from error
    except AccessDeniedError as error:
        raise MailbotError("Access was not allowed: log in again and allow it, or use an app password.") from error
    except OAuth2Error as error:
        raise MailbotError(
            f"Google did not complete the login ({one_line(error.error)}): try again, or with a new client file."
        ) from error
    except RequestException as error:
        raise MailbotError("Google's token server cannot be reached: check the network and log in again.") from error
    return dict(flow.oauth2session.token)
