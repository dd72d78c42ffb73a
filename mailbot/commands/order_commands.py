"""Commands that change orders."""

import re
from datetime import date, timedelta

from mailbot.commands.answer import Result, changed_result
from mailbot.commands.context import CommandContext, UsageError
from mailbot.commands.typed_dates import Leaning
from mailbot.commands.verbs import Verb
from mailbot.domain.card import Card
from mailbot.domain.decision import Action
from mailbot.domain.reading import MailType
from mailbot.errors import MailbotError
from mailbot.orders.words import words_of
from mailbot.wording import full_day

MAX_NOTE = 1_000
USUAL_SNOOZE = timedelta(3)
_LONGEST_NAME = 8  # words of an ORDER that no punctuation sets apart from what follows


def snooze(context: CommandContext, text: str) -> Result:
    text, day = context.split_date(text, Leaning.AFTER_TODAY)
    cards, until = context.several(text), day or context.today + USUAL_SNOOZE
    if until <= context.today:
        raise MailbotError(f"{full_day(until, context.today)} is not in the future. Name a later day.")
    changed = context.decide(Action.SNOOZE, cards, day=until)
    if all(card.snoozed_until == until for card in changed):
        return changed_result(f"Snoozed until {full_day(until, context.today)}.", changed)
    if any(card.snoozed_until for card in changed):
        return changed_result("Snoozed, but only until the day before the last day.", changed)
    context.undo()  # it has no effect, and must not use up the next "undo"
    return Result("Its last day is too near for a snooze, so it stays in the digest.", changed)


def deadline(context: CommandContext, text: str) -> Result:
    text, day = context.split_date(text, Leaning.FROM_TODAY)
    if not day:
        raise UsageError(Verb.DEADLINE)
    cards = context.several(text)
    for card in (card for card in cards if day < card.purchase_date):
        bought = full_day(card.purchase_date, context.today)
        raise MailbotError(f"{card.code} was only bought on {bought}. Name a later day, with its year if need be.")
    changed = context.decide(Action.DEADLINE, cards, day=day)
    remark = ", which has passed" if day < context.today else ""
    return changed_result(f"The last day is now {full_day(day, context.today)}{remark}.", changed)


def delivered(context: CommandContext, text: str) -> Result:
    text, typed = _with_past_day(context, text)
    cards, day = context.several(text), typed or context.dates.today
    for card in cards:
        if day < card.purchase_date and any(mail.type is MailType.CONFIRMATION for mail in card.mails):
            raise MailbotError(f"{card.code} was only ordered on {full_day(card.purchase_date, context.today)}.")
    # A delivery date that is too late makes the last day too late.
    advice = " If it came earlier, say it again with that date." if day == context.dates.today else ""
    changed = context.decide(Action.DELIVERED, cards, day=day)
    return changed_result(f"Marked as delivered on {full_day(day, context.today)}.{advice}", changed)


def note(context: CommandContext, text: str) -> Result:
    card, remark = _card_and_remark(context, text)
    if not remark:
        raise UsageError(Verb.NOTE)
    if len(remark) > MAX_NOTE:
        raise MailbotError(f"A note can have {MAX_NOTE:,} characters. Write a shorter one.")
    if remark.casefold().rstrip(".") == "forget":
        return changed_result("Removed the note.", context.decide(Action.NOTE, [card]))
    return changed_result(f"Noted: {remark}", context.decide(Action.NOTE, [card], text=remark))


def merge(context: CommandContext, text: str) -> Result:
    first, second = map(context.card, _two_names(context, text))
    if first.order_key == second.order_key:
        raise MailbotError(f"Both are the card {first.code}. Name two different ones.")
    context.store(context.decision(Action.MERGE, refs=first.refs + second.refs))
    merged = context.cards_of(*first.refs)
    doubts = _doubts_about_merging(first, second, merged[0], context.today) if merged else []
    return changed_result(
        " ".join([f"Merged {first.code} and {second.code}. Both codes keep working.", *doubts]), merged
    )


def _doubts_about_merging(first: Card, second: Card, merged: Card, today: date) -> list[str]:
    """One wrong code would hide an order and its last day."""
    doubts = []
    if first.merchant_domain != second.merchant_domain and not (first.partial or second.partial):
        doubts.append(f"Careful: they are from {first.merchant_display_name} and {second.merchant_display_name}.")
    for card in (first, second):
        day = card.return_by_date
        if day and card.is_open and not card.provisional and day < (merged.return_by_date or date.max):
            doubts.append(f"{card.code} had the earlier last day, {full_day(day, today)}: undo this if that holds.")
    return doubts


def check(context: CommandContext, text: str) -> Result:
    card, account = context.card(text), context.account
    if not card.source_email_ids:
        raise MailbotError(f'{card.code} has no mail to read. Set its date with "deadline {card.code} DATE".')
    account.mails.request_check(card.source_email_ids)
    account.request_scan()
    helper = ", with the model's help," if account.settings.uses_model else ""
    when = "now" if account.is_connected else "once the mailbox is connected"
    return Result(f'I will read its mail again{helper} {when}. "show {card.code}" then has what I found.', (card,))


def _with_past_day(context: CommandContext, text: str) -> tuple[str, date | None]:
    if context.fitting(text):  # an item's name may end like a date: "jacket 3 in 1", "Black Friday"
        return text, None
    return context.split_past_day(text)


def _two_names(context: CommandContext, text: str) -> list[str]:
    names, words = re.split(r"(?i),| (?:and|with|into|&) ", text, maxsplit=1), text.split()
    if len(names) == 2 or len(names := words) == 2:
        return names
    for end in range(1, min(len(words), _LONGEST_NAME)):
        names = [" ".join(words[:end]), " ".join(words[end:])]
        if all(context.fitting(name) for name in names):
            return names
    raise UsageError(Verb.MERGE)


def _card_and_remark(context: CommandContext, text: str) -> tuple[Card, str]:
    words = text.split()
    before_colon, colon, after_colon = text.partition(":")
    if words and context.named(words[0]):
        length = 1
    elif colon and context.fitting(before_colon):
        return context.card(before_colon), after_colon.strip()
    else:
        ends = [end for end, word in enumerate(words[:-1][:_LONGEST_NAME], 1) if words_of(word)]
        length = max((end for end in ends if context.fitting(" ".join(words[:end]))), default=1)
    return context.card(" ".join(words[:length])), re.sub(r"^[-–—:] ", "", " ".join(words[length:]))
