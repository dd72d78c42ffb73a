"""Commands about when the digest goes."""

import re

from mailbot.clock import parse_time_of_day
from mailbot.commands.answer import Result
from mailbot.commands.context import CommandContext, UsageError
from mailbot.commands.typed_money import typed_money
from mailbot.commands.verbs import Verb
from mailbot.domain.decision import Action
from mailbot.errors import MailbotError
from mailbot.wording import money

_DAILY = re.compile(r"daily|(?:every|each) ?(?:day|morning)", re.IGNORECASE)
_WHEN_NEEDED = re.compile(r"(?:only )?(?:when|if|as) (?:needed|necessary)(?: only)?", re.IGNORECASE)


def pause(context: CommandContext, _: str) -> Result:
    context.store(context.decision(Action.PAUSE))
    return Result("Paused. No digest and no last-day warning will come until you resume.", undo="resume")


def resume(context: CommandContext, _: str) -> Result:
    context.store(context.decision(Action.RESUME))
    return Result("The digest is on again.", undo="pause")


def digest(context: CommandContext, text: str) -> Result:
    if _DAILY.fullmatch(text):
        context.store(context.decision(Action.DIGEST_DAILY))
        return Result("The digest now goes on every day with anything expiring or new.", undo="digest when needed")
    if _WHEN_NEEDED.fullmatch(text):
        context.store(context.decision(Action.DIGEST_WHEN_NEEDED))
        return Result("The digest now goes only when something needs you, or after a silent week.", undo="digest daily")
    try:
        at = parse_time_of_day(re.sub(r"(?i)^(?:time )?(?:at |to )?", "", text))
    except ValueError as error:
        raise UsageError(Verb.DIGEST) from error
    context.store(context.decision(Action.DIGEST_TIME, at=at))
    return Result(f"The digest now goes out at {at:%H:%M}, {context.account.settings.zone} time.", undo="undo")


def ignore_under(context: CommandContext, text: str) -> Result:
    if not (typed := typed_money(text)):
        raise MailbotError('Write the sum as in "ignore under $25", or "ignore under 0" to turn it off.')
    amount, currency = typed
    context.store(context.decision(Action.IGNORE_UNDER, amount=amount, text=currency))
    if not amount:
        return Result("Orders of any price are announced again.", undo="undo")
    message = f"Orders under {money(amount, currency)} stay listed, but send no digest and get no label."
    return Result(message, undo="ignore under 0")
