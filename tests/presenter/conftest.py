from contextlib import AsyncExitStack

import pytest

from tests.presenter.fake_launcher import fake_evening, running


@pytest.fixture
async def begin():
    """Starts an evening over the fake, and gives it with its launcher. Its task is `.task`."""
    async with AsyncExitStack() as stack:

        async def start(*arguments, **more):
            evening, launcher = fake_evening(*arguments, **more)
            launcher.task = await stack.enter_async_context(running(evening))
            return evening, launcher

        yield start
