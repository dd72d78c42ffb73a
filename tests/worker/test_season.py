"""Seasons of shopping, most of it with no known window."""

import re
from collections import defaultdict
from datetime import timedelta

from tests.household import owner_mail, text_of
from tests.season import FIRST_DAY, SHOPPING_DAYS, mornings, season_orders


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


def test_an_owner_who_answers_gets_at_most_15_mails_in_six_weeks(sandbox, connect):
    account, orders = connect(sandbox, use_catalog="true"), season_orders()[:35]
    by_number, unasked, told = {order.number: order for order in orders}, [], {}
    for day, mails in mornings(sandbox, account, orders, FIRST_DAY + timedelta(SHOPPING_DAYS - 1)):
        cards = account.cards(day)
        for mail in (mail for mail in mails if not mail["In-Reply-To"]):
            unasked.append(mail)
            questions, warnings, lines = section(mail, "ARE YOU KEEPING"), section(mail, "EXPIRING SOON"), []
            for card in (card for card in cards if f"[{card.code}]" in questions + warnings):
                order = by_number[card.order_id]
                told.setdefault(order, day)
                if card.code in questions:
                    lines.append(f"policy {order.shop.domain} {order.shop.window} days")
                lines.append(f"we're keeping the {order.item}" if order.price % 5 else f"exchanged the {order.item}")
            if lines:
                sandbox.send_as_owner(owner_mail("\n".join(lines), to=mail))
        for card in (card for card in cards if card.is_open):
            is_due = (
                card.is_urgent or card.days_remaining in (0, 1) or (card.check_in_date or day + timedelta(1)) <= day
            )
            assert not is_due or by_number[card.order_id] in told, (day, card.title)

    assert all(day <= order.last_day for order, day in told.items())
    assert len(unasked) <= 15, [mail["Subject"] for mail in unasked]
