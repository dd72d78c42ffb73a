"""The one path from typed text to an answer, for replies, the command line and the API."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, date, datetime

from mailbot.accounts.account import Account
from mailbot.commands import (
    asking,
    chasing,
    courier_commands,
    digest_commands,
    item_commands,
    order_commands,
    shop_commands,
)
from mailbot.commands.add_command import add
from mailbot.commands.answer import Answer, Display, Result
from mailbot.commands.choosing import WhichItemError
from mailbot.commands.context import CommandContext
from mailbot.commands.courier_answers import completed
from mailbot.commands.courier_commands import check_undo, open_offer
from mailbot.commands.matching import NoCardError, SeveralCardsError
from mailbot.commands.parsing import Command, TooMuchTextError, Unclear, parse
from mailbot.commands.plain_meaning import meaning_of
from mailbot.commands.policy_command import pasted_policy, policy
from mailbot.commands.rendering import answer_text
from mailbot.commands.typed_dates import Dates
from mailbot.commands.verbs import COURIER_VERBS, Verb
from mailbot.courier.jobs import advance_jobs
from mailbot.domain.decision import Action, Decision
from mailbot.errors import MailbotError
from mailbot.store.database import StorageError
from mailbot.views.card import Button, by_urgency
from mailbot.wording import count

_NO_COMMAND = "I found no command. Write one on a line of its own, above any quoted text."
_NOT_CONFIRMED = 'Only "confirm" and its code book a courier.'
_NO_COURIER = "No courier is set up. That takes the MAILBOT_UBER_ settings, with Uber Direct credentials."
_MOST_CHOICES = 8
_ALSO_PLAIN = set(Verb) - {Verb.NOTE, Verb.ADD, Verb.MERGE, Verb.UNIGNORE, Verb.DIGEST, *COURIER_VERBS}
_COMMAND_WORDS = {
    Action.RETURNING: "return",
    Action.RETURNED_PARTLY: "returned partly",
    Action.DISMISSED: "keep",
    Action.FORGET_POLICY: "policy forget",
    Action.DEFAULT_WINDOW: "policy default",
    Action.DIGEST_TIME: "digest",
    Action.DIGEST_DAILY: "digest daily",
    Action.DIGEST_WHEN_NEEDED: "digest when needed",
    Action.IGNORE_UNDER: "ignore under",
}


def run_commands(account: Account, text: str, today: date) -> Answer:
    """Carries them out, and then makes any calls to the courier that the answer needs."""
    now = datetime.now(UTC)
    results = carry_out(account, text, today, now)
    if any(result.job for result in results):
        advance_jobs(account, now, at_once=True)  # so it also waits for a call that another process is making
        results = completed(account, results, today, now)
    return Answer(tuple(results), answer_text(account, results, today))


def carry_out(
    account: Account, text: str, today: date, now: datetime, *, written_on: date | None = None, about: str | None = None
) -> list[Result]:
    """A line is carried out whole or not at all. "Yesterday" and "friday" count from `written_on`.

    `about` is the key of the order that a line means if it names none.
    """
    context = CommandContext(account, today, Dates(written_on or today), now)
    try:
        lines = parse(text)
    except TooMuchTextError as error:
        return [Result(str(error), done=False)]
    with account.transaction():
        context.about = next(iter(context.named(about)), None) if about else None
        results = [replace(result, line=line.line) for line in lines for result in _results(context, line)]
    if not any(result.done or result.job for result in results) and (offer := open_offer(account, about, now)):
        return [*results, Result(_NOT_CONFIRMED, done=False, job=offer.code)]
    return results or [Result(_NO_COMMAND, done=False, suggestion=Verb.HELP.value)]


def _results(context: CommandContext, line: Command | Unclear) -> list[Result]:
    """A line that fails as a command is tried as plain words."""
    result = _run(context, line)
    may_be_plain = line.may_be_plain if isinstance(line, Unclear) else line.verb in _ALSO_PLAIN and line.page is None
    if result.done or not may_be_plain:
        return [result]
    plain = [(said, _run(context, said)) for said in meaning_of(context, line.line)]
    if any(each.done for _, each in plain):
        # "I am keeping it, so it is not going back" needs no word on its second half.
        return [each for said, each in plain if not (isinstance(said, Unclear) and said.is_understood)]
    is_clearer = isinstance(line, Unclear) or any(isinstance(said, Unclear) and said.is_understood for said, _ in plain)
    return [each for _, each in plain if is_clearer][:1] or [result]


def _run(context: CommandContext, line: Command | Unclear) -> Result:
    """Every command checks all it was given before it stores anything."""
    if isinstance(line, Unclear):
        return Result(line.reason, done=False, suggestion=line.suggestion)
    if line.verb in COURIER_VERBS and not context.account.settings.has_courier:
        return Result(f"{_NO_COURIER} Nothing changed.", done=False)
    try:
        if line.page is not None:
            return pasted_policy(context, line.rest, line.page)
        return _HANDLERS[line.verb](context, line.rest)
    except StorageError:
        raise
    except SeveralCardsError as error:
        return Result(f"{error.reason} Nothing changed.", tuple(error.cards), done=False)
    except WhichItemError as error:
        places = [index + 1 for index in error.indexes[:_MOST_CHOICES]]
        choices = tuple(Button(f"Item {place}", f"{line.verb} {error.card.code} item {place}") for place in places)
        return Result(f"{error} Nothing changed.", (error.card,), display=Display.ITEMS, done=False, choices=choices)
    except MailbotError as error:
        suggestion = _without_remark(context, line) if isinstance(error, NoCardError) else None
        return Result(f"{error} Nothing changed.", done=False, suggestion=suggestion)


def _without_remark(context: CommandContext, command: Command) -> str:
    """What "keep K7Q, it fits" may have meant. The remark could also have said the opposite, so it is only offered."""
    cards = context.named(command.rest.partition(" ")[0])
    is_complete = command.verb in (
        Verb.RETURNED,
        Verb.RETURN,
        Verb.EXCHANGED,
        Verb.REFUNDED,
        Verb.KEEP,
        Verb.SNOOZE,
        Verb.SHOW,
    )
    return f"{command.verb} {cards[0].code}" if len(cards) == 1 and is_complete else Verb.LIST.value


def _undo(context: CommandContext, text: str) -> Result:
    if re.fullmatch(r"(?i)(?:that|this|it|(?:the |my )?last(?: command)?)?", text):
        check_undo(context, None)
        dropped = context.undo()
    else:
        cards = context.several(text)
        for card in cards:
            check_undo(context, card)
        dropped = [decision for card in cards for decision in context.undo(card)]
    if not dropped:
        raise MailbotError("There is no command to take back.")
    what = ", ".join(dict.fromkeys(map(_described, dropped)))
    return Result(f"Took back {what}.", context.cards_of(*(ref for decision in dropped for ref in decision.refs)))


def _described(decision: Decision) -> str:
    about = decision.purchase.item if decision.purchase else decision.shop
    return f'"{_COMMAND_WORDS.get(decision.action, decision.action)}"' + (f" for {about}" if about else "")


def _show(context: CommandContext, text: str) -> Result:
    cards = context.several(text)
    return Result(f"All that I know of {', '.join(card.code for card in cards)}.", tuple(cards), display=Display.FULL)


def _list(context: CommandContext, _: str) -> Result:
    recent = [card for card in context.cards() if not card.partial and card.is_recent(context.today)]
    open_cards = by_urgency(card for card in recent if card.is_open)
    awaited = [card for card in recent if (card.refund.awaited_since or card.refund.shortfall) and not card.is_open]
    refunds = f", and {count(len(awaited), 'refund')} awaited" if awaited else ""
    return Result(f"{count(len(open_cards), 'open order')}{refunds}.", (*open_cards, *awaited))


def _help(_: CommandContext, __: str) -> Result:
    return Result("Write one command on each line.", display=Display.HELP)


_HANDLERS: dict[Verb, Callable[[CommandContext, str], Result]] = {
    Verb.RETURNED: item_commands.returned,
    Verb.RETURN: item_commands.begin_return,
    Verb.EXCHANGED: item_commands.exchanged,
    Verb.REFUNDED: item_commands.refunded,
    Verb.KEEP: item_commands.keep,
    Verb.CHASE: chasing.chase,
    Verb.SNOOZE: order_commands.snooze,
    Verb.DEADLINE: order_commands.deadline,
    Verb.DELIVERED: order_commands.delivered,
    Verb.NOTE: order_commands.note,
    Verb.MERGE: order_commands.merge,
    Verb.CHECK: order_commands.check,
    Verb.ASK: asking.ask,
    Verb.POLICY: policy,
    Verb.ADD: add,
    Verb.IGNORE: shop_commands.ignore,
    Verb.UNIGNORE: shop_commands.unignore,
    Verb.PLACE: courier_commands.place,
    Verb.PICKUP: courier_commands.pickup,
    Verb.CONFIRM: courier_commands.confirm,
    Verb.CANCEL_PICKUP: courier_commands.cancel_pickup,
    Verb.UNDO: _undo,
    Verb.SHOW: _show,
    Verb.LIST: _list,
    Verb.HELP: _help,
    Verb.PAUSE: digest_commands.pause,
    Verb.RESUME: digest_commands.resume,
    Verb.DIGEST: digest_commands.digest,
}
