import pytest


@pytest.fixture
def begin(town):
    return town.begin
