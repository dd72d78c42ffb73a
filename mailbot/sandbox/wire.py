"""IMAP's syntax: reading a command into tokens, and writing strings back."""

import re
from collections.abc import Callable
from typing import TypeAlias

from imapclient import imap_utf7

Token: TypeAlias = "str | list[Token]"

_LITERAL = re.compile(rb"\{(\d+)(\+?)\}\r\n$")
# An atom may hold a bracketed section with spaces in it, as in BODY.PEEK[HEADER.FIELDS (FROM TO)].
_TOKEN = re.compile(r'"(?P<quoted>(?:[^"\\]|\\.)*)"|(?P<bracket>[()])|(?P<atom>(?:\[[^\]]*\]|[^\s()"])+)')


class CommandError(Exception):
    """Its message is the tagged answer, from NO or BAD on."""


def read_command(line: bytes, read: Callable[[int, bool], bytes]) -> list[Token]:
    """`read(size, must_ask)` gives a literal's bytes and the rest of the line after them."""
    nesting: list[list[Token]] = [[]]
    while literal := _LITERAL.search(line):
        _add_tokens(line[: literal.start()], nesting)
        size = int(literal[1])
        following = read(size, not literal[2])
        nesting[-1].append(following[:size].decode())
        line = following[size:]
    _add_tokens(line, nesting)
    (command,) = nesting
    return command


def _add_tokens(text: bytes, nesting: list[list[Token]]) -> None:
    for token in _TOKEN.finditer(text.decode("ascii")):  # like Gmail, which takes UTF-8 only in a literal
        if token["bracket"] == "(":
            nesting.append([])
        elif token["bracket"]:
            nesting[-2].append(nesting.pop())
        else:
            nesting[-1].append(token["atom"] or re.sub(r"\\(.)", r"\1", token["quoted"]))


def words(token: Token) -> list[str]:
    """One word or a bracketed list, as a flat list."""
    return [token] if isinstance(token, str) else [word for inner in token for word in words(inner)]


def number_set(text: str, highest: int) -> Callable[[int], bool]:
    """A test for a set such as `1,4:*`. The ends of a range may come in either order."""
    ranges = [sorted(int(end.replace("*", str(highest))) for end in part.split(":")) for part in text.split(",")]
    singles = {ends[0] for ends in ranges if len(ends) == 1}
    spans = [ends for ends in ranges if len(ends) > 1]
    return lambda number: number in singles or any(low <= number <= high for low, high in spans)


def quoted(name: str) -> str:
    escaped = re.sub(r'(["\\])', r"\\\1", imap_utf7.encode(name).decode())
    return f'"{escaped}"'


def bare_if_possible(name: str) -> str:
    text = quoted(name)
    return text[1:-1] if re.fullmatch(r'"[\w&+,./-]+"', text) else text


def decoded_name(text: str) -> str:
    return str(imap_utf7.decode(text.encode()))
