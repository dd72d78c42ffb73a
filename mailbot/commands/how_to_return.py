"""All that mail and catalog know about sending an order back."""

from mailbot.commands.context import CommandContext
from mailbot.domain.card import Card, PendingReturn
from mailbot.views.card import CardView, Link
from mailbot.views.links import mail_link
from mailbot.wording import full_day, money


def how_to_return(context: CommandContext, card: Card) -> tuple[tuple[str, ...], tuple[Link, ...]]:
    """Lines and links. What is not known is said, so that silence never reads as "free" or "no hurry"."""
    view, pending = CardView(context.account, card, context.today), card.pending_return or PendingReturn()
    fee = "not known, so check before you send it" if pending.fee is None else money(pending.fee, card.currency)
    mail = pending.mail
    label = f"see the shop's mail of {full_day(mail.sent_on, context.today)}" if mail else "no mail with one has come"
    facts = {
        "Order number": card.order_id,
        "Return number": pending.number,
        "Fee": fee,
        "Drop it off at": pending.place,
        "Label or code": label,
        "The shop's address": None if card.return_portal_link else context.order_of(card).support_address,
    }
    lines = [f"{view.when}.", *(f"{name}: {value}" for name, value in facts.items() if value)]
    lines += [f"Careful: {item.name} is final sale." for item in card.items if item.final_sale and item.is_open]
    links = [link for link in view.links if link.url != card.tracking_link]
    if url := mail and mail_link(context.account, mail.message_id):
        links.insert(0, Link("Mail with the label or code", url))
    return (*lines, *card.caveats), tuple(links)
