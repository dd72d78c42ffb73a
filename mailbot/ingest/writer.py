"""Storing readings and decisions. Each change refolds its orders in the same transaction, so no reader has to."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from mailbot.domain.card import MailRef
from mailbot.domain.decision import Decision
from mailbot.domain.message import Message
from mailbot.domain.order import FOLD_VERSION, ShopMail
from mailbot.domain.reading import MailType, Outcome, Reading
from mailbot.ingest.refold import Refold, reshaped_by
from mailbot.orders.refs import with_refs
from mailbot.reading.verification import verified
from mailbot.settings import Settings
from mailbot.store.database import Database
from mailbot.store.decisions import Decisions
from mailbot.store.llm import LlmRecords
from mailbot.store.mails import Mails
from mailbot.store.revision import Revision
from mailbot.store.shop_mails import ShopMails

if TYPE_CHECKING:
    from mailbot.llm.queue import QuestionQueue


class Ingest:
    def __init__(self, database: Database, account_id: int, settings: Settings) -> None:
        self._database, self._account_id, self._settings = database, account_id, settings
        self._mails, self._decisions = Mails(database, account_id), Decisions(database, account_id)
        self._revision, self._shop_mails = Revision(database, account_id), ShopMails(database, account_id)

    def read(self, messages: Iterable[Message]) -> list[Reading]:
        """The readings to record, with what a model has already answered. It never waits for the network."""
        from mailbot.pdf.opening import examine_with_pdfs  # slow to import, and most commands read no mail

        examined = ((each, examine_with_pdfs(each, self._settings.zone)) for each in messages)
        if not self._settings.gemini_api_key:
            return [self._verified(found.reading, each) for each, found in examined]
        from mailbot.llm.cache import with_cached_answer

        records, today = LlmRecords(self._database, self._account_id), datetime.now(self._settings.zone).date()
        return [
            self._verified(with_cached_answer(records, found, each.content, today), each) for each, found in examined
        ]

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
        with self._revision.locked():
            self._decisions.add(decisions)
            self._refold_around(reshaped_by(decisions))

    def undo(self, about: Collection[str] | None = None) -> list[Decision]:
        """Drops the last command, or the last decision about any of these refs. Returns what was dropped."""
        with self._revision.locked():
            dropped = self._decisions.drop_last(about)
            self._refold_around(reshaped_by(dropped))
        return dropped

    def take_back(self, number: int, decision: Decision) -> None:
        """Drops this one decision, whatever has been decided since."""
        with self._revision.locked():
            self._decisions.drop(number)
            self._refold_around(reshaped_by([decision]))

    def refold_everything(self) -> None:
        with self._revision.locked():
            Refold(self._database, self._account_id, self._decisions.all()).everything()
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
        if has_changed := self._shop_mails.replace({reading.mail_id: _shop_mail(reading) for reading in read}):
            self._revision.advance()
        return has_changed

    def _refold_around(self, mail_ids: set[str]) -> None:
        if mail_ids:
            Refold(self._database, self._account_id, self._decisions.all()).around(mail_ids)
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
