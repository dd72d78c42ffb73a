"""What came of a text's commands, line by line."""

from dataclasses import dataclass
from enum import StrEnum

from mailbot.domain.card import Card
from mailbot.views.card import Button, Link


class Display(StrEnum):
    """What is shown under a result's message."""

    ROWS = "rows"  # a line for each of its cards
    ITEMS = "items"  # and under it a line for each item
    FULL = "full"  # its card with all the evidence
    HELP = "help"


@dataclass(frozen=True)
class Result:
    message: str
    cards: tuple[Card, ...] = ()  # as they are afterwards, or the candidates when several fit
    undo: str | None = None  # the command that takes it back
    display: Display = Display.ROWS
    done: bool = True
    suggestion: str | None = None  # the nearest command to a line that was not understood
    draft: str | None = None  # a mailto: link, for the user to send
    details: tuple[str, ...] = ()  # lines under the message
    links: tuple[Link, ...] = ()
    choices: tuple[Button, ...] = ()  # the commands that a doubtful line may have meant
    line: str = ""
    job: str | None = None  # the code of a courier's job, whose outcome the result has yet to tell


@dataclass(frozen=True)
class Answer:
    results: tuple[Result, ...]
    text: str  # all of it, fit for a terminal

    @property
    def ok(self) -> bool:
        return all(result.done for result in self.results)


def changed_result(message: str, cards: tuple[Card, ...]) -> Result:
    return Result(message, cards, undo=f"undo {', '.join(card.code for card in cards)}".strip())
