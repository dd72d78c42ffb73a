from decimal import Decimal

import pytest

from tests.reading.helpers import RECEIPT, notice_of, table

SUBJECT = "Order #48213 confirmed"
ORDER = table(["Stock pot x 1", "$74.00"], ["Total", "$74.00"])


@pytest.mark.parametrize("plain", ["", "View this mail in a browser."])
def test_pictures_with_long_links_do_not_hide_the_text(plain):
    picture = f'<a href="https://click.aldergoods.example/{"x" * 1500}"><img src="logo.png"></a>'
    notice = notice_of(SUBJECT, plain, html=picture * 4 + ORDER)
    assert (notice.item_names, notice.amount) == (("Stock pot",), Decimal("74.00"))


@pytest.mark.parametrize("html", ['<img src="receipt.png">', "<p>View online: https://aldergoods.example/1</p>"])
def test_the_plain_part_is_read_when_the_html_is_a_stub(html):
    assert notice_of(SUBJECT, RECEIPT, html=html).amount == Decimal("120.00")
