"""The people of an evening. Each has an id, and a name is only a label on it.

No id goes on the wire. A lobby knows a person by their computer's key and a number: one made from
their local id when they sit down, or after a game the seat that they had. Each computer follows
those numbers from lobby to seat to lobby, and so knows everyone for as long as they stay.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from zlib import crc32

from msgspec import Struct, field

from p2p_sequence.rules.settings import MAX_PLAYERS
from p2p_sequence.table.events import Credits, PlayerKind
from p2p_sequence.wire.lobby import Occupant
from p2p_sequence.wire.signed import Seat2
from p2p_sequence.wire.text import BadText, check_name, name_key, numbered

OWNER_ID = "owner"
"""The local id of the first player at the keyboard."""


class LocalPlayer(Struct, frozen=True):
    """A person or a program who plays at this computer."""

    id: str
    """It is theirs for the evening, whatever they are called and wherever they sit."""
    name: str
    """The empty string asks for this computer's name. A name that is taken gets a number."""
    kind: PlayerKind
    resting: bool = False
    """A bot plays this player's seat until they take it back."""
    removed: bool = False
    """The owner has taken their seat away, so they must ask before they sit down again."""
    came: int = 0
    """How many lines of chat there had been when they first sat down."""
    first_id: str = ""
    """That which they had on an earlier phone, if their seat has been moved from one."""


def keyboard_id(number: int) -> str:
    """The local id of a player at the keyboard, counting from 0."""
    return f"keyboard {number}" if number else OWNER_ID


def number_of(player: str) -> int:
    """What a lobby knows a local player by when they sit down. It is no seat's number."""
    return MAX_PLAYERS + (crc32(player.encode()) >> 1)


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


class People(Struct):
    """Who is who at the whole table."""

    after: str = ""
    """The last game, whose seats' numbers the lobby uses."""
    kept: dict[str, str] = field(default_factory=dict)
    """The id of whoever had each of those seats, by their computer and its number."""
    began: dict[int, str] = field(default_factory=dict)
    """By seat, who began the present game."""

    def id_of(self, seat: Occupant) -> str:
        if seat.kind == "bot":
            return bot_id(seat.name)
        handle = _handle(seat.computer, seat.number)
        if seat.number >= MAX_PLAYERS:
            return handle
        return self.kept.get(handle, f"{handle} after {self.after}")

    def played_last(self, seat: Occupant) -> bool:
        """Whether their number is that of the seat which they had when the last game ended."""
        return _handle(seat.computer, seat.number) in self.kept

    def begin_game(self, seats: Sequence[Occupant | None]) -> None:
        self.began = {place: self.id_of(seat) for place, seat in enumerate(seats) if seat}

    def teams_that_began(self, teams: int) -> tuple[tuple[str, ...], ...]:
        seats = self.began.items()
        return tuple(tuple(it for n, it in seats if n % teams == team) for team in range(teams))

    def miss_lobby(self, seats: Sequence[Seat2], names: Mapping[str, str]) -> None:
        """A game has begun from a plan that I did not see, so I must go by names."""
        known = {name: person for person, name in names.items()}
        self.began = {n: known[seat.name] for n, seat in enumerate(seats) if seat.name in known}

    def end_game(
        self, table: bytes, keys: Sequence[bytes], credits_: Credits, mine: Mapping[int, str]
    ) -> list[str]:
        """By seat, who has it now. `keys` are by computer, and `mine` has my players' local ids.

        Another computer tells only the name of someone who takes a seat during a game. They are
        taken for a newcomer, unless somebody of that name began this game there.
        """
        first = {
            (player.computer, player.name): self.began[seat]
            for seat, player in enumerate(credits_.first)
            if player.kind != "bot" and seat in self.began
        }
        self.after, self.kept, ids = table.hex()[:12], {}, []
        for seat, player in enumerate(credits_.last):
            key = keys[player.computer]
            if seat in mine:
                person = id_at_table(key, mine[seat])
            elif player.kind == "bot":
                person = bot_id(player.name)
            else:
                newcomer = f"{_handle(key, seat)} in {self.after}"
                person = first.get((player.computer, player.name), newcomer)
            self.kept[_handle(key, seat)] = person
            ids.append(person)
        return ids

    def miss_game(self, table: bytes, seats: Iterable[Occupant], names: Mapping[str, str]) -> None:
        """The lobby's numbers come from a game that I did not see, so I must go by names."""
        known = {name: person for person, name in names.items()}
        self.after = table.hex()[:12]
        self.kept = {
            _handle(seat.computer, seat.number): known[seat.name]
            for seat in seats
            if seat.kind != "bot" and seat.name in known
        }


def id_at_table(key: bytes, player: str) -> str:
    """The id at the table of a local player of the computer with this key."""
    return _handle(key, number_of(player))


def _handle(key: bytes, number: int) -> str:
    return f"{key[:8].hex()} {number}"


def id_by_name(name: str) -> str:
    """For someone of whom nothing else is known."""
    return f"named {name}"


def bot_id(name: str) -> str:
    return f"bot {name}"


def is_bot_id(person: str) -> bool:
    return person.startswith(bot_id(""))
