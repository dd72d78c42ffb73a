"""The templates of mail and terminal text. Every value is made one safe line on its way in."""

import re
from datetime import date
from functools import cache, partial

import css_inline
from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from mailbot.accounts.account import Account
from mailbot.domain.card import Card
from mailbot.orders.totals import sums_text
from mailbot.resources import TEMPLATES
from mailbot.views.card import CardView, clipped
from mailbot.views.check_in import CheckInView
from mailbot.views.items import item_views
from mailbot.views.links import mail_link, reply_link
from mailbot.views.refund import RefundView
from mailbot.views.sending import SendingView, receipt_text
from mailbot.wording import count, full_day, money, one_line


def card_text(card: Card, today: date, account: Account | None = None) -> str:
    """One card in full: its evidence, the date sum, its timeline and its mails."""
    return render_text("card.txt", account, today, card=card)


def render_text(template: str, account: Account | None, today: date, **values: object) -> str:
    return re.sub(r"\n{3,}", "\n\n", _render(template, account, today, values)).strip() + "\n"


def render_html(template: str, account: Account, today: date, **values: object) -> str:
    """Mail apps drop most style sheets, so the rules go inline. Only the dark scheme stays in the head."""
    html = re.sub(r"\n\s+", "\n", _render(template, account, today, values))
    return css_inline.inline(html, load_remote_stylesheets=False, keep_at_rules=True, minify_css=True)


def _render(template: str, account: Account | None, today: date, values: dict[str, object]) -> str:
    helpers = {
        "account": account,
        "today": today,
        "view": partial(CardView, account, today=today),
        "check_in": partial(CheckInView, today=today),
        "items": item_views,
        "refund": partial(RefundView, today=today),
        "sending": partial(SendingView, today=today),
        "receipt_text": partial(receipt_text, today=today),
        "day": partial(full_day, today=today),
    }
    return _environment().get_template(template).render(helpers | values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        finalize=_one_safe_line,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(count=count, money=money, sums=sums_text, clipped=clipped)
    environment.globals.update(reply_link=reply_link, mail_link=mail_link)
    return environment


def _one_safe_line(value: object) -> object:
    return one_line(value) if isinstance(value, str) and not isinstance(value, Markup) else value
