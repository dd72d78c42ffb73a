"""`doctor`: try everything that the worker needs."""

import typer

from mailbot.cli.common import AccountOption
from mailbot.errors import MailbotError
from mailbot.wording import count, one_line

commands = typer.Typer()


@commands.command()
def doctor(account: AccountOption = None) -> None:
    """Check settings, database, login, folders, clock and SMTP, and name each fix."""
    from mailbot.setup.checks import examine

    faults = []
    for finding in examine(account):
        mark = typer.style("FIX", fg="red", bold=True) if finding.is_fault else typer.style("ok ", fg="green")
        typer.echo(f"{mark}  {finding.subject:<11} {one_line(finding.text)}")
        faults += [finding.subject] * finding.is_fault
    if faults:
        raise MailbotError(f"{count(len(faults), 'thing')} to fix: {', '.join(faults)}.")
