"""What the user hears of the courier: answers that had to wait for its calls, and news that nobody asked for."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime

from pydantic import TypeAdapter

from mailbot.accounts.account import Account
from mailbot.commands.answer import Result
from mailbot.commands.rendering import answer_draft
from mailbot.courier.jobs import PROBLEM, advance_jobs
from mailbot.courier.parcel import card_of
from mailbot.domain.pickup import Job, JobState
from mailbot.store.held_answers import HeldAnswers
from mailbot.store.outbox import OutgoingKind
from mailbot.store.secrets import WrongKeyError, seal, unseal
from mailbot.views.card import CardView
from mailbot.views.outgoing import queue
from mailbot.views.pickup import JobView

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class HeldAnswer:
    subject: str
    thread: tuple[str, ...]
    results: list[tuple[Result, list[str]]]  # each without its cards, and their keys


def hold(
    account: Account, reply_id: str, results: Iterable[Result], subject: str, thread: tuple[str, ...], now: datetime
) -> None:
    bare = [(replace(result, cards=()), [card.order_key for card in result.cards]) for result in results]
    text = TypeAdapter(HeldAnswer).dump_json(HeldAnswer(subject, thread, bare)).decode()
    HeldAnswers(account.database, account.id, account.address).add(reply_id, seal(text, account.settings), now)


def tend_courier(account: Account, now: datetime, *, at_once: bool = False) -> None:
    """Makes the calls that are due, then queues the answers that waited for them, and any news."""
    if not account.settings.has_courier:
        account.health.clear(PROBLEM)
        return
    store = HeldAnswers(account.database, account.id, account.address)
    held = store.all()  # first, so that none is answered before its job has been tried
    advance_jobs(account, now, at_once=at_once)
    for reply_id, sealed in held.items():
        with account.transaction():
            if store.take(reply_id):
                _queue_answer(account, sealed, now)
    due = account.courier_jobs.due()
    if account.is_connected and account.sends_digest():
        for job in due:
            if job.has_news and (job.awaited_until or now) <= now:
                _queue_news(account, job, now)
    if delay := next((job.delay for job in due if job.is_live and job.delay), None):
        account.health.report(PROBLEM, f"A courier's booking is held up. {delay}", now, is_fault=False)
    else:
        account.health.clear(PROBLEM)


def completed(account: Account, results: Iterable[Result], today: date, now: datetime) -> list[Result]:
    """Each result that names a job, filled in with how that job now stands."""
    with account.transaction():
        return [_completed(account, result, today, now) for result in results]


def _completed(account: Account, result: Result, today: date, now: datetime) -> Result:
    jobs = account.courier_jobs
    if not (result.job and (job := jobs.with_code(result.job))):
        return result
    job = (job.successor and jobs.with_code(job.successor)) or job
    jobs.change(job, told=job.news, awaited_until=None)
    card = card_of(account, job, today)
    view = JobView(account, job, card, now)
    is_unfinished = job.state in (JobState.ASKING, JobState.BOOKING) or (job.is_live and job.wants_cancel)
    return replace(
        result,
        message=f"{result.message} {view.message}".strip(),
        cards=(card,) if card else (),
        details=view.details,
        links=view.links,
        choices=view.buttons,
        done=result.done and not (job.refusal or is_unfinished),
    )


def _queue_answer(account: Account, sealed: str, now: datetime) -> None:
    try:
        held = TypeAdapter(HeldAnswer).validate_json(unseal(sealed, account.settings))
    except WrongKeyError:
        log.warning("account %d: an answer was saved under another key, and is dropped", account.id)
        return
    today, results = account.today(now), []
    for result, keys in held.results:
        cards = {card.order_key: card for card in account.cards(today, account.orders.with_keys(keys))}
        results.append(replace(result, cards=tuple(cards[key] for key in keys if key in cards)))
    draft = answer_draft(account, completed(account, results, today, now), held.subject, held.thread, today)
    queue(account, draft, OutgoingKind.ANSWER, now)


def _queue_news(account: Account, job: Job, now: datetime) -> None:
    today = account.today(now)
    with account.transaction():
        if account.courier_jobs.with_code(job.code) != job:  # another thread has told of it, or changed it
            return
        result = replace(_completed(account, Result("", job=job.code), today, now), done=True)
        about = "".join(f": {CardView(None, card, today).title}" for card in result.cards)
        subject = result.message.partition(". ")[0].removesuffix(".") + about
        queue(account, answer_draft(account, [result], subject, (), today), OutgoingKind.COURIER, now)
