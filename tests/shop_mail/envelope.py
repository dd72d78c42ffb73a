"""A mail's bytes. Written out here, since the `email` package takes longer to encode one than the reader to read it."""

import base64
import binascii
from email.header import Header
from email.utils import format_datetime

from tests.mails import OWNER

_BOUNDARY = "=_part"
_ENCODERS = {"quoted-printable": binascii.b2a_qp, "base64": base64.encodebytes}


def envelope(sender, subject, sent, html, plain=None, *, reply_to=None, encoding="quoted-printable"):
    content = _part("html", html, encoding)
    if plain:
        parts = "".join(f"--{_BOUNDARY}\n{part}\n" for part in (_part("plain", plain, encoding), content))
        content = f'Content-Type: multipart/alternative; boundary="{_BOUNDARY}"\n\n{parts}--{_BOUNDARY}--\n'
    headers = {
        "From": sender,
        "Reply-To": reply_to,
        "To": OWNER,
        "Subject": Header(subject).encode(),
        "Date": format_datetime(sent),
        "Message-ID": f"<{sent.timestamp()}.{binascii.crc32(html.encode())}@mail.example>",
        "MIME-Version": "1.0",
    }
    return ("".join(f"{name}: {value}\n" for name, value in headers.items() if value) + content).encode()


def _part(subtype, text, encoding):
    header = f"Content-Type: text/{subtype}; charset=utf-8\nContent-Transfer-Encoding: {encoding}\n\n"
    return header + _ENCODERS[encoding](text.encode()).decode()
