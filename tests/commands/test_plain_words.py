"""Replies as people write them."""

import pytest

from mailbot.domain.item import LineItem
from mailbot.domain.policy import LastDay
from mailbot.domain.reading import MailType
from tests.household import day, owner_mail, quoted, text_of

ORDERS = {
    "Thornfield": [("Wool coat", "Camel / M", 1, 320), ("Cashmere scarf", "Grey", 1, 60)],
    "Fellside": [("Hiking boots", "Size 9", 3, 360)],
    "Hearth": [("Table lamp", "Brass", 1, 84), ("Jute rug", None, 1, 139), ("Stoneware mug", "White", 4, 48)],
    "Denim Co": [("Slim jeans", "32", 1, 70)],
    "Opal": [("Hoop earrings", None, 1, 45)],
    "Loom": [("Linen shirt", "M", 1, 40), ("Linen shirt", "L", 1, 40)],
}


@pytest.fixture
def shopper(house):
    mail = []
    for number, (shop, rows) in enumerate(ORDERS.items(), start=7001):
        items = [LineItem(name=name, variant=size, quantity=count, amount=price) for name, size, count, price in rows]
        details = {"items": items, "amount": sum(item.amount for item in items), "currency": "USD"}
        details["last_days"] = [LastDay(day=day(20), quote="Return by April 9.")]
        mail.append(house.reading(MailType.CONFIRMATION, str(number), on=-10, shop=shop, **details))
    house.record(*mail)
    return house


def decided(house):
    """Each decision in a few words."""
    shops = {card.refs: card.merchant_display_name for card in house.cards()}
    said = []
    for each in house.account.decisions.all():
        items = [f"{item.quantity} {item.name.split()[-1]} {item.variant}" for item in each.items]
        days = ((each.day or each.made_on) - day(0)).days
        values = [each.amount and f"${each.amount:.0f}", each.days, days and f"{days:+}"]
        parts = [each.action, *(items or [shops.get(each.refs, each.shop)]), *values]
        said.append(" ".join(map(str, filter(None, parts))).replace(" None", ""))
    return said


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("sent the boots back yesterday", ["returned Fellside -1"]),
        ("dropped off the rug at UPS", ["returned 1 rug"]),
        ("mailed the coat back on tues", ["returned 1 coat Camel / M -3"]),
        ("returned two of the boots", ["returned 2 boots Size 9"]),
        ("retruned the jeans", ["returned Denim Co"]),
        ("the coat was too small so i sent it back", ["returned 1 coat Camel / M"]),
        ("lamp and rug went back on the 14th", ["returned 1 lamp Brass 1 rug -6"]),
        ("returned everything from hearth except the lamp", ["returned 1 rug 4 mug White"]),
        ("returned the jeans on monday no refund yet", ["returned Denim Co -4"]),
        ("we're keeping the lamp and the mugs", ["dismissed 1 lamp Brass 4 mug White"]),
        ("I've decided to keep the jeans, they fit", ["dismissed Denim Co"]),
        ("kept the medium shirt sent back the large", ["dismissed 1 shirt M", "returned 1 shirt L"]),
        ("sending the rug back, keeping the rest", ["returning 1 rug", "dismissed 1 lamp Brass 4 mug White"]),
        ("earrings arrived today", ["delivered Opal"]),
        ("got the refund for the rug", ["refunded 1 rug"]),
        ("refunded coat $245", ["refunded 1 coat Camel / M $245"]),
        ("Denim Co put 70 dollars back on my card yesterday", ["refunded Denim Co $70 -1"]),
        ("exchanged the jeans for a 34", ["exchanged Denim Co"]),
        ("I want to return the coat", ["returning 1 coat Camel / M"]),
        ("how do I return the coat?", ["returning 1 coat Camel / M"]),
        ("remind me about the earrings in 3 days", ["snooze Opal +3"]),
        ("the last day for the jeans is April 2", ["deadline Denim Co +13"]),
        ("opal gives you 60 days", ["policy opal.example 60"]),
    ],
)
def test_plain_words_do_what_was_meant(shopper, typed, meant):
    shopper.do(typed)
    assert decided(shopper) == meant


@pytest.mark.parametrize(
    "typed",
    [
        "haven't sent the boots back yet",
        "I never returned the coat",
        "didnt get the refund for the rug",
        "not keeping the rug",
        "i never said i was keeping the lamp",
        "is return shipping free with opal",
        "I'm not returning the rug",
        "don't keep the lamp",
        "maybe I'll keep the lamp",
        "thinking about returning the jeans",
        "if it rains, I'm keeping the coat",
        "I wish I had returned the coat",
        "should have returned the jeans",
        "I'll get the jeans dropped off tomorrow",
        "the refund for the rug should come soon",
        "the earrings will be delivered on friday",
        "I haven't packed the boots and sent them back",
        "did I return the coat",
        "have the jeans been refunded?",
        "should I keep the lamp?",
        "keep reminding me about the coat",
        "the earrings keep falling out",
        "returned the hat",
        "returned the thornfield hat",
        "returned the black hat",
        "returned the shirt",
    ],
)
def test_a_denial_wish_plan_question_or_unknown_thing_changes_nothing(shopper, typed):
    shopper.say(typed)
    assert decided(shopper) == []


def test_questions_are_answered(shopper):
    shopper.do("returned the rug yesterday")
    assert "A refund of $139 is awaited" in shopper.do("where is my refund for the rug?").text
    assert "Last day Thu 9 Apr" in shopper.do("when is the lamp due?").text


@pytest.mark.parametrize("typed", ["Thanks!", "ok great, thank you 🙏", "Thanks, very helpful\n\nS. Lee, Acme"])
def test_thanks_get_no_answer(house, typed):
    digest = house.digest()
    house.hand_in(owner_mail(f"{typed}\n\n{quoted(digest)}", to=digest))
    assert house.send() == []


@pytest.mark.parametrize(("typed", "meant"), [("keep", "dismissed Birch"), ("30 days", "policy birch.example 30")])
def test_a_bare_word_means_the_one_order_of_the_mail_that_it_answers(house, typed, meant):
    house.buy("Rug", left=40)
    house.buy("Lamp", shop="Birch", left=None, on=-12)
    digest = house.digest()
    house.reply(f"{typed}\n\n{quoted(digest)}", to=digest)
    assert decided(house) == [meant]


def test_a_bare_word_means_nothing_after_a_mail_about_two(house):
    house.buy("Rug", left=2)
    house.buy("Lamp", left=3)
    digest = house.digest()
    assert "which order" in text_of(house.reply(f"keep\n\n{quoted(digest)}", to=digest))
    assert decided(house) == []


def test_a_last_day_before_the_purchase_is_refused(house):
    assert "only bought on" in house.refused(f"deadline {house.buy(on=-3)} {day(-4)}")


@pytest.mark.parametrize("after", ["Sent from my Galaxy", "Return Watch key {key}"])
def test_samsungs_plain_part_runs_its_lines_together(house, after):
    house.buy(order_id="80003")
    digest, after = house.digest(), after.format(key=house.account.reply_token)
    html = f'<div dir="auto">keep 80003</div><div><br></div><div id="composer_signature"><div>{after}</div></div>'
    house.reply(f"keep 80003{after}-------- Original message --------From: Return Watch", html=html, to=digest)
    assert decided(house) == ["dismissed Alder Goods"]


@pytest.mark.parametrize(
    "rest",
    [
        "S. Lee, Acme",
        "Samantha Lee | Head of Sales\nAcme Ltd\n+1 555 010 0199\nwww.acme.example",
        "This email is confidential. If it is not for you, please return it to the sender.",
        "This email has been checked for viruses by Example antivirus software.",
        "Skickat från min iPhone\n\nDen fre 20 mars 2026 kl. 08:00 skrev Return Watch <sam@example.com>:",
        "Från: Return Watch <sam@example.com>\nSkickat: den 20 mars 2026 08:00\nÄmne: Welcome",
        "iPhoneから送信\n\n2026/03/20 8:00、Return Watch <sam@example.com>のメール：",
        "差出人: Return Watch <sam@example.com>\n送信日時: 2026年3月20日 8:00",
    ],
)
def test_signatures_and_quote_headers_are_not_failed_commands(house, rest):
    house.buy(order_id="80003")
    answer = text_of(house.reply(f"keep 80003\n\n{rest}", to=house.digest()))
    assert ("Marked as kept" in answer, "othing changed" in answer) == (True, False)
