"""What an address says about its provider's servers, so that a password goes to no other."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Servers(NamedTuple):
    imap_host: str
    smtp_host: str


GMAIL = Servers("imap.gmail.com", "smtp.gmail.com")
_MICROSOFT = Servers("outlook.office365.com", "smtp-mail.outlook.com")
_MICROSOFT_365 = Servers("outlook.office365.com", "smtp.office365.com")
# A name without a dot stands for all of its national domains. A whole domain wins over it.
_PROVIDERS = {
    GMAIL: ("gmail.com", "googlemail.com"),
    Servers("imap.mail.me.com", "smtp.mail.me.com"): ("icloud.com", "me.com", "mac.com"),
    Servers("imap.fastmail.com", "smtp.fastmail.com"): ("fastmail",),
    Servers("imap.mail.yahoo.com", "smtp.mail.yahoo.com"): ("yahoo", "ymail.com", "rocketmail.com", "myyahoo.com"),
    Servers("imap.mail.yahoo.co.jp", "smtp.mail.yahoo.co.jp"): ("yahoo.co.jp", "ymail.ne.jp"),  # another company
    Servers("imap.aol.com", "smtp.aol.com"): ("aol", "aim.com"),
    _MICROSOFT: ("outlook", "hotmail", "live", "msn"),
}
_BY_DOMAIN = {domain: servers for servers, domains in _PROVIDERS.items() for domain in domains}
_COUNTRY_PREFIXES = ("co", "com")


def provider_of(address: str) -> Servers | None:
    """For yahoo.de and live.co.uk, but not for live.example.org or any other domain of the owner's own."""
    domain = address.partition("@")[2]
    name, *suffix = domain.split(".")
    is_national = all(part in _COUNTRY_PREFIXES for part in suffix[:-1])
    return _BY_DOMAIN.get(domain) or (_BY_DOMAIN.get(name) if is_national else None)


def is_microsoft(address: str) -> bool:
    return provider_of(address) == _MICROSOFT


def is_microsoft_host(host: str) -> bool:
    return host.lower().endswith((".office365.com", ".outlook.com"))


def hosts_for(address: str, given: Mapping[str, Any]) -> dict[str, str]:
    """Both hosts, as settings. A missing one goes by the address, else by the other host, else it is Gmail's."""
    hosts = {name: given[name] for name in Servers._fields if given.get(name)}
    if given.get("microsoft_client_id") and not is_microsoft(address):
        return _MICROSOFT_365._asdict() | hosts
    servers = provider_of(address) or next(map(_pair_with, hosts.values()), GMAIL)
    return servers._asdict() | hosts


def _pair_with(host: str) -> Servers:
    """A guess never leaves the host's domain."""
    if known := next((servers for servers in _PROVIDERS if host.lower() in servers), None):
        return known
    first, _, domain = host.lower().partition(".")
    return (
        Servers(f"imap.{domain}", f"smtp.{domain}")
        if first in ("imap", "smtp") and "." in domain
        else Servers(host, host)
    )
