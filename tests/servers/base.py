"""What the sandbox and Dovecot have in common, so that one test can run against both."""

import ssl
from abc import ABC, abstractmethod
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from email import message_from_bytes, policy
from functools import cache

from imapclient import IMAPClient

from mailbot.sandbox.credentials import Credentials
from mailbot.sandbox.loopback import HOST, Certificate
from mailbot.sandbox.smtp import Submission, serving_smtp
from tests.mails import OWNER
from tests.servers.oauth import OAuthServer


def parse(raw):
    return message_from_bytes(raw, policy=policy.default)


def same_mail(one, other):
    return one.splitlines() == other.splitlines()


@dataclass
class Stored:
    """A mail as the owner's own app would see it."""

    raw: bytes
    is_seen: bool
    is_labelled: bool  # with the bot's label or keyword

    @property
    def subject(self):
        return str(parse(self.raw)["Subject"])


class RecordingSubmission(Submission):
    def __init__(self, credentials, file_mail):
        super().__init__(credentials, file_mail)
        self.accepted = []  # aiosmtpd envelopes, oldest first
        self.attempts = 0
        self.refusal = None  # such as "451 4.3.0 Try again later"
        self.recipient_refusal = None
        self.after_filing = None  # called before the client hears that its mail was accepted

    async def handle_RCPT(self, _server, _session, envelope, address, _options):  # noqa: N802
        if not self.recipient_refusal:
            envelope.rcpt_tos.append(address)
        return self.recipient_refusal or "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.attempts += 1
        if self.refusal:
            return self.refusal
        answer = await super().handle_DATA(server, session, envelope)
        self.accepted.append(envelope)
        if self.after_filing:
            self.after_filing()
        return answer


class MailServer(ABC):
    """One account with IMAP, SMTP and a token endpoint. Use it in a `with` block.

    Folders are named INBOX, Sent, Drafts, Spam, Trash and Archive on both servers; any other name is created.
    """

    def __init__(self, folder, address=OWNER):
        folder.mkdir(parents=True, exist_ok=True)
        self.address, self.credentials, self.certificate = address, Credentials(address), Certificate(folder)
        self.smtp = RecordingSubmission(self.credentials, self._file_submitted)
        self.imap_port = 0
        self._parse_once = cache(parse)  # long runs look at `sent` after every step

    def __enter__(self):
        with ExitStack() as running:
            self.oauth = running.enter_context(OAuthServer(self.credentials))
            self.smtp_port = running.enter_context(serving_smtp(self.smtp, self.certificate.server_context))
            running.callback(self.stop_imap)
            self.start_imap()
            self._running = running.pop_all()
        return self

    def __exit__(self, *_):
        self._running.close()

    def server_env(self):
        """Where the servers are, with no address and no credentials."""
        return {
            "MAILBOT_IMAP_HOST": HOST,
            "MAILBOT_IMAP_PORT": str(self.imap_port),
            "MAILBOT_SMTP_HOST": HOST,
            "MAILBOT_SMTP_PORT": str(self.smtp_port),
            "MAILBOT_CA_FILE": str(self.certificate.ca_file),
        }

    def env(self):
        """All that the bot needs to log in by password."""
        return self.server_env() | {"MAILBOT_ADDRESS": self.address, "MAILBOT_PASSWORD": self.credentials.password}

    def oauth_env(self):
        """All that the bot needs to log in by XOAUTH2."""
        return self.server_env() | {"MAILBOT_ADDRESS": self.address} | self.oauth.env()

    def connect(self):
        trust = ssl.create_default_context(cafile=self.certificate.ca_file)
        return IMAPClient(HOST, self.imap_port, ssl_context=trust, timeout=60)

    @contextmanager
    def imap(self):
        with self.connect() as client:
            client.plain_login(self.credentials.username, self.credentials.password)
            yield client

    def restart(self):
        self.stop_imap()
        self.start_imap()

    @property
    def sent(self):
        """What SMTP accepted, parsed, oldest first."""
        return [self._parse_once(envelope.original_content) for envelope in self.smtp.accepted]

    def send_as_owner(self, raw):
        """Files a mail that the owner wrote to themselves in their own app. It does not count in `sent`."""
        self._file_submitted(raw, [self.address])

    def labelled(self):
        """The subjects of the mails that carry the bot's label."""
        return sorted(mail.subject for mail in self.mails() if mail.is_labelled)

    def seen(self):
        """The subjects of the mails that are marked read."""
        return sorted(mail.subject for mail in self.mails() if mail.is_seen)

    def _file_submitted(self, raw, recipients):
        self._file(raw, ["Sent", "INBOX"] if self.address in recipients else ["Sent"])

    @abstractmethod
    def _file(self, raw, folders): ...

    @abstractmethod
    def deliver(self, raw, folder="INBOX", received=None):
        """`received` is the server's own date for the mail, and now if not given."""

    @abstractmethod
    def delete(self, raw): ...

    @abstractmethod
    def mails(self):
        """Everything outside Spam and Trash, as `Stored`."""

    @abstractmethod
    def change_uid_validity(self):
        """Numbers all mail afresh, and drops the open connections."""

    @abstractmethod
    def start_imap(self): ...

    @abstractmethod
    def stop_imap(self):
        """Also drops the open connections."""
