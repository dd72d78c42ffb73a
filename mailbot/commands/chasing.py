"""`chase`: a mail to the shop about missing money. The bot only drafts it, and the user sends it."""

from mailbot.commands.answer import Result
from mailbot.commands.asking import draft_offer
from mailbot.commands.context import CommandContext
from mailbot.domain.card import Card, RefundStatus
from mailbot.errors import MailbotError
from mailbot.views.links import draft_link
from mailbot.views.refund import RefundView
from mailbot.wording import money, one_line

_MOST_ITEMS = 6  # mail apps cut off a long link


def chase(context: CommandContext, text: str) -> Result:
    cards = context.fitting(text)
    owing = [card for card in cards if card.refund_status not in (None, RefundStatus.COMPLETE)]
    card = owing[0] if len(owing) == 1 else context.card(text)
    if card not in owing:
        raise MailbotError(f'No refund is awaited for {card.code}. If it went back, say "returned {card.code}" first.')
    address, view = context.order_of(card).support_address, RefundView(card, context.today)
    subject = one_line(f"Refund for order #{card.order_id}" if card.order_id else "Refund for my order")
    early = " The refund is not late yet." if card.refund_status is RefundStatus.AWAITED else ""
    message = f"{view.sentence}{early} {draft_offer(card, address)}"
    return Result(message, (card,), draft=draft_link(address or "", subject, _request(card, view)))


def _request(card: Card, view: RefundView) -> str:
    day, more = card.refund.returned_on, len(view.items) - _MOST_ITEMS
    sums = {"Refund due": card.refund_expected, "Received": card.refund_received, "Missing": view.missing}
    details = {
        "Order number": card.order_id,
        "Items": "; ".join(view.items[:_MOST_ITEMS]) + (f" and {more} more" if more > 0 else ""),
        "Sent back on": day and f"{day.day} {day:%B %Y}",
        "Return tracking number": ", ".join(card.refund.tracking_numbers),
        **{label: amount and money(amount, card.currency) for label, amount in sums.items()},
    }
    lines = [one_line(f"{label}: {value}") for label, value in details.items() if value]
    request = (
        "My refund for this order was less than I expected. Please send the rest, or tell me why it was kept."
        if view.is_short
        else "I have not received my refund for this order. Please send it, or tell me when it will come."
    )
    return "\r\n".join(["Hello,", "", request, "", *lines, "", "Thank you"])
