"""Who sits where, as the host decides it."""

from collections.abc import Iterable, Sequence
from itertools import count

from p2p_sequence.rules.settings import MAX_PLAYERS, Settings
from p2p_sequence.session.causes import HostsSeat, NoSuchSeat, TooManyPeople
from p2p_sequence.wire.fields import MOST_WATCHERS
from p2p_sequence.wire.lobby import Applicant, Occupant
from p2p_sequence.wire.text import BadText, check_name, name_key, numbered

BOT_NAMES = (
    "Nib",
    "Bolt",
    "Cog",
    "Dot",
    "Fuse",
    "Gizmo",
    "Hex",
    "Ion",
    "Jot",
    "Kit",
    "Lux",
    "Mote",
)
"""By seat."""


class SeatingPlan:
    """Seat 0 is kept for the host's computer, since every computer in a game must hold a seat.

    Bots are the host's, and give way to people.
    """

    def __init__(self, settings: Settings, host: bytes) -> None:
        self.settings = settings
        self.seats: list[Occupant | None] = [None] * settings.players
        self.host = host

    @property
    def empty(self) -> list[int]:
        return [place for place, seat in enumerate(self.seats) if seat is None]

    def people_at(self, computer: bytes) -> dict[int, int]:
        """The place of each of this computer's people, by their number."""
        return places_of(self.seats, computer)

    def open_to(self, computer: bytes) -> list[int]:
        """The places that a person at this computer could be given, best first."""
        places = range(0 if computer == self.host else 1, len(self.seats))
        unclaimed = [place for place in places if not is_person(self.seats[place])]
        return sorted(unclaimed, key=lambda place: self.seats[place] is not None)

    def room_for(self, computer: bytes) -> int:
        """How many people this computer could have at the table in all."""
        return len(self.people_at(computer)) + len(self.open_to(computer))

    def seat(self, computer: bytes, applicants: Sequence[Applicant]) -> None:
        """Make these the computer's people. There must be room for them."""
        places = self.people_at(computer)
        numbers = {applicant.number for applicant in applicants}
        given_up = [place for number, place in places.items() if number not in numbers]
        for place in given_up:
            self.seats[place] = None
        for applicant in applicants:
            place = places.get(applicant.number, -1)
            if place < 0:
                place = given_up.pop(0) if given_up else self.open_to(computer)[0]
            self._put(place, computer, applicant)
        self._refill_seat_0()

    def add_bot(self, place: int) -> None:
        self._put(place, self.host, Applicant(0, BOT_NAMES[place], "bot"))

    def at(self, place: int) -> Occupant | None:
        if place not in range(len(self.seats)):
            raise NoSuchSeat(place)
        return self.seats[place]

    def swap(self, first: int, second: int) -> None:
        pair = self.at(first), self.at(second)
        if 0 in (first, second) and not all(it and it.computer == self.host for it in pair):
            raise HostsSeat
        self.seats[second], self.seats[first] = pair

    def change_team(self, place: int) -> None:
        if (other := place_on_next_team(self.seats, self.settings.teams, place)) is not None:
            self.swap(place, other)

    def resize(self, settings: Settings) -> None:
        size = settings.players
        people = sum(map(is_person, self.seats[1:])) + 1
        if people > size:
            raise TooManyPeople(people)
        unseated = list(filter(is_person, self.seats[size:]))
        self.settings, self.seats = settings, (self.seats + [None] * size)[:size]
        for person in unseated:
            self.seats[next(place for place in self.open_to(self.host) if place)] = person

    def _put(self, place: int, computer: bytes, who: Applicant) -> None:
        before, self.seats[place] = self.seats[place], None
        if before and before.number == who.number and is_form_of(before.name, who.name):
            name = before.name
        else:
            name = unused_name(who.name, (seat.name for seat in self.seats if seat))
        self.seats[place] = Occupant(computer, who.number, name, who.kind, None)

    def _refill_seat_0(self) -> None:
        """No guest can take it, so it stands empty only while the host has nobody to put there."""
        places = self.people_at(self.host).values()
        if self.seats[0] is None and places:
            place = min(places, key=self.settings.team)
            self.seats[0], self.seats[place] = self.seats[place], None

    def reserve(self, seats: Sequence[Occupant | None]) -> None:
        """Keep the seats of the last game, in which two players may have taken one name."""
        for place, seat in enumerate(seats):
            if seat:
                self._put(place, seat.computer, Applicant(seat.number, seat.name, seat.kind))
        if not (self.seats[0] and self.seats[0].computer == self.host):
            mine = [*self.people_at(self.host).values(), *self.open_to(self.host)]
            self.seats[0], self.seats[mine[0]] = self.seats[mine[0]], self.seats[0]


def is_person(seat: Occupant | None) -> bool:
    return seat is not None and seat.kind != "bot"


def places_of(seats: Sequence[Occupant | None], computer: bytes) -> dict[int, int]:
    return {
        seat.number: place
        for place, seat in enumerate(seats)
        if seat and is_person(seat) and seat.computer == computer
    }


def place_on_next_team(seats: Sequence[Occupant | None], teams: int, place: int) -> int | None:
    """An empty seat on the next team that has room, or else a bot's."""
    choices = [
        ((other - place) % teams, seat is not None, other)
        for other, seat in enumerate(seats)
        if other and (other - place) % teams and not is_person(seat) and (place or seat)
    ]
    return min(choices)[2] if choices else None


def unused_name(name: str, taken: Iterable[str]) -> str:
    """The name, with a number if it would read like one that is taken."""
    readings = set(map(name_key, taken))
    forms = (numbered(name, number) for number in count(1))
    return next(form for form in forms if name_key(form) not in readings)


def tidy_name(name: str, otherwise: str) -> str:
    """The wire allows names that nobody could type, and my own statements must not repeat one."""
    try:
        return check_name(name)
    except BadText:
        return otherwise


def is_form_of(name: str, asked: str) -> bool:
    """Whether `unused_name` could have made this of the name asked for."""
    return any(name == numbered(asked, n) for n in range(1, MAX_PLAYERS + MOST_WATCHERS + 1))
