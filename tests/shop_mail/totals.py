"""The labels and sums that a shop prints under the items."""


def order_totals(shop, bill):
    says, money = shop.says, shop.money
    rows = _subtotal_and_discount(shop, bill)
    rows.append((says["postage"], money(bill.postage) if bill.postage else says["free"]))
    if bill.postage_discount:
        rows.append((says["postage_discount"], money(-bill.postage_discount)))
    if bill.adds_tax:
        rows.append((says["tax"], money(bill.added_tax)))
    if shop.features["gift_card"] == "pays_all":
        rows += [(says["gift_card"], money(-bill.total)), (says["total"], money(0))]
    else:
        rows.append((says["total"], money(bill.total)))
    if not bill.adds_tax:
        rows.append((says["tax_included"], money(bill.total * 19 // 119)))
    if shop.features["savings_line"] == "yes":
        rows.append((says["savings"], money(bill.discount + bill.postage_discount or 1000)))
    return rows


def part_totals(shop, bill, *, is_refunded):
    says, money = shop.says, shop.money
    tax = [(says["tax"], money(bill.added_tax))] if bill.adds_tax else []
    label = says["refund_total" if is_refunded else "total"]
    return [(says["subtotal"], money(bill.subtotal)), *tax, (label, money(bill.total))]


def _subtotal_and_discount(shop, bill):
    says, money, form = shop.says, shop.money, shop.features["discount"]
    subtotal, discount = (says["subtotal"], money(bill.subtotal)), (says["discount"], money(-bill.discount))
    if not bill.discount:
        return [subtotal]
    return {
        "minus": [subtotal, discount],
        "unsigned": [subtotal, (says["discount"], money(bill.discount))],
        "above_subtotal": [discount, (says["subtotal"], money(bill.subtotal - bill.discount))],
        "repeated": [subtotal, discount, ("WELCOME", money(-bill.discount))],
    }[form]
