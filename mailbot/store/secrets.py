"""Encrypting what `login` saves."""

import base64
import hashlib
import os
import secrets

from mailbot.errors import MailbotError
from mailbot.settings import Settings

KEY_FILE = "secret.key"


class WrongKeyError(MailbotError):
    def __init__(self) -> None:
        super().__init__(
            f"The saved login cannot be decrypted: bring back its MAILBOT_SECRET_KEY or {KEY_FILE}, "
            "or run `mailbot login` again."
        )


def seal(text: str, settings: Settings) -> str:
    from cryptography.fernet import Fernet

    return Fernet(_key(settings)).encrypt(text.encode()).decode()


def unseal(sealed: str, settings: Settings) -> str:
    from cryptography.fernet import Fernet, InvalidToken

    try:
        return Fernet(_key(settings)).decrypt(sealed).decode()
    except InvalidToken as error:
        raise WrongKeyError from error


def _key(settings: Settings) -> bytes:
    """Any text serves as MAILBOT_SECRET_KEY, the key file's content included."""
    secret = settings.secret_key.get_secret_value() if settings.secret_key else _key_file_text(settings)
    return base64.urlsafe_b64encode(hashlib.sha256(secret.strip().encode()).digest())


def _key_file_text(settings: Settings) -> str:
    path = settings.home / KEY_FILE
    if not path.exists():
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            file.write(secrets.token_urlsafe(32))
    return path.read_text()
