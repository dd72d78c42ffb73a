"""An invoice that is sent again after a refund, with refund lines and a lower total."""

from decimal import Decimal

from mailbot.reading.document.layout import Line
from mailbot.reading.language.cues import Cue
from mailbot.reading.purchase.resolver import Purchase


def total_as_placed(total: Decimal, purchase: Purchase, lines: list[Line]) -> Decimal:
    """With the refunds added back, if it falls short of what the items and charges make."""
    charges = purchase.charges
    if not purchase.refund:
        return total
    rows = (line.money[-1] for line in lines if line.money and line.starts_with(Cue.REFUND_WORD))
    refunds = sum(money.amount for money in rows if money.negative) or purchase.refund.amount
    goods = sum(item.amount or 0 for item in purchase.items)
    made = goods - (charges.discount or 0) + (charges.tax or 0) + (charges.postage or 0)
    return total + refunds if total < made and purchase.refund.negative else total
