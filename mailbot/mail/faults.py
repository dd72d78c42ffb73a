"""The ways in which a mail server fails, each worded with what to do about it."""

import socket
import ssl
from typing import Literal

from mailbot.errors import MailbotError

Protocol = Literal["IMAP", "SMTP"]

# Gmail's refusals of a right password. They share one code, so only their words tell them apart.
_GMAIL_ADVICE = {
    "application-specific password": (
        "Gmail takes only an app password: make one at https://myaccount.google.com/apppasswords, "
        "then run `mailbot login`."
    ),
    "imap access is disabled": (
        "IMAP is turned off for this account's domain: ask its Google Workspace administrator to allow IMAP access."
    ),
    "not enabled for imap": "IMAP is turned off for this account: ask its administrator to allow it.",
    "web browser": (
        "Google wants to see you first: sign in at https://mail.google.com in a browser, confirm any security alert, "
        "then try again."
    ),
}

OUTLOOK_IMAP_SWITCH = (
    "turn on IMAP at https://outlook.live.com under Settings, Mail, Forwarding and IMAP "
    "(at work, ask the administrator)"
)
OUTLOOK_SMTP_FORBIDDEN = (
    "Microsoft does not let this mailbox send by SMTP, and a new login will not help: ask its administrator to "
    "turn on Authenticated SMTP for it, in the Microsoft 365 admin center under Mail, Manage email apps."
)


class MailError(MailbotError):
    """A failure that may pass by itself."""


class SetupError(MailError):
    """It lasts until the user changes something."""


class LoginRefusedError(SetupError):
    """The server does not accept the password or the token."""


class BusyError(MailError):
    """The server asks to be left alone for a while."""

    def __init__(self, message: str, wait_seconds: int = 0) -> None:
        super().__init__(message)
        self.wait_seconds = wait_seconds  # where it names a time


class RefusedError(MailError):
    """The server said no to one command or one mail, and the connection is still good."""


def gmail_refusal(answer: str) -> LoginRefusedError | None:
    words = " ".join(answer.lower().split())  # SMTP breaks its lines anywhere
    return next((LoginRefusedError(advice) for sign, advice in _GMAIL_ADVICE.items() if sign in words), None)


def connection_error(protocol: Protocol, host: str, port: int, error: BaseException) -> MailError:
    """Words a failure of the socket or of TLS, however a library wrapped it."""
    while error.__cause__:
        error = error.__cause__
    server, settings = f"{protocol} server {host}:{port}", f"MAILBOT_{protocol}_HOST and MAILBOT_{protocol}_PORT"
    match error:
        case ssl.SSLCertVerificationError():
            return SetupError(
                f"The certificate of the {server} is not trusted ({error.verify_message.rstrip('.')}): "
                "if the server is your own, give its certificate to `login --ca-file`, or as MAILBOT_CA_FILE."
            )
        case ssl.SSLError(reason="WRONG_VERSION_NUMBER" | "RECORD_LAYER_FAILURE"):
            starttls = "use `login --imap-starttls` or MAILBOT_IMAP_STARTTLS=true"
            other_way = starttls if protocol == "IMAP" else "use port 587"
            return SetupError(f"The {server} does not start with TLS: {other_way}, or check {settings}.")
        case socket.gaierror() | UnicodeError():
            return MailError(f"Cannot find the {server}: check the network and MAILBOT_{protocol}_HOST.")
        case ConnectionRefusedError():
            return MailError(f"Cannot connect to the {server}: check that it is running, and {settings}.")
        case TimeoutError():
            blocked = " (some hosts block outgoing mail)" if protocol == "SMTP" else ""
            return MailError(f"The {server} does not answer: check the network{blocked}, {settings}.")
    return MailError(f"The connection to the {server} failed: check the network, {settings}.")
