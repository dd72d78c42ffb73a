"""ORDER [ITEM] as people type it, to mentions."""

import re

from mailbot.commands.choosing import Choice, ItemFilter, Mention, WhichItemError, choose
from mailbot.commands.context import CommandContext
from mailbot.commands.matching import NoCardError

_NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_PLACES = re.compile(r"\bitems? ?#?(\d\d?(?:(?:, ?|,? and | ?[&+] ?| )\d\d?)*)(?![\w-]|[./]\d)", re.IGNORECASE)
_PLACE = re.compile(r"\bitem ([1-9]\d?)\b", re.IGNORECASE)
_NUMBER = re.compile(
    rf"(?<!\S)(?<!size )(?<!the )(?:only |just )?(?P<number>[1-9]\d?|{'|'.join(_NUMBERS)})(?: ?[x×]| pairs?)?(?: of)? ",
    re.IGNORECASE,
)
_EVERY = re.compile(r"\b(?:both|all)\b(?: sizes| items)?", re.IGNORECASE)
_ONLY = re.compile(r"\b(?:only|just)\b", re.IGNORECASE)
_AND = re.compile(r"(?:^| )(?:and|&|\+) ", re.IGNORECASE)
_MOST_PARTS = 100


def typed_choices(context: CommandContext, text: str, purpose: ItemFilter) -> list[Choice]:
    """One ORDER [ITEM], or several parted by commas, by "and", or if all are codes or ids by spaces."""
    text = _PLACES.sub(lambda match: ", ".join(f"item {place}" for place in re.findall(r"\d+", match[1])), text)
    parts = list(dict.fromkeys(filter(None, map(str.strip, re.split(r";|(?<!\d),|,(?!5\b)", text))))) or [text]
    if len(parts) > _MOST_PARTS:
        raise NoCardError(f"Name at most {_MOST_PARTS} orders or items in one command.")
    return choose(context, [each for part in parts for each in _mentions(context, part, purpose)], purpose)


def _mentions(context: CommandContext, part: str, purpose: ItemFilter) -> list[Mention]:
    """An item's own name may hold "and" or a number, so the words are first tried as they stand."""
    words = part.split()
    if words[1:] and all(context.named(word) for word in words):
        return [Mention(word) for word in words]
    names = [name for name in _AND.split(part) if name] or [part]
    if names[1:] and not _PLACE.search(part) and _fits(context, Mention(part), purpose):
        return [Mention(part)]
    return [_mention(context, name, purpose) for name in names[:_MOST_PARTS]]


def _mention(context: CommandContext, name: str, purpose: ItemFilter) -> Mention:
    place = int(match[1]) if (match := _PLACE.search(name)) else None
    words = _PLACE.sub("", name, count=1)
    number = _NUMBER.search(words)
    has_quantity = number or _EVERY.search(words) or _ONLY.search(words)
    is_surely_a_number = number and re.search(r"(?i)^one |(?:[x×]| of) $", number[0])
    if not has_quantity or (not is_surely_a_number and _fits(context, Mention(words), purpose)):
        return Mention(words.strip(), place)
    if number:
        words = words.replace(number[0], "", 1)
    words, is_every = _EVERY.subn("", _ONLY.sub("", words))
    how_many = (_NUMBERS.get(number["number"].lower()) or int(number["number"])) if number else None
    return Mention(" ".join(words.split()), place, how_many, bool(is_every))


def _fits(context: CommandContext, mention: Mention, purpose: ItemFilter) -> bool:
    try:
        choose(context, [mention], purpose)
    except (NoCardError, WhichItemError):
        return False
    return True
