"""What tells a carrier's number from any other: its shape, its check digit, its carrier's name, or a link."""

import re
from functools import cache

from tracking_numbers import get_tracking_number

from mailbot.reading.destinations import addresses_in
from mailbot.reading.senders import SenderKind, kind_of, known, link_domain

_TOKEN = re.compile(r"[/=#,]([A-Z0-9]{10,35})(?![\w-])")
_TRACKING_PAGE = re.compile(r"https?://[^?]*(?:track|trace|sendungsverfolgung|suivi)", re.IGNORECASE)


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    tracking = known()["tracking"]
    return (
        re.compile("|".join(tracking["shapes"])),
        re.compile(rf"\b(?:{'|'.join(known()['names']['carriers'])})\b", re.ASCII),
        re.compile(rf"[?&#](?:{'|'.join(tracking['parameters'])})=([A-Z0-9,]{{8,200}})(?![\w-])", re.IGNORECASE),
    )


def has_a_known_shape(number: str) -> bool:
    return bool(_patterns()[0].fullmatch(number))


def names_a_carrier(normalized: str) -> bool:
    return bool(_patterns()[1].search(normalized))


def carriers_page(number: str, text: str) -> str | None:
    """The page that tracks a number with a right check digit.

    One in ten of any numbers has one, so its shape must be a carrier's own, or else the text must name its carrier.
    """
    if not (parsed := get_tracking_number(number)) or not parsed.tracking_url:
        return None
    is_certain = has_a_known_shape(number) or re.search(rf"\b{parsed.courier.code}\b", text, re.IGNORECASE)
    return str(parsed.tracking_url).replace("http://", "https://") if is_certain else None


def tracks(url: str, number: str) -> bool:
    return any(number in each and (_TRACKING_PAGE.match(each) or _is_a_carriers(each)) for each in addresses_in(url))


def numbers_in_link(url: str, *, is_about_tracking: bool) -> list[str]:
    """A button may be a picture, with no words. Then the address alone must show that it tracks a parcel."""
    found = []
    for address in (each.replace("%2C", ",") for each in addresses_in(url)):
        named = [number.upper() for numbers in _patterns()[2].findall(address) for number in numbers.split(",")]
        tokens = _TOKEN.findall(address)
        if not (named or tokens):
            continue
        is_carriers = _is_a_carriers(address)
        is_trusted = is_about_tracking or is_carriers
        found += [number for number in named if is_trusted or has_a_known_shape(number) or "tracking" in address]
        if not named and (is_about_tracking or (is_carriers and _TRACKING_PAGE.match(address))):
            found += [token for token in tokens if has_a_known_shape(token)] or (tokens[:1] if is_carriers else [])
    return [number for number in found if 8 <= len(number) <= 35 and sum(map(str.isdigit, number)) >= 6]


def _is_a_carriers(url: str) -> bool:
    return kind_of(link_domain(url)) is SenderKind.CARRIER
