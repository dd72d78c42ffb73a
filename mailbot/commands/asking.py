"""`ask`: a question for the shop. The bot only drafts it, and the user sends it."""

from mailbot.commands.answer import Result
from mailbot.commands.context import CommandContext
from mailbot.domain.card import Card
from mailbot.domain.order import Order
from mailbot.views.card import clipped
from mailbot.views.links import draft_link
from mailbot.wording import one_line

_LONGEST_ITEM = 100  # mail apps cut off a long link


def ask(context: CommandContext, text: str) -> Result:
    card, account = context.card(text), context.account
    order = context.order_of(card)
    address, shop = order.support_address, card.merchant_display_name
    if card.merchant_domain:
        for mailbox in account.mailboxes:
            mailbox.shop_searches.note_question(card.merchant_domain, shop, context.today)
    outlook = (
        "I will read the answer for a date."
        if card.merchant_domain and account.is_connected
        else f'When you have the answer, tell me with "deadline {card.code} DATE".'
    )
    draft = draft_link(address or "", _subject(card), _question(card, order))
    return Result(f"{draft_offer(card, address)} {outlook}", (card,), draft=draft)


def draft_offer(card: Card, address: str | None) -> str:
    shop = card.merchant_display_name
    if address:
        return f"Here is a draft to {shop}, at {address}, for you to send."
    return f"Here is a draft to {shop}. I know no address for questions there, so fill it in before you send it."


def _subject(card: Card) -> str:
    """The answer repeats it. The id then ties that mail to the order, and the domain a help desk's to the shop."""
    order = f"order #{card.order_id}" if card.order_id else "my order"
    return one_line(f"Question about {order}" + (f" at {card.merchant_domain}" if card.merchant_domain else ""))


def _question(card: Card, order: Order) -> str:
    """It names no number of days, which could be taken for the shop's own where the answer quotes it."""
    bought = card.purchase_date
    details = {
        "Order number": card.order_id,
        "Item": card.item_summary and clipped(card.item_summary, _LONGEST_ITEM),
        "Order date": f"{bought.day} {bought:%B %Y}" if order.purchase_date_is_stated else None,
    }
    lines = [one_line(f"{label}: {value}") for label, value in details.items() if value]
    question = "What is the last day on which I can return this order, and how long is your usual return window?"
    return "\r\n".join(["Hello,", "", *lines, "", question, "", "Thank you"])
