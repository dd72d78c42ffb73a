import re
from decimal import Decimal

import pytest
from icalendar import Calendar
from selectolax.lexbor import LexborHTMLParser

from mailbot.domain.policy import LastDay, Window
from mailbot.domain.reading import MailType, Outcome, Reading
from mailbot.store.outbox import OutgoingKind
from mailbot.views.calendar import calendar_of
from mailbot.views.links import https_host, mail_link
from mailbot.views.outgoing import queue
from mailbot.views.templates import card_text
from tests.household import FROM_DELIVERY, TODAY, day, html_of, text_of

HOSTILE = '<img src=x onerror=alert(1)>"&body=pause\r\nBcc: x@evil.example\x1b[2J\u202e=?utf-8?q?=0A?={{7*7}}'


def both_parts(draft):
    visible = LexborHTMLParser(draft.html).body.text(separator=" ")
    return [" ".join(part.split()) for part in (draft.text, visible)]


def test_the_subject_names_the_most_urgent_order_and_counts_only_alertable_ones(house):
    house.buy("Scarf", left=5, price="30")
    house.buy("Wool jacket", left=1)
    house.buy("Lamp", left=7, price="50")
    house.buy("Not shipped", left=None, on=-29, windows=[FROM_DELIVERY])
    house.buy("Far off", left=8)
    draft = house.preview()
    assert draft.subject == "Last day tomorrow: Wool jacket ($120), and 2 more"
    assert all("$200 at stake" in part for part in both_parts(draft))


def test_sections_come_in_their_order_in_both_parts(house):
    house.buy("Older rug", left=40)
    returned = house.buy("Returned kettle", on=-30)
    house.do(f"returned {returned}", -15)
    house.tick(-1)
    house.buy("Later scarf", left=5)
    house.buy("Urgent jacket", left=0)
    house.buy("Fresh boots", left=30)
    house.buy("Mystery lamp", left=None, shop="Birch")
    house.record(Reading(mail_id="m", outcome=Outcome.UNREADABLE, reason="Too odd.", sender_domain="odd.example"))
    house.account.health.report("login", "Run mailbot login.", house.at())
    expected = ["Run mailbot login", "Urgent jacket", "Later scarf", "Returned kettle", "Fresh boots", "Older rug"]
    expected += ["Mystery lamp", "odd.example"]
    for part in both_parts(house.preview()):
        places = [part.rindex(words) for words in expected]
        assert places == sorted(places)


def test_a_card_has_its_facts_evidence_and_links(monkeypatch, house):
    house.account.settings = house.account.settings.model_copy(update={"imap_host": "imap.gmail.com"})
    link = "https://returns.aldergoods.example/start?order=48213&x=1"
    code = house.buy(left=None, on=-30, order_id="48213", windows=[FROM_DELIVERY], return_portal_link=link)
    house.hear(MailType.DELIVERY, "48213", on=-27, delivery_date=day(-27))
    draft = house.preview()
    facts = ["Alder Goods", "Wool jacket", "$120", "Mon 23 Mar", "3 days left", code, FROM_DELIVERY.quote]
    facts += ["delivered 21 Feb + 30 days = 23 Mar", "returns.aldergoods.example", "mail.google.com", f"keep {code}"]
    for part in both_parts(draft):
        assert [fact for fact in facts if fact not in part] == []
    targets = [anchor.attributes["href"] for anchor in LexborHTMLParser(draft.html).css("a")]
    assert link in targets
    assert mail_link(house.account, house.card(code).mails[0].message_id) in targets
    assert not re.search(r"<img|<link|<script|url\(|src=", draft.html)


def test_only_gmail_has_links_to_mail(house):
    assert mail_link(house.account, "a@b") is None
    house.account.address = "sam@gmail.com"
    expected = "https://mail.google.com/mail/u/0/?authuser=sam%40gmail.com#search/rfc822msgid:a%2Bb%40c"
    assert mail_link(house.account, "a+b@c") == expected


@pytest.mark.parametrize(
    "url",
    [
        "http://shop.example/",
        "javascript:alert(1)",
        "https://shop.example@evil.example/",
        "https://evil.example\\.shop.example/",
        "https://аlder.example/",
        'https://shop.example/"onclick="x',
    ],
)
def test_a_link_that_is_not_plain_https_is_left_out(house, url):
    house.buy(return_portal_link=url)
    assert https_host(url) is None
    assert all("Start a return" not in part for part in both_parts(house.preview()))


def test_a_provisional_date_is_marked_offers_delivered_and_later_may_have_closed(house):
    code = house.buy(left=None, on=-28, order_id="48213", windows=[FROM_DELIVERY])
    house.hear(MailType.SHIPPING, "48213", on=-26, ship_date=day(-26))
    draft = house.preview()
    assert draft.subject == "At least 4 days left: Wool jacket ($120)"
    assert all("no earlier than Tue 24 Mar" in part for part in both_parts(draft))
    assert f"delivered {code}" in draft.text
    assert f"delivered%20{code}" in draft.html
    assert all("may have closed on Tue 24 Mar" in part for part in both_parts(house.preview(5)))


def test_an_assumed_start_is_warned_of_before_the_earlier_date_too(house):
    house.buy(left=None, on=-25, order_id="48213", windows=[Window(days=30, quote="30-day returns")])
    house.hear(MailType.DELIVERY, "48213", on=-10, delivery_date=day(-10))
    sent = {offset: text_of(mail) for offset in range(7) for mail in house.tick(offset)}
    assert list(sent) == [0, 4, 5]
    assert "It may close as early as tomorrow, Wed 25 Mar" in sent[4]


def test_the_welcome_says_what_was_found_and_leaves_out_the_long_expired(house):
    house.buy("Old boots", on=-100, left=-70)
    house.buy("Ancient lamp", on=-700, left=None)
    house.buy("Wool jacket")
    for part in both_parts(house.preview()):
        assert "I found 3 orders in your mail, 1 still open" in part
        assert "reply in plain words" in part
        assert not re.search("Old boots|Ancient lamp", part)


def test_partial_snoozed_and_closed_cards_stay_out(house):
    carrier = house.reading(MailType.SHIPPING, None, on=-1, shop="UPS", tracking_numbers=["1Z999AA10123456784"])
    house.record(carrier.model_copy(update={"facts": carrier.facts.model_copy(update={"from_carrier": True})}))
    house.do(f"snooze {house.buy('Scarf', left=5)}\nkeep {house.buy('Boots', left=1)}")
    assert len(house.cards()) == 3
    assert not re.search("1Z999|UPS|Scarf|Boots", house.preview().text)
    assert "Scarf" in house.preview(3).text


def test_the_foot_shows_money_refunded_and_awaited_per_currency(house):
    euros, dollars = house.buy(price="80", currency="EUR"), house.buy(price="40")
    house.do(f"returned {euros}, {dollars}\nrefunded {house.buy(price='15.50')}")
    assert "Money refunded: $15.50\nRefunds awaited: €80 + $40" in house.preview().text


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["expiring", "new", "undated"])
def test_500_open_orders_stay_under_gmails_clipping_size_and_none_is_left_out(house, kind):
    house.account.address = "samantha.miller-jones@gmail.com"
    last_day = LastDay(day=day(1 if kind == "expiring" else 30), quote="Sie können zurücksenden. " * 12)
    details = {"amount": Decimal("1299.50"), "currency": "EUR", "last_days": [] if kind == "undated" else [last_day]}
    details |= {"return_portal_link": "https://returns.example/" + "x" * 300}
    readings = []
    for n in range(500):
        item = f"Größenverstellbarer Bürostuhl mit Armlehnen & Kopfstütze, ergonomisch, Modell {n} in Grau"
        readings.append(
            house.reading(MailType.CONFIRMATION, f"A{n}", on=-3, shop=f"Möbel {n}", items=[item], **details)
        )
    house.record(*readings)
    mail = house.digest()
    assert len(mail.as_bytes()) < 100_000
    html, text = html_of(mail), text_of(mail)
    assert all(card.code in html and card.code in text for card in house.cards())


def test_hostile_text_stays_text_everywhere(house):
    code = house.buy(HOSTILE, shop=HOSTILE, domain="shop.example", left=1)
    house.do(f"note {code} {HOSTILE}".replace("\r\n", " "))
    house.do('add "<b>x&cc=y@evil.example?, Lamp'.replace("?", ""))
    queue(house.account, house.preview(), OutgoingKind.REQUESTED, house.at())
    (mail,) = house.send()
    assert mail["Bcc"] is None
    assert mail["Subject"].startswith("Last day tomorrow: <img src=x onerror=alert(1)>")
    page = LexborHTMLParser(html_of(mail))
    assert page.css("img") == []
    assert "<img src=x onerror=alert(1)>" in page.body.text()
    for anchor in page.css("a"):
        assert re.fullmatch(r"mailto:sam@example.com\?subject=[\w%.-]+&body=[\w%.-]+", anchor.attributes["href"])
    for text in (text_of(mail), card_text(house.card(code), TODAY), house.do("list").text):
        assert not re.search("^Bcc|[\x1b\u202e]", text, re.MULTILINE)
    (event,) = Calendar.from_ical(calendar_of(house.cards(), 0)).walk("VEVENT")
    assert "Bcc: x@evil.example" in event["summary"]
    assert "BCC" not in event


def test_a_subject_shaped_like_an_encoded_word_adds_no_header(house):
    house.buy("=?utf-8?q?=0D=0ABcc:_x@evil.example?=", left=1)
    mail = house.digest()
    assert mail["Bcc"] is None
    assert "=0D=0ABcc" in mail["Subject"]


def test_a_closed_card_carries_no_advice(house):
    code = house.buy(left=None, return_portal_link="https://returns.example/start")
    assert all(words in card_text(house.card(code), TODAY) for words in ("teach it", "Start a return"))
    house.do(f"keep {code}")
    assert not any(words in card_text(house.card(code), TODAY) for words in ("teach it", "Start a return"))


def test_with_no_account_no_button_drafts_a_mail(house):
    code = house.buy(left=1)
    house.account.address = None
    html = house.preview().html
    assert ("mailto:" in html, f"keep {code}" in html) == (False, True)
