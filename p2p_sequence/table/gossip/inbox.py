"""Authentic statements that cannot be acted on yet.

A cheat can fill any room that is kept for its own statements, and so hide from me one that it has
given to others. Whatever an honest neighbour has checked therefore goes in room that belongs to
that neighbour's link, and a signature that my own vote waits for needs no room at all.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from p2p_sequence.rules.settings import MAX_PLAYERS
from p2p_sequence.table.log.departures import CarriedVote, confirms
from p2p_sequence.wire.record import MOST_ASIDES
from p2p_sequence.wire.signed import Drop, Entry, Signed

WINDOW = 32
"""Steps. The table cannot get half as far without a writer, since every draw or proof needs it."""
ENTRIES = 2 * WINDOW
"""For one link and writer. Past steps count, as nothing is taken out during a vote."""
VERSIONS = 2
"""For one link, writer and step: enough to show a fork."""
DROPS = 24
"""Those that came one by one, for one writer."""
VOTES = MOST_ASIDES + MAX_PLAYERS
"""Those that came whole, for one link: all that a chain can hold, aside and as steps."""


class Brought(NamedTuple):
    item: Signed
    source: int


class Inbox:
    def __init__(self) -> None:
        self.resignations: dict[int, Signed] = {}
        self.awaited: frozenset[Drop] = frozenset()
        """Every stayer's part in my live ballots."""
        self._entries: dict[int, dict[int, dict[Entry, Brought]]] = {}
        self._drops: dict[int, dict[Drop, Signed]] = defaultdict(dict)
        self._votes: dict[int, deque[CarriedVote]] = defaultdict(lambda: deque(maxlen=VOTES))

    def has_room(self, entry: Entry, source: int, step: int) -> bool:
        if entry.step >= step + WINDOW:
            return False
        if entry in self._entries.get(entry.step, {}).get(entry.writer, ()):
            return False
        steps = [
            held.step
            for writers in self._entries.values()
            for held, brought in writers.get(entry.writer, {}).items()
            if brought.source == source
        ]
        return len(steps) < ENTRIES and steps.count(entry.step) < VERSIONS

    def hold(self, entry: Entry, brought: Brought) -> None:
        self._entries.setdefault(entry.step, {}).setdefault(entry.writer, {})[entry] = brought

    def writers_at(self, step: int, parent: bytes) -> set[int]:
        held = (entry for versions in self._entries.get(step, {}).values() for entry in versions)
        return {entry.writer for entry in held if entry.parent == parent}

    def peek(self, step: int) -> list[Signed]:
        writers = self._entries.get(step, {})
        return [brought.item for versions in writers.values() for brought in versions.values()]

    def entries_by(self, writers: Collection[int]) -> list[Signed]:
        held = (by.get(writer, {}) for by in self._entries.values() for writer in writers)
        return [brought.item for versions in held for brought in versions.values()]

    def take(self, step: int) -> dict[Entry, Brought]:
        """One writer's entries from the latest step up to `step`; nothing if there are none.

        The latest, so that a fork of some old step cannot overtake a winning move.
        """
        latest = max((each for each in self._entries if each <= step), default=None)
        if latest is None:
            return {}
        writers = self._entries[latest]
        versions = writers.pop(next(iter(writers)))
        if not writers:
            del self._entries[latest]
        return versions

    def await_signatures(self, ballots: Iterable[Drop]) -> None:
        parts = (replace(drop, seat=writer) for drop in ballots for writer in drop.stayers)
        self.awaited = frozenset(parts)

    def has_drop(self, drop: Drop) -> bool:
        return drop in self._drops[drop.writer]

    def would_keep(self, drop: Drop) -> bool:
        """False if I have it, or it is no later than any of those that fill its writer's room."""
        if self.has_drop(drop):
            return False
        spare = self._spare(drop.writer)
        return drop in self.awaited or len(spare) < DROPS or _age(drop) > _age(spare[-DROPS])

    def hold_drop(self, item: Signed, drop: Drop) -> None:
        drops = self._drops[drop.writer]
        drops[drop] = item
        for old in self._spare(drop.writer)[:-DROPS]:
            del drops[old]
        vars(self).pop("complete", None)

    def has_vote(self, items: tuple[Signed, ...], source: int) -> bool:
        """Another link's copy does not count, since that link could push it out again."""
        return any(vote.votes == items for vote in self._votes[source])

    def hold_vote(self, vote: CarriedVote, source: int) -> None:
        self._votes[source].append(vote)
        vars(self).pop("complete", None)

    def drops_from(self, step: int) -> list[Signed]:
        held = (pair for drops in self._drops.values() for pair in drops.items())
        return [item for drop, item in held if drop.step >= step]

    def unsigned(self, drop: Drop) -> list[int]:
        if drop.stayers and replace(drop, seat=drop.stayers[0]) in self.complete:
            return []
        return [writer for writer in drop.stayers if not self.has_drop(replace(drop, seat=writer))]

    def carried(self, drop: Drop) -> CarriedVote:
        """A Drop that lacks no signature, with the resignations that confirm it."""
        votes = self.complete[replace(drop, seat=drop.stayers[0])]
        resigned = filter(None, map(self.resignations.get, drop.leavers))
        confirming = (item for item in resigned if confirms(item.read(), drop))
        return CarriedVote(drop, votes, tuple(confirming))

    @cached_property
    def complete(self) -> dict[Drop, tuple[Signed, ...]]:
        """Each Drop that all of its stayers have signed, as the first of them has it."""
        found = {vote.drop: vote.votes for votes in self._votes.values() for vote in votes}
        held = {drop: item for drops in self._drops.values() for drop, item in drops.items()}
        for first in (drop for drop in held if drop.stayers[:1] == (drop.writer,)):
            parts = [replace(first, seat=writer) for writer in first.stayers]
            if all(part in held for part in parts):
                found[first] = tuple(held[part] for part in parts)
        return found

    def _spare(self, writer: int) -> list[Drop]:
        """Those that may make way for later ones, oldest first."""
        return sorted((drop for drop in self._drops[writer] if drop not in self.awaited), key=_age)


def _age(drop: Drop) -> tuple[int, int]:
    return drop.step, drop.ballot
