"""A digest as a mail."""

import quopri

from mailbot.accounts.account import Account
from mailbot.digest.contents import Digest
from mailbot.digest.subject import headline_of, subject_of
from mailbot.orders.totals import per_currency, sums_text
from mailbot.views.check_in import UNKNOWN_WINDOW
from mailbot.views.outgoing import Draft, only_order
from mailbot.views.templates import render_html, render_text

MOST_BYTES = 95_000  # Gmail clips at about 102 KB, counted with the transfer encoding
# How many orders of a section get a whole card, and how many more a line. The rest get their code. Tried until it fits.
_ROOM = ((20, 100), (10, 60), (5, 40), (2, 20), (0, 10), (0, 0))
_SHORT_LIST = 8


def digest_draft(account: Account, digest: Digest) -> Draft:
    subject = subject_of(digest)
    urgent = [card for card in digest.expiring if card.is_urgent]
    values = {
        "digest": digest,
        "subject": subject,
        "headline": headline_of(digest),
        "at_stake": sums_text(per_currency((card.currency, card.at_stake) for card in urgent)),
        "unknown_window": UNKNOWN_WINDOW,
        "short_list": _SHORT_LIST,
        "figures": _figures(digest),
        "digest_time": account.decisions.preferences().digest_time or account.settings.digest_time,
    }
    for full_cards, most_rows in _ROOM:
        values |= {"full_cards": full_cards, "most_rows": most_rows}
        html = render_html("digest.html", account, digest.today, **values)
        text = render_text("digest.txt", account, digest.today, **values)
        if len(quopri.encodestring((html + text).encode())) <= MOST_BYTES:
            break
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
