"""`demo`: the whole product, with no account."""

from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def demo(
    serve: Annotated[bool, typer.Option("--serve", help="Keep running, to click through the sidebar.")] = False,
) -> None:
    """Watch the real worker in an invented mailbox. It uses none of your settings or data."""
    from mailbot.cli.demo_steps import DemoSteps, leave_digest
    from mailbot.demo.environment import demo_environment
    from mailbot.sandbox.loopback import free_port

    # Not the usual port, where the user's own worker may be.
    with demo_environment(free_port()) as environment:
        steps = DemoSteps(environment)
        digest = steps.first_scan()
        steps.reply(digest)
        leave_digest(digest)
        if serve:
            steps.keep_serving()
    typer.echo("For your own mail, run `mailbot login`, or with no password `mailbot import`.")
