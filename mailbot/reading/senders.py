"""Who a mail is really from: the shop behind a relay, a platform or a mail-only domain."""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
from typing import Any

from publicsuffixlist import PublicSuffixList

from mailbot.reading.document.document import Document
from mailbot.reading.language.normalizing import letters_and_digits
from mailbot.reading.language.vocabulary import DATA

_HOST = r"(?:[a-z0-9-]{1,63}+\.){1,6}[a-z]{2,24}"
_WRITTEN_HOST = re.compile(rf"(?<![a-z0-9.-]){_HOST}(?![a-z0-9@-])")
_LINK_HOST = re.compile(rf"(?:https?://|mailto:[^@]{{1,64}}@)({_HOST})", re.IGNORECASE)
_RELAYED_IN_NAME = re.compile(rf"[\w.+-]{{1,64}}+(?:@| at |\(a\))({_HOST})", re.IGNORECASE)
_RELAYED_IN_ADDRESS = re.compile(r"(?:_at_|\.at\.|=)([a-z0-9._-]+)@")
_AFTER_THE_NAME = re.compile(r" [-–—|·] | ?[(\[]| via ")
_PERSON_AT = re.compile(r"^\w+ (?:at|from|von|van|chez) (?=\w)")
_LONGEST_NAME = 60


class SenderKind(StrEnum):
    """Each but the first is a list in senders.toml."""

    SHOP = "shop"
    CARRIER = "carriers"
    PLATFORM = "platforms"
    RELAY = "relays"
    FREE_MAIL = "free_mail"
    NOT_A_SHOP = "not_shops"
    UNRELATED = "unrelated"


@dataclass(frozen=True)
class Sender:
    kind: SenderKind
    domain: str
    name: str


@cache
def known() -> dict[str, Any]:
    return tomllib.loads((DATA / "senders.toml").read_text(encoding="utf-8"))


@cache
def _kinds() -> dict[str, SenderKind]:
    return {domain: SenderKind(kind) for kind, domains in known()["domains"].items() for domain in domains.split()}


@cache
def _suffixes() -> Any:
    return PublicSuffixList(only_icann=True)


@lru_cache(maxsize=2000)
def registrable(host: str) -> str:
    return str(_suffixes().privatesuffix(host) or "") if re.fullmatch(_HOST, host) else ""


def domain_of(address: str) -> str:
    return registrable(address.rpartition("@")[2])


def link_domain(url: str) -> str:
    return registrable(host[1].lower()) if (host := _LINK_HOST.match(url)) else ""


def kind_of(domain: str) -> SenderKind:
    return _kinds().get(domain) or _kinds().get(_label(domain) + ".*", SenderKind.SHOP)


def kind_of_address(address: str) -> SenderKind:
    """A row may name one address or one host, where its domain sends several kinds of mail."""
    return _kinds().get(address) or _kinds().get(address.rpartition("@")[2]) or kind_of(domain_of(address))


def is_marketplace(domain: str) -> bool:
    return has_private_sellers(domain) or _is_listed(domain, "of_businesses")


def has_private_sellers(domain: str) -> bool:
    return _is_listed(domain, "of_anyone")


def _is_listed(domain: str, kind: str) -> bool:
    return not {domain, _label(domain) + ".*"}.isdisjoint(known()["marketplaces"][kind].split())


def unrelayed(name: str, address: str) -> str:
    """The address that an alias relay has rewritten, or else the address as it is."""
    if kind_of_address(address) is not SenderKind.RELAY:
        return address
    if in_name := _RELAYED_IN_NAME.search(name):
        return "@" + in_name[1].lower()
    parts = re.split(r"[._]", found[1]) if (found := _RELAYED_IN_ADDRESS.search(address)) else []
    while parts and parts[-1] != "example" and not _suffixes().is_public(parts[-1], accept_unknown=False):
        parts.pop()  # the relay's own tokens
    return "@" + ".".join(parts) if len(parts) > 1 else address


def identify(document: Document) -> Sender:
    address = unrelayed(document.sender_name, document.sender)
    kind, domain = kind_of_address(address), domain_of(address)
    name = _shop_name(document.sender_name)
    replies_to = domain_of(unrelayed("", document.reply_to))
    if kind_of(replies_to) is SenderKind.CARRIER and kind is not SenderKind.FREE_MAIL and _resembles(name, replies_to):
        kind, domain = SenderKind.CARRIER, replies_to
    elif kind is SenderKind.PLATFORM:
        domain = _shop_behind(document, name, replies_to) or f"{letters_and_digits(name) or 'shop'}.{domain}"
        kind = kind_of(domain)
    elif kind is SenderKind.CARRIER and kind_of(replies_to) is SenderKind.SHOP and _resembles(name, replies_to):
        kind, domain = SenderKind.SHOP, replies_to
    elif kind is SenderKind.SHOP:
        domain = _shops_own(document, domain, name, replies_to)
    elif kind is SenderKind.RELAY:
        kind = SenderKind.FREE_MAIL
    return Sender(kind, domain, name or _label(domain).replace("-", " ").title())


def _label(domain: str) -> str:
    return domain.partition(".")[0]


def _shop_name(display_name: str) -> str:
    name = _PERSON_AT.sub("", _AFTER_THE_NAME.split(display_name)[0]).strip(" \"'")
    roles = "|".join(known()["names"]["roles"])
    return "" if "@" in name else re.sub(rf"(?i)(?: (?:{roles}))+$", "", name)[:_LONGEST_NAME]


def _resembles(name: str, domain: str) -> bool:
    label, words = letters_and_digits(_label(domain)), [letters_and_digits(word) for word in name.split()]
    whole = "".join(words)
    return bool(label and whole) and (label in whole or any(len(word) > 3 and word in label for word in words))


def _named_shops(document: Document) -> list[str]:
    """The domains that the mail links to or writes out, the most frequent first."""
    domains = [link_domain(link.url) for link in document.links]
    written = (registrable(host) for host in _WRITTEN_HOST.findall(f"{document.subject} {document.text}".lower()))
    domains += [d for d in written if d.endswith(".example") or _suffixes().publicsuffix(d, accept_unknown=False)]
    return [domain for domain, _ in Counter(domains).most_common() if domain and kind_of(domain) is SenderKind.SHOP]


def _shop_behind(document: Document, name: str, replies_to: str) -> str | None:
    if replies_to and kind_of(replies_to) in (SenderKind.SHOP, SenderKind.NOT_A_SHOP):
        return _shops_own(document, replies_to, name, "")
    named = _named_shops(document)
    linked = {link_domain(link.url) for link in document.links}
    alike = [domain for domain in named if _resembles(name, domain) or _resembles(document.subject, domain)]
    return next(iter(alike or [domain for domain in named if domain in linked]), None)


def _shops_own(document: Document, domain: str, name: str, replies_to: str) -> str:
    if shop := known()["mail_only"].get(domain):
        return str(shop)
    affix = f"(?:{'|'.join(known()['names']['mail_affixes'])})"
    label = _label(domain)
    bare = {re.sub(f"^{affix}-?", "", label), re.sub(f"-?{affix}$", "", label)} - {label, ""}
    if not bare and (not name or _resembles(name, domain)):
        return domain
    others = [other for other in [replies_to, *_named_shops(document)] if other and kind_of(other) is SenderKind.SHOP]
    if shop := next((other for other in others if _label(other) in bare), None):
        return shop
    # A platform that is not listed: the name on the mail is that of another domain, where replies go.
    is_carried = name and not _resembles(name, domain) and replies_to in others and _resembles(name, replies_to)
    return replies_to if is_carried else domain
