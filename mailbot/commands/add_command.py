"""`add`: a purchase that sent no mail."""

import re
import secrets
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from mailbot.commands.answer import Result
from mailbot.commands.context import CommandContext, UsageError
from mailbot.commands.parsing import QUOTES
from mailbot.commands.typed_dates import SPAN, Dates, Leaning
from mailbot.commands.typed_money import typed_money
from mailbot.commands.verbs import Verb
from mailbot.domain.decision import Action, AddedPurchase
from mailbot.errors import MailbotError
from mailbot.wording import full_day

MAX_ITEM = 200
_FURTHEST_BARE_DAY = timedelta(100)  # beyond it, last year's purchase is as likely as a last day

_WEEKDAY_AT_END = re.compile(r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?$")
_LABEL = r"(?:(?P<by>(?:return )?by|until)|(?:bought|ordered|purchased)(?: on)?|on)"
_LABELLED = re.compile(rf"(?:(?P<before>.*) )??{_LABEL} (?!.*\b(?:by|on) )(?P<day>.+)", re.IGNORECASE)
_NO_DAY = re.compile(rf"(?i){SPAN}|[3-9]\d[/-]\d\d|sun")  # a cable's length, a size of jeans, a kind of hat


@dataclass
class _Details:
    price: tuple[Decimal, str | None] | None = None
    bought_on: date | None = None
    last_day: date | None = None


def add(context: CommandContext, text: str) -> Result:
    name, *parts = _parts(text)
    details = _Details()
    while parts and _take_last(parts, details, context):
        pass
    if not (item := ", ".join(parts)):
        raise UsageError(Verb.ADD)
    if len(item) > MAX_ITEM:
        raise MailbotError(f"An item's name can have {MAX_ITEM} characters. Write a shorter one.")
    bought_on, last_day, today = details.bought_on, details.last_day, context.today
    if bought_on and last_day and last_day < bought_on:
        raise MailbotError("That last day is before the purchase. Check both dates.")
    shop, ref, (amount, currency) = context.shop(name), f"added-{secrets.token_hex(8)}", details.price or (None, None)
    purchase = AddedPurchase(
        merchant_name=shop.name,
        merchant_domain=shop.domain,
        item=item,
        amount=amount,
        currency=currency,
        bought_on=bought_on or context.dates.today,
    )
    context.store(context.decision(Action.ADD, refs=(ref,), purchase=purchase, day=last_day))
    if not (cards := context.cards_of(ref)):
        return Result(f'Added, but hidden until you say "unignore {shop.key}".', undo="undo")
    bought = "today" if cards[0].purchase_date == today else f"on {full_day(cards[0].purchase_date, today)}"
    until = f", with {full_day(last_day, today)} as its last day" if last_day else ""
    return Result(f"Added, as bought {bought}{until}.", cards, undo=f"undo {cards[0].code}")


def _parts(text: str) -> list[str]:
    """Split at commas, but not those of "1,299", "April 2, 2026" and "Friday, Nov 28"."""
    name, *pieces = (piece.strip(f" {QUOTES}") for piece in re.split(r"(?<!\d),|,(?!\d)", text))
    parts: list[str] = []
    for piece in filter(None, pieces):
        above = parts[-1].casefold() if parts else ""
        is_its_year = re.fullmatch(r"20[2-3]\d", piece) and re.search(r"[a-z]\.? \d\d?(?:st|nd|rd|th)?$", above)
        is_its_date = (
            len(parts) > 1 and _WEEKDAY_AT_END.search(above) and re.search(r"[a-zA-Z]{3} \d|\d [a-zA-Z]{3}", piece)
        )
        if is_its_year or is_its_date:
            parts[-1] += f", {piece}"
        else:
            parts.append(piece)
    return [name, *parts]


def _take_last(parts: list[str], details: _Details, context: CommandContext) -> bool:
    """Moves a price or a date from the end of the parts into the details. The first part is always the item's."""
    part, dates = parts[-1], context.dates
    if (labelled := _LABELLED.fullmatch(part)) and (labelled["before"] or len(parts) > 1):
        if day := dates.read(labelled["day"], Leaning.FROM_TODAY if labelled["by"] else Leaning.BACK):
            _set_day(details, day, dates, is_last_day=bool(labelled["by"]))
            parts[-1:] = filter(None, [labelled["before"]])
            return True
        if not labelled["before"] and labelled["day"].casefold() not in ("sale", "offer", "clearance"):
            raise MailbotError(f'I cannot read "{labelled["day"]}" as a date. Write it like "Jan 30".')
    if len(parts) < 2:
        return False
    if price := typed_money(part):
        follows_a_price = len(parts) > 2 and typed_money(parts[-2]) and re.fullmatch(r"\d\d?\.\d\d?", part)
        if not follows_a_price:  # else it is the 28.11 of "$599, 28.11."
            if details.price:
                return False
            details.price = price
            return bool(parts.pop())
    first, _, rest = part.partition(" ")
    for before, written in [("", part), *[(first, rest)] * bool(rest and not first.isdigit() and typed_money(first))]:
        if not _NO_DAY.fullmatch(written) and (day := dates.read(written, Leaning.BACK)):
            if day > dates.today + _FURTHEST_BARE_DAY:
                raise MailbotError(
                    f'Is {written} the purchase or the last day? Write "on" or "by" and the year with it.'
                )
            _set_day(details, day, dates, is_last_day=day > dates.today)
            parts[-1:] = filter(None, [before])
            return True
    return False


def _set_day(details: _Details, day: date, dates: Dates, *, is_last_day: bool) -> None:
    if details.last_day if is_last_day else details.bought_on:
        raise MailbotError(
            'That gives two dates of one kind. Write "on DATE" for the purchase, "by DATE" for the last day.'
        )
    if is_last_day:
        details.last_day = day
    elif day > dates.today:
        raise MailbotError(f"{day} has not come yet. Write the day of the purchase with its year.")
    else:
        details.bought_on = day
