"""What a line in plain words asks for, as commands. Only what is stated as done or decided changes anything."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta

from mailbot.commands.choosing import Choice
from mailbot.commands.context import CommandContext
from mailbot.commands.parsing import Command, Unclear
from mailbot.commands.plain.clauses import Join, Mood, ReplyClause, clauses_of
from mailbot.commands.plain.phrases import idle_words, phrase
from mailbot.commands.plain_things import BARE_SUM, DAY, SPAN, SUM, Vocabulary
from mailbot.commands.settling import GONE_BACK
from mailbot.commands.typed_items import typed_choices
from mailbot.commands.verbs import WITHOUT_ARGUMENT, Verb
from mailbot.domain.card import Card, ItemStatus
from mailbot.domain.item import with_plain_sizes
from mailbot.errors import MailbotError
from mailbot.orders.words import words_of

_LONGEST_LINE = 500
# Its mails show commands in quotation marks or capitals and codes in brackets. Copied text is no order.
_THE_BOTS_OWN = re.compile(r'["“][a-z]+(?: [^"”]+)?["”]|\[\w{3,6}]|\b(?:ORDER|SHOP)\b(?=.*[a-z])|Return Watch key')

_STATED = {verb.value: verb for verb in Verb} | {
    "never_mind": Verb.KEEP,
    "late_delivery": Verb.DELIVERED,
    "about_money": Verb.SHOW,
    "wants_money": Verb.SHOW,
    "exchange": Verb.RETURN,
}
# A plan to send something back starts its reminders, and one to keep it is a decision. No other plan has happened.
_PLANNED = _STATED | {"returned": None, "exchanged": None, "refunded": Verb.SHOW, "delivered": Verb.SHOW}
_ABOUT_MONEY = ("refunded", "about_money", "wants_money")
_BY_ITEM = (Verb.RETURNED, Verb.RETURN, Verb.EXCHANGED, Verb.REFUNDED, Verb.KEEP)
_WITH_A_DAY = (Verb.RETURNED, Verb.EXCHANGED, Verb.REFUNDED, Verb.DELIVERED, Verb.DEADLINE, Verb.SNOOZE)
_OPPOSITES = {"return": Verb.KEEP, "keep": Verb.RETURN}
_NOTHING_CHANGED = {
    Mood.PLANNED: "This is still to happen, so nothing changed. Tell me once it has.",
    Mood.DENIED: "This reads as a denial, so nothing changed.",
    Mood.DOUBTED: "This does not sound settled, so nothing changed. Tell me when it is.",
}


@dataclass
class _Statement:
    """A clause with a deed, and the clauses without one that go with it."""

    clause: ReplyClause
    things: list[str] = field(default_factory=list)
    exceptions: list[str] = field(default_factory=list)
    words: str = ""  # where its day and sum may stand
    is_unknown: bool = False  # it names something that no order has


def meaning_of(context: CommandContext, line: str) -> Iterator[Command | Unclear]:
    """Nothing if no deed is found. Run each command before asking for the next, which may speak of "the rest"."""
    if len(line) > _LONGEST_LINE or _THE_BOTS_OWN.search(line):
        return
    clauses = clauses_of(line)
    if not any(clause.deed or clause.mood is Mood.ASKED for clause in clauses):
        return
    vocabulary = Vocabulary([card for card in context.cards() if card.is_recent(context.today)] or context.cards())
    last: list[str] = [context.about.code] if context.about else []
    for statement in _statements(clauses, vocabulary):
        if said := _command(context, line, statement, last):
            yield said
        last = statement.things or last


def _statements(clauses: list[ReplyClause], vocabulary: Vocabulary) -> list[_Statement]:
    statements: list[_Statement] = []
    waiting: list[tuple[ReplyClause, str]] = []  # things that were named before any deed
    for place, clause in enumerate(clauses):
        named = _named(clause, vocabulary)
        previous = statements[-1] if statements and not waiting else None
        if clause.deed or (clause.mood is Mood.ASKED and named and not (previous and clause.join is Join.LIST)):
            statements.append(_opened(clause, named, waiting))
            waiting = []
        elif previous and previous.clause.deed in _BY_ITEM and _is_an_exception(clause, named):
            previous.exceptions += [named or ""] if named or not BARE_SUM.search(clause.text) else []
        elif previous and _goes_on(clause, previous, named, clauses[place + 1 :], vocabulary):
            previous.things += filter(None, [named])
            previous.words += f" {clause.text}"
            previous.is_unknown |= named is None
        elif named:
            waiting.append((clause, named))
        elif previous and clause.mood in (Mood.DENIED, Mood.DOUBTED) and _is_only_a_doubt(clause):
            previous.clause = ReplyClause(previous.clause.text, previous.clause.join, clause.mood, previous.clause.deed)
        elif previous and previous.clause.deed == "refunded":
            previous.words += f" {clause.text}"
    return statements


def _opened(clause: ReplyClause, named: str | None, waiting: list[tuple[ReplyClause, str]]) -> _Statement:
    """As in "the lamp and the rug went back", or "the coat is too big, so I sent it back"."""
    listed = [thing for before, thing in waiting if _is_bare(before, thing) and clause.join is Join.LIST]
    things = [*listed, named] if named else listed or [thing for _, thing in waiting[-1:]]
    is_unknown = named is None or (not things and bool(phrase("things", "some").search(_without_values(clause))))
    return _Statement(clause, things, words=clause.text, is_unknown=is_unknown)


def _goes_on(
    clause: ReplyClause, previous: _Statement, named: str | None, later: list[ReplyClause], vocabulary: Vocabulary
) -> bool:
    """Whether it is one more thing of the deed before it, rather than a remark or the next deed's subject."""
    if clause.join is not Join.LIST or clause.mood is not previous.clause.mood:
        return False
    if named and later and later[0].deed and later[0].join is Join.LIST:
        following = later[0]
        if re.search(r"\w (?:we are|i am) \w+ing$", following.text):
            return False  # "the lamp and the mugs we are keeping"
        if not _named(following, vocabulary) and not phrase("things", "rest").search(following.text):
            return False
    if named == "" and re.fullmatch(r"#?[a-z]*\d[\w-]{2,}", clause.text):
        previous.is_unknown = True  # a code or number that no order has
    return _is_bare(clause, named or "") and (
        bool(named) or bool(DAY.search(clause.text)) or clause.text.startswith("the ")
    )


def _is_an_exception(clause: ReplyClause, named: str | None) -> bool:
    """As in "all but the lamp"."""
    return clause.join is Join.EXCEPTION or bool(clause.join is Join.NEW and named and _is_bare(clause, named))


def _is_bare(clause: ReplyClause, named: str) -> bool:
    """It only names a thing or a day, and says nothing of it."""
    words = DAY.sub("", SUM.sub("", clause.text)).split()
    is_a_sentence = not {"is", "are", "was", "were", "i", "it", "they", "has", "have", "did", "does", "not"}.isdisjoint(
        words
    )
    return not is_a_sentence and len([word for word in words if word not in idle_words()]) <= len(named.split()) + (
        not named or words[0] in ("the", "my")
    )


def _is_only_a_doubt(clause: ReplyClause) -> bool:
    """As in "keep it, maybe" or "returned it - not yet"."""
    rest = phrase("moods", "hedge").sub("", phrase("moods", "negation").sub("", clause.text))
    is_about_money = not {"refund", "money"}.isdisjoint(rest.split())
    return clause.text.startswith(("if ", "unless ")) or (idle_words().issuperset(rest.split()) and not is_about_money)


def _named(clause: ReplyClause, vocabulary: Vocabulary) -> str | None:
    """A command that closes nothing may pass over words that it does not know."""
    is_strict = not clause.deed or _STATED[clause.deed] in (*_BY_ITEM, Verb.DELIVERED)
    return vocabulary.named_in(_without_values(clause), is_strict=is_strict and clause.mood is not Mood.ASKED)


def _without_values(clause: ReplyClause) -> str:
    text = clause.text
    if clause.deed in ("exchanged", "exchange"):
        text = re.sub(r"(?<!exchange) (?:for|with) .*", "", text)  # what came instead
    if clause.deed and (match := phrase("deeds", clause.deed).search(text)):
        kept = " ".join(match[0].split()[1:-1])  # the "the coat" of "sent the coat back"
        text = f"{text[: match.start()]} and {kept} and {text[match.end() :]}"
    text = re.sub(r"\b(?:too|so|way|bit|runs?|ran) (?:small|large|big)\b", " and ", text)
    for value in (SUM, DAY, SPAN, *[BARE_SUM] * (clause.deed == "refunded")):
        text = value.sub(" and ", text)
    return text


def _verb(clause: ReplyClause) -> Verb | None:
    deed, mood = clause.deed or "show", clause.mood
    if (
        deed in ("list", "help", "undo")
        or (deed in ("pause", "snooze") and mood is Mood.DOUBTED)
        or mood is Mood.STATED
    ):
        return _STATED[deed]
    if mood is Mood.ASKED_HOW and deed in ("return", "returned", "exchange"):
        return Verb.RETURN
    if mood in (Mood.ASKED, Mood.ASKED_HOW) or (deed in _ABOUT_MONEY and mood is Mood.DENIED):
        return Verb.SHOW
    return _PLANNED[deed] if mood is Mood.PLANNED else None


def _command(context: CommandContext, line: str, statement: _Statement, last: list[str]) -> Command | Unclear | None:
    clause = statement.clause
    if not (verb := _verb(clause)):
        other = _OPPOSITES.get(clause.deed or "") if clause.mood is Mood.DENIED and statement.things else None
        suggestion = f"{other} {', '.join(statement.things)}" if other else None
        return Unclear(line, _NOTHING_CHANGED[clause.mood], suggestion, is_understood=True)
    if verb in WITHOUT_ARGUMENT:
        return Command(line, verb, "")
    if verb is Verb.DIGEST:
        return Command(line, verb, at[0] if (at := phrase("things", "digest").search(clause.text)) else "")
    if statement.is_unknown:
        return Unclear(line, "I could not tell which order this is about, so nothing changed.", Verb.LIST.value)
    things = statement.things or ([] if verb is Verb.UNDO else last)
    if not things and clause.deed in ("show", "about_money") and clause.mood is Mood.ASKED:
        return Command(line, Verb.LIST, "")
    value = _value(context, verb, statement.words)
    if verb in (Verb.DEADLINE, Verb.POLICY, Verb.SNOOZE) and not value and verb.value not in clause.text:
        verb = Verb.SHOW
    names_items = any(choice.numbers for choice in _choices(context, things)) if statement.exceptions else False
    if not names_items and (statement.exceptions or phrase("things", "rest").search(clause.text)):
        things = _the_rest(context, statement, statement.things or statement.exceptions or last)
    elif verb not in _BY_ITEM:
        things = _orders(context, verb, things)
    elif len(last) == 1 and len(before := context.fitting(_bare(last[0]))) == 1:
        things = [_within(context, before[0], thing) for thing in things]
    if not things and verb is not Verb.UNDO:
        return Unclear(line, "I could not tell which order or item this means, so nothing changed.", Verb.LIST.value)
    return Command(line, verb, f"{', '.join(things)} {value}".strip())


def _value(context: CommandContext, verb: Verb, words: str) -> str:
    """The sum, day or length that the command ends with."""
    span = SPAN.search(DAY.sub("", words))
    if verb is Verb.POLICY:
        return span[0] if span else ""
    written = DAY.search(words) if verb in _WITH_A_DAY else None
    day = _day_of_month(context, written[0], verb) if written else ""
    if verb is Verb.SNOOZE:
        return day or (span[0] if span else "")
    rest = DAY.sub("", words)
    money = (SUM.search(rest) or BARE_SUM.search(rest)) if verb is Verb.REFUNDED else None
    amount = f"{money[0]}.00" if money and money[0].isdigit() else money[0] if money else ""
    return f"{amount} {day}".strip()


def _day_of_month(context: CommandContext, written: str, verb: Verb) -> str:
    """For "the 14th", the nearest such day in the deed's direction. The commands read every other form."""
    if not (number := re.fullmatch(r"the (\d\d?)\w\w", written)):
        return written
    step, start = (1 if verb in (Verb.DEADLINE, Verb.SNOOZE) else -1), context.dates.today
    days: Iterator[date] = (start + timedelta(offset * step) for offset in range(62))
    return next((day.isoformat() for day in days if day.day == int(number[1])), written)


def _bare(thing: str) -> str:
    """Without its quantity, and only the code if it has one."""
    return re.sub(r"^(?:both|\w+ of) |(?<=^[A-Z\d]{3}) .*", "", thing)


def _within(context: CommandContext, card: Card, thing: str) -> str:
    """As in "keep the medium shirt, return the large"."""
    is_only_a_variant = set(words_of(thing)) <= {
        w for i in card.items for w in words_of(with_plain_sizes(i.variant or ""))
    }
    return f"{card.code} {thing}" if is_only_a_variant and not context.named(thing) else thing


def _choices(context: CommandContext, things: list[str]) -> list[Choice]:
    with suppress(MailbotError):
        return typed_choices(context, ", ".join(things), GONE_BACK)
    return []


def _orders(context: CommandContext, verb: Verb, things: list[str]) -> list[str]:
    """For a command about whole orders or shops."""
    things = list(map(_bare, things))
    cards = [card for thing in things for card in context.fitting(thing)]
    if verb in (Verb.POLICY, Verb.IGNORE) and len(shops := {card.merchant_domain or card.code for card in cards}) == 1:
        return list(shops)
    return things


def _the_rest(context: CommandContext, statement: _Statement, things: list[str]) -> list[str]:
    """The items of the one order in question that nothing has been said of. Empty if that is unclear."""
    cards = {card.code: card for thing in things for card in context.fitting(_bare(thing))}
    if len(cards) != 1 or not all(statement.exceptions):
        return []
    (card,) = cards.values()
    excepted = (
        _choices(context, [f"{card.code} {thing}" for thing in statement.exceptions]) if statement.exceptions else []
    )
    if statement.exceptions and not (excepted and excepted[0].numbers):
        return []
    left_out = excepted[0].numbers if excepted else {}
    places = [
        index + 1 for index, item in enumerate(card.items) if item.status is ItemStatus.OPEN and index not in left_out
    ]
    return [f"{card.code} item {place}" for place in places]
