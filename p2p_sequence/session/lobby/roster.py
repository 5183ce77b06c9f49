"""What the host's lobby and a guest's have in common."""

import secrets
from collections.abc import Callable, Sequence
from typing import NamedTuple

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.network.addresses import Address
from p2p_sequence.network.link import Link
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.events import Changed, Event, LobbyView, Notice, Seated
from p2p_sequence.storage.store import Store
from p2p_sequence.table.events import Player
from p2p_sequence.table.log.deck import warm_up
from p2p_sequence.table.seating_plan import HOST, Lobby, roster_words
from p2p_sequence.wire.rows import Seating
from p2p_sequence.wire.signed import Charter, Seat

PING = 2.0

_BOT_NAMES = ("Bolt", "Cog", "Dot", "Fuse", "Gizmo", "Hex", "Ion", "Jot", "Kit", "Lux", "Mote")


class Arrival(NamedTuple):
    """What a full lobby hands to the game."""

    seating: Seating
    links: dict[int, Link]
    addresses: dict[int, list[Address]]


def new_seat(name: str, key: SigningKey, runner: int | None = None) -> Seat:
    return Seat(name, key.public, secrets.token_bytes(32), runner)


def add_bot(lobby: Lobby, place: int) -> SigningKey:
    key = SigningKey(secrets.token_bytes(32))
    lobby.admit(new_seat(_BOT_NAMES[place - 1], key, HOST), place)
    return key


def sit_down(charter: Charter, seat: int, keys: Sequence[SigningKey]) -> Seating:
    seeds = {key.public: key.seed for key in keys}
    mine = tuple(seeds[each.key] for each in charter.seats if each.key in seeds)
    return Seating(charter, seat, secrets.token_bytes(32), mine)


class Noticeboard:
    """Turns each new roster into a view and into news."""

    def __init__(self, store: Store, emit: Callable[[Event], None]) -> None:
        self.view: LobbyView | None = None
        self.unnamed = False
        self._store = store
        self._emit = emit
        self._present: dict[bytes, str] = {}

    def post(
        self,
        settings: Settings,
        seats: Sequence[Seat | None],
        seat: int,
        addresses: tuple[str, ...],
        code: str | None,
        *,
        waits_for_host: bool = False,
        removed: bytes | None = None,
    ) -> None:
        """Only the host knows who was `removed`: a roster does not say why a seat is free."""
        before = self.view
        players = tuple(Player(each.name, each.runner) if each else None for each in seats)
        words = roster_words(settings, seats)
        self.view = LobbyView(
            settings, players, seat, words, addresses, code, waits_for_host, self.unnamed
        )
        if before is None or before.seat != seat:
            self._emit(Seated(seat))
        people = (each for n, each in enumerate(seats) if each and n != seat)
        present = {each.key: each.name for each in people if each.runner is None}
        for key, name in self._present.items():
            if key not in present:
                how = "was removed from" if key == removed else "has left"
                self._emit(Notice(f"{name} {how} the table."))
        for key, name in present.items():
            if self._present.get(key) != name:
                self._greet(name, key, arriving=before is not None)
        self._present = present
        self._emit(Changed())
        warm_up()

    def _greet(self, name: str, key: bytes, *, arriving: bool) -> None:
        if arriving:
            self._emit(Notice(f"{name} has sat down."))
        if self._store.has_another_key(name, key):
            text = (
                f"{name} has a different key from the {name} that you played before. "
                "That may be a new computer, or someone else: compare the table's words aloud."
            )
            self._emit(Notice(text, warning=True))
