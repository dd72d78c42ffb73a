"""Asking the questions that wait, within the budget and with patience for a busy service."""

import logging
import threading
from collections import Counter
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta

from mailbot.domain.message import Message
from mailbot.llm.backends import call, model_of
from mailbot.llm.cache import AnswerCache
from mailbot.llm.calls import CallError, Unusable
from mailbot.llm.checking import check
from mailbot.llm.questions import ModelAnswer, Question, question_about
from mailbot.pdf.opening import examine_with_pdfs
from mailbot.settings import Settings
from mailbot.store.database import Database
from mailbot.store.health import WorkerHealth
from mailbot.store.llm import LlmRecords
from mailbot.store.mails import Mails

log = logging.getLogger(__name__)

PROBLEM = "gemini"  # of either back end: databases hold this word
_BACKOFF_SECONDS = (1, 2)  # before the second and the third try
_LONGEST_WAIT_SECONDS = 30  # a longer delay becomes a pause


class _LaterError(Exception):
    """No more questions for now."""


class QuestionQueue:
    def __init__(
        self, database: Database, account_id: int, settings: Settings, read_again: Callable[[Message], None]
    ) -> None:
        self._settings, self._read_again = settings, read_again
        self._records, self._mails = LlmRecords(database, account_id), Mails(database, account_id)
        self._health = WorkerHealth(database, account_id)
        self._model = model_of(settings)
        self._cache = AnswerCache(self._records, self._model)
        self._paused_until = datetime.min.replace(tzinfo=UTC)
        self._tries = Counter[str]()

    def ask_waiting(self, fetch: Callable[[str], Message | None], stop: threading.Event | None = None) -> None:
        """Blocks. Bodies are not stored, so `fetch` gets each mail again; one that it cannot find waits on."""
        stop, requested = stop or threading.Event(), self._mails.checks_requested()
        for mail_id in requested:
            self._records.note_question(mail_id, on_request=True)
        try:
            # A question that the server chokes on goes to the back, so that it holds up no other.
            for mail_id, on_request in sorted(self._records.waiting(), key=lambda each: self._tries[each[0]]):
                if stop.is_set() or datetime.now(UTC) < self._paused_until:
                    break
                if mail := fetch(mail_id):
                    self._tries[mail_id] += 1
                    self._answer(mail_id, mail, stop, on_request=on_request)
                    del self._tries[mail_id]
        except _LaterError:
            pass
        self._mails.finish_check(requested)

    def _answer(self, mail_id: str, mail: Message, stop: threading.Event, *, on_request: bool) -> None:
        examined = examine_with_pdfs(mail, self._settings.zone)
        if examined.document and (question := question_about(examined, mail.content, on_request=on_request)):
            if self._cache.answer_to(question):
                self._records.count(self._today(), cache_hits=1)
            elif answer := self._ask(question, stop):
                proven = check(answer, examined.document)
                for fault in proven.faults:
                    log.info("mail %s: QUOTE_REJECTED: %s", mail_id, fault)
                self._cache.remember(question, proven.only(answer))
            self._read_again(mail)
        self._records.close_question(mail_id)

    def _today(self) -> date:
        return datetime.now(self._settings.zone).date()

    def _ask(self, question: Question, stop: threading.Event) -> ModelAnswer | None:
        backoff = iter(_BACKOFF_SECONDS)
        while True:
            if not self._records.spend_call(today := self._today(), self._model.daily_calls):
                raise self._pause(f"Today's budget of calls ({self._model.budget_setting}) is spent")
            try:
                reply = call(question.prompt, self._settings)
            except CallError as error:
                if error.is_free:
                    self._records.count(today, calls=-1)
                wait = next(backoff, None) if error.may_retry and error.delay <= _LONGEST_WAIT_SECONDS else None
                if wait is None:
                    raise self._pause(str(error), error.delay, needs_user=error.needs_user) from error
                if stop.wait(max(wait, error.delay)):
                    raise _LaterError from error
            else:
                self._records.count(today, input_tokens=reply.input_tokens, output_tokens=reply.output_tokens)
                if isinstance(reply.answer, Unusable):
                    self._report(f"{reply.answer.cause}. That mail keeps what the rules read.")
                    return None
                self._health.clear(PROBLEM)
                return reply.answer

    def _pause(self, cause: str, seconds: float = 0, *, needs_user: bool = False) -> _LaterError:
        self._paused_until = datetime.now(UTC) + max(self._model.pause, timedelta(seconds=seconds))
        self._report(f"{cause}. The rules read on alone, and the open questions wait.", needs_user=needs_user)
        return _LaterError()

    def _report(self, message: str, *, needs_user: bool = False) -> None:
        self._health.report(PROBLEM, message, datetime.now(UTC), is_fault=needs_user)
        log.warning("%s", message)
