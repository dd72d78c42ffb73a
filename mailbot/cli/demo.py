"""`demo`: the whole product, with no account."""

import typer

commands = typer.Typer()


@commands.command()
def demo() -> None:
    """Watch the real worker in an invented mailbox. It uses none of your settings or data."""
    from mailbot.cli.tour import Tour, leave_digest
    from mailbot.demo.stage import demo_stage

    with demo_stage(0) as stage:
        tour = Tour(stage)
        digest = tour.first_scan()
        tour.reply(digest)
        leave_digest(digest)
    typer.echo("For your own mail, run `mailbot login`, or with no password `mailbot import`.")
