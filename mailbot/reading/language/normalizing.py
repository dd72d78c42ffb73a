"""Text as it is searched: lower case, no accents, and the same length, so that positions carry over."""

import re
import unicodedata

LETTER = r"[^\W\d_]"
WORD = re.compile(f"{LETTER}+")

_LOOKALIKES = dict.fromkeys("’‘´`ʼ", "'") | dict.fromkeys("‐‑‒−", "-") | {"（": "(", "）": ")", "：": ":", "º": "°"}
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
# Control and format characters, surrogates, and the blanks that pad preheaders.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\u2800\ud800-\udfff\ufe00-\ufe0f\ufeff]+"
)


def normalize(text: str) -> str:
    return (text if text.isascii() else _NOT_ASCII.sub(_plain, text)).lower()


def _plain(match: re.Match[str]) -> str:
    return _LOOKALIKES.get(match[0]) or unicodedata.normalize("NFD", match[0])[0]


def visible(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def collapse(text: str) -> str:
    return " ".join(text.split())


def letters_and_digits(text: str) -> str:
    return "".join(filter(str.isalnum, normalize(text)))
