"""Folding again the orders that a change touches, and no others."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from mailbot.domain.decision import Action, Decision
from mailbot.domain.reading import Reading
from mailbot.orders import keys
from mailbot.orders.codes import Code, assign_codes
from mailbot.orders.fold import Fold, fold
from mailbot.orders.keys import KeysByMail
from mailbot.orders.refs import mail_of
from mailbot.orders.sources import LinkReason
from mailbot.store.database import Database
from mailbot.store.keys import KeyIndex
from mailbot.store.mails import Mails
from mailbot.store.orders import Orders


def reshaped_by(decisions: Iterable[Decision]) -> set[str]:
    """The mails whose orders these decisions join or add. No other decision changes a stored order."""
    return {mail_of(ref) for each in decisions if each.action in (Action.MERGE, Action.ADD) for ref in each.refs}


class Refold:
    """One run, within the caller's transaction."""

    def __init__(self, database: Database, account_id: int, decisions: list[Decision]) -> None:
        self._mails, self._orders = Mails(database, account_id), Orders(database, account_id)
        self._index = KeyIndex(database, account_id)
        self._reshaping = [(decision, mail_ids) for decision in decisions if (mail_ids := reshaped_by([decision]))]
        self._readings: dict[str, Reading] = {}
        self._stored: KeysByMail = {}  # of every mail that is loaded
        self._asked: set[str] = set()

    def everything(self) -> None:
        """For orders that another release folded. Only their codes carry over."""
        members = _membership(self._orders.codes())
        self._index.clear()
        self._index.change({}, members)
        self.around({*self._mails.purchase_ids(), *members}.union(*(mail_ids for _, mail_ids in self._reshaping)))

    def around(self, changed: Collection[str]) -> None:
        missing = set(changed)
        while missing:
            self._load(missing)
            decisions = [decision for decision, mail_ids in self._reshaping if mail_ids <= self._stored.keys()]
            result = fold(self._readings.values(), decisions)
            hints = keys.hint_keys(self._readings.values(), result.groups)
            if not (missing := self._not_loaded(self._reached_by(hints, changed))):
                self._save(result, hints)

    def _load(self, mail_ids: set[str]) -> None:
        """With all the mail that shares a key or a merge with them, directly or through others."""
        while mail_ids:
            stored, readings = self._index.keys_of(mail_ids), self._mails.purchases(mail_ids)
            self._stored |= stored
            self._readings |= {reading.mail_id: reading for reading in readings}
            shared = set(filter(keys.is_shared, set().union(*stored.values(), *map(keys.link_keys, readings))))
            merged = set().union(*(ids for _, ids in self._reshaping if not ids.isdisjoint(mail_ids)))
            mail_ids = self._not_loaded(shared) | (merged - self._stored.keys())

    def _reached_by(self, hints: KeysByMail, changed: Collection[str]) -> set[str]:
        """The keys of the orders that a loaded hint may join, and of the hints that a changed order may affect."""
        differing = [old | hints[id_] if id_ in changed else old ^ hints[id_] for id_, old in self._stored.items()]
        return {*keys.orders_in_reach(set().union(*hints.values())), *keys.hints_in_reach(set().union(*differing))}

    def _not_loaded(self, wanted: set[str]) -> set[str]:
        found = self._index.mails_with(wanted - self._asked)
        self._asked |= wanted
        return found - self._stored.keys()

    def _save(self, result: Fold, hints: KeysByMail) -> None:
        order_keys = keys.order_keys_among(set().union(*self._stored.values()))
        given = self._orders.codes(order_keys)
        folded = assign_codes(result.orders, given, self._orders.has_code)
        self._orders.replace(order_keys, folded)

        codes = {code.key: code for code in given}
        for coded in folded:
            lead = coded.codes[0]
            codes[lead.key] = Code(lead.key, lead.code, lead.refs + coded.order.borrowed_refs)
        indexed = _membership(codes.values())
        for mail_id, reading in self._readings.items():
            indexed[mail_id] |= keys.link_keys(reading) | hints[mail_id]
        self._index.change(self._stored, indexed)
        links = {source.mail.mail_id: source.link for group in result.groups for source in group.sources}
        set_aside = {source.mail.mail_id: LinkReason.SET_ASIDE for group in result.groups for source in group.set_aside}
        self._mails.note_links(self._readings, set_aside | links)


def _membership(codes: Iterable[Code]) -> KeysByMail:
    indexed: KeysByMail = defaultdict(set)
    for code in codes:
        for ref in code.refs:
            indexed[mail_of(ref)].add(keys.membership_key(code.key))
    return indexed
