"""The phrases of phrases.toml, compiled."""

import re
import tomllib
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from typing import Any

_GAP = r" (?:[^ ,.;!?]+ ){0,6}?"


@cache
def table() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("phrases.toml").read_text(encoding="utf-8"))


@cache
def phrase(group: str, name: str) -> re.Pattern[str]:
    written = table()[group][name].replace("\n", "").replace(" ... ", _GAP)
    return re.compile(rf"(?<![\w'-])(?:{written})(?:(?<= )|^|(?![\w'-]))")


@cache
def idle_words() -> frozenset[str]:
    return frozenset(table()["things"]["idle"].split())


def spelled_plainly(line: str) -> str:
    text = line.casefold().replace("’", "'").replace(" & ", " and ").replace(" + ", " and ")
    text = re.sub(r"[a-z]{5,12}", lambda word: _corrected(word[0]), text)
    for plain in table()["spellings"]:
        text = phrase("spellings", plain).sub(plain, text)
    return text


def _corrected(word: str) -> str:
    known = table()["spelling"]
    if word in known["words"] or word in known["not_misspelt"]:
        return word
    alike = [each for each in known["words"] if each[0] == word[0] and abs(len(each) - len(word)) < 2]
    return next(iter(get_close_matches(word, alike, n=1, cutoff=0.82)), word)
