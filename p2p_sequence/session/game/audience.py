"""Feeds a game's log to its watchers, each at its own pace, in time that the game can spare."""

import math
from collections.abc import Callable, Sequence

from p2p_sequence.network.endpoint import Endpoint
from p2p_sequence.network.link import Link
from p2p_sequence.network.mesh import Mesh
from p2p_sequence.session.causes import NoSuchWatcher
from p2p_sequence.session.lobby.seating_plan import tidy_name, unused_name
from p2p_sequence.session.this_computer import ThisComputer
from p2p_sequence.table.follower import Feed
from p2p_sequence.table.peer import Peer
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.fields import MOST_WATCHERS
from p2p_sequence.wire.link import Ping, Refuse
from p2p_sequence.wire.lobby import Follow
from p2p_sequence.wire.txt import Place

PACE = 0.1
"""Seconds between helpings."""
HELPING = 24
"""The most messages that one watcher is sent at a time."""
BACKLOG = 32 * 1024
"""A watcher with more than this many bytes unread is sent nothing more."""
PING = 2.0


class Audience:
    def __init__(
        self, computer: ThisComputer, endpoint: Endpoint, peer: Peer, stir: Callable[[], float]
    ) -> None:
        self.mesh = Mesh(endpoint, self, computer.tasks.spawn)
        self.deadline = math.inf
        """When to call `serve` again."""
        self._barred = computer.carried.barred
        self._peer = peer
        self._stir = stir
        self._names: dict[bytes, str] = {}
        self._feeds: dict[bytes, Feed] = {}
        self._served = self._pinged = 0.0

    def objection(self, key: bytes) -> str | None:
        if key in self._barred:
            return "removed"
        return "crowded" if len(self._names.keys() - {key}) >= MOST_WATCHERS else None

    def admit(self, link: Link, name: str) -> bool:
        """True if the link is now the audience's to close."""
        others = [each for key, each in self._names.items() if key != link.key]
        others += self._peer.lineup.computers.values()
        self._names[link.key] = unused_name(tidy_name(name, "?"), others)
        self.mesh.expect(link.key, (), higher=True)
        return self.mesh.adopt(link)

    def send_away(self, name: str) -> None:
        key = next((key for key, each in self._names.items() if each == name), None)
        if key is None:
            raise NoSuchWatcher
        self._barred.add(key)
        self.mesh.links[key].send([Refuse("removed")])
        self.link_down(key)

    def serve(self, now: float) -> None:
        """Call this only when all that the peer has written is saved."""
        if not self._names:
            self.deadline = math.inf
        elif now < self._served + PACE:
            self.deadline = self._served + PACE
        else:
            self._served = now
            behind = [self._serve(key, feed) for key, feed in self._feeds.items()]
            self.deadline = now + (PACE if any(behind) else PING)
            if now >= self._pinged + PING:
                self._pinged = now
                for link in self.mesh.links.values():
                    link.send([Ping()])

    def stop(self, *, saved: bool) -> None:
        """If the game is `saved`, those who are keeping up are sent the rest of it first."""
        for key, feed in self._feeds.items() if saved else ():
            while self.mesh.links[key].backlog <= BACKLOG and self._serve(key, feed):
                pass
        self._feeds.clear()
        self.mesh.stop()

    def kinds(self, protocol: int) -> Sequence[type[Message]]:
        return Follow, Ping

    def needs(self, key: bytes) -> bool:
        return False

    def is_at(self, key: bytes, place: Place | None) -> bool:
        return False

    async def greet(self, link: Link) -> bool:
        return False

    def link_up(self, link: Link) -> None:
        self._feeds.pop(link.key, None)
        self._tell_table()

    def link_down(self, key: bytes) -> None:
        del self._names[key]
        self._feeds.pop(key, None)
        self.mesh.forget(key)
        self._tell_table()

    def receive(self, key: bytes, message: Message) -> None:
        if isinstance(message, Follow) and key not in self._feeds:
            self._feeds[key] = self._peer.feed(message.step, message.head)
            self._stir()

    def _serve(self, key: bytes, feed: Feed) -> bool:
        """True if there may be more to send."""
        link = self.mesh.links[key]
        if link.backlog > BACKLOG:
            return True
        if messages := feed.take(HELPING):
            link.send(messages)
        return bool(messages)

    def _tell_table(self) -> None:
        self._peer.set_watchers(list(self._names.values()))
        self._stir()
