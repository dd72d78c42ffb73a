"""Encrypting what `login` saves."""

import base64
import hashlib
import secrets

from filelock import FileLock

from mailbot.errors import MailbotError
from mailbot.settings import Settings
from mailbot.store.drafts import draft_of

KEY_FILE = "secret.key"
_EMPTY = ""  # release 0.1.0 sealed logins with it once a full disk had left the key file empty


class WrongKeyError(MailbotError):
    def __init__(self) -> None:
        super().__init__(
            f"The saved login cannot be decrypted: bring back its MAILBOT_SECRET_KEY or {KEY_FILE}, "
            "or run `mailbot login` again."
        )


def seal(text: str, settings: Settings) -> str:
    from cryptography.fernet import Fernet

    return Fernet(_key(_secret(settings) or _new_secret(settings))).encrypt(text.encode()).decode()


def unseal(sealed: str, settings: Settings) -> str:
    if (text := _opened(sealed, _secret(settings)) or _opened(sealed, _EMPTY)) is None:
        raise WrongKeyError
    return text


def has_empty_key(sealed: str) -> bool:
    """Whether anyone could decrypt it, so that it has to be sealed again."""
    return _opened(sealed, _EMPTY) is not None


def _opened(sealed: str, secret: str) -> str | None:
    from cryptography.fernet import Fernet, InvalidToken

    try:
        return Fernet(_key(secret)).decrypt(sealed).decode()
    except InvalidToken:
        return None


def _key(secret: str) -> bytes:
    """Any text serves as MAILBOT_SECRET_KEY, the key file's content included."""
    return base64.urlsafe_b64encode(hashlib.sha256(secret.encode()).digest())


def _secret(settings: Settings) -> str:
    if settings.secret_key and (given := settings.secret_key.get_secret_value().strip()):
        return given
    path = settings.home / KEY_FILE
    return path.read_text().strip() if path.exists() else _EMPTY


def _new_secret(settings: Settings) -> str:
    path = settings.home / KEY_FILE
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(f"{path}.lock", mode=0o600):
        if not _secret(settings):
            with draft_of(path) as draft:
                draft.write_text(secrets.token_urlsafe(32))
    return _secret(settings)
