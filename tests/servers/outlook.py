"""The sandbox behaving as Outlook.com: plain folders, no keywords, ASCII search and Message-IDs of its own."""

import re
import secrets

from aiosmtpd.smtp import AuthResult

from mailbot.sandbox.mailbox import DRAFT, INBOX, SENT, SPAM, TRASH
from tests.mails import OWNER
from tests.servers.base import RecordingSubmission, parse
from tests.servers.gmail import Sandbox, refuse
from tests.servers.microsoft import CLIENT_ID, Authority

_FOLDERS = {INBOX: "INBOX", SENT: "Sent", DRAFT: "Drafts", SPAM: "Junk", TRASH: "Deleted"}
_MESSAGE_ID = re.compile(rb"^Message-ID:", re.IGNORECASE | re.MULTILINE)
_SMTP_FORBIDDEN = "535 5.7.139 Authentication unsuccessful, SmtpClientAuthentication is disabled for the Tenant."

not_connected = refuse("BAD User is authenticated but not connected.")
_login_failed = refuse("NO AUTHENTICATE failed.")
_bad_charset = refuse("NO [BADCHARSET (US-ASCII)] The specified charset is not supported.")


def throttled(milliseconds, status="BAD"):
    return refuse(f"{status} Request is throttled. Suggested Backoff Time: {milliseconds} milliseconds")


def with_new_id(raw):
    own = f"Message-ID: <{secrets.token_hex(12)}@prod.outlook.example>\r\nX-Microsoft-Original-Message-ID:"
    return _MESSAGE_ID.sub(own.encode(), raw, count=1)


class _Submission(RecordingSubmission):
    is_forbidden = False

    async def auth_XOAUTH2(self, server, arguments):  # noqa: N802
        if self.is_forbidden:
            return AuthResult(success=False, handled=False, message=_SMTP_FORBIDDEN)
        return await super().auth_XOAUTH2(server, arguments)


class Outlook(Sandbox):
    """`sent` holds the mail as it arrives, with its new Message-ID. Unlike Outlook, it also takes a password."""

    def __init__(self, folder, address=OWNER):
        super().__init__(folder, address)
        self.smtp = _Submission(self.credentials, self._file_submitted)
        self._arrived = []
        for label, shown in self.mailbox.folders.items():
            shown.name, shown.shown_in_imap = _FOLDERS.get(label, shown.name), label in _FOLDERS
        self.mailbox.create_label("Archive")
        self.speak_plain_imap()
        self.rewrites += [(rb"^(\* OK \[PERMANENTFLAGS .*) \\\*", rb"\1"), (rb'^\* LIST .*"\[Gmail]"', b"* OK")]
        self.before(r"UID SEARCH CHARSET (?!US-ASCII)", _bad_charset, times=float("inf"))
        self.before(r"UID STORE|UID .*X-GM-", refuse("BAD Command Argument Error. 11"), times=float("inf"))

    def __enter__(self):
        super().__enter__()
        self.authority = self._running.enter_context(Authority(self.credentials, self.certificate.server_context))
        return self

    def microsoft_env(self):
        """With this, `mailbot login` goes through the device-code login and asks nothing."""
        return self.server_env() | {
            "MAILBOT_ADDRESS": self.address,
            "MAILBOT_MICROSOFT_AUTHORITY": self.authority.url,
            "MAILBOT_MICROSOFT_CLIENT_ID": CLIENT_ID,
        }

    @property
    def sent(self):
        return [parse(raw) for raw in self._arrived]

    def deliver(self, raw, folder="INBOX", received=None):
        if folder == "Archive":
            return self.mailbox.add(raw, [folder], received=received)
        return super().deliver(raw, folder, received)

    def send_as_owner(self, raw):
        """Sent keeps the Message-ID that the owner's app gave, and the Inbox gets the new one."""
        self._file(raw, ["Sent"])
        self._file(with_new_id(raw), ["INBOX"])

    def switch_imap_off(self):
        return self.before("LOGIN|AUTH", _login_failed, times=float("inf"))

    def _file_submitted(self, raw, recipients):
        self._arrived.append(with_new_id(raw))
        for folder in ["Sent", "INBOX"] if self.address in recipients else ["Sent"]:
            self._file(self._arrived[-1], [folder])
