"""Asking the questions that wait, within the budget and with patience for a busy service."""

import logging
import threading
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from mailbot.accounts.account import Account
from mailbot.domain.message import Message
from mailbot.llm.cache import cached_answer
from mailbot.llm.checking import check
from mailbot.llm.merge import with_answer
from mailbot.llm.questions import ModelAnswer, Question, question_about
from mailbot.reading.reader import examine
from mailbot.store.llm import LlmRecords

log = logging.getLogger(__name__)

PROBLEM = "gemini"
_BACKOFF_SECONDS = (1, 2)  # before the second and the third try
_LONGEST_WAIT_SECONDS = 30  # a longer delay becomes a pause
_PAUSE = timedelta(minutes=15)


class _LaterError(Exception):
    """No more questions for now."""


class QuestionQueue:
    def __init__(self, account: Account) -> None:
        self._account, self._records = account, LlmRecords(account.database, account.id)
        self._paused_until = datetime.min.replace(tzinfo=UTC)

    def ask_waiting(self, fetch: Callable[[str], Message | None], stop: threading.Event | None = None) -> None:
        """Blocks. Bodies are not stored, so `fetch` gets each mail again; one that it cannot find waits on."""
        stop, requested = stop or threading.Event(), self._account.mails.checks_requested()
        for mail_id in requested:
            self._records.note_question(mail_id, on_request=True)
        try:
            for mail_id, on_request in self._records.waiting():
                if stop.is_set() or datetime.now(UTC) < self._paused_until:
                    break
                if mail := fetch(mail_id):
                    self._settle(mail_id, mail, stop, on_request=on_request)
        except _LaterError:
            pass
        self._account.mails.finish_check(requested)

    def _settle(self, mail_id: str, mail: Message, stop: threading.Event, *, on_request: bool) -> None:
        account, reading = self._account, None
        examined = examine(mail.content, account.settings.zone, mail.received)
        if examined.document and (question := question_about(examined, mail.content, on_request=on_request)):
            if not (answer := cached_answer(self._records, question, account.today())):
                answer = self._ask(question, stop)
                proven = check(answer, examined.document).only(answer)
                self._records.remember(question.key_for(answer), proven.model_dump_json(exclude_none=True))
            reading = with_answer(examined, question, answer)
        with account.ledger.transaction():
            account.mails.record([reading] if reading else [], datetime.now(UTC))
            self._records.close_question(mail_id)

    def _ask(self, question: Question, stop: threading.Event) -> ModelAnswer:
        from mailbot.llm import gemini

        account, backoff = self._account, iter(_BACKOFF_SECONDS)
        while True:
            if not self._records.spend_call(account.today(), account.settings.gemini_daily_calls):
                raise self._pause("Today's budget of calls (MAILBOT_GEMINI_DAILY_CALLS) is spent")
            try:
                reply = gemini.call(question.prompt, account.settings)
            except gemini.CallError as error:
                wait = next(backoff, None) if error.may_retry and error.delay <= _LONGEST_WAIT_SECONDS else None
                if wait is None:
                    raise self._pause(str(error), error.delay, needs_user=error.needs_user) from error
                if stop.wait(max(wait, error.delay)):
                    raise _LaterError from error
            else:
                self._records.count(account.today(), input_tokens=reply.input_tokens, output_tokens=reply.output_tokens)
                account.health.clear(PROBLEM)
                return reply.answer

    def _pause(self, cause: str, seconds: float = 0, *, needs_user: bool = False) -> _LaterError:
        now, message = datetime.now(UTC), f"{cause}. The rules read on alone, and the open questions wait."
        self._paused_until = now + max(_PAUSE, timedelta(seconds=seconds))
        self._account.health.report(PROBLEM, message, now, is_fault=needs_user)
        log.warning("%s", message)
        return _LaterError()
