"""The base of every record."""

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    """An immutable record that round-trips through JSON."""

    model_config = ConfigDict(frozen=True)
