import pytest

from tests.conversation.household import Household


@pytest.fixture
def house(account):
    return Household(account)
