"""A sandbox account full of the demo's mail, and a throwaway home for the bot that watches it."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from pydantic import SecretStr

from mailbot.accounts.registry import Accounts
from mailbot.courier.addresses import read_place
from mailbot.demo.mails import OWNER, demo_mails
from mailbot.sandbox.credentials import Credentials
from mailbot.sandbox.imap import ImapServer
from mailbot.sandbox.loopback import HOST, Certificate
from mailbot.sandbox.mailbox import INBOX, SENT, SandboxMailbox
from mailbot.sandbox.session import Session
from mailbot.sandbox.smtp import Submission, serving_smtp
from mailbot.sandbox.uber import SandboxUber
from mailbot.sandbox.uber_server import serving_uber
from mailbot.settings import Settings

_COURIER_PACE = timedelta(seconds=15)
_PLACES = {
    "home": "12 Oak St, Springfield, IL 62704, US, +1 217 555 0142",
    "Parcel shop": "400 Main St, Springfield, IL 62701, US, +1 217 555 0177",
}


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
        courier: dict[str, Any] = dict(stack.enter_context(serving_uber(SandboxUber(pace=_COURIER_PACE))))
        courier["uber_client_secret"] = SecretStr(courier["uber_client_secret"])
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
            **courier,
        )
        for raw, received in demo_mails(datetime.now(settings.zone)):
            mailbox.add(raw, received=received)
        accounts = Accounts(settings)
        stack.callback(accounts.database.close)
        places = {name.casefold(): read_place(name, address, None) for name, address in _PLACES.items()}
        accounts.choose().courier_secrets.save_places(places)
        yield DemoEnvironment(mailbox, accounts)
