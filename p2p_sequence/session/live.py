"""The real `Session`: it owns the resources of one visit, and passes on what the player does."""

import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, TypeAlias

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.network.credentials import Credentials
from p2p_sequence.network.endpoint import Endpoint
from p2p_sequence.network.link import Link
from p2p_sequence.rules.moves import IllegalMove, Move
from p2p_sequence.session.events import Ended, Event, Listening, LobbyView
from p2p_sequence.session.lobby.guest import GuestRoom
from p2p_sequence.session.lobby.host import HostRoom
from p2p_sequence.session.lobby.roster import Arrival, Noticeboard
from p2p_sequence.session.loop import Driver
from p2p_sequence.session.options import Options
from p2p_sequence.storage.journal import Journal
from p2p_sequence.storage.keys import Identity, claim_identity, hold_name
from p2p_sequence.storage.notes import Notes
from p2p_sequence.storage.store import Store, game_id, login_name
from p2p_sequence.table.events import Snapshot
from p2p_sequence.table.log.charter import table_id
from p2p_sequence.table.snapshot import snapshot
from p2p_sequence.wire.text import check_name

if TYPE_CHECKING:
    from p2p_sequence.bots.reasons import Reason

Approach: TypeAlias = Callable[["Visit"], Awaitable[Journal]]
"""One way of getting to a saved game: hosting, joining, solo or resuming."""


class Visit:
    def __init__(
        self, options: Options, approach: Approach, again: Callable[["Visit"], "Visit"]
    ) -> None:
        self.options = options
        self.store = Store(options.data_dir)
        self.board = Noticeboard(self.store, self.emit)
        self.endpoint: Endpoint | None = None
        self.journal: Journal | None = None
        self.driver: Driver | None = None
        self._approach = approach
        self._again = again
        self._room: HostRoom | GuestRoom | None = None
        self._links: dict[int, Link] = {}
        self._listener: Callable[[Event], None] | None = None
        self._resources = AsyncExitStack()

    # For an approach.

    def emit(self, event: Event) -> None:
        if self._listener:
            self._listener(event)

    def claim_name(self) -> Identity:
        name = check_name(self.options.name or self.store.last_name())
        identity = claim_identity(self.options.data_dir, name)
        self._resources.callback(identity.lock.release)
        self.store.remember_name(name)
        self.board.unnamed = not self.options.name and name == login_name()
        return identity

    def hold_name(self, name: str) -> None:
        if lock := hold_name(self.options.data_dir, name):
            self._resources.callback(lock.release)

    def listen(self, key: SigningKey, ports: Sequence[int], code: str | None = None) -> Endpoint:
        self.endpoint = Endpoint(
            Credentials(key, 1),
            self.options.bind,
            [self.options.port] if self.options.port else [*ports, 0],
            self.options.discovery,
        )
        self._resources.push_async_callback(self.endpoint.close)
        self.emit(Listening(self.endpoint.listener.port, code))
        return self.endpoint

    async def wait_in(self, room: HostRoom | GuestRoom) -> Journal:
        self._room = room
        try:
            arrival = await room.gather()
        finally:
            self._room = None
            await room.close()
        return self.save(arrival)

    def save(self, arrival: Arrival) -> Journal:
        seating, self._links, addresses = arrival
        for link in self._links.values():
            self._resources.callback(link.abort)
        notes = Notes(time.time(), self.options.level, addresses=addresses)
        path = self.store.journal_path(game_id(table_id(seating.charter), seating.seat))
        return self.keep(Journal.create(path, seating, notes))

    def keep(self, journal: Journal) -> Journal:
        self.journal = journal
        self._resources.callback(journal.close)
        people = [(s.name, s.key) for s in journal.seating.charter.seats if s.runner is None]
        self._resources.callback(self.store.remember_keys, people)
        return journal

    # For a front end; `Session` says what each one means.

    @property
    def lobby(self) -> LobbyView | None:
        return None if self.driver else self.board.view

    @property
    def table(self) -> Snapshot | None:
        return snapshot(self.driver.peer) if self.driver else None

    @property
    def game_id(self) -> str | None:
        return self.journal.path.stem if self.journal else None

    async def run(self, listener: Callable[[Event], None]) -> Ended:
        self._listener = listener
        self.driver = Driver(self.options, await self._approach(self), self.emit)
        self._resources.push_async_callback(self.driver.close)
        if self.endpoint:
            self.driver.connect(self.endpoint, self._links)
        return await self.driver.run()

    async def close(self) -> None:
        await self._resources.aclose()

    def play(self, move: Move) -> None:
        if self.driver is None:
            raise IllegalMove("not begun")
        self.driver.wake()
        self.driver.peer.play(self.driver.peer.seat, move)

    async def hint(self) -> tuple[Move, "Reason"]:
        table = self.table
        if self.driver is None or table is None or table.view is None:
            raise IllegalMove("not your turn")
        return await self.driver.thinker.advise(table.view)

    def say(self, text: str) -> None:
        if self.driver is None:
            raise ValueError("chat opens when the game begins")
        self.driver.peer.say(text, time.monotonic())
        self.driver.wake()

    def vote(self, willing: bool) -> None:
        if self.driver:
            self.driver.peer.consent(willing)
            self.driver.wake()

    def resign(self) -> None:
        if self.driver:
            self.driver.resign()

    def change_team(self) -> None:
        if isinstance(self._room, GuestRoom):
            self._room.change_team()

    def swap_seats(self, first: int, second: int) -> None:
        if isinstance(self._room, HostRoom):
            self._room.swap(first, second)

    def remove(self, seat: int) -> None:
        if isinstance(self._room, HostRoom):
            self._room.remove(seat)

    def fill_with_bots(self) -> None:
        if isinstance(self._room, HostRoom):
            self._room.fill_with_bots()

    def begin(self) -> None:
        if isinstance(self._room, HostRoom):
            self._room.begin()

    def rematch(self) -> "Visit":
        return self._again(self)
