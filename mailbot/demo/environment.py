"""A sandbox account full of the demo's mail, and a throwaway home for the bot that watches it."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pydantic import SecretStr

from mailbot.accounts.registry import Accounts
from mailbot.demo.mails import OWNER, demo_mails
from mailbot.sandbox.credentials import Credentials
from mailbot.sandbox.imap import ImapServer
from mailbot.sandbox.loopback import HOST, Certificate
from mailbot.sandbox.mailbox import INBOX, SENT, SandboxMailbox
from mailbot.sandbox.session import Session
from mailbot.sandbox.smtp import Submission, serving_smtp
from mailbot.settings import Settings


@dataclass(frozen=True)
class DemoEnvironment:
    mailbox: SandboxMailbox
    accounts: Accounts


@contextmanager
def demo_environment(api_port: int) -> Iterator[DemoEnvironment]:
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="mailbot-demo-")))
        mailbox, credentials, certificate = SandboxMailbox(), Credentials(OWNER), Certificate(home)
        imap = ImapServer(certificate.server_context, lambda connection: Session(connection, mailbox, credentials))
        stack.callback(imap.stop)
        submission = Submission(credentials, lambda raw, _recipients: mailbox.add(raw, (INBOX, SENT)))
        # Constructed, not loaded, so that no variable or file of the user's is read.
        settings = Settings.model_construct(
            home=home,
            address=OWNER,
            password=SecretStr(credentials.password),
            ca_file=certificate.ca_file,
            imap_host=HOST,
            imap_port=imap.port,
            smtp_host=HOST,
            smtp_port=stack.enter_context(serving_smtp(submission, certificate.server_context)),
            port=api_port,
        )
        for raw, received in demo_mails(datetime.now(settings.zone)):
            mailbox.add(raw, received=received)
        accounts = Accounts(settings)
        stack.callback(accounts.database.close)
        yield DemoEnvironment(mailbox, accounts)
