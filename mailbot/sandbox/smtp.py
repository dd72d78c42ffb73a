"""The SMTP port: STARTTLS, then a password or XOAUTH2."""

import base64
import logging
import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import SMTP, AuthResult, Envelope, LoginPassword, Session

from mailbot.sandbox.credentials import BAD_TOKEN, Credentials
from mailbot.sandbox.loopback import HOST, free_port

_REFUSED = "535 5.7.8 Username and Password not accepted."


class Submission:
    """An aiosmtpd handler that passes each mail and its recipients to `file_mail`."""

    def __init__(self, credentials: Credentials, file_mail: Callable[[bytes, list[str]], object]) -> None:
        self.credentials, self.file_mail = credentials, file_mail

    def check_password(
        self, _server: SMTP, _session: Session, _mail: Envelope, _how: str, login: LoginPassword
    ) -> AuthResult:
        return _verdict(self.credentials.accepts_password(login.login.decode(), login.password.decode()))

    async def auth_XOAUTH2(self, server: SMTP, arguments: list[str]) -> AuthResult:  # noqa: N802
        if not (is_accepted := self.credentials.accepts_xoauth2(base64.b64decode(arguments[-1]))):
            await server.challenge_auth(BAD_TOKEN, encode_to_b64=False)
        return _verdict(is_accepted)

    async def handle_DATA(self, _server: SMTP, _session: Session, envelope: Envelope) -> str:  # noqa: N802
        self.file_mail(envelope.original_content or b"", envelope.rcpt_tos)
        return "250 2.0.0 OK"


def _verdict(is_accepted: bool) -> AuthResult:
    return AuthResult(success=is_accepted, handled=False, message=None if is_accepted else _REFUSED)


@contextmanager
def serving_smtp(submission: Submission, tls: ssl.SSLContext) -> Iterator[int]:
    """Gives the port."""
    logging.getLogger("mail.log").setLevel(logging.CRITICAL)  # aiosmtpd logs addresses, and warns at each login
    controller = Controller(
        submission,
        hostname=HOST,
        port=free_port(),
        server_hostname="localhost",
        tls_context=tls,
        require_starttls=True,
        auth_required=True,
        authenticator=submission.check_password,
    )
    controller.start()
    try:
        yield controller.port
    finally:
        controller.stop()
