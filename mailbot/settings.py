"""Settings, from MAILBOT_* variables and from settings.env in the data folder."""

import os
from datetime import time
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import platformdirs
import tzlocal
from dotenv import dotenv_values
from pydantic import AliasChoices, Field, HttpUrl, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from mailbot.clock import parse_time_of_day, proper_zone_name
from mailbot.countries import country_code, country_of_zone
from mailbot.errors import MailbotError

SETTINGS_FILE = "settings.env"

CREDENTIALS = frozenset(
    {"password", "oauth_client_id", "oauth_client_secret", "oauth_refresh_token", "microsoft_client_id"}
)
# What belongs to one mailbox and must never be used for another.
CONNECTION = CREDENTIALS | {
    *("username", "oauth_token_url", "microsoft_authority", "ca_file", "authserv_id"),
    *("imap_host", "imap_port", "imap_starttls", "smtp_host", "smtp_port"),
}

# Whose Authentication-Results to trust, by the end of the IMAP host. Microsoft's name no server.
_AUTHSERV_IDS = {
    ".office365.com": "outlook",
    ".outlook.com": "outlook",
    ".me.com": "icloud.com",
    ".fastmail.com": "messagingengine.com",
}

Port = Annotated[int, Field(ge=1, le=65535)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="MAILBOT_",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        str_strip_whitespace=True,
    )

    home: Path

    address: str | None = None
    username: str | None = None
    password: SecretStr | None = None
    oauth_client_id: str | None = None
    oauth_client_secret: SecretStr | None = None
    oauth_refresh_token: SecretStr | None = None
    oauth_token_url: str = "https://oauth2.googleapis.com/token"
    microsoft_client_id: str | None = None
    microsoft_authority: str = "https://login.microsoftonline.com/common"
    imap_host: str = "imap.gmail.com"
    imap_port: Port = 993
    imap_starttls: bool = False
    smtp_host: str = "smtp.gmail.com"
    smtp_port: Port = 587
    ca_file: Path | None = None
    authserv_id: str | None = None

    timezone: str | None = None
    country: str | None = None
    digest_time: time = time(8)
    backfill_days: int = Field(120, ge=1, le=36500)
    use_catalog: bool = True
    default_window_days: int | None = Field(None, ge=1, le=3650)

    gemini_api_key: SecretStr | None = None
    gemini_model: str = "gemini-3.5-flash-lite"
    gemini_base_url: str = "https://generativelanguage.googleapis.com"
    gemini_timeout: float = Field(20, gt=0, le=600)  # seconds
    gemini_daily_calls: int = Field(500, ge=0)
    llm_base_url: str | None = None
    llm_model: str | None = None
    llm_api_key: SecretStr | None = None
    llm_timeout: float = Field(180, gt=0, le=3600)  # seconds; the first call waits for the model to load
    llm_daily_calls: int | None = Field(None, ge=0)

    uber_client_id: str | None = None
    uber_client_secret: SecretStr | None = None
    uber_customer_id: str | None = None
    uber_api_url: str = "https://api.uber.com"
    uber_token_url: str = "https://auth.uber.com/oauth/v2/token"

    secret_key: SecretStr | None = None
    database_url: SecretStr | None = Field(None, validation_alias=AliasChoices("MAILBOT_DATABASE_URL", "DATABASE_URL"))

    host: str = "127.0.0.1"
    port: int = Field(8642, ge=0, le=65535, validation_alias=AliasChoices("MAILBOT_PORT", "PORT"))
    public_url: str | None = None
    api_token: SecretStr | None = None

    @field_validator("address")
    @classmethod
    def _plain_address(cls, text: str | None) -> str | None:
        return text and plain_address(text)

    @field_validator("microsoft_authority")
    @classmethod
    def _https_with_tenant(cls, url: str) -> str:
        if not (url := url.rstrip("/")).startswith("https://") or url.count("/") < 3:
            raise ValueError("write an https address with a tenant, such as https://login.microsoftonline.com/common")
        return url

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, text: str | None) -> str | None:
        try:
            return text and ZoneInfo(text).key
        except (ZoneInfoNotFoundError, ValueError, OSError):
            return proper_zone_name(text or "")

    @field_validator("country")
    @classmethod
    def _known_country(cls, text: str | None) -> str | None:
        return text and country_code(text)

    @field_validator("digest_time", mode="before")
    @classmethod
    def _time_of_day(cls, value: object) -> object:
        return parse_time_of_day(value) if isinstance(value, str) else value

    @field_validator("ca_file")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().absolute()

    @field_validator("llm_base_url")
    @classmethod
    def _api_root(cls, text: str | None) -> str | None:
        """Servers show their address bare, with /v1, or with the whole path of the chat."""
        if not text:
            return None
        try:
            url = HttpUrl(text)
        except ValidationError:
            raise ValueError("write the server's whole address, such as http://127.0.0.1:11434/v1") from None
        if url.username or url.password or url.query or url.fragment:
            raise ValueError("write the address alone, and put a key into MAILBOT_LLM_API_KEY")
        root = str(url).rstrip("/").removesuffix("/chat/completions")
        return f"{root}/v1" if url.path == "/" else root

    @property
    def uses_model(self) -> bool:
        return bool(self.llm_base_url or self.gemini_api_key)

    @property
    def zone(self) -> ZoneInfo:
        try:
            return ZoneInfo(self.timezone) if self.timezone else tzlocal.get_localzone()
        except (ZoneInfoNotFoundError, ValueError) as error:
            raise MailbotError(
                "This machine's time zone is unknown: set MAILBOT_TIMEZONE, say to Europe/Berlin."
            ) from error

    @property
    def home_country(self) -> str | None:
        return self.country or country_of_zone(str(self.zone))

    @property
    def trusted_authserv_id(self) -> str:
        by_host = (name for host, name in _AUTHSERV_IDS.items() if self.imap_host.lower().endswith(host))
        return self.authserv_id or next(by_host, "mx.google.com")

    @property
    def courier_credentials_set(self) -> dict[str, bool]:
        names = ("uber_client_id", "uber_client_secret", "uber_customer_id")
        return {f"MAILBOT_{name.upper()}": bool(getattr(self, name)) for name in names}

    @property
    def has_courier(self) -> bool:
        return all(self.courier_credentials_set.values())

    @property
    def has_credentials(self) -> bool:
        return bool(self.password or self.oauth_refresh_token or self.microsoft_client_id)


def plain_address(text: str) -> str:
    """A mail address in lower case. Raises ValueError if it is not one."""
    address = text.strip().lower()
    name, _, domain = address.partition("@")
    if not name or not domain or "@" in domain or any(sign.isspace() or sign in '<>,;"' for sign in address):
        raise ValueError("write one mail address, such as you@gmail.com")
    return address


def load_settings() -> Settings:
    home = Path(os.environ.get("MAILBOT_HOME") or platformdirs.user_data_path("mailbot")).expanduser().absolute()
    try:
        return Settings(home=home, _env_file=home / SETTINGS_FILE)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0]).upper()
        name = name if name.startswith("MAILBOT_") or name == "PORT" else f"MAILBOT_{name}"
        advice = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        raise MailbotError(f"{name} cannot be {first['input']!r}: {advice}.") from error
    except UnicodeDecodeError as error:
        raise MailbotError(f"{home / SETTINGS_FILE} is not UTF-8 text: save it again as UTF-8.") from error


def unknown_settings(settings: Settings) -> list[str]:
    given = {
        name.upper() for name in [*os.environ, *dotenv_values(settings.home / SETTINGS_FILE, encoding="utf-8-sig")]
    }
    known = {f"MAILBOT_{name.upper()}" for name in Settings.model_fields}
    return sorted(name for name in given - known if name.startswith("MAILBOT_"))
