"""The right to withdraw from a distance purchase, by country."""

import tomllib
from functools import cache
from pathlib import Path

from mailbot.countries import currency_of
from mailbot.domain.order import Order
from mailbot.domain.value import Value


class Law(Value):
    name: str
    days: int
    countries: tuple[str, ...]
    domains: tuple[str, ...]  # the endings that place a shop in its area
    exceptions: str | None = None


def law_for(order: Order, country: str | None) -> Law | None:
    """That of the user's country, if the shop evidently sells there and the purchase is of a kind that it covers."""
    if not country or not (law := _by_country().get(country)):
        return None
    if not order.mails or order.bought_in_store or order.private_sellers or order.custom_made:
        return None
    is_in_area = (order.merchant_domain or "").endswith(tuple(f".{ending}" for ending in law.domains))
    return law if is_in_area or (order.currency and order.currency == currency_of(country)) else None


@cache
def _by_country() -> dict[str, Law]:
    tables = tomllib.loads((Path(__file__).parent / "data" / "laws.toml").read_text("utf-8"))
    return {country: law for law in map(Law.model_validate, tables.values()) for country in law.countries}
