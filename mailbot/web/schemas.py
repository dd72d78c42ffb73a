"""What the public routes take and give. Fields may be added, but never renamed or removed."""

from datetime import date, datetime
from decimal import Decimal

from pydantic import BaseModel, Field

from mailbot.domain.card import Event, MailRef, PublicCard, Refund, Status
from mailbot.web.worker_state import WorkerState


class OrderList(BaseModel):
    orders: list[PublicCard]


class OrderDetail(PublicCard):
    """An order with its history."""

    timeline: tuple[Event, ...]
    mails: tuple[MailRef, ...]
    refund: Refund
    snoozed_until: date | None


class Commands(BaseModel):
    text: str = Field(description="Reply commands, one on each line.", examples=["returned 123-456"])


class CommandResult(BaseModel):
    line: str
    done: bool
    message: str
    undo: str | None = Field(description="The command that takes it back.")
    suggestion: str | None = Field(description="The nearest command to a line that was not understood.")
    draft: str | None = Field(description="A `mailto:` link to a shop, for the user to send.")
    details: list[str] = Field(description="Lines under the message, such as how to return.")
    orders: list[PublicCard] = Field(description="As they are afterwards, or the candidates when several fit.")


class CommandAnswer(BaseModel):
    ok: bool = Field(description="Whether every line was carried out.")
    text: str = Field(description="The whole answer, as `mailbot do` prints it.")
    results: list[CommandResult]


class Money(BaseModel):
    """Sums by ISO 4217 code. An unknown currency has the empty code."""

    returnable: dict[str, Decimal]
    refunded: dict[str, Decimal]
    awaited: dict[str, Decimal]


class Health(BaseModel):
    ok: bool
    worker: WorkerState


class AccountStatus(BaseModel):
    account: str | None
    worker: WorkerState
    last_scan: datetime | None
    problems: list[str]
    orders: dict[Status, int]
    urgent: int = Field(description="How many orders are alertable and expiring.")
    money: Money


class Refusal(BaseModel):
    detail: str = Field(description="The cause and the next step.")
