"""The user's places and the courier's token, both encrypted. Under another key they count as not saved."""

from contextlib import suppress
from datetime import datetime

from pydantic import Field, TypeAdapter
from sqlalchemy import Column, Table, Text, select

from mailbot.domain.pickup import Place
from mailbot.domain.value import Value
from mailbot.settings import Settings
from mailbot.store.database import Database
from mailbot.store.secrets import WrongKeyError, seal, unseal
from mailbot.store.tables import account_id, metadata

courier_secrets = Table(
    "courier_secrets",
    metadata,
    account_id(),
    Column("name", Text, primary_key=True),
    Column("sealed", Text, nullable=False),
)


class Token(Value):
    text: str = Field(repr=False)
    issued_for: str  # a hash of the credentials
    expires_at: datetime


class CourierSecrets:
    def __init__(self, database: Database, account_id: int, settings: Settings) -> None:
        self._database, self._account_id, self._settings = database, account_id, settings

    def places(self) -> dict[str, Place]:
        """By name, in lower case."""
        return TypeAdapter(dict[str, Place]).validate_json(self._read("places") or "{}")

    def save_places(self, places: dict[str, Place]) -> None:
        self._write("places", TypeAdapter(dict[str, Place]).dump_json(places).decode())

    def token(self) -> Token | None:
        return Token.model_validate_json(text) if (text := self._read("token")) else None

    def save_token(self, token: Token) -> None:
        self._write("token", token.model_dump_json())

    def _read(self, name: str) -> str | None:
        query = select(courier_secrets.c.sealed).filter_by(account_id=self._account_id, name=name)
        with self._database.reading() as connection, suppress(WrongKeyError):
            return unseal(sealed, self._settings) if (sealed := connection.scalar(query)) else None
        return None

    def _write(self, name: str, text: str) -> None:
        row = {"account_id": self._account_id, "name": name, "sealed": seal(text, self._settings)}
        self._database.upsert(courier_secrets, [row])
