"""The model's part in reading new mail: answers from the cache at once, and questions noted for later."""

from datetime import date

from mailbot.accounts.account import Account
from mailbot.domain.reading import Reading
from mailbot.llm.merge import amended
from mailbot.llm.questions import Answer, Question, question_about
from mailbot.reading.reader import Examination
from mailbot.store.llm import ModelMemory


def with_cached_answer(account: Account, examined: Examination, raw: bytes) -> Reading:
    """Without a cached answer, the rules' reading as it is, and the question waits."""
    memory, mail_id = ModelMemory(account.database, account.id), examined.reading.mail_id
    on_request = examined.reading.facts is not None and memory.was_requested(mail_id)
    if not (question := question_about(examined, raw, on_request=on_request)):
        return examined.reading
    if answer := recalled(memory, question, account.today()):
        return amended(examined, question, answer)
    memory.note_question(mail_id, on_request=on_request)
    return examined.reading


def recalled(memory: ModelMemory, question: Question, today: date) -> Answer | None:
    if not (stored := memory.answer(question.exact_key) or memory.answer(question.template_key)):
        return None
    memory.count(today, cache_hits=1)
    return Answer.model_validate_json(stored)
