"""A season of shopping, played against the real worker step on a loopback mailbox, one morning at a time."""

import random
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import product

import time_machine

from mailbot.worker.once import run_once
from tests.mails import confirmation, delivery, noon, shipping

FIRST_DAY = date(2026, 4, 6)
SHOPPING_DAYS = 42

_NAMES = ("Alder", "Birch", "Cobalt", "Dune", "Elm", "Fjord", "Garnet", "Heron", "Iris", "Juniper", "Kestrel", "Larch")
_LOOKS = ("Blue", "Grey", "Green", "Black", "White", "Red")
_THINGS = ("jacket", "boots", "lamp", "kettle", "rug", "backpack", "scarf", "headphones", "skillet", "tent")
_DAYS_TO_SHIP = (0, 1, 1, 2, 3, 6)
_DAYS_UNDER_WAY = (1, 2, 3, 4, 5, 8, 16)
# Which mail follows the confirmation. Many shops never report a delivery, and some report nothing.
_REPORTS = (("shipping", "delivery"), ("shipping", "delivery"), ("shipping",), ("delivery",), ())


@dataclass(frozen=True)
class SeasonShop:
    name: str
    domain: str
    window: int  # the true one, from delivery
    states_it: bool = False


SHOPS = (
    *(SeasonShop(name, f"{name.lower()}.example", (14, 30, 60)[place % 3]) for place, name in enumerate(_NAMES)),
    SeasonShop("Maple", "maple.example", 14, states_it=True),
    SeasonShop("Nettle", "nettle.example", 30, states_it=True),
    SeasonShop("Amazon", "amazon.com", 30),  # in the catalog
)


@dataclass(frozen=True)
class SeasonOrder:
    """What really happens, whether or not a mail says so."""

    shop: SeasonShop
    number: str
    item: str
    price: int
    ordered: date
    shipped: date
    delivered: date
    reports: tuple[str, ...]

    @property
    def last_day(self):
        return self.delivered + timedelta(self.shop.window)

    def mails(self):
        """Each with its day."""
        shop = self.shop
        sender = f"{shop.name} <orders@{shop.domain}>"
        policy = f"You can return any item within {shop.window} days of delivery." if shop.states_it else ""
        details = {"item": self.item, "total": f"${self.price}.00", "policy": policy}
        yield self.ordered, confirmation(self.number, on=self.ordered, sender=sender, **details)
        if "shipping" in self.reports:
            yield self.shipped, shipping(self.number, on=self.shipped, tracking=None, sender=sender)
        if "delivery" in self.reports:
            yield self.delivered, delivery(self.number, on=self.delivered, sender=sender)


def season_orders(seed=1):
    """Sixty orders, four from each shop."""
    chance, orders = random.Random(seed), []
    for place, (look, thing) in enumerate(product(_LOOKS, _THINGS)):
        ordered = FIRST_DAY + timedelta(chance.randrange(SHOPPING_DAYS))
        shipped = ordered + timedelta(chance.choice(_DAYS_TO_SHIP))
        days = (ordered, shipped, shipped + timedelta(chance.choice(_DAYS_UNDER_WAY)))
        shop, price = SHOPS[place % len(SHOPS)], chance.randrange(15, 300)
        orders.append(SeasonOrder(shop, str(41000 + place), f"{look} {thing}", price, *days, chance.choice(_REPORTS)))
    return orders


def mornings(server, account, orders, until):
    """Yields each day with the mails that the bot sent at 08:00. What the caller sends then is read the next day."""
    arriving = defaultdict(list)
    for order in orders:
        for day, raw in order.mails():
            arriving[day].append(raw)
    for day in (FIRST_DAY + timedelta(offset) for offset in range((until - FIRST_DAY).days + 1)):
        now, already_sent = datetime.combine(day, time(8), account.settings.zone), len(server.sent)
        with time_machine.travel(now.timestamp()):
            run_once(account, now)
            yield day, server.sent[already_sent:]
        for raw in arriving[day]:
            server.deliver(raw, received=noon(day))
