"""Small invented mails for tests."""

from datetime import UTC, date, datetime, time
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid

OWNER = "sam@example.com"
SHOP = "Alder Goods <orders@aldergoods.example>"
POLICY = "You can return any item within 30 days of delivery."
TRACKING = "1Z999AA10123456784"


def noon(day):
    """Midday in New York, the tests' zone, and the same day in Europe."""
    return datetime.combine(date.fromisoformat(str(day)), time(17), UTC)


def mail(subject, text, *, on, sender=SHOP, html=None, headers=None):
    message = EmailMessage()
    own = {"From": sender, "To": OWNER, "Subject": subject, "Date": format_datetime(noon(on))}
    for name, value in (own | {"Message-ID": make_msgid(domain="mail.example")} | (headers or {})).items():
        if value is not None:
            message[name] = value
    message.set_content(text)
    if html:
        message.add_alternative(html, subtype="html")
    return message.as_bytes()


def confirmation(order_id="48213", *, on, item="Wool jacket", total="$120.00", policy=POLICY, **options):
    number = f"Order #{order_id}" if order_id else "Order"
    text = f"Thank you for your order!\n\n{number}\n\n{item} x 1  {total}\nTotal: {total}\n\n{policy}\n"
    return mail(f"{number} confirmed", text, on=on, **options)


def shipping(order_id="48213", *, on, tracking=TRACKING, more="", **options):
    return _parcel_news("has shipped", order_id, tracking, more, on=on, **options)


def delivery(order_id="48213", *, on, tracking=None, more="", **options):
    return _parcel_news("has been delivered", order_id, tracking, more, on=on, **options)


def refund(order_id="48213", *, on, total="$120.00", **options):
    text = f"We have issued a refund of {total} for order #{order_id}.\n"
    return mail(f"Your refund for order #{order_id}", text, on=on, **options)


def _parcel_news(news, order_id, tracking, more, **options):
    headline = f"Your order #{order_id} {news}" if order_id else f"Your order {news}"
    number = f"UPS tracking number: {tracking}\n" if tracking else ""
    return mail(headline, f"{headline}.\n\n{number}\n{more}\n", **options)
