"""What the demo shows, step by step. All the work is the real worker's."""

from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from pathlib import Path
from textwrap import indent

import typer

from mailbot.cli.table import cards_table
from mailbot.demo.environment import DemoEnvironment
from mailbot.demo.mails import OWNER
from mailbot.mail.folders import LABEL
from mailbot.resources import EXTENSION
from mailbot.sandbox.mailbox import ALL, INBOX, SENT, SandboxMail
from mailbot.web.addresses import pairing_link
from mailbot.wording import count
from mailbot.worker.once import run_once
from mailbot.worker.process import run_until_stopped

DIGEST_FILE = Path("return-watch-demo.html")
REPLY = "sent the jacket back yesterday, and we're keeping the lamp"


class DemoSteps:
    def __init__(self, environment: DemoEnvironment) -> None:
        self._mailbox, self._accounts, self._account = (
            environment.mailbox,
            environment.accounts,
            environment.accounts.choose(),
        )

    def first_scan(self) -> EmailMessage:
        """Gives the digest."""
        _heading(f"1. Return Watch reads a mailbox of {count(len(self._mails(ALL)), 'invented mail')}, over IMAP")
        run_once(self._account)
        today = self._account.today()
        typer.echo(cards_table(self._account.cards(today), today))
        _heading("2. It sends you a digest")
        digest = self._show_newest_mail()
        _heading(f'3. It puts the label "{LABEL}" on the mail of orders that are running out')
        typer.echo(indent("\n".join(self._labelled()), "  + "))
        return digest

    def reply(self, digest: EmailMessage) -> None:
        _heading(f'4. You reply "{REPLY}", and it answers')
        before = self._labelled()
        self._mailbox.add(_reply_to(digest), (INBOX, SENT))
        run_once(self._account)
        self._show_newest_mail()
        _heading("5. The label comes off")
        typer.echo(indent("\n".join(subject for subject in before if subject not in self._labelled()), "  - "))

    def keep_serving(self) -> None:
        _heading("6. The sidebar shows the same orders, until you press Ctrl-C")
        typer.echo(f"  Open this link, or paste it into the extension from {EXTENSION}\n")
        run_until_stopped(self._accounts, None, on_start=lambda: typer.echo(f"  {pairing_link(self._account)}\n"))

    def _mails(self, label: str) -> list[SandboxMail]:
        return list(self._mailbox.contents(self._mailbox.folders[label]).values())

    def _labelled(self) -> list[str]:
        return [mail.header("Subject") for mail in self._mails(ALL) if LABEL in mail.labels]

    def _show_newest_mail(self) -> EmailMessage:
        mail = message_from_bytes(self._mails(INBOX)[-1].raw, policy=policy.default)
        lines = [f"Subject: {mail['Subject']}", "", *_body(mail, "plain").strip().splitlines()]
        typer.echo("\n".join(f"  │ {line}".rstrip() for line in lines))
        return mail


def leave_digest(digest: EmailMessage) -> None:
    DIGEST_FILE.write_text(_body(digest, "html"), encoding="utf-8")
    typer.echo(f"\nThe digest as it looks in a mail app: {DIGEST_FILE.absolute()}")


def _heading(text: str) -> None:
    typer.secho(f"\n{text}\n", bold=True)


def _body(mail: EmailMessage, subtype: str) -> str:
    return next(str(part.get_content()) for part in mail.walk() if part.get_content_subtype() == subtype)


def _reply_to(digest: EmailMessage) -> bytes:
    reply = EmailMessage()
    reply["From"] = reply["To"] = OWNER
    reply["Subject"], reply["Date"] = f"Re: {digest['Subject']}", formatdate()
    reply["Message-ID"], reply["In-Reply-To"] = make_msgid(domain="example.com"), digest["Message-ID"]
    reply.set_content(REPLY)
    return reply.as_bytes()
