"""Typed text to commands, which open with their verb. Other lines are left for `plain`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from mailbot.commands.place_lines import with_whole_places
from mailbot.commands.plain.clauses import clauses_of
from mailbot.commands.plain.phrases import idle_words, phrase, table
from mailbot.commands.verbs import (
    COURIER_VERBS,
    ONLY_ANSWERING,
    SPELLINGS,
    USAGE,
    WITH_FREE_TEXT,
    WITHOUT_ARGUMENT,
    Verb,
)
from mailbot.errors import MailbotError
from mailbot.views.links import BOT_NAME
from mailbot.wording import one_line

MAX_CHARACTERS = 20_000
MAX_LINE = 2_000
MAX_COMMANDS = 50
MAX_PAGE = 100_000  # characters of a pasted policy, which the other limits do not count
_LONGEST_SMALL_TALK = 120  # characters
_MOST_OTHER_WORDS = 3  # beside the thanks
_LONGEST_NAME = 10  # words

QUOTES = "\"'“”„‘’«»`"
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff\ufffc"))
_AS_SPACE = dict.fromkeys(_INVISIBLE, " ")
_GREETING = r"hi|hello|hey|ok|okay|yes|yep|great|please|pls"
_THANKS = (
    r"thanks(?: a lot| so much)?|thank you(?: very much)?|many thanks|thx|cheers|danke|merci|gracias|grazie|bedankt"
)
_CLOSING = (
    r"(?:(?:best|kind|warm) )?(?:regards|wishes)|best|(?:viele|liebe|mit freundlichen) gr\w+|cordialement"
    r"|(?:un )?saludos?|(?:cordiali )?saluti|groet(?:en|jes)?|met vriendelijke groet(?:en)?"
)
_SUBJECT = r"i(?:['’]?ve|['’]?m| have| am)?|we(?:['’]ve| have)?|just|already|also|and|then|now"
_VERB = f"(?!(?-i:{BOT_NAME}))(?:{'|'.join(sorted(SPELLINGS, key=len, reverse=True))})"
# "I'll keep it" is a decision, but "I'll have returned it" is only a plan.
_OPENING = rf"(?:(?:{_GREETING}|{_THANKS}|{_SUBJECT})[\s,.!]+){{0,5}}(?:i(?:['’]?ll| will) (?=keep\b))?"

_COMMAND = re.compile(
    rf"{_OPENING}[*_{QUOTES}]*(?P<partly>part(?:ial)?ly (?=returned))?(?P<verb>{_VERB})(?![\w'’-])[\s:*]*(?P<rest>.*)",
    re.IGNORECASE,
)
_PASTE = re.compile(
    rf"(?:^\s{{0,20}}(?:[-–—*•] ?|\d\d?[.)] )?|[.;!,] | and ){_OPENING}[*_{QUOTES}]?"
    r"(?P<command>(?:the\s)?policy\b[\s:*]{1,5}(?:(?:for|of)\s)?(?:(?P<shop>\S.{0,100}?)[\s,]{1,5})??says\b)[*:,]{0,2}",
    re.IGNORECASE,
)
_PASTE_WITH_SHOP_FIRST = re.compile(r"\s{0,20}(?:\S{1,40} ){1,4}policy says\b", re.IGNORECASE)
_BULLET = re.compile(rf"^(?:[-–—*•] ?|\d\d?[.)] )?[{QUOTES}]?")
_NEXT_COMMAND = re.compile(rf"(?:[.;!,]| and) (?={_OPENING}(?:{_VERB})\b)", re.IGNORECASE)
_COURTESY_AT_END = re.compile(rf"[\s,.!;–—-]{{1,5}}(?:{_THANKS}|please|pls)$", re.IGNORECASE)
_DECORATION_AT_END = re.compile(r"(?<=[\w€£$])(\)?)[^\w€£$]*$")
_SIGN_OFF = re.compile(rf"(?:{_THANKS}|{_CLOSING})(?:[,.!] ?\w+)?", re.IGNORECASE)
_SMALL_TALK = re.compile(rf"(?:(?:{_GREETING}|{_THANKS}|there|return watch)\W*)+|\W*", re.IGNORECASE)
_DOUBT = re.compile(r"\b(?:not|no|never|yet|dont|havent|didnt|maybe|if|unless)\b|n['’]t\b", re.IGNORECASE)
_QUESTION = re.compile(r"[?¿？]")
# These verbs also open sentences and signatures: "Confirm that I keep it", "Place Vendôme".
_AFTER_VERB = {
    Verb.CONFIRM: re.compile(r"(?i)\S*|(?:code:? )?\S*\d.*"),
    Verb.PLACE: re.compile(r"(?i)|[^,]*[:：].*|.* (?:forget|remove|delete)|.*\d.*,.*,.*"),
}
_SUGGESTED = [spelling for spelling, verb in SPELLINGS.items() if verb not in COURIER_VERBS]


class TooMuchTextError(MailbotError):
    """The text is past a limit, so none of it is carried out."""


@dataclass(frozen=True)
class Command:
    line: str
    verb: Verb
    rest: str  # what follows the verb
    page: str | None = None  # what follows "policy SHOP says"; `rest` is then the shop


@dataclass(frozen=True)
class Unclear:
    line: str
    reason: str
    suggestion: str | None = None
    is_understood: bool = False  # as a denial or a doubt, which calls for no change
    may_be_plain: bool = False  # it is no command, but may say one in plain words


def parse(text: str) -> list[Command | Unclear]:
    typed, pasted = _split_at_paste(text)
    return _typed_commands(typed) + ([pasted] if pasted else [])


def has_paste(text: str) -> bool:
    """Whether the text ends in a pasted page."""
    return _split_at_paste(text[:MAX_CHARACTERS])[1] is not None


def _split_at_paste(text: str) -> tuple[str, Command | Unclear | None]:
    """All that follows "policy SHOP says" is the shop's text, and none of it is ever a command."""
    position = 0
    for written in text[:MAX_CHARACTERS].splitlines(keepends=True):
        line, start = written[:MAX_LINE].translate(_AS_SPACE), position
        position += len(written)
        if "says" not in line.lower():
            continue
        opening = _command(one_line(line))
        if (match := _PASTE.search(line)) and not (opening and opening.verb in WITH_FREE_TEXT):
            page = _storable(text[start + match.end() :]).replace("\r\n", "\n").strip()
            if len(page) > MAX_PAGE:
                too_long = f"That page is over {MAX_PAGE:,} characters, so nothing changed. Paste the part on returns."
                return text[: start + match.start()], Unclear(one_line(_storable(match["command"])), too_long)
            command, shop = (one_line(_storable(match[part] or "")) for part in ("command", "shop"))
            return text[: start + match.start()], Command(command, Verb.POLICY, shop, page)
        if not opening and (match := _PASTE_WITH_SHOP_FIRST.match(line)):
            reason = 'To have a pasted page read, open with "policy SHOP says". I left the rest alone.'
            return text[:start], Unclear(one_line(_storable(match[0])), reason)
    return text, None


def _typed_commands(text: str) -> list[Command | Unclear]:
    if len(text) > MAX_CHARACTERS:
        raise TooMuchTextError(f"That is over {MAX_CHARACTERS:,} characters, so nothing changed. Send a shorter text.")
    parsed: list[Command | Unclear] = []
    is_signed_off = False
    for line in with_whole_places(list(_lines(text)), _command):
        if len(line) > MAX_LINE:
            parsed.append(Unclear(line, f"This line is over {MAX_LINE:,} characters. Write a shorter one."))
        elif _SIGN_OFF.fullmatch(_bare(line)) and not _COMMAND.search(line):
            is_signed_off = bool(parsed)
        elif commands := _commands_in(line):
            parsed += commands
        elif parsed and _opens_a_signature(line):
            is_signed_off = True
        elif not _is_small_talk(line) and (not is_signed_off or (_nearest(line) and not _opens_a_signature(line))):
            parsed.append(_unclear(line))
    if len(parsed) > MAX_COMMANDS:
        raise TooMuchTextError(f"That is over {MAX_COMMANDS} commands, so nothing changed. Send them in smaller parts.")
    return parsed


def only_greets(text: str) -> bool:
    """Whether it is thanks or a greeting, perhaps signed, which needs no answer."""
    lines = list(_lines(text[:MAX_CHARACTERS]))
    is_kind = [_is_small_talk(line) or bool(_SIGN_OFF.fullmatch(_bare(line))) for line in lines]
    rest = (line for line, kind in zip(lines, is_kind, strict=True) if not kind)
    return bool(lines) and is_kind[0] and all(_opens_a_signature(line) and not _command(line) for line in rest)


def _is_small_talk(line: str) -> bool:
    if _SMALL_TALK.fullmatch(line):
        return True
    if len(line) > _LONGEST_SMALL_TALK or _QUESTION.search(line) or re.search(r"\d", line):
        return False
    words = re.findall(r"\w+", phrase("moods", "courtesy").sub("", line.casefold()))
    is_kind = phrase("moods", "courtesy").search(line.casefold()) and "back" not in words
    return bool(is_kind) and len(set(words) - idle_words()) <= _MOST_OTHER_WORDS and not _has_a_deed(line)


def _opens_a_signature(line: str) -> bool:
    """A provider's footer, an address, or a name with its firm."""
    if re.search(table()["signatures"]["line"].replace("\n", ""), line, re.IGNORECASE):
        return True
    words = re.findall(r"[^\W\d_]+", line)
    capitals = sum(word[0].isupper() for word in words)
    return (
        0 < len(words) <= _LONGEST_NAME and capitals * 3 >= len(words) * 2 and not (_nearest(line) or _has_a_deed(line))
    )


def _has_a_deed(line: str) -> bool:
    return any(clause.deed for clause in clauses_of(line))


def _lines(text: str) -> Iterator[str]:
    return filter(None, map(one_line, _storable(text).translate(_INVISIBLE).splitlines()))


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()  # a shell can pass on half a character


def _bare(text: str) -> str:
    """Without closing punctuation, quotes and smileys."""
    return _DECORATION_AT_END.sub(r"\1", text)


def _commands_in(line: str) -> list[Command]:
    """A line holds several when each of its sentences is one."""
    if not (whole := _command(line)):
        return []
    if whole.verb in WITH_FREE_TEXT or _QUESTION.search(line):
        return [whole]
    sentences = [_command(sentence) for sentence in _NEXT_COMMAND.split(line)]
    commands = [command for command in sentences if command]
    return commands if len(commands) == len(sentences) else [whole]


def _command(line: str) -> Command | None:
    unmarked = _BULLET.sub("", line)
    if not (match := _COMMAND.fullmatch(unmarked)) or not (verb := SPELLINGS.get(match["verb"].casefold())):
        return None
    if verb is Verb.NOTE:
        return Command(line, verb, match["rest"].rstrip(QUOTES) if line[0] in QUOTES else match["rest"])
    if _QUESTION.search(line) and verb not in ONLY_ANSWERING:
        return None
    rest = _bare(_COURTESY_AT_END.sub("", _bare(f"x {match['rest']}")))[2:]
    if verb in WITHOUT_ARGUMENT and not re.fullmatch(r"(?i)(?:(?:the|my) )?(?:digests?|orders|all|me)?", rest):
        return None
    if verb in _AFTER_VERB and not _AFTER_VERB[verb].fullmatch(rest):
        return None
    return Command(line, verb, f"{rest} partly" if match["partly"] else rest)


def _unclear(line: str) -> Unclear:
    if _QUESTION.search(line) or _DOUBT.search(line):
        return Unclear(
            line, "This reads as a question or a denial, so nothing changed.", Verb.LIST.value, may_be_plain=True
        )
    return Unclear(
        line, "I did not understand this, so nothing changed.", _nearest(line) or Verb.HELP.value, may_be_plain=True
    )


def _nearest(line: str) -> str | None:
    """The line with the word most like a verb corrected and moved to the front."""
    words = _bare(line).split()[:12]
    if " ".join(words).casefold() in ("stop", "unsubscribe"):
        return Verb.PAUSE.value
    for place, word in enumerate(words):
        if close := get_close_matches(word.casefold(), _SUGGESTED, n=1, cutoff=0.72 if place == 0 else 0.82):
            verb = SPELLINGS[close[0]]
            rest = "" if verb in WITHOUT_ARGUMENT else " ".join(words[place + 1 :] or words[:place])
            return f"{verb} {rest}" if rest else USAGE[verb].form.partition(" [")[0]
    return None
