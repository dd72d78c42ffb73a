"""What every command works with: an account's cards on one day."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from mailbot.accounts.account import Account
from mailbot.commands.matching import find_card, find_cards, fitting, named_exactly, telling_words
from mailbot.commands.shop_names import find_shop, shop_in
from mailbot.commands.typed_dates import Dates, Leaning
from mailbot.commands.verbs import USAGE, Verb
from mailbot.domain.card import Card
from mailbot.domain.decision import Action, Decision
from mailbot.domain.order import Order
from mailbot.domain.shop import Shop, shop_handle
from mailbot.errors import MailbotError
from mailbot.orders.refs import mail_of
from mailbot.wording import full_day

_MOST_WORDS = 20  # of one search in the database
_LONGEST_DATE = 6  # words, as in "Friday the 30th of January 2026"
_BEFORE_DATE = re.compile(r"(?: (?:is|was|to|on|by|until|till|for|[-–—=]))+$|[,:]$", re.IGNORECASE)


class UsageError(MailbotError):
    def __init__(self, verb: Verb) -> None:
        super().__init__(f'Write it as "{USAGE[verb].form}".')


@dataclass
class CommandContext:
    account: Account
    today: date
    dates: Dates
    now: datetime = field(default_factory=lambda: datetime.now(UTC))
    about: Card | None = None  # the one order of the mail that is being answered
    _cards: list[Card] | None = None  # until the next decision

    def cards(self) -> list[Card]:
        """All of them, which takes time with many orders."""
        if self._cards is None:
            self._cards = self.account.cards(self.today)
        return self._cards

    def named(self, text: str) -> list[Card]:
        """Those with this code, key or order id."""
        return named_exactly(self.account.cards(self.today, self.account.orders.named(shop_handle(text))), text)

    def candidates(self, text: str) -> list[Card]:
        """All that the words may name, whole or by an item, and few others."""
        words = sorted(telling_words(text))[:_MOST_WORDS]
        return self.account.cards(self.today, self.account.orders.with_words(words)) if words else self.cards()

    def fitting(self, text: str) -> list[Card]:
        return self.named(text) or fitting(self.candidates(text), text, self.today)

    def card(self, text: str) -> Card:
        return find_card(self.named(text) or self.candidates(text), text, self.today)

    def several(self, text: str) -> list[Card]:
        if not (cards := self.named(text)):
            parts = filter(str.strip, re.split(r"(?i)[,;]|(?:^| )(?:and|&|\+) ", text))
            cards = [card for part in parts for card in self.candidates(part)]
            cards += [card for word in set(re.split(r"[,;\s]+", text)) for card in self.named(word)]
        return find_cards(list({card.order_key: card for card in cards}.values()), text, self.today)

    def cards_of(self, *refs: str) -> tuple[Card, ...]:
        cards = self.account.cards(self.today, self.account.orders.of_mails(set(map(mail_of, refs))))
        return tuple(card for card in cards if not set(refs).isdisjoint(card.refs))

    def order_of(self, card: Card) -> Order:
        key = card.order_key
        return next(coded.order for coded in self.account.orders.named(key) if coded.codes[0].key == key)

    def cards_from(self, shop: Shop) -> list[Card]:
        return self.cards_at(each for each in self.account.shops() if each.answers_to(shop.key) or each.succeeds(shop))

    def cards_at(self, shops: Iterable[Shop]) -> list[Card]:
        """Of shops with just these names and domains."""
        return self.account.cards(self.today, [coded for shop in shops for coded in self.account.orders.of_shop(shop)])

    def shop(self, text: str) -> Shop:
        ignored = map(shop_in, self.account.decisions.preferences().ignored.values())
        return find_shop(text, [*ignored, *self.account.shops()], self.account.rules.catalog)

    def split_date(self, text: str, leaning: Leaning) -> tuple[str, date | None]:
        """What stands before the date that the text ends with, and that date."""
        words = text.split()
        for place in range(max(1, len(words) - _LONGEST_DATE), len(words)):
            if day := self.dates.read(" ".join(words[place:]), leaning):
                return _BEFORE_DATE.sub("", " ".join(words[:place])), day
        return text, None

    def split_past_day(self, text: str) -> tuple[str, date | None]:
        text, day = self.split_date(text, Leaning.BACK)
        if day and day > self.today:
            raise MailbotError(f"{full_day(day, self.today)} is still to come. Tell me once it has happened.")
        return text, day

    def decision(self, action: Action, **details: object) -> Decision:
        return Decision.model_validate({"action": action, "made_on": self.today} | details)

    def decide(self, action: Action, cards: list[Card], **details: object) -> tuple[Card, ...]:
        """Stores one command's decision about each card, and returns the cards as they then are."""
        self.store(*(self.decision(action, refs=card.refs, **details) for card in cards))
        return self.cards_of(*(ref for card in cards for ref in card.refs))

    def store(self, *decisions: Decision) -> None:
        """The decisions of one command."""
        self._cards = None
        self.account.ingest.decide(*decisions)

    def undo(self, card: Card | None = None) -> list[Decision]:
        self._cards = None
        return self.account.ingest.undo(card.all_refs if card else None)
