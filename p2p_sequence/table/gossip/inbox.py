"""Authentic statements that cannot be acted on yet. Each seat fills only its own slots."""

from collections.abc import Iterator

from p2p_sequence.wire.codec import changed
from p2p_sequence.wire.signed import Drop, Entry, Signed

WINDOW = 32
"""Steps. The table cannot get half as far without a seat, since every draw or proof needs it."""
STEPS = 2 * WINDOW
"""For one seat. Past steps count, as nothing is taken out while a vote stops the chain."""
VERSIONS = 2
"""For one seat and step: enough to show a fork."""
DROPS = 24
"""For one seat."""


class Inbox:
    def __init__(self) -> None:
        self.resignations: dict[int, Signed] = {}
        self._entries: dict[int, dict[int, dict[Entry, Signed]]] = {}
        self._drops: dict[int, dict[Drop, Signed]] = {}

    def has_room(self, entry: Entry, step: int) -> bool:
        if versions := self._entries.get(entry.step, {}).get(entry.seat):
            return entry not in versions and len(versions) < VERSIONS
        held = sum(entry.seat in seats for seats in self._entries.values())
        return entry.step < step + WINDOW and held < STEPS

    def hold(self, item: Signed, entry: Entry) -> None:
        self._entries.setdefault(entry.step, {}).setdefault(entry.seat, {})[entry] = item

    def seats_at(self, step: int) -> set[int]:
        return set(self._entries.get(step, ()))

    def take(self, step: int) -> dict[Entry, Signed]:
        """One seat's entries from the latest step up to `step`; nothing if there are none.

        The latest, so that a fork of some old step cannot overtake a winning move.
        """
        latest = max((each for each in self._entries if each <= step), default=None)
        if latest is None:
            return {}
        seats = self._entries[latest]
        versions = seats.pop(next(iter(seats)))
        if not seats:
            del self._entries[latest]
        return versions

    def has_drop(self, drop: Drop) -> bool:
        return drop in self._drops.get(drop.seat, ())

    def hold_drop(self, item: Signed, drop: Drop) -> bool:
        """False if it is older than all that are kept from its seat."""
        drops = self._drops.setdefault(drop.seat, {})
        drops[drop] = item
        if len(drops) > DROPS:
            del drops[min(reversed(drops), key=lambda each: (each.step, each.ballot))]
        return drop in drops

    def drops_from(self, step: int) -> list[Signed]:
        held = (pair for drops in self._drops.values() for pair in drops.items())
        return [item for drop, item in held if drop.step >= step]

    def unsigned(self, drop: Drop) -> list[int]:
        return [seat for seat in drop.stayers if not self.has_drop(changed(drop, seat=seat))]

    def votes(self, drop: Drop) -> list[Signed]:
        return [self._drops[seat][changed(drop, seat=seat)] for seat in drop.stayers]

    def carried(self) -> Iterator[Drop]:
        """Each Drop that all of its stayers have signed."""
        for drops in self._drops.values():
            for drop in drops:
                if drop.stayers[:1] == (drop.seat,) and not self.unsigned(drop):
                    yield drop
