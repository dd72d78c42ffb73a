"""The address at which a shop takes questions."""

import re
from urllib.parse import unquote

from mailbot.reading.document.document import Document
from mailbot.reading.senders import SenderKind, domain_of, kind_of_address, known

_ADDRESS = re.compile(r"(?<![\w.+=-])[a-z0-9][a-z0-9._+-]{0,63}+@(?:[a-z0-9-]{1,63}+\.){1,6}[a-z]{2,24}(?![\w-])")


def support_address(document: Document, shop_domain: str) -> str | None:
    """Of the addresses in the text only the shop's own count: the buyer's is there too."""
    linked = [unquote(link.url[7:].partition("?")[0]) for link in document.links if link.url.startswith("mailto:")]
    texts = [*linked, *(line.text for line in document.lines if "@" in line.text)]
    found = [each for text in texts for each in _ADDRESS.findall(text.lower()) if domain_of(each) == shop_domain]
    if _ADDRESS.fullmatch(document.reply_to) and kind_of_address(document.reply_to) is not SenderKind.CARRIER:
        found.append(document.reply_to)
    if _ADDRESS.fullmatch(document.sender) and domain_of(document.sender) == shop_domain:
        found += [document.sender] if _is_named(document.sender, "support") else []
    answered = [address for address in found if not _is_named(address, "not_support")]
    return min(answered, key=lambda address: not _is_named(address, "support"), default=None)


def _is_named(address: str, kind: str) -> bool:
    name = re.sub(r"[._-]", "", address.partition("@")[0])
    return any(word in name for word in known()["names"][kind])
