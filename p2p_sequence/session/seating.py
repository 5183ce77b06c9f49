"""Who sits where, as the host decides it."""

from collections.abc import Sequence
from random import Random
from typing import Protocol, TypeGuard, TypeVar

from p2p_sequence.rules.settings import MAX_PLAYERS, Settings
from p2p_sequence.session.options import Setup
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

    def __init__(
        self,
        setup: Setup,
        host: bytes,
        seats: Sequence[Occupant | None],
        *,
        by_laptop: bool = False,
        arranged: bool = False,
    ) -> None:
        """`seats` may come from a game, in which two players can have taken one name.

        With `by_laptop`, the people at one computer start on one team where they fit. Otherwise
        seats go in the order of arrival, as programs are promised.
        """
        self.setup = setup
        self.host = host
        self.arranged = arranged
        """Whether these teams are somebody's choice, which a new size should keep."""
        self.seats: list[Occupant | None] = [None] * setup.settings.players
        self._by_laptop = by_laptop
        self._would_swap: dict[tuple[bytes, int], int] = {}
        """By computer and number, who has asked to leave which team. The earliest is first."""
        self._left_by: dict[int, tuple[bytes, int]] = {}
        """By place, who last stood up from it. They have it again if they return in time."""
        for place, seat in enumerate(seats):
            if seat:
                computer = seat.computer if is_person(seat) else host
                self._put(place, computer, Applicant(seat.number, seat.name, seat.kind))
        self._seat_the_host_first()

    @property
    def settings(self) -> Settings:
        return self.setup.settings

    @property
    def empty(self) -> list[int]:
        return [place for place, seat in enumerate(self.seats) if seat is None]

    @property
    def would_swap(self) -> list[int]:
        """The places of those who wait for another team. A wish ends when its owner is moved."""
        places = {(it.computer, it.number): n for n, it in enumerate(self.seats) if is_person(it)}
        self._would_swap = {
            who: team
            for who, team in self._would_swap.items()
            if who in places and self.settings.team(places[who]) == team
        }
        return [places[who] for who in self._would_swap]

    def people_at(self, computer: bytes) -> dict[int, int]:
        return places_of(self.seats, computer)

    def room_for(self, computer: bytes) -> int:
        """How many people this computer could have at the table in all."""
        unlaid = self.setup.most_seats - len(self.seats)
        return len(self.people_at(computer)) + len(self._open_to(computer)) + unlaid

    def seat(self, computer: bytes, applicants: Sequence[Applicant]) -> None:
        """Make these the computer's people. There must be room for them."""
        places = self.people_at(computer)
        numbers = {applicant.number for applicant in applicants}
        given_up = [place for number, place in places.items() if number not in numbers]
        for place in given_up:
            self.seats[place] = None
        self._left_by |= {place: (computer, n) for n, place in places.items() if place in given_up}
        newcomers = []
        for applicant in applicants:
            if applicant.number in places:
                self._put(places[applicant.number], computer, applicant)
            elif given_up:
                self._put(given_up.pop(0), computer, applicant)
            elif (place_had := self._place_left_by(computer, applicant.number)) is not None:
                self._put(place_had, computer, applicant)
            else:
                newcomers.append(applicant)
        size = len(self.seats)
        if (short := len(newcomers) - len(self._open_to(computer))) > 0:
            self._resize(self.setup.fitting(size + short))
        self._add(computer, newcomers)
        self._seat_the_host_first()
        if given_up:
            self._shrink()
        if len(self.seats) != size:
            self._regroup()

    def _place_left_by(self, computer: bytes, number: int) -> int | None:
        """Only for a player of the last game, whose number is that of a seat."""
        had = (place for place in self.empty if self._left_by.get(place) == (computer, number))
        return next(had, None) if number < MAX_PLAYERS else None

    def add_bot(self, place: int) -> None:
        name = bot_name(place, [seat.name for seat in self.seats if seat])
        self.seats[place] = Occupant(self.host, 0, name, "bot", None)

    def remove_bot(self, place: int) -> None:
        self.seats[place] = None
        self._shrink()

    def give_bots_seat(self, place: int, who: Applicant) -> None:
        self._put(place, self.host, who)

    def change(self, setup: Setup) -> None:
        """There must be room for the people."""
        size = len(self.seats)
        self._resize(setup.fitting(self._seats_in_use))
        if len(self.seats) != size:
            self._regroup()

    def swap(self, first: int, second: int) -> None:
        self._exchange(first, second)
        self.arranged = True
        self._seat_the_host_first()

    def change_team(self, place: int, wanted: bool = True) -> None:
        """Swap with one who has asked the same, or move to a team that has room, or else wait."""
        seat, team = self.seats[place], self.settings.team
        assert seat, "only somebody who sits can change team"
        other = place_on_next_team(self.seats, self.settings.teams, place)
        other = next((each for each in self.would_swap if team(each) != team(place)), other)
        if not wanted:
            self._would_swap.pop((seat.computer, seat.number), None)
        elif other is None:
            if can_swap(self.seats, self.settings.teams, place):
                self._would_swap[seat.computer, seat.number] = team(place)
        else:
            # The table may turn round for the host, and leave either of them in the same colour.
            for each in filter(None, (seat, self.seats[other])):
                self._would_swap.pop((each.computer, each.number), None)
            self.swap(place, other)

    def shuffle(self, seed: int) -> None:
        """Somebody gets other partners. There must be real teams, and two people."""
        rng, before = Random(seed), self._partners()
        while self._partners() == before:
            self.seats[1:] = rng.sample(self.seats[1:], len(self.seats) - 1)
        self.arranged = True
        self._would_swap.clear()

    def _partners(self) -> set[frozenset[Occupant]]:
        teams = self.settings.teams
        sides = (self.seats[team::teams] for team in range(teams))
        return {frozenset(seat for seat in side if is_person(seat)) for side in sides}

    def _open_to(self, computer: bytes) -> list[int]:
        return open_places(self.seats, computer == self.host)

    @property
    def _seats_in_use(self) -> int:
        return 1 + sum(seat is not None for seat in self.seats[1:])

    def _exchange(self, first: int, second: int) -> None:
        self.seats[first], self.seats[second] = self.seats[second], self.seats[first]

    def _add(self, computer: bytes, newcomers: Sequence[Applicant]) -> None:
        places = self._open_to(computer)
        if self._by_laptop:
            places = self._on_one_team(computer, places, len(newcomers)) or places
        for place, newcomer in zip(places, newcomers, strict=False):
            self._make_way(place, but=places[: len(newcomers)])
            self._put(place, computer, newcomer)

    def _make_way(self, place: int, but: Sequence[int] = ()) -> None:
        """A bot that sits there moves, and leaves the table only if no other seat is empty."""
        if self.seats[place] and (spare := [it for it in self.empty if it not in but]):
            self._exchange(place, spare[-1])

    def _on_one_team(self, computer: bytes, places: Sequence[int], more: int) -> list[int]:
        """Those of these places that are on a team which could hold all of the computer's."""
        team_of = self.settings.team
        theirs = set(map(team_of, self.people_at(computer).values()))
        for team in map(team_of, places):
            on_it = [place for place in places if team_of(place) == team]
            if theirs <= {team} and len(on_it) >= more:
                return on_it
        return []

    def _shrink(self) -> None:
        self._resize(self.setup.fitting(self._seats_in_use))

    def _resize(self, setup: Setup) -> None:
        """Whoever loses their place keeps their team if it has room. Bots are the first to go."""
        size, team_before = setup.settings.players, self.settings.team
        unseated = [(n, seat) for n, seat in enumerate(self.seats) if seat and n >= size]
        if size != len(self.seats):
            self._would_swap.clear()
        self.setup, self.seats = setup, (self.seats + [None] * size)[:size]
        for place, seat in sorted(unseated, key=lambda each: not is_person(each[1])):
            places = open_places(self.seats, hosting=False) if is_person(seat) else self.empty
            if places:
                best = min(places, key=lambda it: self.settings.team(it) != team_before(place))
                self._make_way(best)
                self.seats[best] = seat

    def _regroup(self) -> None:
        """At a new size, people who did not fit on one team before may do so."""
        if self.arranged or not self._by_laptop or len(self.seats) == self.settings.teams:
            return
        parties: dict[bytes, list[Applicant]] = {self.host: []}
        for it in (seat for seat in self.seats if is_person(seat)):
            parties.setdefault(it.computer, []).append(Applicant(it.number, it.name, it.kind))
        bots = [seat for seat in self.seats if seat and not is_person(seat)]
        self.seats = [None] * len(self.seats)
        for computer in sorted(parties, key=lambda it: (it != self.host, -len(parties[it]))):
            self._add(computer, parties[computer])
        for bot in reversed(bots):
            self.seats[self.empty[-1]] = bot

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
            self._exchange(0, place)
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


def can_swap(seats: Sequence[Sitter | None], teams: int, place: int) -> bool:
    """Whether there is a person to swap with, such that somebody gets other partners."""
    others = (seat for other, seat in enumerate(seats) if (other - place) % teams)
    return len(seats) > teams and any(map(is_person, others))


def is_form_of(name: str, asked: str) -> bool:
    """Whether `unused_name` could have made this of the name asked for."""
    return any(name == numbered(asked, n) for n in range(1, MAX_PLAYERS + MOST_WATCHERS + 1))
