"""The keys of IMAP's SEARCH command."""

import operator
from collections import deque
from collections.abc import Callable
from datetime import UTC, datetime

from mailbot.sandbox.gmail_query import Test, parse_query
from mailbot.sandbox.mailbox import SandboxMail
from mailbot.sandbox.wire import Token, number_set

_FLAGS = ("ANSWERED", "DELETED", "DRAFT", "FLAGGED", "SEEN")
_DAY_ORDER = {"SINCE": operator.ge, "BEFORE": operator.lt, "ON": operator.eq}
_VALUE_TESTS: dict[str, Callable[[SandboxMail, str], bool]] = {
    "BODY": lambda mail, value: _contains(mail.text, value),
    "TEXT": lambda mail, value: _contains(" ".join([*map(mail.header, mail.parsed.keys()), mail.text]), value),
    "LARGER": lambda mail, value: len(mail.raw) > int(value),
    "SMALLER": lambda mail, value: len(mail.raw) < int(value),
    "KEYWORD": lambda mail, value: value in mail.flags,
    "X-GM-LABELS": lambda mail, value: value in mail.labels,
    "X-GM-MSGID": lambda mail, value: mail.gmail_id == int(value),
}


def search(keys: list[Token], mails: dict[int, SandboxMail]) -> list[int]:
    """The UIDs of the mails that match every key."""
    if str(keys[0]).upper() == "CHARSET":
        keys = keys[2:]
    matches = _key(deque([keys]), mails)
    return [uid for uid, mail in mails.items() if matches(mail)]


def _key(tokens: deque[Token], mails: dict[int, SandboxMail]) -> Test:
    token = tokens.popleft()
    if isinstance(token, list):
        inner, tests = deque(token), []
        while inner:
            tests.append(_key(inner, mails))
        return lambda mail: all(test(mail) for test in tests)
    match key := token.upper():
        case "ALL":
            return lambda mail: True
        case "NOT":
            unwanted = _key(tokens, mails)
            return lambda mail: not unwanted(mail)
        case "OR":
            first, second = _key(tokens, mails), _key(tokens, mails)
            return lambda mail: first(mail) or second(mail)
        case "UID":
            is_named = number_set(str(tokens.popleft()), max(mails, default=0))
            return {mail for uid, mail in mails.items() if is_named(uid)}.__contains__
    if (flag := key.removeprefix("UN")) in _FLAGS:
        return lambda mail: (f"\\{flag.title()}" in mail.flags) == (flag == key)
    return _key_with_value(key, str(tokens.popleft()), tokens)


def _key_with_value(key: str, value: str, tokens: deque[Token]) -> Test:
    if key == "X-GM-RAW":
        return parse_query(value)
    if key in _DAY_ORDER:
        day = datetime.strptime(value, "%d-%b-%Y").replace(tzinfo=UTC).date()
        return lambda mail: _DAY_ORDER[key](mail.received.date(), day)
    if key in ("FROM", "TO", "CC", "SUBJECT", "HEADER"):
        name, wanted = (value, str(tokens.popleft())) if key == "HEADER" else (key, value)
        return lambda mail: name in mail.parsed and _contains(mail.header(name), wanted)
    test = _VALUE_TESTS[key]
    return lambda mail: test(mail, value)


def _contains(text: str, wanted: str) -> bool:
    return wanted.casefold() in text.casefold()
