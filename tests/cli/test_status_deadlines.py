"""What `status` says of the open orders' dates."""

import json

from tests.mails import confirmation
from tests.worker.helpers import day, order


def test_status_counts_dates_by_source_and_ranks_the_shops_to_teach(receive, mailbot):
    def undated(order_id, shop, total, ago=2):
        sender = f"{shop} <orders@{shop.lower()}.example>"
        return confirmation(order_id, on=day(-ago), policy="", total=total, sender=sender)

    receive(order("1001"), confirmation("1002", on=day(-2)), undated("2001", "Birch", "$10.00"))
    receive(undated("2002", "Birch", "$15.00"), undated("3001", "Cedar", "$40.00"), undated("4001", "Elm", "$90.00"))
    receive(undated("5001", "Fir", "$500.00"), undated("6001", "Oak", "$700.00", ago=200))
    mailbot("do", "keep 5001")
    deadlines = json.loads(mailbot("status", "--json").stdout)["deadlines"]
    assert (deadlines["open"], deadlines["dated"]) == (7, 2)
    assert [shop["name"] for shop in deadlines["worth_teaching"]] == ["Birch", "Elm", "Cedar"]
    text = mailbot("status").stdout
    assert "2 of 7 open orders: 1 email date, 1 email window" in text
    assert 'Birch (2 orders, $25): mailbot do "policy birch.example DAYS days"' in text
