"""`ask`, and what the shop's answer does to the card."""

from datetime import date
from urllib.parse import parse_qs, urlsplit

import pytest

from mailbot.commands.rendering import answer_draft
from mailbot.commands.run import run_commands
from tests.mails import confirmation, mail

TODAY = date(2026, 3, 10)
CONTACT = "Questions? Contact us at care@aldergoods.example."


def asked(account):
    answer = run_commands(account, "ask 48213", TODAY)
    link = urlsplit(answer.results[0].draft)
    return answer, link.path, {name: value for name, (value,) in parse_qs(link.query).items()}


def test_the_draft_goes_to_the_shop_and_holds_the_order_but_not_the_reply_key(account, receive):
    receive(confirmation(on="2026-03-02", item="Hat &bcc=x scarf", policy=CONTACT))
    answer, to, fields = asked(account)
    assert (to, set(fields)) == ("care@aldergoods.example", {"subject", "body"})
    assert "#48213" in fields["subject"]
    assert "Hat &bcc=x scarf\r\nOrder date: 2 March 2026" in fields["body"]
    assert account.reply_token not in answer.results[0].draft
    assert answer.results[0].draft in answer.text
    assert 'href="mailto:care@aldergoods.example?' in answer_draft(account, answer.results, "", (), TODAY).html


def test_with_no_support_address_the_user_is_told_to_fill_it_in(account, receive):
    receive(confirmation(on="2026-03-02", policy="", sender="Alder Goods <no-reply@aldergoods.example>"))
    answer, to, _ = asked(account)
    assert to == ""
    assert "fill it in" in answer.text


@pytest.mark.parametrize(
    "sender",
    [
        "Alder Goods <care@aldergoods.example>",
        "Maria Lopez <maria@help.aldergoods.example>",
        '"Maria (Alder Goods)" <support@aldergoods.zendesk.com>',
    ],
)
@pytest.mark.parametrize(
    ("words", "last_day"),
    [
        ("You can return this order until April 3, 2026.", date(2026, 4, 3)),
        ("The last day to return your order is April 3.", date(2026, 4, 3)),
        ("We accept returns within 21 days of purchase.", date(2026, 3, 23)),
        ("Our return window is 45 days from the day your order is delivered.", date(2026, 4, 16)),
        ("Your order was delivered, so you have 30 days from delivery to return it.", date(2026, 4, 1)),
        ("You have until April 3 to send it back. Once we have received your return, we refund you.", date(2026, 4, 3)),
        ("Thanks for asking about a return. We will get back to you within 2 days.", None),
    ],
)
def test_the_shops_answer_dates_the_order_and_changes_nothing_else(account, receive, sender, words, last_day):
    receive(confirmation(on="2026-03-02", policy=CONTACT))
    _, _, draft = asked(account)
    quoted = "".join(f"> {line}\n" for line in draft["body"].splitlines())
    text = f"Hi Sam,\n\n{words}\n\nBest,\nMaria\n\nOn 10 March 2026, Sam <sam@example.com> wrote:\n{quoted}"
    prefix = "[Alder Goods] Re:" if "zendesk" in sender else "Re:"
    receive(mail(f"{prefix} {draft['subject']}", text, on="2026-03-11", sender=sender))
    (card,) = account.cards(TODAY)
    assert (card.return_by_date, card.status, card.merchant_display_name) == (last_day, "active", "Alder Goods")
    assert not any("return" in event.what.lower() for event in card.timeline if event.day != last_day)
