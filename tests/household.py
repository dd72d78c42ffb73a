"""One owner's dealings with the bot, without a mail server in between."""

import secrets
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid

from mailbot.commands.replies import handle_own_mail
from mailbot.commands.run import run_commands
from mailbot.digest.schedule import current_digest, queue_due_mail
from mailbot.domain.notice import Notice
from mailbot.domain.policy import Anchor, LastDay, Window
from mailbot.domain.reading import Facts, MailType, Outcome, Reading
from mailbot.store.outbox import Outbox
from mailbot.views.outgoing import content_of
from tests.mails import OWNER, POLICY, noon
from tests.servers.base import parse

TODAY = date(2026, 3, 20)  # a Friday
FROM_DELIVERY = Window(days=30, starts=Anchor.DELIVERY, quote=POLICY)


def day(offset):
    return TODAY + timedelta(offset)


def text_of(mail):
    return mail.get_body(("plain",)).get_content().replace("\r\n", "\n")


def html_of(mail):
    return mail.get_body(("html",)).get_content()


def quoted(mail):
    return "".join(f"> {line}\n" for line in text_of(mail).splitlines())


def owner_mail(text=None, *, html=None, to=None, headers=None, **content_options):
    """A mail from the owner to themselves; with `to`, a reply to that mail as an app would thread it."""
    fields = {
        "From": f"Sam Miller <{OWNER}>",
        "To": OWNER,
        "Subject": "Hello",
        "Message-ID": make_msgid(domain="phone.example"),
    }
    if to is not None:
        fields |= {"Subject": f"Re: {to['Subject']}", "In-Reply-To": to["Message-ID"]}
        fields["References"] = f"{to['References']} {to['Message-ID']}"
    message = EmailMessage()
    for name, value in (fields | (headers or {})).items():
        if value is not None:
            message[name] = format_datetime(value) if isinstance(value, datetime) else value
    if text is not None:
        message.set_content(text, **content_options)
    if html is not None:
        (message.set_content if text is None else message.add_alternative)(html, subtype="html")
    return message.as_bytes()


class Household:
    def __init__(self, account):
        self.account, self.outbox = account, Outbox(account.database, account.id)

    def at(self, offset=0, clock="08:00"):
        return datetime.combine(day(offset), time.fromisoformat(clock), self.account.settings.zone)

    def buy(self, item="Wool jacket", *, left=20, on=-10, shop="Alder Goods", order_id=None, price="120", **more):
        """Returns the card's code. Its mail states a last day `left` days from TODAY, or with None states none."""
        order_id = order_id or str(10**9 + secrets.randbelow(10**9))
        stated = [] if left is None else [LastDay(day=day(left), quote=f"Return by {day(left):%B %d, %Y}.")]
        details = {"items": [item], "amount": Decimal(price), "currency": "USD", "last_days": stated}
        self.hear(MailType.CONFIRMATION, order_id, on=on, shop=shop, purchase_date=day(on), **details | more)
        return next(card.code for card in self.cards() if card.order_id == order_id)

    def hear(self, kind, order_id, *, on, shop="Alder Goods", domain=None, **details):
        self.record(self.reading(kind, order_id, on=on, shop=shop, domain=domain, **details))

    def reading(self, kind, order_id, *, on, shop, domain=None, **details):
        mail_id = secrets.token_hex(8)
        facts = Facts(
            type=kind,
            sent_at=noon(day(on)),
            sent_on=day(on),
            merchant_domain=domain or "".join(filter(str.isalnum, shop.lower())) + ".example",
            merchant_name=shop,
            fingerprint=mail_id,
            notices=(Notice(order_id=order_id, **details),),
        )
        return Reading(
            mail_id=mail_id, message_id=f"{mail_id}@shop", outcome=Outcome.ORDER, reason="A test.", facts=facts
        )

    def record(self, *readings):
        self.account.ingest.record(readings, self.at())

    def cards(self, offset=0):
        return self.account.cards(day(offset))

    def card(self, code, offset=0):
        return next(card for card in self.cards(offset) if card.code == code)

    def say(self, text, offset=0):
        return run_commands(self.account, text, day(offset))

    def do(self, text, offset=0):
        answer = self.say(text, offset)
        assert answer.ok, answer.text
        return answer

    def refused(self, text):
        """The answer's text, for a line that must change nothing."""
        before = self.account.decisions.all()
        answer = self.say(text)
        assert not answer.ok, answer.text
        assert self.account.decisions.all() == before
        return answer.text

    def preview(self, offset=0):
        return current_digest(self.account, day(offset))

    def tick(self, offset=0, clock="08:00"):
        """The mails that go out at that time."""
        queue_due_mail(self.account, self.at(offset, clock))
        return self.send()

    def digest(self, offset=0, clock="08:00"):
        (mail,) = self.tick(offset, clock)
        return mail

    def send(self):
        waiting = self.outbox.waiting()
        for mail in waiting:
            self.outbox.mark_sent(mail.id, mail.queued_at)
        return [parse(content_of(self.account, mail)) for mail in waiting]

    def hand_in(self, raw, *, in_sent=True, offset=0):
        return handle_own_mail(self.account, raw, in_sent=in_sent, now=self.at(offset, "09:00"))

    def reply(self, text=None, **options):
        """The one answer to the owner's mail."""
        self.hand_in(owner_mail(text, **options))
        (answer,) = self.send()
        return answer
