"""The model's part in reading new mail: answers from the cache at once, and questions noted for later."""

from datetime import date

from mailbot.domain.reading import Reading
from mailbot.llm.merge import with_answer
from mailbot.llm.questions import ModelAnswer, Question, question_about
from mailbot.reading.reader import Examination
from mailbot.store.llm import LlmRecords


def with_cached_answer(records: LlmRecords, examined: Examination, raw: bytes, today: date) -> Reading:
    """Without a cached answer, the rules' reading as it is, and the question waits."""
    mail_id = examined.reading.mail_id
    on_request = examined.reading.facts is not None and records.was_requested(mail_id)
    if not (question := question_about(examined, raw, on_request=on_request)):
        return examined.reading
    if not (answer := cached_answer(records, question)):
        records.note_question(mail_id, on_request=on_request)
        return examined.reading
    if not records.is_waiting(mail_id):  # else the queue does the counting
        records.count(today, cache_hits=1)
    return with_answer(examined, question, answer)


def cached_answer(records: LlmRecords, question: Question) -> ModelAnswer | None:
    stored = records.answer(question.exact_key) or records.answer(question.template_key)
    return ModelAnswer.model_validate_json(stored) if stored else None
