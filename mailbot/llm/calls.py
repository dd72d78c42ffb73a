"""What a call to either back end gives, or raises."""

from dataclasses import dataclass

from mailbot.errors import MailbotError
from mailbot.llm.questions import ModelAnswer

MAX_OUTPUT_TOKENS = 2048  # a model that thinks first spends them on that too


@dataclass(frozen=True)
class Unusable:
    """This one question got no answer worth keeping. The next may."""

    cause: str


@dataclass(frozen=True)
class ModelReply:
    answer: ModelAnswer | Unusable
    input_tokens: int = 0
    output_tokens: int = 0


class CallError(MailbotError):
    """No question can be answered for now. The message is the cause, in words that hold nothing of the request."""

    def __init__(
        self, cause: str, *, may_retry: bool = False, delay: float = 0, needs_user: bool = False, is_free: bool = False
    ) -> None:
        """`is_free` says that the model never got to work, so the call is not taken from the budget."""
        super().__init__(cause)
        self.may_retry, self.delay, self.needs_user, self.is_free = may_retry, delay, needs_user, is_free
