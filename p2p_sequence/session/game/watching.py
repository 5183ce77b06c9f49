"""Follows a game with no seat: checks its log as it comes, and calls again if the link breaks."""

import time
from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec.structs import replace

from p2p_sequence.errors import Failure
from p2p_sequence.network.addresses import Address
from p2p_sequence.network.causes import NotAdmitted
from p2p_sequence.network.endpoint import Endpoint
from p2p_sequence.network.link import Link
from p2p_sequence.network.mesh import Mesh
from p2p_sequence.session.causes import FalseFeed, LostSight
from p2p_sequence.session.events import Ended
from p2p_sequence.session.game.stage import GameStage
from p2p_sequence.session.lobby.code import show_code
from p2p_sequence.session.lobby.common import Launch
from p2p_sequence.session.this_computer import ThisComputer
from p2p_sequence.storage.records import save_record
from p2p_sequence.table.causes import BadLog
from p2p_sequence.table.events import Snapshot
from p2p_sequence.table.follower import MESSAGES, Follower
from p2p_sequence.table.log.charter import lineup_of
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.link import Going, Ping, Refuse
from p2p_sequence.wire.lobby import Follow, Party, Plan, Start2
from p2p_sequence.wire.txt import Place

PING = 2.0
LAST_WORDS = 6.0
"""Seconds after the result for which I wait for the hands to be shown."""


class WatchLoop(GameStage):
    def __init__(
        self, computer: ThisComputer, endpoint: Endpoint, launch: Launch, links: Iterable[Link]
    ) -> None:
        super().__init__(computer, lineup_of(launch.charter))
        self._charter = launch.charter
        self._follower = Follower(launch.charter)
        self._endpoint = endpoint
        self._mesh = Mesh(endpoint, self, computer.tasks.spawn)
        self._known = {n: list(launch.addresses.get(n, ())) for n in self.lineup.computers}
        self._decided_at: float | None = None
        self._linked_at = self._pinged = time.monotonic()
        self._moved_on = False
        for number, addresses in self._known.items():
            self._mesh.expect(self.lineup.keys[number], addresses, higher=False)
        for link in links:
            self._mesh.adopt(link)
        for key in self._mesh.expected:
            self._mesh.dial(key)
        self._pumping = computer.tasks.spawn(self._pump())

    def snapshot(self) -> Snapshot:
        return replace(self._follower.snapshot(), cut_off=not (self._mesh.links or self.ended))

    def addresses(self) -> Mapping[int, list[Address]]:
        return self._known

    def linked(self) -> Collection[bytes]:
        return self._mesh.links.keys()

    def stop(self, *, leaving: bool) -> None:
        self._outcome.cancel()
        self._pumping.cancel()
        self._mesh.stop()

    def kinds(self, protocol: int) -> Sequence[type[Message]]:
        return *MESSAGES, Refuse

    def needs(self, key: bytes) -> bool:
        """One of the computers keeps the watchers, and which one changes if the host leaves."""
        return not (self._mesh.links or self._outcome.done())

    def is_at(self, key: bytes, place: Place | None) -> bool:
        return place in (None, Place(self.lineup.table, self.lineup.keys.index(key)))

    async def greet(self, link: Link) -> bool:
        computer, endpoint = self._computer, self._endpoint
        try:
            if computer.carried.code:
                await show_code(link, computer.carried.code, computer.key.public)
        except Failure:
            return False
        party = Party(computer.name, bytes(32), None, (), False, endpoint.addresses, endpoint.port)
        link.send([party])
        answer = await link.receive(Start2, Plan, Going, Refuse)
        if isinstance(answer, Start2) and answer.charter == self._charter:
            return not self._mesh.links
        self._moved_on |= isinstance(answer, Start2 | Plan)
        if answer == Refuse("removed"):
            self._fail(NotAdmitted("removed"))
        self._alarm.ring()
        return False

    def link_up(self, link: Link) -> None:
        link.send([Follow(self._follower.step, self._follower.head)])
        self._alarm.ring()

    def link_down(self, key: bytes) -> None:
        for each in self._mesh.expected:
            self._mesh.hurry(each)
        self._alarm.ring()

    def receive(self, key: bytes, message: Message) -> None:
        self._alarm.ring()
        if isinstance(message, Refuse):
            self._fail(NotAdmitted(message.reason))
        elif isinstance(message, MESSAGES):
            try:
                self._follower.receive(message, time.monotonic())
            except BadLog as error:
                self._fail(FalseFeed(self.lineup.computers[self.lineup.keys.index(key)], error))

    async def _pump(self) -> None:
        while True:
            now = time.monotonic()
            for event in self._follower.events():
                self._computer.emit(event)
            self._note_revision((self._follower.revision, bool(self._mesh.links)))
            self._tend_links(now)
            self._conclude(now)
            await self._alarm.rest(self._pinged + PING)

    def _tend_links(self, now: float) -> None:
        self._linked_at = now if self._mesh.links else self._linked_at
        if now >= self._pinged + PING:
            self._pinged = now
            for link in self._mesh.links.values():
                link.send([Ping()])
            self._known = {n: self._mesh.addresses(self.lineup.keys[n]) for n in self._known}

    def _conclude(self, now: float) -> None:
        options, verdict = self._computer.options, self._follower.snapshot().verdict
        if verdict is None:
            self._decided_at = None
            if self._moved_on or (not options.attended and now - self._linked_at > options.wait):
                self._fail(LostSight())
            return
        self._decided_at = self._decided_at or now
        over = self._follower.done or not self._mesh.links or now > self._decided_at + LAST_WORDS
        if over and not (self.ended and self.ended.verdict == verdict):
            name = f"{self.lineup.table.hex()[:12]}-watched"
            ended = Ended(verdict, save_record(self._computer.store, name, self._follower.record()))
            self._count(ended)
            self._end(ended)
