"""`digest`: print the digest, or send it now."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from mailbot.cli.common import AccountOption, TodayOption, at_most_one, open_account
from mailbot.errors import MailbotError

if TYPE_CHECKING:
    from mailbot.accounts.account import Account
    from mailbot.views.outgoing import Draft

commands = typer.Typer()


@commands.command()
def digest(
    html: Annotated[bool, typer.Option("--html", help="Print it as HTML.")] = False,
    send: Annotated[bool, typer.Option("--send", help="Send it now. The day's digest still goes.")] = False,
    today: TodayOption = None,
    account: AccountOption = None,
) -> None:
    """Print the digest, or send it now."""
    from mailbot.digest.schedule import current_digest

    at_most_one(html=html, send=send)
    chosen = open_account(account)
    draft = current_digest(chosen, today or chosen.today())
    if send:
        _send(chosen, draft)
        typer.echo(f"Sent the digest to {chosen.address}.", err=True)
    else:
        typer.echo(draft.html if html else draft.text, nl=False)


def _send(account: "Account", draft: "Draft") -> None:
    from mailbot.store.outbox import Outbox, OutgoingKind
    from mailbot.views.outgoing import queue
    from mailbot.worker.sending import send_waiting

    if not account.is_connected:
        raise MailbotError(account.login_error or "No mailbox is connected: run `mailbot login` first.")
    now = datetime.now(UTC)
    outgoing_id = queue(account, draft, OutgoingKind.REQUESTED, now)
    try:
        send_waiting(account, now)
    except MailbotError:
        Outbox(account.database, account.id).withdraw(outgoing_id)  # it must not turn up hours later
        raise
