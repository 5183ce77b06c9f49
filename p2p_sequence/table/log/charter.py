"""The charter: who plays what. Its hash is the table's id."""

from collections.abc import Iterable

from p2p_sequence.crypto.hashing import digest
from p2p_sequence.crypto.signing import is_sound_key
from p2p_sequence.rules.board import LAYOUT
from p2p_sequence.rules.settings import BadSettings, Settings
from p2p_sequence.table.events import Player
from p2p_sequence.wire.codec import encode
from p2p_sequence.wire.fields import PROTOCOL_VERSION
from p2p_sequence.wire.signed import Charter, Seat, Terms

BOARD = digest("board", " ".join(LAYOUT).encode())


class BadCharter(ValueError):
    """The message is a clause that says what is wrong."""


def draft(settings: Settings, seats: Iterable[Seat]) -> Charter:
    return Charter(PROTOCOL_VERSION, terms_of(settings), BOARD, tuple(seats))


def table_id(charter: Charter) -> bytes:
    return digest("table", encode(charter))


def terms_of(settings: Settings) -> Terms:
    return Terms(settings.players, settings.teams, settings.rules, settings.target)


def settings_of(terms: Terms) -> Settings:
    try:
        return Settings(terms.players, terms.teams, terms.rules, terms.target)
    except BadSettings:
        raise BadCharter("the rules have no such table") from None


def players_of(charter: Charter) -> tuple[Player, ...]:
    return tuple(Player(seat.name, seat.runner) for seat in charter.seats)


def peers_of(charter: Charter) -> tuple[int, ...]:
    """For each seat, the seat whose computer speaks for it: its own, unless it is a bot."""
    return tuple(n if seat.runner is None else seat.runner for n, seat in enumerate(charter.seats))


def check_charter(charter: Charter) -> Settings:
    if charter.version != PROTOCOL_VERSION:
        raise BadCharter(f"it is for protocol version {charter.version}")
    if charter.board != BOARD:
        raise BadCharter("it is for another board")
    settings, seats = settings_of(charter.terms), charter.seats
    if len(seats) != settings.players:
        raise BadCharter("it has the wrong number of seats")
    if not all(is_sound_key(seat.key) for seat in seats):
        raise BadCharter("a seat has a key that anyone could sign for")
    if len({seat.key for seat in seats}) != len(seats):
        raise BadCharter("two seats have one key")
    if len({seat.name for seat in seats}) != len(seats):
        raise BadCharter("two seats have one name")
    people = {None, *(n for n, seat in enumerate(seats) if seat.runner is None)}
    if any(seat.runner not in people for seat in seats):
        raise BadCharter("a bot is run by nobody at the table")
    return settings
