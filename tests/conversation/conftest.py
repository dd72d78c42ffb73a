"""Orders made straight from facts, and a stand-in for the worker's sending step."""

import pytest

from tests.conversation.household import Household


@pytest.fixture
def house(account):
    return Household(account)
