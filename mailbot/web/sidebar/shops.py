"""Which shop a web page belongs to, for a policy that the user has selected on it."""

from dataclasses import dataclass
from datetime import date

from mailbot.accounts.account import Account
from mailbot.views.card import clipped


@dataclass(frozen=True)
class ShopChoice:
    name: str
    handle: str  # names it in a command: one word, whatever the shop calls itself


@dataclass(frozen=True)
class ShopChoices:
    own: ShopChoice | None  # the one whose site the page is on
    all: list[ShopChoice]


def shop_choices(account: Account, host: str, today: date) -> ShopChoices:
    """A page on any other site, such as a help desk's, is left for the user to place."""
    choices, domains = {}, []
    for card in account.cards(today):
        if card.partial or card.shop.key in choices:
            continue
        name, domain = clipped(card.merchant_display_name, 40), card.merchant_domain
        choices[card.shop.key] = ShopChoice(f"{name} ({domain})" if domain else name, domain or card.order_key)
        if domain and f".{host}".endswith(f".{domain}"):
            domains.append(domain)
    own = choices[max(domains, key=len)] if domains else None
    return ShopChoices(own, sorted(choices.values(), key=lambda choice: choice.name.casefold()))
