"""Text as it is searched: lower case, no accents, and the same length, so that positions carry over."""

import re
import unicodedata

LETTER = r"[^\W\d_]"
# Kana and kanji. With no spaces to go by, each counts as a word of its own.
UNSPACED = "[\u3005\u3041-\u3096\u30a1-\u30fa\u30fc\u4e00-\u9fff]"
SPACED = rf"[^\W\d_{UNSPACED[1:-1]}]"
WORD = re.compile(f"{SPACED}+|{UNSPACED}")
has_unspaced = re.compile(UNSPACED).search

_LOOKALIKES = dict.fromkeys("’‘´`ʼ", "'") | dict.fromkeys("‐‑‒−", "-") | {"º": "°", "ł": "l", "Ł": "l"}
_LOOKALIKES |= dict(zip("、【】「」〜", ',[]""~', strict=True))
_FULL_WIDTH_CODE = re.compile("[０-９Ａ-Ｚ][０-９Ａ-Ｚ－−]{4,}")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
# Control and format characters, surrogates, and the blanks that pad preheaders.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\u2800\ud800-\udfff\ufe00-\ufe0f\ufeff]+"
)


def normalize(text: str) -> str:
    return (text if text.isascii() else _NOT_ASCII.sub(_plain, text)).lower()


def _plain(match: re.Match[str]) -> str:
    sign = match[0]
    if "\u3041" <= sign <= "\u30ff":
        return sign  # the marks on kana are no accents
    return _LOOKALIKES.get(sign) or unicodedata.normalize("NFKC" if "！" <= sign <= "￦" else "NFD", sign)[0]


def visible(text: str) -> str:
    """Codes in full width become plain, so that an id is the same in every mail. Prose stays as it is written."""
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return text if text.isascii() else _FULL_WIDTH_CODE.sub(lambda code: normalize(code[0]).upper(), text)


def collapse(text: str) -> str:
    return " ".join(text.split())


def letters_and_digits(text: str) -> str:
    return "".join(filter(str.isalnum, normalize(text)))
