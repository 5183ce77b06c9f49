import asyncio
import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from p2p_sequence.language import ENGLISH, languages, set_computers_language
from tests.language import made_up
from tests.memory.machines import SimulatedLoop
from tests.memory.world import World
from tests.presenter.evenings import Town

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# For the commands that tests run, whatever this computer's language is.
os.environ["LANGUAGE"] = ENGLISH


def pytest_collection_finish():
    """All that has been imported stays, and looking through it again and again is slow."""
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_asyncio_loop_factories(item):
    if "world" in item.fixturenames:
        return {"simulated": SimulatedLoop}
    return {"real": asyncio.new_event_loop}


@pytest.fixture(autouse=True)
def in_english():
    yield
    set_computers_language(ENGLISH)


@pytest.fixture
def made_up_language(tmp_path_factory):
    """Its tag, while there is a catalogue for it. See `tests/language/made_up.py`."""
    with made_up.installed(tmp_path_factory.getbasetemp()) as tag:
        yield tag


@pytest.fixture(
    params=[*(pytest.param(tag, marks=pytest.mark.slow) for tag in languages()[1:]), "made up"]
)
def foreign(request):
    """The tag of each language but English, and of a made-up one with longer words."""
    is_real = request.param != "made up"
    return request.param if is_real else request.getfixturevalue("made_up_language")


@pytest.fixture
async def world(tmp_path):
    """Asking for it puts the test on the simulated loop. See `tests/memory/world.py`."""
    with World(asyncio.get_running_loop(), tmp_path, lag=0.002).in_place() as made:
        yield made
    assert made.stray_errors == []


@pytest.fixture
async def real_time_world(tmp_path):
    with World(asyncio.get_running_loop(), tmp_path, lag=0).in_place() as made:
        yield made
    assert made.stray_errors == []


@pytest.fixture
async def town(world):
    """Real evenings, in simulated time. See `tests/presenter/evenings.py`."""
    async with Town(world) as made:
        yield made


@pytest.fixture
async def real_time_town(real_time_world):
    async with Town(real_time_world) as made:
        yield made
