"""No error in a background task is lost, and no task outlives its supervisor."""

import asyncio
from contextlib import suppress

import pytest

from p2p_sequence.tasks import Tasks


@pytest.fixture
def tasks(world):
    return Tasks()


async def forever(on_the_way_out=lambda: None):
    try:
        await asyncio.Event().wait()
    finally:
        await asyncio.sleep(1)
        on_the_way_out()


def fail(message):
    raise RuntimeError(message)


async def fail_soon(message):
    await asyncio.sleep(1)
    fail(message)


async def test_the_first_job_to_end_stops_the_rest_and_waits_for_them(tasks):
    stopped = []
    tasks.spawn(forever(lambda: stopped.append("task")))
    await tasks.run(asyncio.sleep(1), forever(lambda: stopped.append("job")))
    assert sorted(stopped) == ["job", "task"]


async def test_a_task_that_ends_or_is_cancelled_stops_nothing(tasks):
    async def job():
        tasks.spawn(asyncio.sleep(0))
        tasks.spawn(asyncio.sleep(60)).cancel()
        await asyncio.sleep(5)
        finished.append("job")

    finished = []
    await tasks.run(job())
    assert finished == ["job"]


async def test_the_first_error_in_any_task_is_raised(tasks):
    tasks.spawn(fail_soon("first"))
    with pytest.raises(RuntimeError, match="first"):
        await tasks.run(forever(lambda: fail("second")))


async def test_an_error_from_before_the_run_is_raised(tasks):
    await asyncio.wait([tasks.spawn(fail_soon("early"))])
    with pytest.raises(RuntimeError, match="early"):
        await tasks.run(forever())


async def test_an_error_on_the_way_out_is_raised(tasks):
    tasks.spawn(forever(lambda: fail("late")))
    with pytest.raises(RuntimeError, match="late"):
        await tasks.run(asyncio.sleep(1))


async def test_a_task_that_is_spawned_on_the_way_out_is_stopped_too(tasks):
    late = []
    tasks.spawn(forever(lambda: late.append(tasks.spawn(asyncio.sleep(60)))))
    await tasks.run(asyncio.sleep(1))
    assert [task.cancelled() for task in late] == [True]


async def test_cancelling_the_run_stops_every_task_first(tasks):
    stopped = []
    running = asyncio.create_task(tasks.run(forever(lambda: stopped.append("job"))))
    await asyncio.sleep(1)
    running.cancel()
    with suppress(asyncio.CancelledError):
        await running
    assert (running.cancelled(), stopped) == (True, ["job"])
