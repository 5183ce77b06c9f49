"""The charter: who plays what. Its hash is the table's id.

A charter of either version is read into a `Lineup`, so that little else need tell them apart. A
seat belongs to a writer, which signs for it, and a writer belongs to a computer. At version 2 the
writers are the computers. At version 1 they are the seats, and a computer is known by its own.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec import Struct

from p2p_sequence.crypto.hashing import digest
from p2p_sequence.crypto.signing import is_sound_key
from p2p_sequence.rules.board import LAYOUT
from p2p_sequence.rules.settings import BadSettings, Settings
from p2p_sequence.table.causes import BadCharter
from p2p_sequence.table.events import PLAYER_KINDS, Player, PlayerKind
from p2p_sequence.wire.codec import encode
from p2p_sequence.wire.signed import (
    VERSION_1_CUSTOMS,
    AnyCharter,
    Charter,
    Charter2,
    Computer,
    Customs,
    Seat,
    Seat2,
    Terms,
)

BOARD = digest("board", " ".join(LAYOUT).encode())
SHORTEST_CLOCK = 5


class Lineup(Struct, frozen=True):
    """A usable charter."""

    version: int
    table: bytes
    settings: Settings
    customs: Customs
    players: tuple[Player, ...]
    """By seat, as the game begins."""
    holders: tuple[int, ...]
    """By seat, its writer as the game begins."""
    keys: tuple[bytes, ...]
    """By writer."""
    computer_of: tuple[int, ...]
    """By writer."""
    computers: Mapping[int, str]
    """Each computer's name. Its identity key is `keys[computer]`."""

    def first_seat(self, writer: int) -> int:
        return self.holders.index(writer)

    def computers_of(self, writers: Iterable[int]) -> set[int]:
        return {self.computer_of[writer] for writer in writers}

    def writers_of(self, computers: Collection[int]) -> tuple[int, ...]:
        return tuple(writer for writer, each in enumerate(self.computer_of) if each in computers)


def draft(settings: Settings, seats: Iterable[Seat]) -> Charter:
    return Charter(1, terms_of(settings), BOARD, tuple(seats))


def draft2(
    settings: Settings, customs: Customs, computers: Iterable[Computer], seats: Iterable[Seat2]
) -> Charter2:
    return Charter2(2, terms_of(settings), customs, BOARD, tuple(computers), tuple(seats))


def table_id(charter: AnyCharter) -> bytes:
    return digest("table", encode(charter))


def terms_of(settings: Settings) -> Terms:
    return Terms(settings.players, settings.teams, settings.rules, settings.target)


def settings_of(terms: Terms) -> Settings:
    try:
        return Settings(terms.players, terms.teams, terms.rules, terms.target)
    except BadSettings:
        raise BadCharter("no such table") from None


def kind_of(word: str) -> PlayerKind:
    """A kind of player that a later release has added counts as a program."""
    return next((kind for kind in PLAYER_KINDS if kind == word), "program")


def players_of(charter: AnyCharter) -> tuple[Player, ...]:
    if isinstance(charter, Charter2):
        return tuple(Player(each.name, each.computer, kind_of(each.kind)) for each in charter.seats)
    return tuple(
        Player(seat.name, number) if seat.runner is None else Player(seat.name, seat.runner, "bot")
        for number, seat in enumerate(charter.seats)
    )


def peers_of(charter: AnyCharter) -> tuple[int, ...]:
    """For each seat, the computer that holds it as the game begins."""
    return tuple(player.computer for player in players_of(charter))


def lineup_of(charter: AnyCharter) -> Lineup:
    """Raises `BadCharter` if the charter is not usable."""
    if charter.version != (1 if isinstance(charter, Charter) else 2):
        raise BadCharter("another version")
    if charter.board != BOARD:
        raise BadCharter("another board")
    settings = settings_of(charter.terms)
    if len(charter.seats) != settings.players:
        raise BadCharter("wrong number of seats")
    _check_names(charter.seats)
    return _first(charter, settings) if isinstance(charter, Charter) else _second(charter, settings)


def _first(charter: Charter, settings: Settings) -> Lineup:
    people = {n: seat.name for n, seat in enumerate(charter.seats) if seat.runner is None}
    if any(seat.runner not in (None, *people) for seat in charter.seats):
        raise BadCharter("bot run by nobody")
    return Lineup(
        version=1,
        table=table_id(charter),
        settings=settings,
        customs=VERSION_1_CUSTOMS,
        players=players_of(charter),
        holders=tuple(range(settings.players)),
        keys=_checked_keys(charter.seats),
        computer_of=peers_of(charter),
        computers=people,
    )


def _second(charter: Charter2, settings: Settings) -> Lineup:
    computers, holders = tuple(range(len(charter.computers))), peers_of(charter)
    if set(holders) != set(computers):
        raise BadCharter("seats and computers differ")
    if charter.customs.clock is not None and charter.customs.clock < SHORTEST_CLOCK:
        raise BadCharter("clock too short")
    _check_names(charter.computers)
    return Lineup(
        version=2,
        table=table_id(charter),
        settings=settings,
        customs=charter.customs,
        players=players_of(charter),
        holders=holders,
        keys=_checked_keys(charter.computers),
        computer_of=computers,
        computers={n: each.name for n, each in enumerate(charter.computers)},
    )


def _check_names(named: Sequence[Seat | Seat2 | Computer]) -> None:
    if len({each.name for each in named}) != len(named):
        raise BadCharter("one name twice")


def _checked_keys(writers: Sequence[Seat | Computer]) -> tuple[bytes, ...]:
    keys = tuple(writer.key for writer in writers)
    if not all(map(is_sound_key, keys)):
        raise BadCharter("unsound key")
    if len(set(keys)) != len(keys):
        raise BadCharter("one key twice")
    return keys
