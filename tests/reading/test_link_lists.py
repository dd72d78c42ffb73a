"""What matters in a long list of links is still read."""

from mailbot.reading.reader import examine
from tests import mails
from tests.reading.helpers import SENT, ZONE, read, table

RECEIPT = "<h1>Thank you for your order!</h1><p>Order #48213</p>" + table(
    ["Wool jacket x 1", "$120.00"], ["Total", "$120.00"]
)


def among_adverts(text, url="https://aldergoods.example/page"):
    adverts = [[f'<a href="https://aldergoods.example/{n}">Autumn colours, look {n}</a>'] for n in range(100)]
    html = RECEIPT + table(*adverts[:50], [f'<a href="{url}">{text}</a>'], *adverts[50:])
    return examine(mails.mail("Order #48213 confirmed", "", on=SENT, html=html), ZONE, mails.noon(SENT))


def test_most_of_the_adverts_are_left_out():
    assert len(among_adverts("Meet the makers").document.lines) < 35


def test_a_window_among_them_is_read():
    (notice,) = among_adverts("Free returns within 30 days of delivery").reading.notices
    assert [window.days for window in notice.windows] == [30]


def test_the_policys_link_among_them_is_found():
    (notice,) = among_adverts("Return policy", "https://aldergoods.example/p7").reading.notices
    assert notice.policy_link == "https://aldergoods.example/p7"


def test_a_row_with_a_price_or_a_long_number_stays_between_its_neighbours():
    for text in ("Wool scarf $35.00", mails.TRACKING):
        assert f"look 49\n{text}\nAutumn colours, look 50" in among_adverts(text).document.text


def test_items_whose_every_fact_is_a_link_are_all_read():
    facts = [fact for n in range(12) for fact in (f"Wool jacket {chr(65 + n)}", "Colour: Navy", "Size: M", "$10.00")]
    rows = [[f'<a href="https://aldergoods.example/p">{fact}</a>'] for fact in facts]
    html = "<p>Thank you for your order #48213</p>" + table(*rows, ["Total", "$120.00"])
    (notice,) = read(mails.mail("Order #48213 confirmed", "", on=SENT, html=html)).notices
    assert notice.item_names == tuple(facts[::4])
