"""What the host's lobby knows of its guests, and whom it lets in."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from msgspec.structs import replace

from p2p_sequence.crypto.signing import is_sound_key
from p2p_sequence.network.addresses import Address
from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.session.events import Feature, TurnedAway
from p2p_sequence.session.lobby.common import AWAY, CHAT_RATE
from p2p_sequence.session.lobby.seating_plan import SeatingPlan, is_form_of, unused_name
from p2p_sequence.session.options import Setup
from p2p_sequence.session.views import Score
from p2p_sequence.table.log.charter import kind_of
from p2p_sequence.wire.fields import ADDRESS, MOST_ADDRESSES, MOST_WATCHERS
from p2p_sequence.wire.link import Join, Whereabouts
from p2p_sequence.wire.lobby import Applicant, Member, Party, Plan

CHANGE_RATE = (5, 16)
"""One guest's changes, each of which redraws every screen: a second, and in a burst."""

Company: TypeAlias = Literal["nobody", "old hands", "newcomers"]
"""Who has come to a lobby. Old hands saw the last game, and so can follow the table elsewhere."""


@dataclass(eq=False)
class Guest:
    key: bytes
    name: str
    protocol: int
    seen: float
    """When it was last heard from."""
    party: Party | None = None
    """The last that was accepted. One whose seats are kept from the last game has sent none."""
    pending: Party | None = None
    present: bool = False
    """It has a link, and has said on that link who it is."""
    remote: str = ""
    told: Plan | None = None
    """The last plan sent on this link."""
    told_score: Score | None = None
    pinged: int = 0
    answered: int = 0
    must_answer: int | None = None
    line: int = 0
    """Its last line of chat."""
    changes: RateLimit = field(default_factory=lambda: RateLimit(*CHANGE_RATE))
    chat: RateLimit = field(default_factory=lambda: RateLimit(CHAT_RATE[0], 2 * CHAT_RATE[1]))

    @property
    def ready(self) -> bool:
        return self.party is not None and self.party.ready

    @property
    def hosts(self) -> tuple[str, ...]:
        seen = [self.remote[: ADDRESS.most]] if self.remote else []
        claimed = self.party.addresses if self.party else ()
        return tuple(dict.fromkeys((*seen, *claimed)))[:MOST_ADDRESSES]

    @property
    def addresses(self) -> list[Address]:
        return [(host, self.party.port) for host in self.hosts] if self.party else []

    def whereabouts(self, computer: int) -> Whereabouts:
        return Whereabouts(computer, self.hosts, self.party.port if self.party else 0)

    def member(self, now: float) -> Member:
        nonce = self.party.nonce if self.party else bytes(32)
        away = now - self.seen > AWAY
        return Member(self.name, self.key, nonce, self.protocol, self.ready, away)

    def change_link(self) -> None:
        """Nothing that was said on the old one counts."""
        self.present, self.pending, self.told, self.told_score = False, None, None, None
        self.pinged, self.answered, self.must_answer = 0, 0, None


class GuestList(dict[bytes, Guest]):
    """By key, in the order of arrival."""

    def __init__(self, host_name: str, seating: SeatingPlan, barred: set[bytes]) -> None:
        super().__init__()
        self.barred = barred
        self._host_name = host_name
        self._seating = seating

    @property
    def protocol(self) -> int:
        """The table falls back for as long as one guest needs it to."""
        return min([2, *(guest.protocol for guest in self.values())])

    @property
    def seated(self) -> list[Guest]:
        """In the order of their first seats."""
        holders = dict.fromkeys(seat.computer for seat in self._seating.seats if seat)
        return [self[key] for key in holders if key in self]

    @property
    def watchers(self) -> list[Guest]:
        return [guest for key, guest in self.items() if not self._seating.people_at(key)]

    def company(self, last_game: bytes | None) -> Company:
        come_from = {guest.party.after for guest in self.values() if guest.party}
        if come_from - {last_game}:
            return "newcomers"
        return "old hands" if come_from else "nobody"

    def expect(self, members: Iterable[Member], now: float) -> None:
        """Those whose seats are kept from the last game."""
        for member in members:
            name = self._unused(member.name, member.key)
            self[member.key] = Guest(member.key, name, member.protocol, now)

    def objection(self, key: bytes, party: Party, protocol: int, setup: Setup) -> TurnedAway | None:
        asked = len(party.players)
        if key in self.barred:
            return TurnedAway(party.name, "removed")
        if key == self._seating.host or not is_sound_key(key):
            return TurnedAway(party.name, "key")
        if asked > self._seating.room_for(key):
            return TurnedAway(party.name, "full")
        if feature := self.clash(key, asked, protocol, setup):
            return TurnedAway(party.name, "version", feature)
        if not asked and sum(guest.key != key for guest in self.watchers) >= MOST_WATCHERS:
            return TurnedAway(party.name, "crowded")
        return None

    def clash(self, key: bytes, asked: int, protocol: int, setup: Setup) -> Feature | None:
        """What version 1 would lack, if anyone needed it once this guest had these seats."""
        seating, others = self._seating, self.keys() - {key}
        if min([protocol, *(self[other].protocol for other in others)]) > 1:
            return None
        counts = [asked, *(len(seating.people_at(other)) for other in others)]
        if max(counts) > 1 or list(seating.people_at(seating.host).values()) != [0]:
            return "seats"
        return new_in_version_2(setup) if min(counts) else "watchers"

    def accept(self, guest: Guest, party: Party) -> None:
        if not (guest.party and is_form_of(guest.name, party.name)):
            guest.name = self._unused(party.name, guest.key)
        if guest.party and guest.party.nonce != party.nonce:
            guest.line = 0
        guest.party, guest.present = party, True
        self._seating.seat(guest.key, party.players)

    def _unused(self, name: str, key: bytes) -> str:
        others = (guest.name for guest in self.values() if guest.key != key)
        return unused_name(name, (self._host_name, *others))


def new_in_version_2(setup: Setup) -> Feature | None:
    """What the host has asked for that version 1 lacks."""
    if setup.stand_ins:
        return "stand-ins"
    if setup.clock is not None:
        return "clock"
    return None if setup.hints else "no hints"


def as_party(request: Party | Join) -> Party:
    """What a guest asks, with each player once, and none as a bot: bots are the host's."""
    if isinstance(request, Join):
        player = Applicant(0, request.name, "keyboard")
        return Party(
            request.name, request.nonce, None, (player,), True, request.addresses, request.port
        )
    players = {
        it.number: replace(it, kind="program") if kind_of(it.kind) == "bot" else it
        for it in request.players
    }
    return replace(request, players=tuple(players.values()))
