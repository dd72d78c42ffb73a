"""A mail's MIME parts as IMAP numbers and describes them."""

from email.message import Message
from email.policy import compat32
from email.utils import collapse_rfc2231_value
from typing import cast

from mailbot.sandbox.wire import quoted

_AS_RECEIVED = compat32.clone(linesep="\r\n", max_line_length=None, mangle_from_=False)


def part_section(message: Message, name: str) -> bytes:
    """`1.2` is that part's body, and `1.2.MIME` its header."""
    for number in name.removesuffix(".MIME").split("."):
        message = (_children(message) or [message])[int(number) - 1]
    header, body = _halves(message)
    return header if name.endswith(".MIME") else body


def body_structure(part: Message) -> str:
    """As on Gmail, an attached mail is one opaque part."""
    subtype, parameters = quoted(part.get_content_subtype().upper()), _parameters(part, "content-type")
    disposition = part.get_content_disposition()
    placing = f"({quoted(disposition.upper())} {_parameters(part, 'content-disposition')})" if disposition else "NIL"
    if children := _children(part):
        return f"({''.join(map(body_structure, children))} {subtype} {parameters} {placing} NIL)"
    kind, (_, body) = part.get_content_maintype().upper(), _halves(part)
    encoding = quoted(part.get("Content-Transfer-Encoding", "7bit").upper())
    size = f"{len(body)} {len(body.splitlines())}" if kind == "TEXT" else len(body)
    return f"({quoted(kind)} {subtype} {parameters} NIL NIL {encoding} {size} NIL {placing} NIL)"


def _children(part: Message) -> list[Message]:
    is_container = part.is_multipart() and part.get_content_maintype() == "multipart"
    return cast(list[Message], part.get_payload()) if is_container else []


def _halves(part: Message) -> tuple[bytes, bytes]:
    header, blank_line, body = part.as_bytes(policy=_AS_RECEIVED).partition(b"\r\n\r\n" if part.keys() else b"\r\n")
    return header + blank_line, body


def _parameters(part: Message, header: str) -> str:
    pairs = part.get_params([], header)[1:]
    listed = " ".join(f"{quoted(name.upper())} {quoted(collapse_rfc2231_value(value))}" for name, value in pairs)
    return f"({listed})" if listed else "NIL"
