"""The typed form of the commands that take ORDER [ITEM]."""

import re
from datetime import date
from decimal import Decimal

from mailbot.commands import settling
from mailbot.commands.answer import Result
from mailbot.commands.choosing import Choice, ItemFilter, WhichItemError
from mailbot.commands.context import CommandContext
from mailbot.commands.matching import NoCardError, SeveralCardsError
from mailbot.commands.shop_commands import keep_all
from mailbot.commands.typed_items import typed_choices
from mailbot.commands.typed_money import typed_money

_PARTLY = re.compile(r"^(?:part|some) of |,? (?:partly|partially|in part)\b", re.IGNORECASE)
_ALL_FROM = re.compile(
    r"(?:all|everything) (?:of )?(?:my |the )?(?:orders )?(?:from |at )?(.+?)(?: orders| stuff)?", re.I
)
_BEFORE_SUM = re.compile(r"(?: (?:for|with|by|[-–—=]))+$|[,:]$", re.IGNORECASE)
_NAMES_AN_ITEM = re.compile(r"\b(?:size|items?|\d\d?,? and|\d\d?,)$", re.IGNORECASE)


def returned(context: CommandContext, text: str) -> Result:
    text, is_partly = _PARTLY.subn("", text)
    choices, day = _with_past_day(context, text, settling.GONE_BACK)
    if is_partly and not all(choice.numbers for choice in choices):
        return settling.mark_partly_returned(context, [choice.card for choice in choices], day)
    return settling.mark_returned(context, choices, day)


def exchanged(context: CommandContext, text: str) -> Result:
    return settling.mark_exchanged(context, *_with_past_day(context, text, settling.GONE_BACK))


def keep(context: CommandContext, text: str) -> Result:
    if (shop := _ALL_FROM.fullmatch(text)) and (kept := keep_all(context, shop[1])):
        return kept
    return settling.mark_kept(context, typed_choices(context, text, settling.STILL_HERE))


def begin_return(context: CommandContext, text: str) -> Result:
    return settling.begin_return(context, typed_choices(context, text, settling.STILL_HERE))


def refunded(context: CommandContext, text: str) -> Result:
    day = None
    if not _split_sum(context, text) and not _fits(context, text):
        text, day = context.split_past_day(text)
    if not (found := _split_sum(context, text)):
        return settling.mark_refunded(context, typed_choices(context, text, settling.PAID_FOR), day)
    text, amount, currency = found
    choices = typed_choices(context, text, settling.PAID_FOR)
    if currency == "USD" and (choices[0].card.currency or "").endswith("D"):
        currency = None  # "$" is the order's own dollar
    return settling.add_refund(context, choices, amount, currency, day)


def _split_sum(context: CommandContext, text: str) -> tuple[str, Decimal, str | None] | None:
    """What stands before the sum that the text ends with, and that sum. A bare whole number is a sum last of all."""
    words = text.split()
    for length in (2, 1):
        before, last = " ".join(words[:-length]), " ".join(words[-length:])
        is_two_numbers = length == 2 and all(re.search(r"\d", word) for word in words[-2:])
        if not before or is_two_numbers or not re.search(r"\d", last) or _NAMES_AN_ITEM.search(before):
            continue
        if last.isdigit() and (_fits(context, text) or _ends_in_a_day(context, text) or _names_order(context, last)):
            return None
        if found := typed_money(last):
            return _BEFORE_SUM.sub("", before), *found
    return None


def _names_order(context: CommandContext, number: str) -> bool:
    return bool(context.named(number) or (number[3:] and context.fitting(number)))


def _ends_in_a_day(context: CommandContext, text: str) -> bool:
    return any(map(str.isalpha, text.split()[-2])) and context.split_past_day(text)[1] is not None


def _fits(context: CommandContext, text: str) -> bool:
    try:
        typed_choices(context, text, settling.PAID_FOR)
    except (NoCardError, WhichItemError):
        return False
    except SeveralCardsError:
        pass
    return True


def _with_past_day(context: CommandContext, text: str, purpose: ItemFilter) -> tuple[list[Choice], date | None]:
    try:  # an item's name may end like a date: "jacket 3 in 1", "Black Friday"
        return typed_choices(context, text, purpose), None
    except (NoCardError, WhichItemError):
        text, day = context.split_past_day(text)
        if not day:
            raise
    return typed_choices(context, text, purpose), day
