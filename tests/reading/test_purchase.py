"""Items and totals, chosen together."""

from decimal import Decimal

import pytest

from mailbot.domain.notice import Charges
from tests.reading.helpers import notice_of, table

SUBJECT = "Order #48213 confirmed"
THANKS = "<p>Thank you for your order!</p>"


def bought(html):
    return notice_of(SUBJECT, "", html=THANKS + html)


def rows(notice):
    return [(item.name, item.variant, item.quantity, item.amount and str(item.amount)) for item in notice.items]


def stacked(*lines):
    return table(*([line] for line in lines))


@pytest.mark.parametrize(("subtotal", "amount"), [("$40.00", "40.00"), ("$80.00", "80.00"), (None, None)])
def test_the_subtotal_tells_a_unit_price_from_a_lines(subtotal, amount):
    summary = table(["Subtotal", subtotal], ["Total", subtotal]) if subtotal else ""
    notice = bought(stacked("Orlo Vent", "$40.00", "Quantity: 2") + summary)
    assert rows(notice) == [("Orlo Vent", None, 2, amount)]


@pytest.mark.parametrize(("total", "count"), [("$30.00", 1), ("$60.00", 2)])
def test_a_repeated_row_is_a_second_unit_only_if_it_is_paid_for(total, count):
    row = ["Orlo Vent<br>Size: M", "Qty 1", "$30.00"]
    notice = bought(table(row, row, ["Subtotal", total], ["Total", total]))
    assert rows(notice) == [("Orlo Vent", "Size: M", 1, "30.00")] * count


@pytest.mark.parametrize("price", ["<s>$50.00</s> $30.00", '$30.00 <span class="old">$20.00</span>', "$50.00 $30.00"])
def test_an_old_price_is_not_the_amount(price):
    html = "<style>.old{text-decoration:line-through}</style>" + table(["Orlo Vent × 1", price])
    assert rows(bought(html)) == [("Orlo Vent", None, 1, "30.00")]


@pytest.mark.parametrize("note", ["In stock", "Ending in 1018", "0 - Not At All Likely"])
def test_a_note_beside_a_price_is_no_item(note):
    notice = bought(
        stacked("<b>Orlo Vent</b>", note, "Qty: 1", "$30.00") + table(["Total", "$30.00"], [note, "$30.00"])
    )
    assert notice.item_names == ("Orlo Vent",)


def test_adverts_under_an_unknown_heading_are_no_items():
    adverts = "<h2>Round it off</h2>" + table(["Wool rug<br>$32.99", "Floor lamp<br>$119.99"])
    assert bought(stacked("<b>Orlo Vent</b>", "Quantity: 1") + adverts).item_names == ("Orlo Vent",)


def test_a_picture_gives_the_name_that_is_cut_short():
    html = table(['<img alt="Atlas of northern birds, second edition">', "Atlas of northern bi...<br>Qty: 1<br>$9.00"])
    assert bought(html).item_names == ("Atlas of northern birds, second edition",)


def test_a_total_under_each_quantity_is_the_lines():
    items = stacked("Orlo Vent", "Qty: 2", "Total: $60.00") + stacked("Brisa Arc", "Qty: 1", "Total: $9.00")
    notice = bought(items + table(["Subtotal", "$69.00"], ["Shipping", "$5.00"], ["Total", "$74.00"]))
    assert (rows(notice), notice.amount) == ([("Orlo Vent", None, 2, "60.00"), ("Brisa Arc", None, 1, "9.00")], 74)


@pytest.mark.parametrize(
    "summary",
    [
        table(["Subtotal<br>Shipping<br>Tax<br>Total", "$40.00<br>$5.00<br>$3.20<br>$48.20"]),
        table(["Subtotal<br>Shipping<br>Total", "$40.00<br>$5.00<br>$3.20<br>$48.20"]),
        stacked("Shipping $5.00", "Tax $3.20", "Total $48.20", "Your rewards", "Total $120.00"),
        stacked("Subtotal $40.00", "Shipping $5.00", "Gift card $48.20", "Tax $3.20", "Total $0.00"),
        stacked("Total $40.00", "Shipping $8.20", "Total $48.20"),
    ],
)
def test_the_total_is_the_one_that_adds_up(summary):
    assert bought(table(["Orlo Vent × 1", "$40.00"]) + summary).amount == Decimal("48.20")


def test_two_totals_that_fit_equally_leave_the_amount_empty():
    parcels = [stacked(f"Subtotal ${sum_}.00", "Tax $1.00", f"Total ${sum_ + 1}.00") for sum_ in (40, 70)]
    assert bought("".join(parcels)).amount is None


@pytest.mark.parametrize(("total", "tax"), [("$43.00", Decimal(3)), ("$40.00", None)])
def test_tax_is_a_charge_only_if_it_was_added(total, tax):
    summary = stacked("Subtotal $40.00", "Discount $5.00", "Shipping $5.00", "Tax $3.00", f"Total {total}")
    assert bought(table(["Orlo Vent × 1", "$40.00"]) + summary).charges == Charges(discount=5, tax=tax, postage=5)


@pytest.mark.parametrize("mark", ["Final sale", "This item cannot be returned."])
@pytest.mark.parametrize("both", [False, True])
def test_an_order_is_final_sale_only_when_each_item_is(mark, both):
    second = "Brisa Arc × 1" + (f"<br>{mark}" if both else "")
    notice = bought(table([f"Orlo Vent × 1<br>{mark}", "$40.00"], [second, "$9.00"], ["Total", "$49.00"]))
    assert ([item.final_sale for item in notice.items], bool(notice.final_sale_quote)) == ([True, both], both)


def test_a_mail_that_seems_all_hidden_is_still_read():
    html = f'<div style="opacity:0">{THANKS}{table(["Orlo Vent × 1", "$40.00"], ["Total", "$40.00"])}</div>'
    assert notice_of(SUBJECT, "", html=html).amount == 40


def test_a_cancellation_does_not_name_the_items_that_stay():
    cancelled = table(["Orlo Vent", "Qty: 3", "$10.00"], ["Subtotal", "$30.00"], ["Refund amount", "$30.00"])
    staying = "<p>Not affected</p>" + table(["Wool rug", "Qty: 1", "$90.00"], ["Floor lamp", "Qty: 1", "$70.00"])
    notice = notice_of("An item of order #48213 was cancelled", "", html=cancelled + staying)
    assert rows(notice) == [("Orlo Vent", None, 3, "30.00")]


def test_a_table_drawn_with_characters_is_read():
    text = "Thank you for your order!\n\n| Qty | Description | Amount |\n| 2 | Orlo Vent | $9.00 |\n\nTotal: $9.00"
    assert rows(notice_of(SUBJECT, text)) == [("Orlo Vent", None, 2, "9.00")]


@pytest.mark.parametrize("heading", ["Still to come", "Other items in your order"])
def test_a_heading_parts_the_cancelled_items_from_the_rest(heading):
    html = table(["Orlo Vent", "Qty: 1"]) + f"<p>{heading}</p>" + table(["Wool rug", "Qty: 1"])
    assert notice_of("An item of order #48213 was cancelled", "", html=html).item_names == ("Orlo Vent",)


def test_a_count_may_have_a_unit_and_instalments_are_no_item():
    items = table(["Item", "Code", "Qty"], ["Orlo Vent", "36-7741", "2 sets"])
    notice = bought(items + "<p>3x $20.00 interest-free on Visa ending in 1018</p>")
    assert rows(notice) == [("Orlo Vent", None, 2, None)]


@pytest.mark.parametrize(
    "heading", ["Still to come", "Still on its way:", "Remaining items", "Not affected", "These will ship as planned"]
)
@pytest.mark.parametrize("cancelled", ["", table(["Orlo Vent", "Qty: 1", "$10.00"])])
def test_what_is_still_to_come_is_not_cancelled(heading, cancelled):
    staying = f"<p>{heading}</p>" + table(["Wool rug", "Qty: 1", "$90.00"])
    notice = notice_of("An item of order #48213 was cancelled", "", html=cancelled + staying)
    assert (notice.item_names, notice.in_full) == (("Orlo Vent",) if cancelled else (), False)


@pytest.mark.parametrize(
    ("written", "variant"),
    [
        ("Orlo Vent (2) @ $9.50 = $19.00", None),
        ("ORL-00412 Orlo Vent (Size: M) (2) @ $9.50 = $19.00", "Size: M"),
        ("(2) Orlo Vent  $19.00", None),
        ("Orlo Vent\n2 un. x $9.50", None),
    ],
)
def test_a_count_may_be_in_brackets_or_before_its_unit(written, variant):
    notice = notice_of(SUBJECT, f"Thank you for your order!\n\n{written}\n\nSubtotal: $19.00\nTotal: $19.00")
    assert rows(notice) == [("Orlo Vent", variant, 2, "19.00")]


@pytest.mark.parametrize("charge", ["Collection charge", "Evening run", "Entrega"])
def test_a_row_among_the_charges_is_no_item(charge):
    goods = table(["Orlo Vent", "Qty: 1", "$30.00"], ["Wool rug", "Qty: 1", "$90.00"])
    sums = table(["Savings", "-$9.00"], [charge, "$1.50"], ["Total", "$112.50"])
    assert bought(goods + sums).item_names == ("Orlo Vent", "Wool rug")


@pytest.mark.parametrize("under", ["Offer applied", "Item # 7771970<br>$9.50"])
def test_what_stands_under_a_name_takes_no_price_from_it(under):
    goods = table(["Wool rug", "Qty: 1", "$90.00"], [f"Orlo Vent<br>{under}", "Qty: 2", "$19.00"])
    notice = bought(goods + table(["Total", "$109.00"]))
    assert rows(notice) == [("Wool rug", None, 1, "90.00"), ("Orlo Vent", None, 2, "19.00")]


def test_a_saving_beside_a_price_is_no_price():
    notice = bought(stacked("Wool rug", "Qty 1", "$90.00 Saved $20.00") + table(["Total", "$90.00"]))
    assert rows(notice) == [("Wool rug", None, 1, "90.00")]


def test_a_name_goes_on_under_its_brand_as_its_siblings_does():
    goods = table(["Cap Bay<br>Night Mist", "Qty: 1", "$22.00"], ["Alder<br>Wool rug", "Qty: 1", "$90.00"])
    assert bought(goods).item_names == ("Cap Bay Night Mist", "Alder Wool rug")


@pytest.mark.parametrize("last", ["ご注文金額 4,760 円", "合計 3 点 4,760 円"])
def test_a_counted_total_is_an_items_unless_it_is_the_last(last):
    goods = "・静音マウス\n  合計 1 点 2,980 円\n・充電池パック\n  合計 2 点 1,780 円\n・配達料金： 0 円"
    notice = notice_of("ご注文ありがとうございます", f"ご注文番号 7441882\n\n{goods}\n\n{last}")
    assert (rows(notice), notice.amount) == (
        [("静音マウス", None, 1, "2980.00"), ("充電池パック", None, 2, "1780.00")],
        4760,
    )


def test_a_pickup_place_is_no_item():
    text = "Your package is ready for pickup.\n\nThe Linden Court Hub\n\nThe locker is on level 1."
    assert notice_of("You have a package to pick up", text).items == ()
