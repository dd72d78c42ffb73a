"""Countries, by their ISO 3166 codes."""

from functools import cache

from babel.core import get_global
from babel.numbers import get_territory_currencies


def country_code(text: str) -> str:
    """Raises ValueError if it is no country's code."""
    code = text.strip().upper()
    code = "GB" if code == "UK" else code
    if not _is_country(code) or code not in get_global("territory_zones"):
        raise ValueError("write a country's two-letter code, such as DE, GB or US")
    return code


def country_of_zone(zone: str) -> str | None:
    """None for a zone of no country, such as UTC."""
    countries = get_global("zone_territories")
    code = str(countries.get(zone) or countries.get(get_global("zone_aliases").get(zone, "")) or "")
    return code if _is_country(code) else None


@cache
def currency_of(country: str) -> str | None:
    """Of two that are in use, the newer."""
    return next(reversed(get_territory_currencies(country)), None)


def _is_country(code: str) -> bool:
    """Babel also has numbers for regions, and ZZ for an unknown one."""
    return code.isalpha() and code != "ZZ"
