"""Digests, answers and cards through their templates. Every value is made one safe line on its way in."""

import re
from collections.abc import Sequence
from datetime import date
from functools import cache, partial

import css_inline
from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from mailbot.account import Account
from mailbot.conversation.answer import Result
from mailbot.conversation.digest import Digest, Told
from mailbot.conversation.letters import Letter
from mailbot.conversation.links import mail_link, reply_link
from mailbot.conversation.shops import shop_of
from mailbot.conversation.subject import subject_of
from mailbot.conversation.verbs import USAGE
from mailbot.conversation.views import CardView, clipped
from mailbot.orders.card import Card
from mailbot.orders.totals import per_currency, sums_text
from mailbot.resources import TEMPLATES
from mailbot.wording import count, full_day, money, one_line, short_day

# Gmail clips at about 102 KB, counted with the transfer encoding.
MOST_HTML_BYTES = 85_000
# How many orders get a whole card before the rest get a line each. Tried in turn until the mail fits.
_FULL_CARDS = (20, 10, 5, 2, 0)
_SHORT_LIST = 8


def digest_letter(account: Account, digest: Digest, told: Told) -> Letter:
    subject = subject_of(digest, told)
    undated_shops: dict[str, list[Card]] = {}
    for card in digest.undated:
        undated_shops.setdefault(shop_of(card).key, []).append(card)
    urgent = [card for card in digest.expiring if card.is_urgent]
    values = {
        "digest": digest,
        "subject": subject,
        "headline": subject.removesuffix(f" ({short_day(digest.today, digest.today)})"),
        "at_stake": sums_text(per_currency((card.currency, card.amount) for card in urgent)),
        "undated_shops": undated_shops,
        "short_list": _SHORT_LIST,
        "figures": _figures(digest),
        "digest_time": account.ledger.preferences().digest_time or account.settings.digest_time,
    }
    for full_cards in _FULL_CARDS:
        html = _html("digest.html", account, digest.today, full_cards=full_cards, **values)
        if len(html.encode()) <= MOST_HTML_BYTES:
            break
    text = _text("digest.txt", account, digest.today, full_cards=_FULL_CARDS[0], **values)
    return Letter(subject, text, html, digest.topics)


def answer_text(account: Account, results: Sequence[Result], today: date) -> str:
    return _text("results.txt", account, today, results=results)


def answer_bodies(account: Account, results: Sequence[Result], today: date, *, is_last: bool) -> tuple[str, str]:
    """The text and the HTML of the mail that answers a reply."""
    values = {"results": results, "is_last": is_last}
    return _text("answer.txt", account, today, **values), _html("answer.html", account, today, **values)


def card_text(card: Card, today: date, account: Account | None = None) -> str:
    """One card in full: its evidence, the date sum, its timeline and its mails."""
    return _text("card.txt", account, today, card=card)


def _figures(digest: Digest) -> list[tuple[str, str]]:
    figures = {
        "Still returnable": sums_text(digest.totals.returnable),
        "Money refunded": sums_text(digest.totals.refunded),
        "Refunds awaited": sums_text(digest.totals.awaited),
        "Snoozed": str(digest.snoozed or ""),
    }
    return [(label, figure) for label, figure in figures.items() if figure]


def _text(template: str, account: Account | None, today: date, **values: object) -> str:
    return re.sub(r"\n{3,}", "\n\n", _render(template, account, today, values)).strip() + "\n"


def _html(template: str, account: Account, today: date, **values: object) -> str:
    """Mail apps drop most style sheets, so the rules go inline. Only the dark scheme stays in the head."""
    html = re.sub(r"\n\s+", "\n", _render(template, account, today, values))
    return css_inline.inline(html, load_remote_stylesheets=False, keep_at_rules=True, minify_css=True)


def _render(template: str, account: Account | None, today: date, values: dict[str, object]) -> str:
    helpers = {
        "account": account,
        "today": today,
        "view": partial(CardView, account, today=today),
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
    environment.globals.update(count=count, money=money, sums=sums_text, clipped=clipped, usage=USAGE.values())
    environment.globals.update(reply_link=reply_link, mail_link=mail_link)
    return environment


def _one_safe_line(value: object) -> object:
    return one_line(value) if isinstance(value, str) and not isinstance(value, Markup) else value
