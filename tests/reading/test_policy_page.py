import pytest

from mailbot.reading.policy.page import read_page

TOP = "Skip to content\nNew\nOutlet\nCart (0)\n\nReturns\n"
FOOT = """
Sold out?
Popular colours generally come back within 8 weeks.
Faulty goods
Send it back within 10 days of delivery.

Your welcome code is valid for 21 days. We keep cookies for 90 days.
"""


@pytest.mark.parametrize(
    ("text", "window"),
    [
        ("You can return anything within 30 days of dispatch. Members get 90 days.", (30, "ship")),
        ("Return it within 45 days of purchase.\nClearance\nReturn it within 7 days.", (45, "order")),
        (
            "By law you can cancel within 14 days of delivery.\nWe accept returns within 60 days of delivery.",
            (60, "delivery"),
        ),
        (
            "By law you can cancel within 14 days of delivery.\nExchanges, without a refund, are open for 60 days.",
            (14, "delivery"),
        ),
        ("Days since delivery\tYou get\n0-21 days\tA full refund\n22-60 days\tStore credit", (21, "delivery")),
        (
            "The period starts on the day you order.\nTier\nMost items\nPhones\nStandard\n20 days\n14 days",
            (20, "order"),
        ),
        ("Most items can be returned within 90 days.\nHelmets: 14 days", (90, None)),
        ("Helmets can be returned within 14 days.\nBoots can be returned within 30 days.", (14, None)),
        ("You have 30 days to return. Once we have approved it, send it back within 7 days.", (30, None)),
        ("Return it within 40 days of dispatch.\nBridal gowns have to be sent back within 10 days.", (40, "ship")),
        (
            "Return it within 40 days of dispatch.\nAnd the sample rail?\nThose can be returned for 14 days.",
            (40, "ship"),
        ),
        ("Return it within 40 days of dispatch.\nFor a refund to your card, return it within 20 days.", (20, "ship")),
        ("Return items within 60 days of purchase, with these exceptions: personalised goods.", (60, "order")),
        ("There is no time limit on returns. Electronics must be returned within 30 days.", None),
        ("All sales are final.", None),
        ("The statutory withdrawal period of 14 days does not apply to cheese.", None),
        (
            "Write to us about a return.\nWe answer quickly.\nSellers: payouts are held for 14 days after delivery.",
            None,
        ),
        ("Write to me within 3 weeks of the day you ordered and I'll refund anything unused.", (21, "order")),
        ("See the day on which it shipped. We take returns for 45 days from then.", (45, "ship")),
        (
            "Ask for a collection within 14 days of receipt, for a full refund. Exchanges are open for 30 days.",
            (14, "delivery"),
        ),
    ],
)
def test_a_page_gives_the_window_for_ordinary_orders(text, window):
    found = read_page(TOP + text + FOOT)
    assert (found and (found.window.days, found.window.starts)) == window
