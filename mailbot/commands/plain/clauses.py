"""A line's clauses, each with the deed that it tells of and whether it says that this is so."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from mailbot.commands.plain.phrases import idle_words, phrase, spelled_plainly, table

_SENTENCE = re.compile(r"(?:[^.!?;]|\.(?=\w))+[.!?;]*")
# What belongs to a deed that follows another: its subject and helping words.
_LEAD = re.compile(
    r"(?<= )(?:(?:the |my )?\S+ (?=(?:is|are|was|were) ))?"
    r"(?:(?:i|we|am|is|are|was|were|will|not|no|have|want|need|to|going|just|still|might|maybe|can|you) )*$"
)
_ALWAYS_MEANT = ("never_mind", "snooze", "chase", "ask", "late_delivery")  # their own words may be a denial's
_PAUSE = r",(?!\d)| [-–—]+ |: |\(|\)"


class Mood(Enum):
    STATED = auto()
    PLANNED = auto()
    ASKED = auto()
    ASKED_HOW = auto()
    DENIED = auto()
    DOUBTED = auto()


class Join(Enum):
    """How a clause hangs on the one before it."""

    NEW = auto()
    LIST = auto()
    REASON = auto()
    EXCEPTION = auto()


@dataclass(frozen=True)
class ReplyClause:
    text: str
    join: Join
    mood: Mood
    deed: str | None = None  # a name in the phrases' [deeds]


def clauses_of(line: str) -> list[ReplyClause]:
    clauses: list[ReplyClause] = []
    for sentence in _SENTENCE.findall(spelled_plainly(line)):
        parts = [(join, each) for join, part in _parts(sentence.strip(" .!?;")) for each in _one_deed_each(part)]
        parts = [(Join.EXCEPTION if text.startswith("not the ") else join, text) for join, text in parts]
        is_in_doubt, inherited = False, Mood.STATED
        for place, (join, text) in enumerate(parts):
            # A closing question mark belongs to the last clause, and to those that it merely lists.
            is_asked = "?" in sentence and not any(_opens_a_question(later) for _, later in parts[place + 1 :])
            mood, deed = _mood(text, is_asked=is_asked), next((deed for deed, _ in _deeds(text)), None)
            is_in_doubt |= text.startswith(("if ", "unless ", "maybe")) or bool(
                phrase("moods", "disowned").search(text)
            )
            is_in_doubt &= deed not in _ALWAYS_MEANT
            if join is Join.LIST and mood is Mood.STATED and (not deed or inherited is not Mood.PLANNED):
                mood = inherited if not deed or not _has_a_subject(text) else mood
            clauses.append(ReplyClause(text, join, Mood.DOUBTED if is_in_doubt else mood, deed))
            inherited = mood if deed or re.search(r"ha(?:ve|s) not|never", text) else inherited
    return clauses


def _parts(sentence: str) -> Iterator[tuple[Join, str]]:
    kinds = {"exception": Join.EXCEPTION, "list": Join.LIST, "contrast": Join.NEW, "reason": Join.REASON}
    marks = "|".join(f"(?P<{name}>{phrase('joins', name).pattern})" for name in kinds)
    start, join = 0, Join.NEW
    for mark in re.finditer(f"{marks}|{_PAUSE}", sentence):
        following = kinds.get(mark.lastgroup or "", Join.LIST)
        if text := sentence[start : mark.start()].strip():
            yield join, text
            join = following
        elif following is not Join.LIST:
            join = following
        start = mark.end()
    if text := sentence[start:].strip():
        yield join, text


def _one_deed_each(text: str) -> list[str]:
    """People leave out the comma: "returned the coat keeping the scarf", or "coat returned scarf kept"."""
    found = sorted((match for _, match in _deeds(text)), key=lambda match: match.start())
    if not found or _opens_a_question(text):
        return [text]
    request = phrase("joins", "request").search(text, 1)
    if request and not idle_words().issuperset(text[: request.start()].split()):
        return [*_one_deed_each(text[: request.start()].strip()), text[request.start() :]]
    if phrase("deeds", "ask").search(text):
        return [text]
    first = found[0]
    cuts = [remark.start() for remark in phrase("joins", "remark").finditer(text, first.end() + 1)][:1]
    opening = phrase("joins", "remark").search(text, 1, first.start())
    if opening and not idle_words().issuperset(text[: opening.start()].split()):
        cuts.append(opening.start())  # "the coat does not fit i sent it back"
    if (second := next(filter(_is_a_verb, found[1:]), None)) and not _is_one_deed(text, first, second):
        if (
            idle_words().issuperset(text[: first.start()].split())
            or opening
            or _mood(text[: first.start()]) is not Mood.STATED
        ):
            cuts += [lead.start() for lead in [_LEAD.search(text, 0, second.start())] if lead]
        else:
            cuts.append(first.end())
    cut = min((cut for cut in cuts if 0 < cut < len(text)), default=None)
    return [*_one_deed_each(text[:cut].strip()), *_one_deed_each(text[cut:].strip())] if cut else [text]


def _is_a_verb(deed: re.Match[str]) -> bool:
    """Unlike the "return" of "they collected the rug return"."""
    return deed[0] not in ("return", "refund", "exchange") or deed.string[deed.end() :].startswith((" the ", " my "))


def _is_one_deed(text: str, first: re.Match[str], second: re.Match[str]) -> bool:
    """As in "remind me to return it"."""
    return text[: second.start()].endswith(" to ") and idle_words().issuperset(
        text[first.end() : second.start()].split()
    )


def _deeds(text: str) -> list[tuple[str, re.Match[str]]]:
    found: list[tuple[str, re.Match[str]]] = []
    for deed in table()["deeds"]:
        for match in phrase("deeds", deed).finditer(text):
            if not any(match.start() < other.end() and other.start() < match.end() for _, other in found):
                found.append((deed, match))
    return found


def _opens_a_question(text: str) -> bool:
    return bool(phrase("moods", "question").search(text))


def _has_a_subject(text: str) -> bool:
    """Then it stands by itself, unlike the second half of "I have not packed it and sent it back"."""
    return text.split()[0].endswith("ing") or not any(match.start() == 0 for _, match in _deeds(text))


def _mood(text: str, *, is_asked: bool = False) -> Mood:
    if request := phrase("moods", "request").search(text):
        text, is_asked = text[request.end() :], False
    if phrase("moods", "how").search(text):
        return Mood.ASKED_HOW
    if is_asked or _opens_a_question(text):
        return Mood.ASKED
    text = phrase("moods", "harmless").sub("", text)
    if any(deed in _ALWAYS_MEANT for deed, _ in _deeds(text)[:1]):
        return Mood.STATED
    for name, mood in (("hedge", Mood.DOUBTED), ("negation", Mood.DENIED), ("plan", Mood.PLANNED)):
        if phrase("moods", name).search(text):
            return mood
    return Mood.STATED
