"""What an address or a domain says by itself: its kind, and the sender behind an alias relay."""

import re
import tomllib
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
from typing import Any

from publicsuffixlist import PublicSuffixList

from mailbot.reading.language.vocabulary import DATA

_HOST = r"(?:[a-z0-9-]{1,63}+\.){1,6}[a-z]{2,24}"
_WRITTEN_HOST = re.compile(rf"(?<![a-z0-9.-]){_HOST}(?![a-z0-9@-])")
_LINK_HOST = re.compile(rf"(?:https?://|mailto:[^@]{{1,64}}@)({_HOST})", re.IGNORECASE)
_RELAYED_IN_NAME = re.compile(rf"[\w.+-]{{1,64}}+(?:@| at |\(a\))({_HOST})", re.IGNORECASE)
_RELAYED_IN_ADDRESS = re.compile(r"(?:_at_|\.at\.|=)([a-z0-9._-]+)@")
_URL = re.compile(r"https?://\S+")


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
    is_known_by_name: bool = False  # the domain may not be the shop's own, so its other mail can have another
    is_unconfirmed: bool = False  # a domain on no list says that it writes for this shop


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


def written_domains(text: str) -> list[str]:
    """Those that a text spells out, other than in a link."""
    words = (word for word in _URL.sub("", text.lower()).split() if "." in word[:-1])
    domains = dict.fromkeys(registrable(host) for word in words for host in _WRITTEN_HOST.findall(word))
    return [d for d in domains if d.endswith(".example") or (d and _suffixes().publicsuffix(d, accept_unknown=False))]


def label_of(domain: str) -> str:
    return domain.partition(".")[0]


def kind_of(domain: str) -> SenderKind:
    return _kinds().get(domain) or _kinds().get(label_of(domain) + ".*", SenderKind.SHOP)


def kind_of_address(address: str) -> SenderKind:
    """A row may name one address or one host, where its domain sends several kinds of mail."""
    return _kinds().get(address) or _kinds().get(address.rpartition("@")[2]) or kind_of(domain_of(address))


def is_marketplace(domain: str) -> bool:
    return has_private_sellers(domain) or _is_listed(domain, "of_businesses")


def has_private_sellers(domain: str) -> bool:
    return _is_listed(domain, "of_anyone")


def is_often_forged(domain: str) -> bool:
    return is_marketplace(domain) or label_of(domain) in known()["names"]["often_forged"]


def _is_listed(domain: str, kind: str) -> bool:
    return not {domain, label_of(domain) + ".*"}.isdisjoint(known()["marketplaces"][kind].split())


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
