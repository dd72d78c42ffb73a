"""`demo`: the whole product, with no account."""

from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def demo(
    serve: Annotated[bool, typer.Option("--serve", help="Keep running, to click through the sidebar.")] = False,
) -> None:
    """Watch the real worker in an invented mailbox. It uses none of your settings or data."""
    from mailbot.cli.demo_steps import Tour, leave_digest
    from mailbot.demo.environment import demo_stage
    from mailbot.sandbox.loopback import free_port

    # Not the usual port, where the user's own worker may be.
    with demo_stage(free_port()) as stage:
        tour = Tour(stage)
        digest = tour.first_scan()
        tour.reply(digest)
        leave_digest(digest)
        if serve:
            tour.keep_serving()
    typer.echo("For your own mail, run `mailbot login`, or with no password `mailbot import`.")
