"""What an address says about its provider's servers."""

from typing import Any

_SERVERS = {
    ("gmail.com", "googlemail.com"): ("imap.gmail.com", "smtp.gmail.com"),
    ("icloud.com", "me.com", "mac.com"): ("imap.mail.me.com", "smtp.mail.me.com"),
    ("fastmail.com", "fastmail.fm"): ("imap.fastmail.com", "smtp.fastmail.com"),
    ("yahoo.com", "ymail.com"): ("imap.mail.yahoo.com", "smtp.mail.yahoo.com"),
    ("aol.com",): ("imap.aol.com", "smtp.aol.com"),
}
_MICROSOFT_NAMES = ("outlook", "hotmail", "live", "msn")
_COUNTRY_PREFIXES = ("co", "com")


def known_servers(address: str) -> dict[str, Any]:
    """As settings. Empty for an address that does not tell, such as one at its owner's own domain."""
    domain = address.partition("@")[2]
    for domains, (imap_host, smtp_host) in _SERVERS.items():
        if domain in domains:
            return {"imap_host": imap_host, "smtp_host": smtp_host}
    return {}


def is_microsoft(address: str) -> bool:
    """hotmail.com, outlook.de and live.co.uk, but not live.example.org."""
    name, *suffix = address.partition("@")[2].split(".")
    return name in _MICROSOFT_NAMES and all(part in _COUNTRY_PREFIXES for part in suffix[:-1])
