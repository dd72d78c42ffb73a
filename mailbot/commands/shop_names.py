"""Which shop the user means by SHOP. It need not have an order yet."""

import re
from collections.abc import Iterable

from mailbot.domain.decision import Decision
from mailbot.domain.shop import Shop, shop_handle
from mailbot.errors import MailbotError
from mailbot.orders.deadlines.catalog import Catalog
from mailbot.orders.words import words_of

MAX_NAME = 80
_DOMAIN = re.compile(r"(?:https?://)?(?:www\.)?((?:[a-z0-9-]+\.)+[a-z]{2,})/?")
# "Ignore my last mail" names no shop.
_NO_NAME = re.compile(r"(?i)^(?:my|this|that|it|me|all|everything|(?:the )?(?:last|previous|above))\b| (?:not|if)\b")


def shop_in(decision: Decision) -> Shop:
    key = decision.shop or ""
    return Shop(decision.text or key, key if _DOMAIN.fullmatch(key) else None)


def find_shop(text: str, known: Iterable[Shop], catalog: Catalog | None) -> Shop:
    """One that the user has dealt with, else one of the catalog, else a new one by that name or domain."""
    domain = _DOMAIN.fullmatch(text.casefold())
    text = domain[1] if domain else text
    if not shop_handle(text) or len(text) > MAX_NAME:
        raise MailbotError(f"Name the shop by its name or its domain, in at most {MAX_NAME} characters.")
    shops, words = list({shop_handle(shop.key): shop for shop in known}.values()), set(words_of(text))
    found = (
        [shop for shop in shops if shop.domain == text]
        or [shop for shop in shops if shop.answers_to(text)]
        or _listed(text, catalog)
        or [shop for shop in shops if words and not domain and words <= set(words_of(shop.name))]
    )
    found = [shop for shop in found if shop.domain] or found
    if len(found) > 1:
        choices = ", ".join(sorted(shop.key for shop in found))
        raise MailbotError(f'Several shops fit "{text}": {choices}. Name one of them.')
    if not found and _NO_NAME.search(text):
        raise MailbotError(f'I know no shop "{text}". If it is one, name it by its domain.')
    return found[0] if found else Shop(text, text if domain else None)


def _listed(text: str, catalog: Catalog | None) -> list[Shop]:
    """The catalog's first domain for a name is the shop's main one."""
    policies, handle = catalog.by_domain if catalog else {}, shop_handle(text)
    if text in policies:
        return [Shop(policies[text].name, text)]
    return [
        Shop(policy.name, domain)
        for domain, policy in policies.items()
        if shop_handle(policy.name) == handle and domain not in policy.other_domains
    ][:1]
