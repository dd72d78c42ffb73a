"""Where a link leads, as far as its own text tells. Click counters wrap the address; nothing is fetched to find it."""

import binascii
import re
from base64 import urlsafe_b64decode
from urllib.parse import unquote

_INNER = re.compile(r"https?(?::|%3[Aa]|%253[Aa])(//|(?:%2[Ff]|%252[Ff]){2})")
_WITHOUT_SCHEME = re.compile(r"[/=]((?:[a-z0-9-]{1,63}+\.){1,4}[a-z]{2,24}+%2[Ff][^/&]*)")
_IN_BASE64 = re.compile(r"(?:aHR0c|eyJ)[\w-]{16,}", re.ASCII)  # how "http" and a JSON object start
_MOST_WRAPPERS = 3


def addresses_in(url: str) -> list[str]:
    """The link itself, then each address that is wrapped in the one before."""
    found = [url]
    while len(found) <= _MOST_WRAPPERS and (inner := _wrapped_in(found[-1])):
        found.append(inner)
    return found


def _wrapped_in(url: str) -> str | None:
    if inner := _INNER.search(url, 1):
        rest = url[inner.start() :]
        if "%" not in inner[0]:
            return rest.partition("__;")[0]  # where Proofpoint's wrapper goes on
        return unquote(re.split("&" if inner[1] == "//" else "[&/]", rest)[0])
    if "%2" in url and (inner := _WITHOUT_SCHEME.search(url)):
        return "https://" + unquote(inner[1])
    for encoded in _IN_BASE64.findall(url) if "aHR0c" in url or "eyJ" in url else ():
        try:
            text = urlsafe_b64decode(encoded + "==").decode("latin-1").replace("\\u0026", "&").replace("\\", "")
        except binascii.Error:
            continue
        if inner := _INNER.search(text):
            return text[inner.start() :].partition('"')[0]
    return None
