"""`orders` and `show`."""

import json
from typing import Annotated

import typer

from mailbot.cli.common import AccountOption, JsonOption, TodayOption, at_most_one, open_account
from mailbot.cli.status import staleness_warning

commands = typer.Typer()

IcsOption = Annotated[bool, typer.Option("--ics", help="Print firm deadlines as calendar events.")]


@commands.command()
def orders(
    as_json: JsonOption = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    as_ics: IcsOption = False,
    today: TodayOption = None,
    account: AccountOption = None,
) -> None:
    """List every card, closed ones too."""
    from mailbot.cli.spreadsheet import cards_csv
    from mailbot.cli.table import cards_table

    at_most_one(json=as_json, csv=as_csv, ics=as_ics)
    chosen = open_account(account)
    today = today or chosen.today()
    cards = chosen.cards(today)
    if as_json:
        typer.echo(json.dumps([card.public() for card in cards]))
    elif as_csv:
        typer.echo(cards_csv(cards), nl=False)
    elif as_ics:
        from mailbot.views.calendar import calendar_of

        typer.echo(calendar_of(cards, chosen.revision.current()), nl=False)
    elif cards:
        typer.echo(cards_table(cards, today))
    else:
        typer.echo("No orders yet. Run `mailbot login` and `mailbot run`, or `mailbot import` some mail.")
    if warning := staleness_warning(chosen):
        typer.echo(warning, err=True)


@commands.command()
def show(
    order: Annotated[
        list[str], typer.Argument(metavar="ORDER", help="A code, an order id, or words from shop or item.")
    ],
    as_json: JsonOption = False,
    as_ics: IcsOption = False,
    today: TodayOption = None,
    account: AccountOption = None,
) -> None:
    """Show one card: its evidence, the date sum and its mails."""
    from mailbot.commands.matching import find_card
    from mailbot.views.calendar import calendar_of, firm_day
    from mailbot.views.templates import card_text

    at_most_one(json=as_json, ics=as_ics)
    chosen = open_account(account)
    today = today or chosen.today()
    card = find_card(chosen.cards(today), " ".join(order), today)
    if as_ics and not firm_day(card):
        typer.echo(f"{card.code} has no firm last day ahead, so this calendar is empty.", err=True)
    if as_json:
        typer.echo(json.dumps(card.public()))
    elif as_ics:
        typer.echo(calendar_of([card], chosen.revision.current()), nl=False)
    else:
        typer.echo(card_text(card, today, chosen))
