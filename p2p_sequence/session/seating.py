"""Who sits where, as the host decides it."""

from collections.abc import Sequence
from typing import Protocol, TypeGuard, TypeVar

from p2p_sequence.rules.settings import MAX_PLAYERS, Settings
from p2p_sequence.session.people import unused_name
from p2p_sequence.wire.fields import MOST_WATCHERS
from p2p_sequence.wire.lobby import Applicant, Member, Occupant, Plan
from p2p_sequence.wire.text import name_key, numbered

BOT_NAMES = (
    *("Nib", "Bolt", "Cog", "Dot", "Fuse", "Gizmo"),
    *("Hex", "Ion", "Jot", "Kit", "Lux", "Mote"),
)
"""By seat."""


class Sitter(Protocol):
    """Whoever has a seat, in a plan or in a view of one."""

    @property
    def kind(self) -> str: ...


_S = TypeVar("_S", bound=Sitter)


class Seating:
    """Seat 0 is kept for the host's computer, since every computer in a game must hold a seat.

    Bots are the host's, and give up their seats and their names to people.
    """

    def __init__(self, settings: Settings, host: bytes, seats: Sequence[Occupant | None]) -> None:
        """`seats` may come from a game, in which two players can have taken one name."""
        self.settings = settings
        self.host = host
        self.seats: list[Occupant | None] = [None] * settings.players
        for place, seat in enumerate(seats):
            if seat:
                computer = seat.computer if is_person(seat) else host
                self._put(place, computer, Applicant(seat.number, seat.name, seat.kind))
        self._seat_the_host_first()

    @property
    def empty(self) -> list[int]:
        return [place for place, seat in enumerate(self.seats) if seat is None]

    def people_at(self, computer: bytes) -> dict[int, int]:
        return places_of(self.seats, computer)

    def room_for(self, computer: bytes) -> int:
        """How many people this computer could have at the table in all."""
        return len(self.people_at(computer)) + len(open_places(self.seats, computer == self.host))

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
                free = open_places(self.seats, computer == self.host)
                place = given_up.pop(0) if given_up else free[0]
            self._put(place, computer, applicant)
        self._seat_the_host_first()

    def add_bot(self, place: int) -> None:
        name = bot_name(place, [seat.name for seat in self.seats if seat])
        self.seats[place] = Occupant(self.host, 0, name, "bot", None)

    def swap(self, first: int, second: int) -> None:
        self.seats[first], self.seats[second] = self.seats[second], self.seats[first]

    def change_team(self, place: int) -> None:
        if (other := place_on_next_team(self.seats, self.settings.teams, place)) is not None:
            self.swap(place, other)

    def resize(self, settings: Settings) -> None:
        """There must be room for the people."""
        size = settings.players
        unseated = list(filter(is_person, self.seats[size:]))
        self.settings, self.seats = settings, (self.seats + [None] * size)[:size]
        for person in unseated:
            self.seats[open_places(self.seats, hosting=False)[0]] = person

    def _put(self, place: int, computer: bytes, who: Applicant) -> None:
        before, self.seats[place] = self.seats[place], None
        rivals = [it.name for it in self.seats if it and (is_person(it) or who.kind == "bot")]
        stays = is_person(before) and before.number == who.number
        if before and stays and is_form_of(before.name, who.name):
            name = before.name
        else:
            name = unused_name(who.name, rivals)
        self.seats[place] = Occupant(computer, who.number, name, who.kind, None)
        for other, seat in enumerate(self.seats):
            if seat and other != place and name_key(seat.name) == name_key(name):
                self.add_bot(other)

    def _seat_the_host_first(self) -> None:
        """Nobody gets other partners by it: if no swap would do, the whole table turns round."""
        first, places = self.seats[0], list(self.people_at(self.host).values())
        if first and first.computer != self.host:
            places = places or open_places(self.seats, hosting=True)
        elif first or not places:
            return
        if not places:
            self.seats[0] = None
        elif self.settings.team(place := min(places, key=self.settings.team)) == 0:
            self.swap(0, place)
        else:
            self.seats = self.seats[place:] + self.seats[:place]


def everyone(plan: Plan) -> tuple[Member, ...]:
    return (*plan.members, *plan.watchers)


def is_person(seat: _S | None) -> TypeGuard[_S]:
    return seat is not None and seat.kind != "bot"


def bot_name(place: int, taken: Sequence[str]) -> str:
    """That of the seat's own bot, or of the next whose name nobody has."""
    readings = set(map(name_key, taken))
    names = BOT_NAMES[place:] + BOT_NAMES[:place]
    free = (name for name in names if name_key(name) not in readings)
    return next(free, None) or unused_name(names[0], taken)


def places_of(seats: Sequence[Occupant | None], computer: bytes) -> dict[int, int]:
    """The place of each of this computer's people, by their number."""
    return {
        seat.number: place
        for place, seat in enumerate(seats)
        if is_person(seat) and seat.computer == computer
    }


def open_places(seats: Sequence[Sitter | None], hosting: bool) -> list[int]:
    """Those that a person at the host's computer, or at a guest's, could be given. Best first."""
    places = range(0 if hosting else 1, len(seats))
    unclaimed = [place for place in places if not is_person(seats[place])]
    return sorted(unclaimed, key=lambda place: seats[place] is not None)


def seats_needed(seats: Sequence[Sitter | None]) -> int:
    """For the people, and seat 0 whoever has it."""
    return 1 + sum(map(is_person, seats[1:]))


def place_on_next_team(seats: Sequence[Sitter | None], teams: int, place: int) -> int | None:
    """An empty seat on the next team that has room, or else a bot's.

    Seat 0 is only left to a bot, since it must stay the host's.
    """
    choices = [
        ((other - place) % teams, seat is not None, other)
        for other, seat in enumerate(seats)
        if other and (other - place) % teams and not is_person(seat) and (place or seat)
    ]
    return min(choices)[2] if choices else None


def is_form_of(name: str, asked: str) -> bool:
    """Whether `unused_name` could have made this of the name asked for."""
    return any(name == numbered(asked, n) for n in range(1, MAX_PLAYERS + MOST_WATCHERS + 1))
