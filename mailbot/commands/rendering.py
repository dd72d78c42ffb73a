"""An answer as text, and as a mail."""

from collections.abc import Sequence
from datetime import date

from mailbot.accounts.account import Account
from mailbot.commands.answer import Display, Result
from mailbot.commands.verbs import COURIER_VERBS, USAGE, VerbUsage
from mailbot.digest.contents import warning_topic
from mailbot.views.calendar import calendar_of, firm_day
from mailbot.views.card import days_to_close
from mailbot.views.outgoing import Draft, only_order
from mailbot.views.templates import render_html, render_text


def answer_text(account: Account, results: Sequence[Result], today: date) -> str:
    return render_text("results.txt", account, today, results=results, usage=_usage(account))


def answer_draft(
    account: Account,
    results: Sequence[Result],
    subject: str,
    thread: tuple[str, ...],
    today: date,
    *,
    is_last: bool = False,
) -> Draft:
    values = {"results": results, "is_last": is_last, "usage": _usage(account)}
    cards = [card for result in results for card in result.cards]
    in_full = {card.order_key: card for r in results if r.display is Display.FULL for card in r.cards}.values()
    return Draft(
        subject,
        render_text("answer.txt", account, today, **values),
        render_html("answer.html", account, today, **values),
        topics=tuple(warning_topic(card, today) for card in cards if days_to_close(card, today) == 0),
        thread=thread,
        about=only_order(cards),
        calendar=calendar_of(in_full, account.revision.current()) if any(map(firm_day, in_full)) else None,
    )


def _usage(account: Account) -> list[VerbUsage]:
    return [usage for verb, usage in USAGE.items() if account.settings.has_courier or verb not in COURIER_VERBS]
