"""Seats, keys and a quick mover for tables that exist only in memory."""

from random import Random

from msgspec.structs import replace

from p2p_sequence.crypto.hashing import digest
from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.rules.board import DIRECTIONS, SIZE, ray
from p2p_sequence.rules.cards import ONE_EYED
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.settings import Settings
from p2p_sequence.rules.view import View
from p2p_sequence.table.log.charter import draft, draft2, peers_of
from p2p_sequence.wire.rows import AnySeating, Seating, Seating2
from p2p_sequence.wire.signed import (
    VERSION_1_CUSTOMS,
    AnyCharter,
    Charter,
    Charter2,
    Computer,
    Seat,
    Seat2,
)

_RAYS = [
    [(ray(space, down, right)[:4], ray(space, -down, -right)[:4]) for down, right in DIRECTIONS]
    for space in range(SIZE * SIZE)
]


def key_of(seat: int) -> SigningKey:
    return SigningKey(digest("test key", seat))


def seat_for(number: int, runner: int | None = None, seed: int = 0) -> Seat:
    return Seat(f"player {number}", key_of(number).public, digest("nonce", seed, number), runner)


def charter_for(settings: Settings, bots: int = 0, seed: int = 0) -> Charter:
    """The last `bots` seats are run by the host."""
    people = settings.players - bots
    seats = (seat_for(n, None if n < people else 0, seed) for n in range(settings.players))
    return draft(settings, seats)


def charter2_for(settings: Settings, holders=None, seed: int = 0, **customs) -> Charter2:
    """`holders` gives each seat's computer. By default each seat has one of its own."""
    holders = range(settings.players) if holders is None else holders
    computers = (
        Computer(f"computer {n}", key_of(n).public, digest("nonce", seed, n))
        for n in sorted(set(holders))
    )
    seats = (Seat2(f"player {n}", holder, "keyboard") for n, holder in enumerate(holders))
    return draft2(settings, replace(VERSION_1_CUSTOMS, **customs), computers, seats)


def seatings_for(charter: AnyCharter) -> dict[int, AnySeating]:
    if isinstance(charter, Charter2):
        return {
            n: Seating2(charter, n, digest("test seed", each.nonce), key_of(n).seed)
            for n, each in enumerate(charter.computers)
        }
    peer_of = peers_of(charter)
    return {
        peer: Seating(
            charter,
            peer,
            digest("test seed", charter.seats[peer].nonce),
            tuple(key_of(seat).seed for seat, runner in enumerate(peer_of) if runner == peer),
        )
        for peer in sorted(set(peer_of))
    }


def greedy(view: View, rng: Random) -> Move:
    """Builds and never blocks, so that games are short."""
    cells, mine = view.chips.cells, (str(view.team), "*")

    def support(spaces: list[int]) -> int:
        count = 0
        for space in spaces:
            if cells[space] in mine:
                count += 1
            elif cells[space] != ".":
                break
        return count

    def worth(move: Move) -> float:
        if move.space is None:
            return 100
        if move.card in ONE_EYED:
            return rng.random()
        lines = (support(ahead) + support(behind) for ahead, behind in _RAYS[move.space])
        return 1 + max(lines) + rng.random()

    return max(view.legal, key=worth)
