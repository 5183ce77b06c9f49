"""The one driver of an evening. It does the machine's I/O, and saves before it sends.

A peer that sent an entry and then lost it in a crash would sign another, which is cheating.
"""

import asyncio
import socket
import time
from collections import defaultdict
from collections.abc import Callable, Coroutine, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

from p2p_sequence.bots.reasons import Reason
from p2p_sequence.errors import Failure
from p2p_sequence.network.code import Guard
from p2p_sequence.network.endpoint import Endpoint
from p2p_sequence.network.link import Link
from p2p_sequence.network.listener import Signpost
from p2p_sequence.network.mesh import Mesh
from p2p_sequence.network.routes import Route
from p2p_sequence.rules.moves import Move
from p2p_sequence.session.commands import ChangeSetup, Command, TakeHint, objection
from p2p_sequence.session.disk import Disk
from p2p_sequence.session.events import Event, TurnedAway
from p2p_sequence.session.game.playing import Playing
from p2p_sequence.session.game.seats import BotTurn
from p2p_sequence.session.machine import Machine, Output
from p2p_sequence.session.options import remember_setup
from p2p_sequence.session.search import Found
from p2p_sequence.session.thinker import Thinker
from p2p_sequence.session.views import EveningView
from p2p_sequence.table.log.deck import warm_up
from p2p_sequence.tasks import Tasks
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.link import Attend, Going, Offer, Pake
from p2p_sequence.wire.lobby import Party, Recall

SLICE = 0.004
"""Seconds of work before the front ends and the links get their turn. Short steps share a sync."""
BOT_PACE = 1.0
"""The least time that a bot's move takes when a person may be following it."""
CONGESTION = 32 * 1024
"""Bytes left unread, past which a link is sent only what cannot wait."""
LONGEST_PAUSE = 3.0
"""Seconds by which the wall clock may outrun the monotonic one before I take it that I slept."""

Search: TypeAlias = Callable[[], Coroutine[Any, Any, Found]]


class Session:
    """One computer at one table, for a whole evening. `opening` makes one."""

    def __init__(
        self, machine: Machine, disk: Disk, endpoint: Endpoint | None, search: Search | None = None
    ) -> None:
        self.machine = machine
        self._disk = disk
        self._endpoint = endpoint
        self._search = search
        self._tasks = Tasks()
        self._mesh = Mesh(endpoint, self, self._tasks) if endpoint else None
        self._thinker = Thinker()
        self._guard: Guard | None = None
        self._thinking: tuple[BotTurn, asyncio.Task[object]] | None = None
        self._listener: Callable[[Event], None] | None = None
        self._view: EveningView | None = None
        self._woken = asyncio.Event()
        self._lead = time.time() - time.monotonic()
        self._unsaved: Failure | None = None
        """Once anything could not be saved, nothing more is saved or sent."""

    # For the presenter.

    @property
    def view(self) -> EveningView:
        """`Changed` follows whatever alters it."""
        self._view = self._view or self.machine.view()
        return self._view

    @property
    def kept(self) -> Mapping[str, str]:
        return self.machine.state.kept

    @property
    def unfinished(self) -> str | None:
        """The id of the game that is going on, if it is safely saved."""
        game = self.machine.stage
        going = isinstance(game, Playing) and game.ending is None and not self._unsaved
        return self.machine.state.game if going else None

    def keep(self, values: Mapping[str, str]) -> None:
        """Save these with the evening."""
        self._input().state.kept |= values

    def send_browsers_to(self, signpost: Callable[[str], Signpost]) -> None:
        if self._endpoint:
            self._endpoint.listener.signpost = signpost

    def take_call(self, call: socket.socket) -> None:
        """One that was meant for the table, and came to another port of this computer."""
        with suppress(OSError):
            if self._endpoint and self._listener:
                self._endpoint.listener.take(call, call.getpeername()[0])
                return
        call.close()

    def allows(self, command: Command) -> bool:
        return objection(command, self.view) is None

    def do(self, command: Command) -> None:
        """Raises `Failure`, and changes nothing, if this is not allowed."""
        self._input().do(command)
        if isinstance(command, ChangeSetup):
            remember_setup(self._disk.store, command.setup, self.view.solo)

    async def hint(self, seat: int) -> tuple[Move, Reason]:
        """The hard bot's move. The table is told."""
        turn = self.view.turn_of(seat)
        self.do(TakeHint(seat))
        assert turn, "a hint is allowed only in a seat's turn"
        return await self._thinker.advise(turn)

    async def run(self, listener: Callable[[Event], None]) -> None:
        """Until a program's game is over, or for a person until it is cancelled.

        Raises `Failure` if the evening cannot go on.
        """
        self._listener = listener
        try:
            await self._tasks.run(self._pump())
        finally:
            self._listener = None

    async def close(self) -> None:
        """Save, say goodbye, and release the port, the links and the locks."""
        failed = isinstance(self.machine.result, Failure)
        self._input().leave()
        with suppress(Failure):
            self._flush(self.machine.output()._replace(links={}, bot_turn=None), sync=True)
        self._disk.close(self.machine.state, failed=failed)
        self._thinker.close()
        if self._mesh and self._endpoint:
            self._mesh.keep({})
            await self._endpoint.close()

    # For the listening port.

    def describe(self) -> Sequence[Offer | Going]:
        return self.machine.reception.describe()

    def outdated(self, key: bytes) -> None:
        self._input().here.events.append(TurnedAway(None, "version"))

    async def welcome(self, link: Link) -> bool:
        opening = await link.receive(Attend, Pake, Recall, Party)
        if vouched := isinstance(opening, Pake):
            if (refusal := await self._check_code(link, opening)) is not None:
                link.send(refusal)
                return False
            opening = await link.receive(Party)
        if not (self._listener and self._mesh and isinstance(opening, Attend | Recall | Party)):
            return False
        answer = self._input().answer(link.key, opening, vouched=vouched, invited=link.relayed)
        # What is waiting to be sent was meant for the link that this one may replace.
        try:
            self._flush(self.machine.output())
        except Failure:
            return False
        if answer.round is None:
            link.send(answer.reply)
            return False
        route = Route(link.key, answer.round)
        if kept := self._mesh.adopt(route, link, yields=answer.yields, reply=answer.reply):
            self.receive(route, opening)
        return kept

    async def _check_code(self, link: Link, opening: Pake) -> Sequence[Message] | None:
        here = self.machine.here
        if (reply := self.machine.reception.refuse_code(link.key)) is not None:
            return reply
        self._guard = self._guard or Guard(here.state.code or "", here.key.public)
        if refusal := await self._guard.check(link, opening):
            self._input().here.events.append(TurnedAway(None, "code"))
        return [refusal] if refusal else None

    # For the mesh.

    def kinds(self, route: Route) -> Sequence[type[Message]]:
        return self.machine.kinds(route)

    def link_up(self, route: Route, link: Link) -> None:
        self._input().link_up(route, link.remote, dialled=link.dialled)

    def link_down(self, route: Route) -> None:
        self._input().link_down(route)

    def receive(self, route: Route, message: Message) -> None:
        self._input().receive(route, message)

    def call_failed(self, route: Route, error: Exception) -> None:
        self._input().call_failed(route, error)

    # The pump.

    def _input(self) -> Machine:
        """The machine, told the time, for something that the pump must then follow up."""
        self._woken.set()
        self._view, now = None, time.monotonic()
        self.machine.here.now = now
        # On Linux and macOS the monotonic clock stands still in a suspend. The wall clock does
        # not, and setting it forward only makes me more patient with the others.
        before, self._lead = self._lead, time.time() - now
        if self._lead - before > LONGEST_PAUSE:
            self.machine.woke()
        return self.machine

    async def _pump(self) -> None:
        machine, loop = self.machine, asyncio.get_running_loop()
        if self._endpoint:
            self._endpoint.listener.open_to(self)
            self._endpoint.observers.append(self._woken.set)
            self._tasks.spawn(self._endpoint.run())
            self._tasks.spawn(self._endpoint.attend_relay())
        if self._search:
            self._tasks.spawn(self._find(self._search))
        loop.call_soon(warm_up)
        while True:
            self._look_around()
            stage, until = machine.stage, time.monotonic() + SLICE
            while (
                (busy := self._input().work())
                and machine.stage is stage
                and time.monotonic() < until
            ):
                pass
            self._woken.clear()
            self._flush(machine.output())
            if isinstance(machine.result, Failure):
                raise machine.result
            if machine.result:
                return
            timer = loop.call_at(0 if busy else machine.deadline, self._woken.set)
            await asyncio.sleep(0) if busy else await self._woken.wait()
            timer.cancel()

    def _look_around(self) -> None:
        here = self.machine.here
        if self._endpoint and self._mesh:
            here.addresses, here.undiscoverable = self._endpoint.addresses, self._endpoint.trouble
            here.relay_is_down = self._endpoint.relay.trouble is not None
            links = self._mesh.links.items()
            here.congested = frozenset(route for route, it in links if it.backlog > CONGESTION)

    def _flush(self, output: Output, *, sync: bool = False) -> None:
        if self._unsaved:
            raise self._unsaved
        alone = not (self._mesh and self._mesh.links)
        try:
            # What others wrote can wait for my next send, which is at most a heartbeat away.
            self._disk.save(self.machine.state, output, sync=sync or alone or bool(output.messages))
        except Failure as failure:
            self._unsaved = failure
            raise
        self._send(output)
        self._think(output.bot_turn)
        for event in (*output.events, *self._disk.meet(self.machine.state)):
            if self._listener:
                self._listener(event)

    def _send(self, output: Output) -> None:
        if not (self._mesh and self._endpoint):
            return
        batches: dict[Route, list[Message]] = defaultdict(list)
        for route, message in output.messages:
            batches[route].append(message)
        for route, batch in batches.items():
            if link := self._mesh.links.get(route):
                link.send(batch)
        for route in output.hang_ups:
            self._mesh.hang_up(route)
        self._endpoint.relay.wait_at(output.berth)
        self._mesh.keep(output.links)
        if output.announcement:
            self._endpoint.announce(output.announcement)

    def _think(self, turn: BotTurn | None) -> None:
        if self._thinking and self._thinking[0] is not turn:
            self._thinking[1].cancel()
            self._thinking = None
        if turn and not self._thinking:
            self._thinking = turn, self._tasks.spawn(self._move(turn))

    async def _move(self, turn: BotTurn) -> None:
        paced = self.machine.here.options.attended and not turn.by_clock
        ready = time.monotonic() + (BOT_PACE if paced else 0)
        move = await self._thinker.choose(turn.view, turn.level)
        await asyncio.sleep(max(0, ready - time.monotonic()))
        self._input().play_for_bot(turn, move)

    async def _find(self, search: Search) -> None:
        table = await search()
        self._input().found(*table)
