"""A typed address to a place. It is read from its end, where the parts have a fixed form."""

import re
import tomllib
import unicodedata
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any

from babel import Locale

from mailbot.countries import country_code
from mailbot.domain.pickup import Place
from mailbot.errors import MailbotError

EXAMPLE = "place home: 12 Oak St, Apt 4, Springfield, IL 62704, US, +1 217 555 0142"
_LONGEST = 300
_FEWEST_DIGITS = 9
_PHONE = re.compile(
    r"(?:[,;]|\b(?:phone|tel|mobile|cell)\b[.:]?|(?<=[a-z]) (?!\d{4,5} )| (?=[+(]|\d{3}[ .-]?\d{3}[ .-]?\d{4}$))\s*+"
    r"(?!\d{5}-\d{4}$)((?:\+\d{1,3}[ -]?|1[ -]?)?(?:\(\+?\d{1,4}\))?[\d ./‐–-]{6,}\d)\W*$",
    re.IGNORECASE,
)
_NORTH_AMERICAN = re.compile(r"\+1[2-9]\d{9}")
_INTERNATIONAL = re.compile(r"\+[2-9]\d{7,14}")


class AddressError(MailbotError):
    def __init__(self, what: str) -> None:
        super().__init__(f'{what} Write it like "{EXAMPLE}".')


def read_place(name: str, text: str, home_country: str | None) -> Place:
    if len(text) > _LONGEST:
        raise AddressError(f"An address can have {_LONGEST} characters.")
    text = unicodedata.normalize("NFKC", text)
    if not (phone := _PHONE.search(text)):
        raise AddressError("The courier needs a phone number, after the address and a comma.")
    text, country = _split_country(text[: phone.start()].strip(" ,;."), home_country)
    street, city, state, zip_code = _parts(text, country)
    if not (street and city) or not any(map(str.isalpha, city)):
        raise AddressError("I cannot tell the street from the city. Put a comma between them.")
    if re.search(r"(?i)\bp\.? ?o\.? box\b", street[0]):
        raise AddressError("A courier cannot go to a PO box.")
    lines = (street[0], ", ".join(street[1:])) if street[1:] else (street[0],)
    number = _phone(phone[1], country)
    return Place(name=name, street=lines, city=city, state=state, zip_code=zip_code, country=country, phone=number)


def ends_in_phone(text: str) -> bool:
    found = _PHONE.search(text[-_LONGEST:])
    return found is not None and sum(map(str.isdigit, found[1])) >= _FEWEST_DIGITS


def _split_country(text: str, home_country: str | None) -> tuple[str, str]:
    """In "Fresno, 93650, CA" the last part is California, and in "Toronto, ON M5V 3L9, CA" Canada."""
    for start in re.finditer(r"[,; ]+", text):
        before, last = text[: start.start()], text[start.end() :]
        is_state = home_country == "US" and last.upper() in dict(_states("US")) and re.search(r"\d{5}$", before)
        if (start[0].strip() or before[-1:].isdigit() or last[2:]) and not is_state and (country := _country(last)):
            return before, country
    if not home_country:
        raise AddressError("Name the country too.")
    return text, home_country


def _country(text: str) -> str | None:
    text = text.replace(".", "").casefold()
    with suppress(ValueError):
        return country_code(_country_names().get(text, text))
    return None


def _parts(text: str, country: str) -> tuple[list[str], str, str, str]:
    """Street lines, city, state and postcode."""
    postcodes = _regions()["postcodes"]
    pattern = rf"(?i)(?<=[,; ])(?:{postcodes.get(country, postcodes['other'])})(?![\w-])"
    found = list(re.finditer(pattern, text))
    after = _split(text[found[-1].end() :]) if found else []
    if not found or after[1:] or any(map(str.isdigit, "".join(after))):
        raise AddressError(f"I found no postcode for {country} after the street.")
    before, zip_code = text[: found[-1].start()], found[-1][0].upper()
    if country in _regions()["states"]:
        before, state = _split_state(" ".join([before, *after]).strip(" ,;"), country)
        *street, city = _split(before) or [""]
        return street, city, state, zip_code
    parts = _split(before) + after
    has_state = not after and len(parts) > 2 and before.strip()[-1] not in ",;" and not re.search(r"\d", parts[-2])
    state = parts.pop() if has_state else ""
    return parts[:-1], "".join(parts[-1:]), state, zip_code


def _split_state(text: str, country: str) -> tuple[str, str]:
    entries = _states(country)
    spellings = [(re.escape(name), code) for code, name in entries] + [(r"\.?".join(code), code) for code, _ in entries]
    for spelling, code in sorted(spellings, key=lambda pair: -len(pair[0])):
        if found := re.search(rf"(?i)[,; ]+{spelling}\.?$", text):
            return text[: found.start()], code
    raise AddressError(f"I found no state of {country} before the postcode.")


def _states(country: str) -> list[tuple[str, str]]:
    """Codes and names."""
    return re.findall(r"([A-Z]+) ([^,]+)", _regions()["states"][country])


def _phone(typed: str, country: str) -> str:
    digits, code = re.sub(r"\D", "", typed.replace("(0)", "")), str(_regions()["calling_codes"].get(country, ""))
    if typed.startswith(("+", "00")):
        number = f"+{digits.removeprefix('00')}"
    else:
        number = f"+{code}{digits.removeprefix('1' if code == '1' else '0')}" if code else ""
    if not (_NORTH_AMERICAN.fullmatch(number) or _INTERNATIONAL.fullmatch(number)):
        raise AddressError("Give the whole phone number, with its + and country code.")
    return number


def _split(text: str) -> list[str]:
    return [part for each in re.split("[,;]", text) if (part := each.strip())]


@cache
def _regions() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("regions.toml").read_text(encoding="utf-8"))


@cache
def _country_names() -> dict[str, str]:
    names: dict[str, str] = _regions()["country_names"]
    return {name.casefold(): code for code, name in Locale("en").territories.items()} | names
