"""An answer as text, and as a mail."""

from collections.abc import Sequence
from datetime import date

from mailbot.accounts.account import Account
from mailbot.commands.answer import Result
from mailbot.commands.verbs import USAGE
from mailbot.views.templates import render_html, render_text


def answer_text(account: Account, results: Sequence[Result], today: date) -> str:
    return render_text("results.txt", account, today, results=results, usage=USAGE.values())


def answer_bodies(account: Account, results: Sequence[Result], today: date, *, is_last: bool) -> tuple[str, str]:
    """The text and the HTML of the mail that answers a reply."""
    values = {"results": results, "is_last": is_last, "usage": USAGE.values()}
    return render_text("answer.txt", account, today, **values), render_html("answer.html", account, today, **values)
