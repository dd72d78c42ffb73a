import json

import pytest

from mailbot.domain.decision import Decision
from tests import mails
from tests.reading.helpers import RECEIPT, SENT, read, reading_of

OWN = "aldergoods.example"
UNLISTED = "Alder Goods <notify@parcelly.example>"
SHOPIFY = "Alder Goods <store+12@t.shopifyemail.com>"
LINK = f'<a href="https://www.{OWN}/account">View your account</a>'
WRAPPED = f'<a href="https://click.parcelly.example/c?u=https%3A%2F%2F{OWN}%2F">Visit us</a>'
SELLER = {"@context": "http://schema.org", "@type": "Organization", "name": "Alder Goods", "url": f"https://{OWN}"}
MARKUP = f'<script type="application/ld+json">{json.dumps(SELLER)}</script>Alder Goods'
TODAY = mails.noon("2026-03-10").date()


@pytest.mark.parametrize(
    ("sender", "reply_to", "footer", "domain"),
    [
        (UNLISTED, None, LINK, OWN),
        (UNLISTED, None, WRAPPED, OWN),
        (UNLISTED, None, f"Questions? help@{OWN}", OWN),
        ("notify@parcelly.example", None, MARKUP, OWN),
        ("notify@parcelly.example", f"help@{OWN}", "© 2026 Alder Goods", OWN),
        ("Parcelly on behalf of Alder Goods <notify@parcelly.example>", None, LINK, OWN),
        ("Alder Goods <hi@aldergoods-mail.example>", None, "", OWN),
        ("hi@email-aldergoods.example", None, LINK, OWN),
        (SHOPIFY, "alder@gmail.com", '<a href="https://apps.apple.com/app/1">App</a>' * 3 + LINK, OWN),
        (SHOPIFY, None, '<a href="https://ag-shop.example">Alder Goods</a>', "ag-shop.example"),
        # A link, a brand or a large shop's name does not make a mail another shop's.
        ("Birch <orders@birch.example>", f"help@{OWN}", LINK * 5, "birch.example"),
        ("Deals <orders@birch.example>", None, LINK * 5, "birch.example"),
        ("orders@birch.example", None, LINK + "© Alder Goods", "birch.example"),
        ("Birch <store+9@t.shopifyemail.com>", None, LINK * 5, "birch.shopifyemail.com"),
        ("Amazon <a@birch.example>", "a@amazon.com", '<a href="https://amazon.com">Amazon</a>', "birch.example"),
        ("Alder Goods <hi@aldergoods.co.uk>", f"help@{OWN}", LINK, "aldergoods.co.uk"),
        ("Alder Goods <ebay@ebay.com>", f"help@{OWN}", LINK, "ebay.com"),
    ],
)
def test_the_shop_is_the_domain_that_the_mail_goes_by(sender, reply_to, footer, domain):
    html = RECEIPT.replace("\n", "<br>") + f"<p>{footer}</p>"
    reading = reading_of("Order #48213 confirmed", "", html=html, sender=sender, headers={"Reply-To": reply_to})
    assert reading.facts.merchant_domain == domain


def test_a_platform_under_its_own_name_is_seen_through_by_subject_and_replies():
    options = {"sender": "Parcelly <hi@parcelly.example>", "headers": {"Reply-To": f"help@{OWN}"}}
    facts = reading_of("Your Alder Goods order #48213 is confirmed", RECEIPT, **options).facts
    assert (facts.merchant_name, facts.merchant_domain) == ("Alder Goods", OWN)


@pytest.mark.parametrize(("asked_about", "is_taken"), [(OWN, True), ("amazon.com", False)])
def test_a_help_desk_answers_for_the_shop_in_the_subject_unless_that_is_often_forged(asked_about, is_taken):
    subject, text = f"Re: Question about order #48213 at {asked_about}", "You can return this order until April 3."
    facts = reading_of(subject, text, sender="Maria <support@ag.zendesk.com>").facts
    assert (facts.merchant_domain == asked_about) is is_taken


def test_a_domain_on_no_list_states_no_terms_for_another_shop():
    assert read(mails.confirmation(on=SENT)).terms
    assert not read(mails.confirmation(on=SENT, sender=UNLISTED, headers={"Reply-To": f"help@{OWN}"})).terms


@pytest.mark.parametrize("sender", [SHOPIFY, UNLISTED, "Alder Goods <alder@tracking.narvar.com>"])
def test_mail_that_shows_only_the_shops_name_joins_its_order(account, receive, sender):
    receive(mails.confirmation(on=SENT, sender=sender))
    receive(mails.shipping(on="2026-03-04"), mails.delivery(on="2026-03-06", sender=sender))
    (card,) = account.cards(TODAY)
    assert (card.merchant_domain, str(card.delivery_date)) == (OWN, "2026-03-06")


def test_two_shops_on_one_platform_keep_their_equal_ids_apart(account, receive):
    receive(mails.confirmation(on=SENT), mails.confirmation(on=SENT, sender="Birch <store+9@t.shopifyemail.com>"))
    assert len(account.cards(TODAY)) == 2


def test_two_shops_of_one_name_share_neither_an_order_nor_a_rule(account, receive):
    shops = ["aldernorth.example", "aldersouth.example"]
    receive(*(mails.confirmation(on=SENT, sender=f"Alder Goods <orders@{shop}>", policy="") for shop in shops))
    account.ingest.decide(Decision(action="policy", days=60, made_on=TODAY, shop=shops[0], text="Alder Goods"))
    windows = {card.merchant_domain: card.return_window_days for card in account.cards(TODAY)}
    assert windows == {"aldernorth.example": 60, "aldersouth.example": None}


@pytest.mark.parametrize(("sender", "status"), [(UNLISTED, "active"), (SHOPIFY, "cancelled")])
def test_a_strangers_use_of_the_name_closes_no_order(account, receive, sender, status):
    news = "Your order #48213 has been cancelled"
    receive(mails.confirmation(on=SENT), mails.mail(news, news, on="2026-03-03", sender=sender))
    assert [card.status for card in account.cards(TODAY)] == [status]


@pytest.mark.parametrize(
    ("former", "follows"),
    [
        ("parcelly.example", True),
        ("aldergoods-mail.example", True),
        ("aldergoods.shopifyemail.com", True),
        ("aldergoods.co.uk", False),  # a national site has terms of its own
    ],
)
def test_rules_follow_a_shop_to_its_corrected_domain(account, receive, former, follows):
    about = {"made_on": TODAY, "shop": former, "text": "Alder Goods"}
    receive(mails.confirmation(on=SENT))
    account.ingest.decide(Decision(action="policy", days=14, **about))
    assert [card.return_window_days for card in account.cards(TODAY)] == [14 if follows else 30]
    account.ingest.decide(Decision(action="ignore", **about))
    assert len(account.cards(TODAY)) == (0 if follows else 1)


def test_a_rule_that_followed_its_shop_can_be_taken_back(account, receive, mailbot):
    about = {"made_on": TODAY, "shop": "parcelly.example", "text": "Alder Goods"}
    receive(mails.confirmation(on=SENT))
    account.ingest.decide(Decision(action="policy", days=14, **about), Decision(action="ignore", **about))
    mailbot("do", "unignore Alder Goods")
    mailbot("do", f"policy {OWN} forget")
    assert [card.return_window_days for card in account.cards(TODAY)] == [30]
