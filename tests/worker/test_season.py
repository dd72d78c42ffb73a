"""Sixty orders, most with no known window, and an owner who never answers."""

import re
from collections import defaultdict
from datetime import timedelta

from tests.household import text_of
from tests.season import mornings, season_orders


def section(mail, heading):
    """The text from that heading to the next."""
    found = re.search(rf"^{heading}.*?\n(.*?)(?=^[A-Z]{{3,}} [A-Z]{{2,}}|^\* \* \*)", text_of(mail), re.M | re.S)
    return found[1] if found else ""


def test_every_order_gets_a_warning_in_time_or_one_check_in_before_day_14(sandbox, connect):
    account, orders = connect(sandbox, use_catalog="true"), season_orders()
    silent = [order for order in orders if not order.shop.states_it and order.shop.domain.endswith(".example")]
    dated = [order for order in orders if order not in silent]
    until = max(*(order.last_day for order in dated), *(order.delivered + timedelta(14) for order in silent))
    asked, warned = defaultdict(list), defaultdict(list)
    for day, mails in mornings(sandbox, account, orders, until):
        assert len(mails) <= 1
        for mail in mails:
            questions, warnings = section(mail, "ARE YOU KEEPING"), section(mail, "EXPIRING SOON")
            assert not questions or any(order.item in mail["Subject"] for order in orders if order.item in questions)
            for order in orders:
                asked[order] += [day] * (order.item in questions)
                warned[order] += [day] * (order.item in warnings)

    cards = {card.order_id: card for card in account.cards(until)}
    assert (len(cards), len(silent)) == (60, 48)
    for order in silent:
        assert (len(asked[order]), warned[order], cards[order.number].return_by_date) == (1, [], None), order
        assert asked[order][0] < order.delivered + timedelta(14), order
    for order in dated:
        last_day = cards[order.number].return_by_date
        assert (asked[order], last_day <= order.last_day) == ([], True), order
        assert {last_day - timedelta(1), last_day} <= set(warned[order]), order
