"""Who is there: my links, each peer's latest presence, and whom they join me to."""

from collections.abc import Collection
from typing import NamedTuple

from p2p_sequence.wire.signed import Presence, Signed

QUIET = 5.0
"""Seconds without a word after which a peer counts as unreachable."""


class Heard(NamedTuple):
    item: Signed
    presence: Presence
    at: float


class Presences:
    def __init__(self) -> None:
        self.links: dict[int, float] = {}
        """When each linked peer last sent anything."""
        self.heard: dict[int, Heard] = {}

    def is_news(self, presence: Presence) -> bool:
        last = self.presence(presence.writer)
        return last is None or (presence.boot, presence.beat) > (last.boot, last.beat)

    def is_voting_at(self, head: bytes) -> bool:
        """Whether anybody has shown a stance with leavers there."""
        latest = (heard.presence for heard in self.heard.values())
        return any(each.stance.leavers and each.parent == head for each in latest)

    def presence(self, peer: int) -> Presence | None:
        return self.heard[peer].presence if peer in self.heard else None

    def live_links(self, now: float) -> list[int]:
        return sorted([peer for peer, at in self.links.items() if now - at < QUIET])

    def reachable(self, now: float, among: Collection[int]) -> set[int]:
        """A peer's word that it has a link counts only while the far end is heard from too."""
        fresh = {peer for peer, heard in self.heard.items() if now - heard.at < QUIET}
        found = [peer for peer in self.live_links(now) if peer in among]
        further = fresh.intersection(among).difference(found)
        for peer in found:
            if further and peer in fresh:
                beyond = further.intersection(self.heard[peer].presence.links)
                found += sorted(beyond)
                further -= beyond
        return set(found)

    def unlinked_from(self, author: int) -> set[int]:
        """The neighbours that may depend on me to hear from this author."""
        presence = self.presence(author)
        return self.links.keys() - (author, *(presence.links if presence else ()))
