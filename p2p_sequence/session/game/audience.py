"""Feeds a game's log to its watchers, each at its own pace, in time that the game can spare."""

import math
from collections.abc import Sequence
from contextlib import suppress

from p2p_sequence.errors import Failure
from p2p_sequence.network.routes import Route
from p2p_sequence.session.people import tidy_name, unused_name
from p2p_sequence.session.stage import Here, Stage
from p2p_sequence.table.follower import Feed
from p2p_sequence.table.peer import Peer
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.fields import MOST_WATCHERS
from p2p_sequence.wire.link import Ping, Refuse
from p2p_sequence.wire.lobby import Follow, Remark, Welcome

PACE = 0.1
"""Seconds between helpings."""
HELPING = 24
"""The most messages that one watcher is sent at a time."""
PING = 2.0


class Audience(Stage):
    """It shares its game's round, and has the links of those whom it has let in."""

    def __init__(self, here: Here, round_: int, peer: Peer) -> None:
        super().__init__(here, round_)
        self.names: dict[bytes, str] = {}
        self._peer = peer
        self._feeds: dict[bytes, Feed] = {}
        self._served = self._pinged = -math.inf

    def objection(self, key: bytes) -> Refuse | None:
        if key in self._state.barred:
            return Refuse("removed")
        return Refuse("crowded") if len(self.names.keys() - {key}) >= MOST_WATCHERS else None

    def admit(self, key: bytes, name: str) -> None:
        others = [each for other, each in self.names.items() if other != key]
        lineup = self._peer.lineup
        # One who has left the game watches under the name that they had in it.
        others += (name for n, name in lineup.computers.items() if lineup.keys[n] != key)
        self.names[key] = unused_name(tidy_name(name, "?"), others)
        self._feeds.pop(key, None)
        self._peer.set_watchers(self.names.values())

    @property
    def shut_out(self) -> tuple[str, ...]:
        return tuple(name for key, name in self.names.items() if not self._hears_chat(key))

    def let_in(self, name: str) -> None:
        for key in [key for key, each in self.names.items() if each == name]:
            self._state.let_in.append(key)
            self._share_chat(key)

    def send_away(self, name: str) -> None:
        for key in [key for key, each in self.names.items() if each == name]:
            self._state.barred.append(key)
            self._send(key, Refuse("removed"))
            self._hang_up(key)
            self.link_down(key)

    def kinds(self, key: bytes) -> Sequence[type[Message]]:
        return Follow, Ping, Remark

    def link_down(self, key: bytes) -> None:
        if self.names.pop(key, None):
            self._feeds.pop(key, None)
            self._peer.set_watchers(self.names.values())

    def receive(self, key: bytes, message: Message) -> None:
        if isinstance(message, Follow) and key not in self._feeds:
            self._send(key, *self._state.score.as_told())
            self._feeds[key] = self._peer.feed(message.step, message.head)
            self._share_chat(key)
        elif isinstance(message, Remark) and self._hears_chat(key):
            with suppress(Failure):
                self._peer.say_for_watcher(self.names[key], message.text, self._here.now)

    def work(self) -> bool:
        now = self._here.now
        if not self.names:
            self.deadline = math.inf
        elif now < self._served + PACE:
            self.deadline = self._served + PACE
        else:
            self._served = now
            behind = [self._is_congested(key) or self._serve(key) for key in self._feeds]
            self.deadline = now + (PACE if any(behind) else PING)
            if now >= self._pinged + PING:
                self._pinged = now
                for key in self.names:
                    self._send(key, Ping())
        return False

    def leave(self) -> None:
        """Those who are keeping up are sent the rest of the log first."""
        for key in self._feeds:
            while not self._is_congested(key) and self._serve(key):
                pass

    def _hears_chat(self, key: bytes) -> bool:
        """One who has left the game was in its chat already."""
        return self._state.hears_chat(key) or key in self._peer.lineup.keys

    def _share_chat(self, key: bytes) -> None:
        if key in self._feeds and self._hears_chat(key):
            self._feeds[key].add_chat()
            self._send(key, Welcome())

    def _is_congested(self, key: bytes) -> bool:
        return Route(key, self.round) in self._here.congested

    def _serve(self, key: bytes) -> bool:
        """True if there may be more to send."""
        messages = self._feeds[key].take(HELPING)
        self._send(key, *messages)
        return bool(messages)
