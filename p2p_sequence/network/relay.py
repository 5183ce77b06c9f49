"""This computer at a relay: the one connection that waits there for callers, and its own calls."""

import asyncio
import socket
import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import TypeVar

from p2p_sequence.network import sealed, transit
from p2p_sequence.network.credentials import Credentials
from p2p_sequence.network.handshake import NobodyWaiting
from p2p_sequence.network.invitation import Invitation
from p2p_sequence.network.link import BROKEN, Link
from p2p_sequence.network.listener import Listener
from p2p_sequence.network.sealed import Berth
from p2p_sequence.network.transit import RelayDown
from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.rules.settings import MAX_PLAYERS
from p2p_sequence.tasks import Tasks

RENEWAL = 30.0
"""Seconds for which one connection waits. It may send nothing, so it cannot tell if it has died."""
PAIRING = 5.0
"""Seconds for which a call waits for a listener, and then for its handshake."""
QUEUEING = 0.25
"""Seconds by which a caller's pause grows each time that another is paired in its place."""
BACK_OFF = (0.5, 10.0)
WAITS = (1, 24)
"""New waiting connections: a second, and in a burst. Each call that comes uses one up."""
STEADY = 1.0
"""Seconds by which a connection must outlast one that failed, for the relay to count as working."""

_T = TypeVar("_T")


class Relay:
    """It contacts nothing until it is given a berth."""

    def __init__(self, credentials: Credentials, listener: Listener, bind: str | None) -> None:
        self.berth: Berth | None = None
        self.trouble: RelayDown | None = None
        self._credentials = credentials
        self._listener = listener
        self._bind = bind
        self._stale = asyncio.Event()
        self._waits = RateLimit(*WAITS)
        self._on_change: Callable[[], None] = lambda: None

    def wait_at(self, berth: Berth | None) -> None:
        if berth != self.berth:
            self.berth = berth
            self._stale.set()

    def renew(self) -> None:
        """Something suggests that the waiting connection has died unheard."""
        self._stale.set()

    async def run(self, on_change: Callable[[], None]) -> None:
        """Until cancelled. `on_change` is called when `trouble` comes or goes."""
        self._on_change = on_change
        while True:
            self._stale.clear()
            waiting = [self._keep_waiting(self.berth)] if self.berth else []
            await Tasks().run(self._stale.wait(), *waiting)

    async def call(self, key: bytes, *, at_door: bool) -> Link:
        """While the relay is down, the waiting connection alone tries it."""
        assert self.berth, "only a computer that waits at a relay calls through it"
        if self.trouble:
            raise RelayDown(self.trouble.relay)
        berth = Berth(self.berth.invitation, None if at_door else key)
        shake_hands = partial(sealed.call, mine=self._credentials, key=key)
        return await _through(berth, self._bind, shake_hands)

    async def _keep_waiting(self, berth: Berth) -> None:
        delay, steady = BACK_OFF[0], STEADY
        while True:
            while not self._waits.spend(time.monotonic()):  # noqa: ASYNC110
                await asyncio.sleep(1 / WAITS[0])
            began = time.monotonic()
            try:
                await self._wait_once(berth, steady)
            except BROKEN as error:
                lasted = 0 if isinstance(error, RelayDown) else time.monotonic() - began
                if lasted > BACK_OFF[1]:
                    delay, lasted = BACK_OFF[0], 0
                # One hang-up means only that the relay has paired two others under my token.
                if isinstance(error, RelayDown) or delay > BACK_OFF[0]:
                    self._note(RelayDown(berth.invitation.relay))
                await asyncio.sleep(delay)
                delay, steady = min(2 * delay, BACK_OFF[1]), STEADY + lasted
            else:
                delay, steady = BACK_OFF[0], STEADY

    async def _wait_once(self, berth: Berth, steady_after: float) -> None:
        relay = berth.invitation.relay
        with ExitStack() as unless_paired, suppress(TimeoutError):
            sock = await transit.connect(relay, self._bind)
            unless_paired.callback(sock.close)
            steady = asyncio.get_running_loop().call_later(steady_after, self._note, None)
            unless_paired.callback(steady.cancel)
            async with asyncio.timeout(RENEWAL):
                await transit.pair(sock, relay, berth.token, "listener")
            unless_paired.pop_all()
            self._listener.take(sock, "", berth)

    def _note(self, trouble: RelayDown | None) -> None:
        if (trouble is None) != (self.trouble is None):
            self.trouble = trouble
            self._on_change()


async def knock_at_the_door(invitation: Invitation, bind: str | None) -> bytes:
    """The key of the computer that lets people in to this invitation's table."""

    async def ask(sock: socket.socket, berth: Berth) -> bytes:
        key = await sealed.knock(sock, berth)
        sock.close()
        return key

    return await _through(Berth(invitation, None), bind, ask)


async def _through(
    berth: Berth, bind: str | None, shake_hands: Callable[[socket.socket, Berth], Awaitable[_T]]
) -> _T:
    sock = await _be_paired(berth, bind)
    try:
        # A listener that has died unheard is paired like any other.
        async with asyncio.timeout(PAIRING):
            return await shake_hands(sock, berth)
    except BaseException:
        sock.close()
        raise


async def _be_paired(berth: Berth, bind: str | None) -> socket.socket:
    """Each pairing drops all the other callers, who must call again until their turn comes."""
    relay = berth.invitation.relay
    for turn in range(MAX_PLAYERS):
        await asyncio.sleep(turn * QUEUEING)
        with ExitStack() as unless_paired, suppress(EOFError, ConnectionError):
            sock = await transit.connect(relay, bind)
            unless_paired.callback(sock.close)
            try:
                async with asyncio.timeout(PAIRING):
                    await transit.pair(sock, relay, berth.token, "caller")
            except TimeoutError:
                raise NobodyWaiting from None
            unless_paired.pop_all()
            return sock
    raise EOFError("the relay drops every call")
