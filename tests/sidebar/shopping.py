"""The mails of an order that goes back in parts."""

from tests.mails import mail
from tests.worker.helpers import day

PORTAL = "https://aldergoods.example/returns/start"
_ORDER = f"""Thank you for your order!

Order #55012

Linen shirt x 1  $40.00
Blue / M

Linen shirt x 1  $40.00
Blue / L

Wide pants x 1  $70.00

Wool socks x 3  $30.00

Total: $180.00

Start a return: {PORTAL}
"""


def wardrobe(left=4):
    return mail("Order #55012 confirmed", f"{_ORDER}\nReturn by {day(left):%B %d, %Y}.\n", on=day(-25))


def unclear_return():
    text = "We have received part of your return for order #55012.\n"
    return mail("We have received your partial return for order #55012", text, on=day(-1))


def credit(order_id):
    text = (
        f"We have refunded your return for order #{order_id} as $120.00 in store credit.\n"
        f"Your store credit expires on {day(90):%B %d, %Y}.\n"
    )
    return mail(f"Your refund for order #{order_id}", text, on=day(-1))
