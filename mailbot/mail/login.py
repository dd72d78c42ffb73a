"""What it takes to get into a mailbox: a trusted certificate, and a password or an access token."""

import ssl
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import ClassVar, TypeVar

from mailbot.mail.faults import LoginRefusedError, Protocol, SetupError
from mailbot.settings import Settings

Session = TypeVar("Session")

CONNECT_SECONDS = 15
ANSWER_SECONDS = 30


class Login(ABC):
    name: ClassVar[str]  # as `doctor` shows it
    is_oauth: ClassVar[bool]

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.username = settings.username or settings.address or ""

    @abstractmethod
    def secrets(self) -> Iterator[str]:
        """The password or token, and then any other that is worth a try."""

    @abstractmethod
    def refusal(self, protocol: Protocol, server: str) -> LoginRefusedError:
        """What to do when the server takes none of them."""

    @abstractmethod
    def end(self) -> str:
        """Revokes the access where that can be done from here, and says what is left to the user."""

    @cached_property
    def tls(self) -> ssl.SSLContext:
        try:
            return ssl.create_default_context(cafile=self.settings.ca_file)
        except OSError as error:
            raise SetupError(
                f"No certificate can be read from {self.settings.ca_file}: set MAILBOT_CA_FILE to a PEM file."
            ) from error

    def attempt(self, sign_in: Callable[[str], Session]) -> Session:
        refusal = LoginRefusedError("No mailbox is connected: run `mailbot login`.")
        for secret in self.secrets():
            try:
                return sign_in(secret)
            except LoginRefusedError as error:
                refusal = error
        raise refusal
