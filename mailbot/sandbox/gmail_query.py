"""Gmail's web search syntax, as X-GM-RAW takes it."""

import re
from collections import deque
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from mailbot.sandbox.mailbox import SandboxMail, spaced_words

Test = Callable[[SandboxMail], bool]

_TOKEN = re.compile(r'"[^"]*"|[(){}-]|\w+:|[^\s(){}"]+')
_CLOSERS = {"(": ")", "{": "}"}
_DAYS_IN = {"h": 1 / 24, "d": 1, "m": 30, "y": 365}


def parse_query(query: str) -> Test:
    return _group(deque([*_TOKEN.findall(query), ")"]), ")", operator="")


def _group(tokens: deque[str], closer: str, operator: str) -> Test:
    """Terms side by side must all hold, or inside braces one of them. OR binds tighter than either."""
    choices: list[list[Test]] = []
    while tokens[0] != closer:
        if tokens[0] == "OR":
            tokens.popleft()
            choices[-1].append(_term(tokens, operator))
        else:
            choices.append([_term(tokens, operator)])
    tokens.popleft()
    combine = any if closer == "}" else all
    return lambda mail: combine(any(test(mail) for test in choice) for choice in choices)


def _term(tokens: deque[str], operator: str) -> Test:
    token = tokens.popleft()
    if token == "-":
        unwanted = _term(tokens, operator)
        return lambda mail: not unwanted(mail)
    if token in _CLOSERS:
        return _group(tokens, _CLOSERS[token], operator)
    if token.endswith(":"):
        return _term(tokens, token[:-1].lower())
    return _condition(operator, token.strip('"').lower())


def _condition(operator: str, value: str) -> Test:
    phrase = spaced_words(value)
    match operator:
        case "category" | "label" | "in":
            return lambda mail: value == "anywhere" or _slug(value) in map(_slug, mail.labels | mail.categories)
        case "after" | "newer_than":
            return lambda mail: mail.received >= _moment(value)
        case "before" | "older_than":
            return lambda mail: mail.received < _moment(value)
        case "rfc822msgid":
            return lambda mail: mail.header("Message-ID").strip("<> \r\n").lower() == value.strip("<>")
        case "subject" | "from" | "to":
            return lambda mail: phrase in spaced_words(mail.header(operator))
        case "":
            return lambda mail: phrase in mail.words
    raise ValueError(f"unknown search operator {operator}")


def _slug(label: str) -> str:
    return label.lower().lstrip("\\").replace(" ", "-").replace("drafts", "draft")


def _moment(value: str) -> datetime:
    if value.isdigit():
        return datetime.fromtimestamp(int(value), UTC)
    if value[-1] in _DAYS_IN:
        return datetime.now(UTC) - timedelta(days=int(value[:-1]) * _DAYS_IN[value[-1]])
    return datetime.strptime(value.replace("-", "/"), "%Y/%m/%d").replace(tzinfo=ZoneInfo("America/Los_Angeles"))
