"""The narrow search for a shop's terms, and the shop's answer to `ask`."""

from datetime import UTC, datetime, timedelta

import pytest

from mailbot.commands.run import run_commands
from mailbot.worker.once import run_once
from tests.mails import confirmation, delivery, mail
from tests.servers import gmail
from tests.worker.helpers import day, expiring, problems, statuses

NEWS = "Alder Goods <news@mail.aldergoods.example>"


def undated(order_id="48213", *, ago=3, **options):
    return confirmation(order_id, on=day(-ago), policy="", **options)


def advert(days=45, *, ago=10, sender=NEWS, footer=None):
    footer = footer or f"Free returns within {days} days on all orders."
    text = f"The new season is here. Shop now!\n\n{footer}\n\nUnsubscribe\n"
    return mail("20% off everything this weekend", text, on=day(-ago), sender=sender)


def days_ago(days):
    return datetime.now(UTC) - timedelta(days)


def windows(account):
    return {card.order_id: card.return_window_days for card in account.cards(account.today())}


def test_only_the_shops_five_newest_mails_about_returns_are_read_and_none_in_spam_or_trash(server, connect):
    server.deliver(undated())
    for ago, days in ((11, 60), (12, 60), (13, 60), (14, 60), (15, 45), (16, 20)):
        server.deliver(advert(days, ago=ago), "Archive", received=days_ago(ago))
    server.deliver(advert(footer="Free gift wrap."))
    server.deliver(advert(10), "Spam")
    server.deliver(advert(11), "Trash")
    server.deliver(advert(12, sender="Birch <news@birch.example>"))
    server.deliver(advert(13, sender="Other <news@notaldergoods.example>"))
    run_once(account := connect(server))
    (card,) = account.cards(account.today())
    assert (card.deadline_source, card.return_window_days) == ("shop_mail", 45)
    assert (server.bodies_fetched, server.seen()) == (1 + 5, [])


def test_a_shop_is_searched_again_after_14_days_and_one_with_dates_never(server, connect):
    birch = "Birch <orders@birch.example>"
    for raw in (undated(), expiring("7001", sender=birch), advert(sender=birch)):
        server.deliver(raw)
    run_once(account := connect(server))
    server.deliver(advert(ago=0))
    run_once(account, days_ago(-13))
    assert (windows(account)["48213"], server.bodies_fetched) == (None, 2)
    run_once(account, days_ago(-14.1))
    assert (windows(account)["48213"], server.bodies_fetched) == (45, 3)


def test_an_old_order_lends_its_window_without_a_card_or_label_until_the_scan_reaches_it(server, connect):
    server.deliver(undated(ago=26))
    server.deliver(delivery(on=day(-25)))
    server.deliver(confirmation("1001", on=day(-200)), received=days_ago(200))
    run_once(account := connect(server))
    assert windows(account) == {"48213": 30}
    assert server.labelled() == ["Order #48213 confirmed", "Your order #48213 has been delivered"]
    run_once(account := connect(server, backfill_days=365))
    assert set(statuses(account)) == {"48213", "1001"}


def test_an_announcement_in_promotions_is_found(sandbox, connect):
    start, end, last = (f"{day(offset):%B %d, %Y}" for offset in (-20, 10, 50))
    footer = f"Orders placed from {start} to {end} can be returned until {last}."
    sandbox.deliver(undated())
    sandbox.deliver(advert(footer=footer), category="promotions")
    run_once(account := connect(sandbox))
    (card,) = account.cards(account.today())
    assert (card.deadline_source, card.return_by_date) == ("shop_mail", day(50))


def test_a_refused_search_stops_nothing_and_is_tried_again(sandbox, connect):
    for raw in (undated(), advert(), expiring("7001", sender="Birch <orders@birch.example>")):
        sandbox.deliver(raw)
    fault = sandbox.before("UID SEARCH .*FROM", gmail.refuse("NO Not now"))
    run_once(account := connect(sandbox))
    assert (fault.hits, sandbox.labelled(), list(problems(account))) == (1, ["Order #7001 confirmed"], ["terms"])
    run_once(account, days_ago(-0.1))
    assert (windows(account)["48213"], problems(account)) == (45, {})


@pytest.mark.parametrize("name", ['"A{5}"', '"B\\" OR ALL"', "=?utf-8?q?M=C3=BCller*?=", "=?utf-8?b?5bqX?="])
def test_a_shops_name_is_only_text_in_the_search(server, connect, name):
    server.deliver(undated(sender=f"{name} <orders@aldergoods.example>"))
    server.deliver(advert())
    server.deliver(advert(12, sender="Birch <news@birch.example>"))
    run_once(account := connect(server))
    assert (windows(account), server.bodies_fetched) == ({"48213": 45}, 2)


def test_after_ask_the_answer_is_read_at_once_whatever_its_subject(server, connect):
    server.deliver(undated())
    run_once(account := connect(server))
    assert run_commands(account, "ask 48213", account.today()).ok
    text = "Hi Sam,\n\nWe accept returns within 21 days.\n\nMaria"
    server.deliver(mail("Ticket 5521 solved", text, on=day(0), sender="Alder Goods <care@help.aldergoods.example>"))
    run_once(account)
    assert windows(account) == {"48213": 21}
