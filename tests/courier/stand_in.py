"""The sandbox's Uber, with a clock that can be moved and calls that can be made to fail."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from mailbot.sandbox.uber import RefusalError, SandboxUber
from mailbot.sandbox.uber_server import serving_uber

HOME = "place home: 12 Oak St, Springfield, IL 62704, US, +1 217 555 0142"
DEPOT = "place depot: 400 Main St, Springfield, IL 62701, US, +1 217 555 0177"
QUOTE, BOOK, LIST = "POST .*/delivery_quotes", "POST .*/deliveries", "GET .*/deliveries"
FOLLOW, CANCEL = r"GET .*/deliveries/\w+", "POST .*/cancel"


class FaultyUber(SandboxUber):
    def __init__(self):
        super().__init__(clock=lambda: datetime.now(UTC) + self.ahead)
        self.ahead, self.calls, self.faults = timedelta(), [], []

    def before(self, call, fault):
        self.faults.append((call, "before", fault))

    def after(self, call, fault):
        """Once the call has had its effect, and before its answer."""
        self.faults.append((call, "after", fault))

    def answer(self, method, path, token, values):
        self.calls.append((call := f"{method} {path}", values))
        self._strike(call, "before")
        answer = super().answer(method, path, token, values)
        self._strike(call, "after")
        return answer

    def count(self, pattern):
        return sum(bool(re.fullmatch(pattern, call)) for call, _ in self.calls)

    def reach(self, status):
        self.deliveries[-1]["status"] = status

    def _strike(self, call, moment):
        for each in self.faults:
            if re.fullmatch(each[0], call) and each[1] == moment:
                self.faults.remove(each)
                return each[2]()
        return None


def hang_up():
    raise ConnectionError


def refusal(status, code, **metadata):
    def refuse():
        raise RefusalError(status, code, **metadata)

    return refuse


def confirmation_in(text):
    return re.search(r"confirm [A-Z0-9]{6}\b", text)[0]


@pytest.fixture
def uber(home, monkeypatch):
    """Ask for it before `account`, which reads the settings."""
    with serving_uber(stand_in := FaultyUber()) as settings:
        for name, value in settings.items():
            monkeypatch.setenv(f"MAILBOT_{name.upper()}", value)
        yield stand_in
