import pytest

from tests.e2e.players import Evening


@pytest.fixture
def evening(tmp_path):
    evening = Evening(tmp_path)
    with evening.resources:
        yield evening
