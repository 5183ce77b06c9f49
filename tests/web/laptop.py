"""Ada's laptop: a real evening and a real server, in the test's own process.

The pages are served on real sockets, and so in real time. Other computers are on the LAN in memory.
"""

import asyncio
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from p2p_sequence.presenter.viewer import OWNER
from p2p_sequence.web.server import serve
from tests.memory.world import World
from tests.presenter.evenings import Town

LIMIT = 120


async def on_loopback(evening, kept, **more):
    return await serve(evening, kept, port=0, bind="127.0.0.1", **more)


@asynccontextmanager
async def laptop(start=on_loopback, address="127.0.0.1", **script):
    """`script` is as for `Town.begin`. A fault that is reported to the loop fails the test."""
    loop = asyncio.get_running_loop()
    served = loop.create_future()

    async def start_and_tell(evening, kept):
        served.set_result(await start(evening, kept))
        return served.result()

    script = {"name": "Ada", "level": "easy", "guests": [], "web": True, **script}
    with TemporaryDirectory() as folder, World(loop, Path(folder), lag=0).in_place() as world:
        async with Town(world) as town:
            evening, company = await town.begin(serve=start_and_tell, **script)
            running = evening.task
            await asyncio.wait([served, running], timeout=LIMIT, return_when="FIRST_COMPLETED")
            server = running.result() if running.done() else served.result()
            links = server.links(address)
            yield SimpleNamespace(
                evening=evening,
                company=company,
                running=running,
                server=server,
                links=links,
                join=links.join,
                board=links.board,
                mine=server.owner_link(address),
                screen=lambda: evening.model(OWNER),
            )
    assert running.cancelled() or not running.exception()
    assert world.stray_errors == []
