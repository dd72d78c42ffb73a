"""A mail as it was fetched from a server or read from a file."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Message:
    content: bytes
    received: datetime
