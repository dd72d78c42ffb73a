"""Ignoring a shop, and what all commands about a shop share."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from mailbot.commands.answer import Result
from mailbot.commands.context import CommandContext
from mailbot.commands.digest_commands import ignore_under
from mailbot.commands.parsing import QUOTES
from mailbot.commands.shop_names import shop_in
from mailbot.domain.card import Card
from mailbot.domain.decision import Action, Decision
from mailbot.domain.shop import Shop
from mailbot.errors import MailbotError
from mailbot.orders.words import words_of
from mailbot.wording import count

# Under Armour is a shop, so the sum must hold a digit.
_UNDER = re.compile(
    r"(?:(?:all |any)?(?:orders?|purchases?|items?|thing|everything) )?(?:under|below|less than|<) ?(.*\d.*)", re.I
)


def keep_all(context: CommandContext, text: str) -> Result | None:
    """None if the text names no shop with an order, since "all" may mean the items of one."""
    name = text.strip(QUOTES)
    known = context.account.shops()
    cards = context.cards_at(shop for shop in known if shop.answers_to(name))
    cards = cards or context.cards_at(shop for shop in known if words_of(shop.name)[:1] == words_of(name) != [])
    if len(shops := {card.shop.key for card in cards}) > 1:
        raise MailbotError(f"That fits {', '.join(sorted(shops))}. Name one of them.")
    if not cards:
        return None
    if not (still_open := [card for card in cards if card.is_open]):
        return Result(f"No order from {cards[0].shop.name} is open.")
    kept = context.decide(Action.DISMISSED, still_open)
    return Result(f"Keeping {count(len(kept), 'order')} from {cards[0].shop.name}. No more reminders.", kept, "undo")


def ignore(context: CommandContext, text: str) -> Result:
    if limit := _UNDER.fullmatch(text):
        return ignore_under(context, limit[1])
    if cards := context.named(text):
        raise MailbotError(f'That is an order, not a shop. To hear no more of it, say "keep {cards[0].code}".')
    shop = context.shop(text.strip(QUOTES))
    hidden = context.cards_from(shop)
    effect = f"That hides {count(len(hidden), 'order')}." if hidden else _without_orders(context, shop)
    context.store(context.decision(Action.IGNORE, shop=shop.key, text=shop.name))
    return Result(f"Ignoring {shop.name}. {effect}", undo=f"unignore {shop.key}")


def unignore(context: CommandContext, text: str) -> Result:
    shop, ignored = context.shop(text.strip(QUOTES)), context.account.decisions.preferences().ignored.values()
    if not revoke(context, Action.UNIGNORE, shop, ignored):
        names = ", ".join(shop_in(decision).name for decision in ignored) or "none"
        raise MailbotError(f"{shop.name} is not ignored. Ignored shops: {names}.")
    return affecting(context, shop, f"Watching {shop.name} again.", f"ignore {shop.key}", [])


def revoke(context: CommandContext, action: Action, shop: Shop, standing: Iterable[Decision]) -> bool:
    """A shop may have been named before its domain was known, so it can stand under several keys."""
    own = [each for each in standing if _is_the_same(shop, shop_in(each))]
    if own:
        context.store(*(context.decision(action, shop=each.shop, text=each.text) for each in own))
    return bool(own)


def _is_the_same(shop: Shop, stored: Shop) -> bool:
    return shop.answers_to(stored.key) or stored.answers_to(shop.key) or shop.succeeds(stored)


def affecting(context: CommandContext, shop: Shop, message: str, undo: str, before: list[Card]) -> Result:
    """With the shop's open cards, and those that the command has just closed."""
    cards, were_open = context.cards_from(shop), {card.order_key for card in before if card.is_open}
    shown = [card for card in cards if card.is_open or card.order_key in were_open] or cards[:1]
    return Result(message if cards else f"{message} {_without_orders(context, shop)}", tuple(shown), undo)


def _without_orders(context: CommandContext, shop: Shop) -> str:
    if any(shop_in(each).answers_to(shop.key) for each in context.account.decisions.preferences().ignored.values()):
        return f'Its orders are hidden until you say "unignore {shop.key}".'
    names = {each.name.casefold(): each.name for each in context.account.shops()}
    alike = get_close_matches(shop.name.casefold(), names, n=1, cutoff=0.8)
    return "I know no order from it so far." + (f" Did you mean {names[alike[0]]}?" if alike else "")
