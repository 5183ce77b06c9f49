"""Ada's laptop: a real presenter and a real server, in the test's own process."""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace

from p2p_sequence.presenter.evening import Evening
from p2p_sequence.presenter.opening import Opening
from p2p_sequence.presenter.viewer import OWNER
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.options import Options
from p2p_sequence.web.server import serve
from tests.presenter.fake_launcher import fake_evening, settle

LIMIT = 120
OPTIONS = {"name": "Ada", "port": 0, "bind": "127.0.0.1", "discovery": False, "level": "easy"}


async def on_loopback(evening, kept, **more):
    return await serve(evening, kept, port=0, bind="127.0.0.1", **more)


def laptop(folder, start=on_loopback, address="127.0.0.1", command="host", attended=False):
    """With the real session, at a table for two."""
    opening = Opening(command, Settings.choose(2), web=True)
    options = Options(folder, attended=attended, **OPTIONS)
    return _running(lambda serve: (Evening(opening, options, serve), None), start, address)


def scripted_laptop(start=on_loopback, address="127.0.0.1", options=(), **script):
    """With the fake session, so that a test chooses the cards. See `fake_evening`."""
    script = {"guests": [], "web": True, "options": OPTIONS | dict(options), **script}
    return _running(lambda serve: fake_evening(serve=serve, **script), start, address)


@asynccontextmanager
async def _running(make_evening, start, address):
    """Whatever the server reports to the loop as a fault fails the test."""
    loop = asyncio.get_running_loop()
    served, faults = loop.create_future(), []

    async def start_and_tell(evening, kept):
        served.set_result(await start(evening, kept))
        return served.result()

    evening, launcher = make_evening(start_and_tell)
    running = asyncio.create_task(evening.run())
    loop.set_exception_handler(lambda _, fault: faults.append(fault))
    try:
        await asyncio.wait([served, running], timeout=LIMIT, return_when=asyncio.FIRST_COMPLETED)
        server = running.result() if running.done() else served.result()
        links = server.links(address)
        await settle()
        yield SimpleNamespace(
            evening=evening,
            session=launcher and launcher.sessions and launcher.session,
            running=running,
            server=server,
            links=links,
            join=links.join,
            board=links.board,
            mine=server.owner_link(address),
            screen=lambda: evening.model(OWNER),
        )
    finally:
        running.cancel()
        await asyncio.wait([running])
        loop.set_exception_handler(None)
    assert running.cancelled() or not running.exception()
    assert faults == []
