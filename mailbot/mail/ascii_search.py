"""Finding phrases with other letters on a server that searches only ASCII, as Outlook does.

The server and the headers narrow the mail down, and what is left is searched here.
"""

import html
import re
from collections.abc import Sequence

from fast_mail_parser import ParseError, parse_email

_SHORTEST_PART = 3
_LAST_LATIN_LETTER = "\u024f"


def ascii_part(phrase: str) -> str | None:
    """The longest, such as "cksendung" of "rücksendung". A phrase in another script has none."""
    part = max(re.split(r"[^a-zA-Z ]", phrase), key=len).strip()
    return part if len(part) >= _SHORTEST_PART else None


def is_in_another_script(header: bytes) -> bool:
    try:
        mail = parse_email(header)
    except ParseError:
        return False
    words = f"{mail.subject} {mail.from_.display_name if mail.from_ else ''}"
    return any(sign.isalpha() and sign > _LAST_LATIN_LETTER for sign in words)


def may_mention(raw: bytes, phrases: Sequence[str]) -> bool:
    """Also if the mail, which may be cut short, cannot be parsed."""
    try:
        mail = parse_email(raw)
    except ParseError:
        return True
    text = " ".join(html.unescape(" ".join([*mail.text_plain, *mail.text_html])).casefold().split())
    return any(phrase.casefold() in text for phrase in phrases)
