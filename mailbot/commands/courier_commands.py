"""`place`, `pickup`, `confirm` and `cancel pickup`. They only write jobs: the calls follow their transaction."""

import re
from datetime import datetime, timedelta

from mailbot.accounts.account import Account
from mailbot.commands.answer import Result
from mailbot.commands.context import CommandContext, UsageError
from mailbot.commands.verbs import Verb
from mailbot.courier.addresses import EXAMPLE, AddressError, read_place
from mailbot.courier.jobs import new_job
from mailbot.courier.parcel import GONE, card_of, going_back
from mailbot.domain.card import Card
from mailbot.domain.pickup import HOME, Job, JobState, Place, Route
from mailbot.errors import MailbotError
from mailbot.store.secrets import seal
from mailbot.views.card import Button

MOST_PLACES = 20
_LONGEST_NAME = 40
_ANSWER_WAIT = timedelta(minutes=1)  # after which the news is mailed, since the command's process must have died
_NAMED_PLACE = re.compile(r"(?P<name>[^:,]+?) ?[:：] ?(?P<address>.*)|(?P<word>[^\W\d]+),? (?:is |= )?(?P<rest>\d.*)")
_FORGET = re.compile(r"(?i)(.+?):? (?:forget|remove|delete)")


def place(context: CommandContext, text: str) -> Result:
    account = context.account
    places = account.courier_secrets.places()
    if not text:
        message = "Your places:" if places else f'No place is saved. Save one like "{EXAMPLE}".'
        return Result(message, details=tuple(map(_described, places.values())))
    if forgotten := _FORGET.fullmatch(text):
        message = f"Forgot {places.pop(_known(places, forgotten[1]).name.casefold()).name}."
    else:
        if not (typed := _NAMED_PLACE.fullmatch(text)):
            raise AddressError("Give the place a name, and a colon.")
        name = typed["name"] or typed["word"]
        if len(name) > _LONGEST_NAME or len({*places, name.casefold()}) > MOST_PLACES:
            raise MailbotError(f"You can have {MOST_PLACES} places, with names of up to {_LONGEST_NAME} characters.")
        country = places[HOME].country if HOME in places else account.settings.home_country
        places[name.casefold()] = read_place(name, typed["address"] or typed["rest"] or "", country)
        message = f"Saved {_described(places[name.casefold()])}."
    account.courier_secrets.save_places(places)
    account.revision.advance()
    return Result(message)


def pickup(context: CommandContext, text: str) -> Result:
    places = context.account.courier_secrets.places()
    order, name = _order_and_place(context, text, places)
    card = _card(context, order)
    _check_bookable(context, card)
    ends = [_known(places, name)] if name else [each for key, each in places.items() if key != HOME]
    if HOME not in places:
        raise MailbotError(f'First save where the courier collects, like "{EXAMPLE}".')
    if not ends or ends[0] is places[HOME]:
        raise MailbotError('Name a drop-off place other than home. Save one with "place NAME: ADDRESS, PHONE".')
    if ends[1:]:
        choices = tuple(Button(f"To {end.name}", f"pickup {card.code} to {end.name}") for end in ends)
        return Result("You have several drop-off places. Say which.", (card,), done=False, choices=choices)
    route = Route(start=places[HOME], end=ends[0])
    return Result("", job=_ask(context, card, seal(route.model_dump_json(), context.account.settings)).code)


def confirm(context: CommandContext, text: str) -> Result:
    account, code = context.account, re.sub(r"(?i)^code:? |[\"'“”‘’*#]", "", text).upper()
    if not (job := account.courier_jobs.with_code(code)):
        raise MailbotError('To book, write "confirm" and a quote\'s code alone. "pickup ORDER" gives one.')
    if job.is_live or job.state is JobState.ENDED:
        return Result("You have confirmed this before, and I book no second courier.", job=_awaited(context, job).code)
    if not (card := card_of(account, job, context.today)):
        raise MailbotError("The order of that quote is gone.")
    _check_bookable(context, card)
    if job.state is not JobState.QUOTED:
        raise MailbotError(f'That quote no longer holds. "pickup {card.code}" gives a new one.')
    if not job.is_on_offer(context.now):
        fresh = _ask(context, card, job.sealed_route)
        return Result("That code lapsed an hour after its quote, so I asked for a new one.", done=False, job=fresh.code)
    booking = {"state": JobState.BOOKING, "confirmed_at": context.now, "items": going_back(card)}
    return Result("", job=_awaited(context, job, last_decision=account.decisions.last_number(), **booking).code)


def cancel_pickup(context: CommandContext, text: str) -> Result:
    card = _card(context, text)
    jobs = context.account.courier_jobs.about(card.all_refs)
    open_jobs = [job for job in jobs if job.is_live] or [job for job in jobs if job.is_on_offer(context.now)]
    if not open_jobs:
        raise MailbotError(f"{card.code} has no courier to cancel.")
    job = open_jobs[-1]
    state = job.state if job.delivery else JobState.DROPPED
    return Result("", job=_awaited(context, job, wants_cancel=True, state=state).code)


def check_undo(context: CommandContext, card: Card | None) -> None:
    """Refuses an `undo` whose last command was a `confirm`."""
    account = context.account
    last = max(account.decisions.about(card.all_refs), default=0) if card else account.decisions.last_number()
    for job in account.courier_jobs.about(card.all_refs) if card else account.courier_jobs.due():
        if job.is_live and last <= job.last_decision and (booked := card or card_of(account, job, context.today)):
            raise MailbotError(f'Undo does not take a booking back. To call it off, say "cancel pickup {booked.code}".')


def open_offer(account: Account, order_key: str | None, now: datetime) -> Job | None:
    """That order's quote, while it waits for its `confirm`."""
    orders = account.orders.with_keys([order_key]) if order_key and account.settings.has_courier else []
    jobs = (job for coded in orders for job in account.courier_jobs.about(coded.order.refs))
    return next((job for job in jobs if job.is_on_offer(now)), None)


def _ask(context: CommandContext, card: Card, sealed_route: str) -> Job:
    jobs = context.account.courier_jobs
    for earlier in jobs.about(card.all_refs):
        if earlier.state in (JobState.ASKING, JobState.QUOTED):
            jobs.change(earlier, state=JobState.DROPPED, refusal=None)
    while jobs.with_code((job := new_job(card.refs, sealed_route, context.now)).code):
        pass
    jobs.add(job)
    return _awaited(context, job)


def _awaited(context: CommandContext, job: Job, **values: object) -> Job:
    values |= {"awaited_until": context.now + _ANSWER_WAIT, "next_try_at": None, "refusal": None}
    return context.account.courier_jobs.change(job, only_if=None, **values)


def _check_bookable(context: CommandContext, card: Card) -> None:
    if any(job.is_live for job in context.account.courier_jobs.about(card.all_refs)):
        raise MailbotError(f'{card.code} already has a courier. To call it off, say "cancel pickup {card.code}".')
    if card.status in GONE:
        raise MailbotError(f'{card.code} is {card.status}, so there is nothing to collect. See "show {card.code}".')


def _card(context: CommandContext, text: str) -> Card:
    text = re.sub(r"(?i)^(?:for|of) ", "", text)
    if not (text or context.about):
        raise UsageError(Verb.PICKUP)
    return context.card(text) if text or not context.about else context.about


def _order_and_place(context: CommandContext, text: str, places: dict[str, Place]) -> tuple[str, str | None]:
    """An item's name and a place's may both have a "to" in them."""
    splits = [(text[: to.start()], text[to.end() :]) for to in re.finditer(r"(?i)(?:^|,? )to ", text)]
    if named := next((split for split in splits if _find(places, split[1])), None):
        return named
    return splits[-1] if splits and not context.fitting(text) else (text, None)


def _find(places: dict[str, Place], name: str) -> Place | None:
    return places.get(name.casefold()) or places.get(name.casefold().removeprefix("the "))


def _known(places: dict[str, Place], name: str) -> Place:
    if not (found := _find(places, name)):
        raise MailbotError(f'No place is saved as "{name}". "places" lists them.')
    return found


def _described(saved: Place) -> str:
    return f"{saved.name}: {saved.address}, {saved.phone}"
