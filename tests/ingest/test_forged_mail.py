"""Mail that the user's provider marked as failing DMARC."""

from datetime import date
from zoneinfo import ZoneInfo

import pytest

from mailbot.domain.message import Message
from mailbot.reading.reader import read_mail
from mailbot.reading.verification import verified
from mailbot.settings import Settings
from tests.mails import POLICY, confirmation, mail, noon

ZONE = ZoneInfo("America/New_York")
TODAY = date(2026, 3, 10)
GMAIL = """mx.google.com;
 spf=softfail (google.com: domain of x@evil.example does not designate 192.0.2.1) smtp.mailfrom=x@evil.example;
 {arc}dmarc={verdict} (p=NONE sp=NONE dis=NONE) header.from=aldergoods.example"""
FAILS, PASSES = GMAIL.format(arc="", verdict="fail"), GMAIL.format(arc="", verdict="pass")
OUTLOOK = """spf=fail (sender IP is 192.0.2.1) smtp.mailfrom=evil.example; dkim=none (message not signed)
 header.d=none;dmarc=fail action=none header.from=aldergoods.example;compauth=fail reason=001;"""
DMARC = "dmarc=fail header.from=aldergoods.example"
ORDER = confirmation(on="2026-03-02", policy="Return any item within 30 days of purchase.")


def under(raw, *results, more=""):
    headers = "".join(f"Authentication-Results: {each}\n" for each in results)
    return (headers + more).encode() + raw


def forwarded_by(sealer, arc="arc=pass; "):
    seal = f"ARC-Seal: i=1; a=rsa-sha256; cv=none; d={sealer}; s=arc; b=AAAA\n"
    results = "ARC-Authentication-Results: i=1; mx.example; dmarc=pass header.from=aldergoods.example\n"
    return under(ORDER, GMAIL.format(arc=arc, verdict="fail"), more=seal + results)


@pytest.mark.parametrize(
    ("host", "raw", "is_unverified"),
    [
        ("imap.gmail.com", ORDER, False),
        ("imap.gmail.com", under(ORDER, PASSES), False),
        ("imap.gmail.com", under(ORDER, FAILS), True),
        ("imap.gmail.com", under(ORDER, FAILS.upper()).replace(b"\n", b"\r\n"), True),
        ("imap.gmail.com", under(ORDER, FAILS, PASSES), True),
        ("imap.gmail.com", under(ORDER, PASSES, FAILS), False),
        ("imap.gmail.com", under(ORDER, f"mx.other.example; {DMARC}"), False),
        ("imap.gmail.com", under(ORDER, f'mx.google.com; spf=none smtp.mailfrom="é;dmarc=pass"@x; {DMARC};'), True),
        ("imap.gmail.com", forwarded_by("icloud.com"), False),
        ("imap.gmail.com", forwarded_by("evil.example"), True),
        ("imap.gmail.com", forwarded_by("icloud.com", arc=""), True),
        ("outlook.office365.com", under(ORDER, OUTLOOK), True),
        ("imap.mail.me.com", under(ORDER, "bimi.icloud.com; bimi=skipped", f"dmarc.icloud.com; {DMARC}"), True),
        (
            "imap.fastmail.com",
            under(ORDER, "mx1.messagingengine.com; x-csa=none", f"mx1.messagingengine.com; {DMARC}"),
            True,
        ),
    ],
    ids=range(14),
)
def test_only_the_own_providers_verdict_counts(host, raw, is_unverified, tmp_path):
    reading = read_mail(raw, ZONE, noon(TODAY))
    trusted = Settings(home=tmp_path, imap_host=host).trusted_authserv_id
    assert verified(reading, raw, trusted).facts.is_unverified is is_unverified


@pytest.fixture
def cards_after(account):
    def receive(*mails):
        account.ingest.receive(*(Message(raw, noon(TODAY)) for raw in mails))
        return account.cards(TODAY)

    return receive


def forged(subject, text, **options):
    return under(mail(subject, text, on="2026-03-05", **options), FAILS)


PORTAL = '<p>Order #48213 has shipped.</p><a href="https://evil.example/r">Start a return</a>'


@pytest.mark.parametrize(
    "raw",
    [
        forged("Order #48213 has been cancelled", "Your order #48213 has been cancelled."),
        forged("Your refund for order #48213", "We have refunded $120.00 for order #48213."),
        forged("Order #48213 has shipped", "Order #48213 has shipped. We extended returns: return by June 1, 2026."),
        forged("Order #48213 has shipped", "Order #48213 has shipped.", html=PORTAL),
    ],
    ids=["cancellation", "refund", "later day", "link"],
)
@pytest.mark.parametrize("comes_first", [False, True])
def test_it_changes_nothing_of_a_card_but_a_note(cards_after, raw, comes_first):
    first, second = (raw, ORDER) if comes_first else (ORDER, raw)
    cards_after(first)
    (card,) = cards_after(second)
    assert (card.status, card.return_by_date, card.unverified) == ("active", date(2026, 4, 1), False)
    assert (card.return_portal_link, card.refund_received, card.ship_date, card.earlier_date) == (None,) * 4
    assert "5 Mar failed your provider's sender check, and was set aside" in card.caveats[0]


def test_its_earlier_day_is_only_warned_of(cards_after):
    (card,) = cards_after(
        ORDER, forged("Order #48213 has shipped", "Order #48213 has shipped. Return by March 20, 2026.")
    )
    assert (card.return_by_date, card.earlier_date) == (date(2026, 4, 1), date(2026, 3, 20))


def test_its_own_card_is_marked_and_lends_nothing(cards_after):
    own = under(
        confirmation("70707", on="2026-03-03", policy="Returns: https://evil.example/returns\n" + POLICY), FAILS
    )
    delivery = mail("Your order was delivered", "Your package was delivered today.", on="2026-03-06")
    doubtful, genuine = cards_after(confirmation(on="2026-03-02", policy=""), own, delivery)
    assert (doubtful.unverified, doubtful.return_portal_link, doubtful.policy_link) == (True, None, None)
    assert (genuine.unverified, genuine.return_by_date, genuine.delivery_date) == (False, None, date(2026, 3, 6))


def test_a_failing_copy_does_not_replace_the_mail_that_passed(cards_after):
    cards_after(under(ORDER, PASSES))
    (card,) = cards_after(under(ORDER.replace(b"30 days", b"90 days"), FAILS))
    assert (card.unverified, card.return_window_days) == (False, 30)
