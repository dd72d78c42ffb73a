"""Whether the user's provider found a mail's sender forged. Anyone can write such a header, so only its own count."""

import re
from dataclasses import dataclass
from email.message import Message as Headers
from email.parser import BytesHeaderParser
from email.utils import parseaddr

from mailbot.domain.notice import Notice
from mailbot.domain.reading import Reading

NO_ID = "outlook"  # stands for Microsoft's header, which names no server

# Their seal on an earlier verdict outweighs a failure that their own forwarding may have caused.
_TRUSTED_FORWARDERS = ("google.com", "microsoft.com", "icloud.com", "messagingengine.com", "yahoo.com")

# A strict parser gives up on odd addresses in the header, which the forger chooses.
_ASIDE = re.compile(r'"(?:[^"\\]|\\.)*"|\([^()]*\)')
_RESULT = re.compile(r"\s*([\w-]+)\s*=\s*(\w+)(.*)", re.DOTALL)
_FROM = re.compile(r"header\.from\s*=\s*(?:\S*@)?([\w.-]+)")
_TAG = re.compile(r"(?:^|;)\s*([id])\s*=\s*([\w.-]+)")
_HEAD = re.compile(rb"\r?\n\r?\n")
_LONGEST_HEADER = 8_000


@dataclass(frozen=True)
class _Results:
    """One Authentication-Results header."""

    server: str
    dmarc: frozenset[str]  # for the mail's From domain
    arc: frozenset[str]


def verified(reading: Reading, raw: bytes, authserv_id: str) -> Reading:
    """With the provider's verdict. Mail that failed keeps no link, address or terms."""
    if not (reading.facts or reading.terms):
        return reading
    has_passed = _has_passed(BytesHeaderParser().parsebytes(_HEAD.split(raw, maxsplit=1)[0]), authserv_id)
    if has_passed is None:
        return reading
    facts = reading.facts and reading.facts.model_copy(update={"has_passed": has_passed})
    if has_passed:
        return reading.model_copy(update={"facts": facts})
    facts = facts and facts.model_copy(update={"notices": tuple(map(_without_links, facts.notices))})
    return reading.model_copy(update={"facts": facts, "terms": None})


def _without_links(notice: Notice) -> Notice:
    fields = ("return_portal_link", "tracking_link", "policy_link", "support_address", "drop_off_place")
    return notice.model_copy(update=dict.fromkeys(fields) | {"return_tracking_numbers": (), "return_number": None})


def _has_passed(headers: Headers, authserv_id: str) -> bool | None:
    """None if the provider gives no verdict. The topmost result of each method is the provider's."""
    sender = parseaddr(str(headers["From"]))[1].rpartition("@")[2].lower()
    found = (_results(value, sender) for value in _values(headers, "Authentication-Results"))
    own = [each for each in found if _is_within(each.server, authserv_id.lower())]
    if authserv_id.lower() in (NO_ID, "mx.google.com"):
        own = own[:1]  # these write one header, so any below it came with the mail
    dmarc = next(filter(None, (each.dmarc for each in own)), frozenset[str]())
    if "fail" not in dmarc:
        return "pass" in dmarc or None
    arc = next(filter(None, (each.arc for each in own)), frozenset[str]())
    return arc == {"pass"} and _is_vouched_for(headers, sender)


def _is_vouched_for(headers: Headers, sender: str) -> bool:
    """A trusted forwarder saw DMARC pass, and only trusted ones have handled the mail since."""
    sealers = {tags.get("i"): tags.get("d", "") for tags in map(dict, map(_TAG.findall, _values(headers, "ARC-Seal")))}
    for value in _values(headers, "ARC-Authentication-Results"):
        instance, _, results = value.partition(";")
        sealer = sealers.get(instance.partition("=")[2].strip(), "")
        if not any(_is_within(sealer, trusted) for trusted in _TRUSTED_FORWARDERS):
            return False
        if _results(results, sender).dmarc == {"pass"}:
            return True
    return False


def _values(headers: Headers, name: str) -> list[str]:
    return [str(value)[:_LONGEST_HEADER].lower() for value in headers.get_all(name, [])]


def _results(value: str, sender: str) -> _Results:
    clauses = _ASIDE.sub(" ", _ASIDE.sub(" ", value)).split(";")
    server = NO_ID if "=" in clauses[0] else next(iter(clauses[0].split()), "")
    results = [match.groups() for match in map(_RESULT.match, clauses) if match]
    dmarc = (result for method, result, rest in results if method == "dmarc" and _is_about(rest, sender))
    return _Results(server, frozenset(dmarc), frozenset(result for method, result, _ in results if method == "arc"))


def _is_about(properties: str, sender: str) -> bool:
    named = _FROM.search(properties)
    return not named or not sender or _is_within(sender, named[1]) or _is_within(named[1], sender)


def _is_within(name: str, domain: str) -> bool:
    return f".{name}".endswith(f".{domain.lstrip('.')}")
