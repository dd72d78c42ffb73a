"""A digest as a mail."""

from mailbot.accounts.account import Account
from mailbot.digest.contents import Digest
from mailbot.digest.reminders import Told
from mailbot.digest.subject import headline_of, subject_of
from mailbot.domain.card import Card
from mailbot.orders.totals import per_currency, sums_text
from mailbot.views.check_in import UNKNOWN_WINDOW
from mailbot.views.outgoing import Draft, only_order
from mailbot.views.templates import render_html, render_text

# Gmail clips at about 102 KB, counted with the transfer encoding.
MOST_HTML_BYTES = 85_000
# How many orders get a whole card before the rest get a line each. Tried in turn until the mail fits.
_FULL_CARDS = (20, 10, 5, 2, 0)
_SHORT_LIST = 8


def digest_draft(account: Account, digest: Digest, told: Told) -> Draft:
    subject = subject_of(digest, told)
    undated_shops: dict[str, list[Card]] = {}
    for card in digest.undated:
        undated_shops.setdefault(card.shop.key, []).append(card)
    urgent = [card for card in digest.expiring if card.is_urgent]
    values = {
        "digest": digest,
        "subject": subject,
        "headline": headline_of(digest, told),
        "at_stake": sums_text(per_currency((card.currency, card.at_stake) for card in urgent)),
        "unknown_window": UNKNOWN_WINDOW,
        "undated_shops": undated_shops,
        "short_list": _SHORT_LIST,
        "figures": _figures(digest),
        "digest_time": account.decisions.preferences().digest_time or account.settings.digest_time,
    }
    for full_cards in _FULL_CARDS:
        html = render_html("digest.html", account, digest.today, full_cards=full_cards, **values)
        if len(html.encode()) <= MOST_HTML_BYTES:
            break
    text = render_text("digest.txt", account, digest.today, full_cards=_FULL_CARDS[0], **values)
    leading = [*digest.expiring, *digest.owed, *digest.to_send, *digest.unclear, *digest.check_ins]
    about = only_order(leading or [*digest.new, *digest.undated, *digest.others])
    return Draft(subject, text, html, digest.topics, about=about)


def _figures(digest: Digest) -> list[tuple[str, str]]:
    figures = {
        "Still returnable": sums_text(digest.totals.returnable),
        "Money refunded": sums_text(digest.totals.refunded),
        "Refunds awaited": sums_text(digest.totals.awaited),
        "Snoozed": str(digest.snoozed or ""),
    }
    return [(label, figure) for label, figure in figures.items() if figure]
