"""Storing readings and decisions. Each change refolds its orders in the same transaction, so no reader has to."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from mailbot.domain.card import MailRef
from mailbot.domain.decision import Decision, Preferences, ShopRules
from mailbot.domain.message import Message
from mailbot.domain.order import FOLD_VERSION, ShopMail
from mailbot.domain.reading import MailType, Outcome, Reading
from mailbot.ingest.readers import Readers, processes_for
from mailbot.ingest.refold import Refold, reshaped_by
from mailbot.orders.refs import mail_of, with_refs
from mailbot.reading.verification import verified
from mailbot.settings import Settings
from mailbot.store.database import Database
from mailbot.store.decisions import Decisions
from mailbot.store.flags import Flags
from mailbot.store.llm import LlmRecords
from mailbot.store.mails import Mails
from mailbot.store.orders import Orders
from mailbot.store.revision import Revision
from mailbot.store.shop_mails import ShopMails

if TYPE_CHECKING:
    from mailbot.llm.queue import QuestionQueue


class Ingest:
    def __init__(self, database: Database, account_id: int, settings: Settings) -> None:
        self._database, self._account_id, self._settings = database, account_id, settings
        self._mails, self._decisions = Mails(database, account_id), Decisions(database, account_id)
        self._revision, self._shop_mails = Revision(database, account_id), ShopMails(database, account_id)
        self._orders, self._flags = Orders(database, account_id), Flags(database, account_id)

    def read(self, messages: Iterable[Message]) -> list[Reading]:
        """The readings to record, with what a model has already answered. It never waits for the network."""
        from mailbot.pdf.opening import examine_with_pdfs  # slow to import, and most commands read no mail

        examined = ((each, examine_with_pdfs(each, self._settings.zone)) for each in messages)
        if not self._settings.uses_model:
            return [self._verified(found.reading, each) for each, found in examined]
        from mailbot.llm.backends import model_of
        from mailbot.llm.cache import AnswerCache

        cache = AnswerCache(LlmRecords(self._database, self._account_id), model_of(self._settings))
        today = datetime.now(self._settings.zone).date()
        return [self._verified(cache.reading_of(found, each.content, today), each) for each, found in examined]

    def readers(self, mails: int) -> Readers:
        """For so many mails. A model's cached answers need the whole examination, so with one they are read here."""
        return Readers(self.read, self._settings, 0 if self._settings.uses_model else processes_for(mails))

    def record(self, readings: Iterable[Reading], now: datetime) -> None:
        """Stores each reading in place of any earlier one of its mail."""
        latest = {reading.mail_id: reading for reading in readings}
        with self._revision.locked():
            stored = {reading.mail_id: reading for reading in self._mails.readings(latest)}
            kept = [_to_keep(reading, stored.get(mail_id)) for mail_id, reading in latest.items()]
            changed = [reading for reading in kept if reading != stored.get(reading.mail_id)]
            self._mails.save(kept, changed, now)
            self._record_terms(latest.values())
            if touched := {reading.mail_id for reading in changed if reading.facts or reading.mail_id in stored}:
                self._refold_around(touched)

    def receive(self, *messages: Message) -> None:
        self.record(self.read(messages), datetime.now(UTC))

    def receive_terms(self, messages: Iterable[Message]) -> bool:
        """Stores only what they say of their shop's terms, and asks no model. Returns whether any of it is new."""
        from mailbot.reading.reader import read_mail

        readings = [self._verified(read_mail(m.content, self._settings.zone, m.received), m) for m in messages]
        with self._revision.locked():
            return self._record_terms(readings)

    def decide(self, *decisions: Decision) -> None:
        """Stores the decisions of one command."""
        with self._deciding() as changed:
            self._decisions.add(decisions)
            changed += decisions

    def undo(self, about: Collection[str] | None = None) -> list[Decision]:
        """Drops the last command, or the last decision about any of these refs. Returns what was dropped."""
        with self._deciding() as changed:
            changed += self._decisions.drop_last(about)
        return changed

    def take_back(self, number: int, decision: Decision) -> None:
        """Drops this one decision, whatever has been decided since."""
        with self._deciding() as changed:
            self._decisions.drop(number)
            changed.append(decision)

    def refold_everything(self) -> None:
        with self._revision.locked():
            Refold(self._database, self._account_id, self._decisions.reshaping()).everything()
            self._flags.drop_all()
            self._revision.advance(fold_version=FOLD_VERSION)

    def question_queue(self) -> "QuestionQueue":
        """A model only stores its answers. Its mail then comes through here again."""
        from mailbot.llm.queue import QuestionQueue

        return QuestionQueue(self._database, self._account_id, self._settings, read_again=self.receive)

    def _verified(self, reading: Reading, message: Message) -> Reading:
        return verified(reading, message.content, self._settings.trusted_authserv_id)

    def _record_terms(self, readings: Iterable[Reading]) -> bool:
        """They change cards but no order, so nothing is folded. A reader that fails on a mail takes none away."""
        read = [reading for reading in readings if reading.terms or reading.outcome is not Outcome.UNREADABLE]
        if domains := self._shop_mails.replace({reading.mail_id: _shop_mail(reading) for reading in read}):
            self._flags.drop_of_domains(domains)
            self._revision.advance()
        return bool(domains)

    @contextmanager
    def _deciding(self) -> Iterator[list[Decision]]:
        """The block lists the decisions that it adds or drops, and their orders then follow."""
        with self._revision.locked():
            before, changed = self._decisions.preferences(), list[Decision]()
            yield changed
            self._refold_around(reshaped_by(changed))
            concerned = self._orders.of_mails({mail_of(ref) for decision in changed for ref in decision.refs})
            self._flags.drop([coded.codes[0].key for coded in concerned])
            if not all(decision.refs for decision in changed):
                self._drop_flags_for(before, self._decisions.preferences())

    def _drop_flags_for(self, before: Preferences, after: Preferences) -> None:
        if before.default_window != after.default_window:
            self._flags.drop_all()
        rules = [
            (ShopRules(before.policies), ShopRules(after.policies)),
            (ShopRules(before.ignored), ShopRules(after.ignored)),
        ]
        for shop in self._orders.shops():
            if any(old.of(shop) != new.of(shop) for old, new in rules):
                self._flags.drop_of_shop(shop)

    def _refold_around(self, mail_ids: set[str]) -> None:
        if mail_ids:
            Refold(self._database, self._account_id, self._decisions.reshaping()).around(mail_ids)
        self._revision.advance()


def _shop_mail(reading: Reading) -> ShopMail | None:
    if not (terms := reading.terms):
        return None
    kind = reading.facts.type if reading.facts else MailType.OTHER
    mail = MailRef(mail_id=reading.mail_id, message_id=reading.message_id, type=kind, sent_on=terms.sent_on)
    return ShopMail(terms=terms, mail=mail)


def _to_keep(reading: Reading, earlier: Reading | None) -> Reading:
    if reading.outcome is Outcome.UNREADABLE and earlier and earlier.facts:
        return earlier  # a reader that fails on a mail must not take its card away
    if earlier and earlier.facts and earlier.facts.has_passed and reading.facts and reading.facts.is_unverified:
        return earlier  # a copy that was forwarded, or forged with the same headers
    if reading.outcome is Outcome.IGNORED:  # of mail that is no purchase, not even the sender's domain is kept
        reading = Reading(mail_id=reading.mail_id, outcome=reading.outcome, reason=reading.reason)
    return with_refs(reading.model_copy(update={"terms": None}), earlier)  # terms are stored by shop
