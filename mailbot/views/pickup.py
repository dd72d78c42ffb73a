"""A courier's job in words."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from mailbot.accounts.account import Account
from mailbot.courier.jobs import route_of
from mailbot.domain.card import Card, Status
from mailbot.domain.pickup import CANCELED, COLLECTED, DELIVERED, SENT_BACK, Job, JobState, Quote
from mailbot.store.secrets import WrongKeyError
from mailbot.views.card import Button, CardView, Link
from mailbot.views.sending import SendingView
from mailbot.wording import full_day, money

_READY = "Have it ready: the packed parcel, with the shop's label on it. The courier prints and packs nothing."
_LATE_FEE = "A late cancellation may cost money, and so may a parcel that has to come back."
_HEADLINES = {
    **dict.fromkeys(COLLECTED, "The courier has collected the parcel."),
    DELIVERED: "The courier has delivered the parcel.",
    CANCELED: "The courier is cancelled. The parcel still has to go back.",
    SENT_BACK: "The courier could not hand the parcel over, and has brought it back to you. It still has to go back.",
}


@dataclass(frozen=True)
class JobView:
    account: Account
    job: Job
    card: Card | None  # None once its order is gone
    now: datetime

    @property
    def message(self) -> str:
        job = self.job
        if job.state is JobState.QUOTED:
            offer = f'A courier costs {self._fee}. Nothing is booked without "confirm {job.code}".'
            return f"{job.refusal or ''} {offer}".strip()
        if job.refusal:
            return job.refusal if job.delivery else f"{job.refusal} Nothing is booked."
        if job.state is JobState.DROPPED:
            in_doubt = " If Uber did get the booking, I will cancel it there." if job.doubt_since else ""
            return f"The pickup is called off.{in_doubt}"
        if job.is_live and job.wants_cancel:
            return f"{job.delay or ''} The courier is not cancelled yet. I keep trying, and will tell you.".strip()
        if job.delivery:
            return _HEADLINES.get(job.delivery.status, f"The courier is booked, for {self._fee}.")
        if job.state is JobState.BOOKING:
            outlook = "I keep trying, will book at most one courier, and will tell you."
            return f"{job.delay or ''} I cannot tell yet whether it is booked. {outlook}".strip()
        return "I am asking Uber for a quote, and will tell you."

    @property
    def details(self) -> tuple[str, ...]:
        job = self.job
        if job.state is JobState.QUOTED and job.quote:
            lapse = f"The code is good until {self._clock(job.lapses_at)}."
            return (*self._warnings(job.quote), *self._trip(job.quote), _READY, lapse)
        if not job.is_live:
            return ()
        status, is_test = (job.delivery.status, job.delivery.is_test) if job.delivery else ("", False)
        test = ["These are test credentials: no real courier comes."] if is_test else []
        return (*test, *([] if status in COLLECTED else [_READY]), _LATE_FEE)

    @property
    def links(self) -> tuple[Link, ...]:
        url = self.job.delivery.tracking_url if self.job.delivery else None
        return (Link("Track the courier", url),) if url else ()

    @property
    def buttons(self) -> tuple[Button, ...]:
        job, card = self.job, self.card
        if job.state is JobState.QUOTED:
            return (Button(f"Book for {self._fee}", f"confirm {job.code}"),)
        if card and job.is_live and not job.wants_cancel:
            return (Button("Cancel pickup", f"cancel pickup {card.code}"),)
        return ()

    @property
    def _fee(self) -> str:
        priced = self.job.pickup(self.now) or self.job.quote
        return money(priced.fee, priced.currency) if priced else ""

    def _trip(self, quote: Quote) -> list[str]:
        lines = []
        if self.card:
            lines.append(f"To send back: {SendingView(self.card, self.now.date()).what or 'the whole order'}.")
        try:
            route = route_of(self.account, self.job)
        except WrongKeyError:
            return lines
        lines += [f"From {route.start.name}: {route.start.address}", f"To {route.end.name}: {route.end.address}"]
        arrival = f" If you book now, it should arrive by {self._clock(quote.arrives_at)}." if quote.arrives_at else ""
        return [*lines, f"The courier comes as soon as it is booked.{arrival}"]

    def _warnings(self, quote: Quote) -> list[str]:
        if not (card := self.card):
            return []
        today, warnings = self.account.today(self.now), []
        sending, shop_fee = SendingView(card, today), card.pending_return.fee if card.pending_return else None
        worth = sending.amount if sending.items else card.at_stake
        refund = None if worth is None else max(worth - (shop_fee or 0), Decimal())
        if refund is not None and card.currency in (None, quote.currency) and quote.fee > refund:
            warnings.append(f"Careful: the fee is more than the refund of {money(refund, quote.currency)}.")
        if card.status is Status.EXPIRED:
            warnings.append(f"Careful: the shop may refuse it. {CardView(None, card, today).when}.")
        if card.final_sale:
            warnings.append("Careful: this order is final sale, so the shop may refuse it.")
        return warnings

    def _clock(self, moment: datetime) -> str:
        local, today = moment.astimezone(self.account.settings.zone), self.account.today(self.now)
        return f"{local:%H:%M}" + ("" if local.date() == today else f" on {full_day(local.date(), today)}")
