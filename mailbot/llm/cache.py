"""The model's part in reading new mail: answers from the cache at once, and questions noted for later."""

from datetime import date

from mailbot.domain.reading import Reading
from mailbot.llm.backends import Model
from mailbot.llm.merge import with_answer
from mailbot.llm.questions import ModelAnswer, Question, question_about
from mailbot.reading.reader import Examination
from mailbot.store.llm import LlmRecords


class AnswerCache:
    """One model's answers."""

    def __init__(self, records: LlmRecords, model: Model) -> None:
        self._records, self._prefix = records, f"{model.backend} {model.name} "
        # Release 0.1.0 had only Gemini, and stored its answers under the bare key.
        self._prefixes = (self._prefix, "") if model.backend == "gemini" else (self._prefix,)

    def reading_of(self, examined: Examination, raw: bytes, today: date) -> Reading:
        """Without a cached answer, the rules' reading as it is, and the question waits."""
        mail_id = examined.reading.mail_id
        on_request = examined.reading.facts is not None and self._records.was_requested(mail_id)
        if not (question := question_about(examined, raw, on_request=on_request)):
            return examined.reading
        if not (answer := self.answer_to(question)):
            self._records.note_question(mail_id, on_request=on_request)
            return examined.reading
        if not self._records.is_waiting(mail_id):  # else the queue does the counting
            self._records.count(today, cache_hits=1)
        return with_answer(examined, question, answer)

    def answer_to(self, question: Question) -> ModelAnswer | None:
        keys = (prefix + key for prefix in self._prefixes for key in (question.exact_key, question.template_key))
        stored = next(filter(None, map(self._records.answer, keys)), None)
        return ModelAnswer.model_validate_json(stored) if stored else None

    def remember(self, question: Question, answer: ModelAnswer) -> None:
        self._records.remember(self._prefix + question.key_for(answer), answer.model_dump_json(exclude_none=True))
