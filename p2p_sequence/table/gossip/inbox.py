"""Authentic statements that cannot be acted on yet. Each writer fills only its own slots."""

from functools import cached_property

from msgspec.structs import replace

from p2p_sequence.table.log.departures import CarriedVote, confirms
from p2p_sequence.wire.signed import Drop, Entry, Signed

WINDOW = 32
"""Steps. The table cannot get half as far without a writer, since every draw or proof needs it."""
STEPS = 2 * WINDOW
"""For one writer. Past steps count, as nothing is taken out while a vote stops the chain."""
VERSIONS = 2
"""For one writer and step: enough to show a fork."""
DROPS = 24
"""For one writer."""


class Inbox:
    def __init__(self) -> None:
        self.resignations: dict[int, Signed] = {}
        self._entries: dict[int, dict[int, dict[Entry, Signed]]] = {}
        self._drops: dict[int, dict[Drop, Signed]] = {}

    def has_room(self, entry: Entry, step: int) -> bool:
        if versions := self._entries.get(entry.step, {}).get(entry.writer):
            return entry not in versions and len(versions) < VERSIONS
        held = sum(entry.writer in writers for writers in self._entries.values())
        return entry.step < step + WINDOW and held < STEPS

    def hold(self, item: Signed, entry: Entry) -> None:
        self._entries.setdefault(entry.step, {}).setdefault(entry.writer, {})[entry] = item

    def writers_at(self, step: int) -> set[int]:
        return set(self._entries.get(step, ()))

    def peek(self, step: int) -> list[Signed]:
        return [item for held in self._entries.get(step, {}).values() for item in held.values()]

    def take(self, step: int) -> dict[Entry, Signed]:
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

    def has_drop(self, drop: Drop) -> bool:
        return drop in self._drops.get(drop.writer, ())

    def hold_drop(self, item: Signed, drop: Drop) -> bool:
        """False if it is older than all that are kept from its writer."""
        drops = self._drops.setdefault(drop.writer, {})
        drops[drop] = item
        vars(self).pop("complete", None)
        if len(drops) > DROPS:
            del drops[min(reversed(drops), key=lambda each: (each.step, each.ballot))]
        return drop in drops

    def drops_from(self, step: int) -> list[Signed]:
        held = (pair for drops in self._drops.values() for pair in drops.items())
        return [item for drop, item in held if drop.step >= step]

    def unsigned(self, drop: Drop) -> list[int]:
        return [writer for writer in drop.stayers if not self.has_drop(replace(drop, seat=writer))]

    def carried(self, drop: Drop) -> CarriedVote:
        """A Drop that lacks no signature, with the resignations that confirm it."""
        votes = (self._drops[writer][replace(drop, seat=writer)] for writer in drop.stayers)
        resigned = filter(None, map(self.resignations.get, drop.leavers))
        confirming = (item for item in resigned if confirms(item.read(), drop))
        return CarriedVote(drop, tuple(votes), tuple(confirming))

    @cached_property
    def complete(self) -> list[Drop]:
        """Each Drop that all of its stayers have signed."""
        held = (drop for drops in self._drops.values() for drop in drops)
        return [
            each for each in held if each.stayers[:1] == (each.writer,) and not self.unsigned(each)
        ]
