import pytest

from tests.courier.stand_in import DEPOT, HOME


@pytest.fixture
def code(uber, house):
    """Of an order that can be picked up."""
    house.do(f"{HOME}\n{DEPOT}")
    return house.buy()
