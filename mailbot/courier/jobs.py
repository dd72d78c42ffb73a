"""Taking each job a step further. This is the only code that spends money.

A job is marked as in doubt before the call that books it. While it is, Uber's list of deliveries is searched before
any other such call, so that one booking stays one after Uber has forgotten the idempotency key.
"""

import logging
import secrets
from contextlib import closing, suppress
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from mailbot.accounts.account import Account
from mailbot.courier import faults
from mailbot.courier.faults import CourierError
from mailbot.courier.parcel import mark_returned
from mailbot.domain.pickup import DELIVERED, Delivery, Job, JobState, Quote, Route
from mailbot.store.locks import AccountLock, Purpose
from mailbot.store.secrets import WrongKeyError, unseal
from mailbot.wording import money

if TYPE_CHECKING:
    from mailbot.courier.uber import Uber

log = logging.getLogger(__name__)

PROBLEM = "courier"
FOLLOW_PAUSE = timedelta(seconds=15)
_PAUSE_AFTER_REFUSAL = timedelta(minutes=2)  # Uber allows 100 requests for a token an hour
_LONGEST_ARRIVAL = timedelta(minutes=5)  # of a call that timed out here
_LATEST_BOOKING = timedelta(hours=3)  # after its confirmation. Later, nobody would expect the courier
_LETTERS, _DIGITS = "ACDEFHJKMNPRTWXY", "234679"  # none looks like another


def new_job(refs: tuple[str, ...], sealed_route: str, now: datetime) -> Job:
    code = "".join(secrets.choice(signs) for signs in (_LETTERS, _LETTERS, _DIGITS) * 2)
    return Job(code=code, key=secrets.token_hex(12), refs=refs, sealed_route=sealed_route, asked_at=now)


def route_of(account: Account, job: Job) -> Route:
    return Route.model_validate_json(unseal(job.sealed_route, account.settings))


def advance_jobs(account: Account, now: datetime, *, at_once: bool = False) -> None:
    """Makes the calls that are due, or with `at_once` all that are open. Any process may, at any time."""

    def waiting() -> list[Job]:
        jobs = (job for job in account.courier_jobs.due() if job.needs_calls)
        return [job for job in jobs if at_once or (job.next_try_at or now) <= now]

    assert not account.database.in_transaction
    if not waiting():
        return
    from mailbot.courier.uber import Uber  # slow to import

    lock = AccountLock(account.database, account.id, Purpose.COURIER).held(or_raise=_StillCallingError())
    with suppress(_StillCallingError), lock, closing(Uber(account.settings, account.courier_secrets, now)) as uber:
        for job in waiting():
            _Steps(account, uber, now).advance(job)


class _StillCallingError(Exception):
    """Another process is, and the jobs stay open for it."""


class _Steps:
    def __init__(self, account: Account, uber: "Uber", now: datetime) -> None:
        self._account, self._uber, self._now = account, uber, now
        self._jobs, self._change = account.courier_jobs, account.courier_jobs.change

    def advance(self, job: Job) -> None:
        job = self._change(job, next_try_at=self._now + FOLLOW_PAUSE)
        try:
            if job.state is JobState.ASKING:
                self._ask(job)
            elif job.delivery or ((job := self._settle(job)).delivery and job.is_live and job.wants_cancel):
                self._follow(job, job.delivery)
            self._change(job, delay=None)
        except CourierError as error:
            log.info("account %d: a courier's job has to wait (%s)", self._account.id, error.code)
            pause = _PAUSE_AFTER_REFUSAL if error.is_certain else FOLLOW_PAUSE
            self._change(job, delay=str(error), next_try_at=self._now + pause)
        except WrongKeyError:
            self._drop(job, 'Its places were saved under another key. Save them again, then say "pickup ORDER".')

    def _ask(self, job: Job) -> None:
        try:
            quote = self._uber.quote(route_of(self._account, job))
        except CourierError as error:
            self._drop(job, str(error) if error.is_certain else f"{error} Try again in a few minutes.")
        else:
            self._change(job, only_if=JobState.ASKING, state=JobState.QUOTED, quote=quote, asked_at=self._now)

    def _settle(self, job: Job) -> Job:
        """Looks for a delivery that an earlier call may have made, and books if there is none."""
        assert job.quote
        if job.doubt_since:
            if found := self._uber.find(job.quote, job.key):
                return self._record(job, found)
            if self._now - job.doubt_since > _LONGEST_ARRIVAL:
                job = self._change(job, doubt_since=None)
        if job.state is not JobState.BOOKING:
            return job
        try:
            return self._book(job)
        except CourierError as error:
            if not error.is_certain:
                raise
            if error.spoils_quote:
                return self._drop(job, str(error))
            return self._change(job, only_if=JobState.BOOKING, state=JobState.QUOTED, refusal=str(error))

    def _book(self, job: Job) -> Job:
        assert job.quote
        agreed, route = job.quote, route_of(self._account, job)
        if self._now - (job.confirmed_at or self._now) > _LATEST_BOOKING:
            return self._offer(job, self._uber.quote(route), "The booking did not reach Uber in time.")
        if self._now < agreed.expires_at:
            try:
                return self._send(job, route, agreed)
            except CourierError as error:
                if error.code != faults.EXPIRED_QUOTE:
                    raise
        fresh = self._uber.quote(route)
        if fresh.currency != agreed.currency or fresh.fee > agreed.fee:
            return self._offer(job, fresh, f"The fee of {money(agreed.fee, agreed.currency)} has expired and risen.")
        return self._send(job, route, fresh)

    def _send(self, job: Job, route: Route, quote: Quote) -> Job:
        earlier_doubt = job.doubt_since
        job = self._change(job, only_if=JobState.BOOKING, doubt_since=self._now, quote=quote)
        if job.state is not JobState.BOOKING:  # called off just now
            return job
        try:
            return self._record(job, self._uber.book(route, quote, job.key))
        except CourierError as error:
            if error.code in (faults.DUPLICATE, faults.USED_QUOTE):
                if found := self._existing(job, quote, error.delivery_id):
                    return self._record(job, found)
            elif error.is_certain:
                self._change(job, doubt_since=earlier_doubt)
            raise

    def _existing(self, job: Job, quote: Quote, named: str | None) -> Delivery | None:
        """Uber may also take the delivery of another order, between the same places, for a duplicate."""
        others = {each.delivery.id for each in self._jobs.all() if each.delivery}
        try:
            return self._uber.delivery(named) if named and named not in others else self._uber.find(quote, job.key)
        except CourierError:
            raise CourierError(faults.NO_ANSWER) from None  # it may be booked, so this must not read as a refusal

    def _follow(self, job: Job, known: Delivery) -> None:
        refusal = None
        try:
            if job.wants_cancel:
                try:
                    self._record(job, self._uber.cancel(known.id))
                    return
                except CourierError as error:
                    if error.code != faults.TOO_LATE_TO_CANCEL:
                        raise
                    refusal = str(error)
            job = self._record(job, self._uber.delivery(known.id))
        except CourierError as error:
            if error.code != faults.NOT_FOUND:
                raise
            self._drop(job, str(error))
        if refusal:
            self._change(job, only_if=JobState.BOOKED, wants_cancel=False, refusal=refusal)

    def _record(self, job: Job, delivery: Delivery) -> Job:
        if delivery == job.delivery:
            return job
        state = JobState.ENDED if delivery.has_ended else JobState.BOOKED
        with self._account.transaction():
            job = self._change(job, state=state, delivery=delivery, doubt_since=None, refusal=None, successor=None)
            if delivery.status == DELIVERED:
                mark_returned(self._account, job, self._account.today(self._now))
        log.info("account %d: a courier's delivery is %s", self._account.id, delivery.status)
        return job

    def _offer(self, job: Job, quote: Quote, why: str) -> Job:
        """A quote that the user has not agreed to needs a code of its own."""
        offered = {"state": JobState.QUOTED, "quote": quote, "refusal": why, "awaited_until": job.awaited_until}
        successor = new_job(job.refs, job.sealed_route, self._now).model_copy(update=offered)
        with self._account.transaction():
            job = self._change(job, only_if=JobState.BOOKING, state=JobState.DROPPED, successor=successor.code)
            if job.successor:
                self._jobs.add(successor)
        return job

    def _drop(self, job: Job, why: str) -> Job:
        return self._change(job, only_if=job.state, state=JobState.DROPPED, refusal=why)
