"""The host's seating plan, and a guest's check of the charter that comes of it."""

from collections.abc import Sequence
from itertools import count

from p2p_sequence.crypto.signing import is_sound_key
from p2p_sequence.rules.settings import Settings
from p2p_sequence.table.log.charter import BadCharter, check_charter, draft, table_id, terms_of
from p2p_sequence.table.log.words import words_for
from p2p_sequence.wire.codec import changed
from p2p_sequence.wire.link import Roster
from p2p_sequence.wire.signed import Charter, Seat
from p2p_sequence.wire.text import name_key, numbered

HOST = 0


class Refused(Exception):
    """The message is the reason as it goes on the wire."""


class Lobby:
    def __init__(self, settings: Settings, host: Seat) -> None:
        self.settings = settings
        self.seats: list[Seat | None] = [host, *[None] * (settings.players - 1)]
        self._removed: set[bytes] = set()

    @property
    def roster(self) -> Roster:
        return Roster(terms_of(self.settings), tuple(self.seats))

    @property
    def free(self) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat is None]

    @property
    def charter(self) -> Charter:
        return draft(self.settings, filter(None, self.seats))

    def check_entry(self, key: bytes) -> None:
        """Raise `Refused` if this key could not sit down now."""
        if key in self._removed:
            raise Refused("removed")
        if not is_sound_key(key) or seat_of(self.seats, key) is not None:
            raise Refused("key")
        if not self.free:
            raise Refused("full")

    def admit(self, seat: Seat, wish: int | None = None) -> int:
        """To the place wished for if it is free, and otherwise to the first that is."""
        self.check_entry(seat.key)
        taken = {name_key(each.name) for each in self.seats if each}
        names = (numbered(seat.name, number) for number in count(1))
        place = wish if wish in self.free else self.free[0]
        self.seats[place] = changed(seat, name=next(n for n in names if name_key(n) not in taken))
        return place

    def vacate(self, place: int, *, for_good: bool = False) -> None:
        if place != HOST and (seat := self.seats[place]):
            self.seats[place] = None
            if for_good:
                self._removed.add(seat.key)

    def swap(self, first: int, second: int) -> None:
        if HOST not in (first, second):
            self.seats[first], self.seats[second] = self.seats[second], self.seats[first]

    def change_team(self, place: int) -> None:
        """Take an empty seat on the next team that has one, or else a bot's."""
        teams = self.settings.teams
        options = [
            ((other - place) % teams, seat is not None, other)
            for other, seat in enumerate(self.seats)
            if (other - place) % teams and (seat is None or seat.runner is not None)
        ]
        if options:
            self.swap(place, min(options)[2])


def seat_of(seats: Sequence[Seat | None], key: bytes) -> int | None:
    return next((n for n, seat in enumerate(seats) if seat and seat.key == key), None)


def roster_words(settings: Settings, seats: Sequence[Seat | None]) -> tuple[str, ...]:
    """Once the table is full, these are the words of the game's own id."""
    return words_for(table_id(draft(settings, filter(None, seats))))


def check_seated(seats: Sequence[Seat | None], me: Seat, host_key: bytes) -> int:
    """My place, if I sit there as I asked to, at the table of the host that I dialled."""
    place = seat_of(seats, me.key)
    names = [numbered(me.name, number) for number in range(1, len(seats) + 1)]
    if place is None or seats[place] not in [changed(me, name=name) for name in names]:
        raise BadCharter("it does not seat me as I asked")
    readings = [name_key(seat.name) for seat in seats if seat]
    if len(set(readings)) != len(readings):
        raise BadCharter("two names read alike")
    if seat_of(seats, host_key) != HOST:
        raise BadCharter("the host is not in seat 0")
    if any(seat and seat.runner not in (None, HOST) for seat in seats):
        raise BadCharter("it has a guest run a bot")
    return place


def check_start(charter: Charter, roster: Roster) -> None:
    """The game must be the one that the lobby showed."""
    check_charter(charter)
    if (charter.terms, charter.seats) != (roster.terms, roster.seats):
        raise BadCharter("it is not the table that the lobby showed")
