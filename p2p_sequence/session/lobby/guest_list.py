"""What the host's lobby knows of its guests, and whom it lets in."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from msgspec.structs import replace

from p2p_sequence.crypto.signing import is_sound_key
from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.session.events import TurnedAway
from p2p_sequence.session.lobby.common import AWAY, CHAT_RATE
from p2p_sequence.session.people import unused_name
from p2p_sequence.session.score import Outcome
from p2p_sequence.session.seating import Seating, is_form_of
from p2p_sequence.table.log.charter import kind_of
from p2p_sequence.wire.fields import MOST_WATCHERS, PROTOCOL_VERSION
from p2p_sequence.wire.lobby import Member, Party, Plan, Unsettled
from p2p_sequence.wire.text import shows_nothing

CHANGE_RATE = (5, 16)
"""One guest's changes, each of which redraws every screen: a second, and in a burst."""

Company: TypeAlias = Literal["nobody", "old hands", "newcomers"]
"""Who has come to a lobby. Old hands saw the last game, and so can follow the table elsewhere."""


@dataclass(eq=False)
class GuestLink:
    """What has been said on one link to a guest. None of it counts on the next."""

    remote: str = ""
    present: bool = False
    """The guest has said on it who it is."""
    pending: Party | None = None
    told: Plan | None = None
    told_games: tuple[Outcome, ...] = ()
    told_unsettled: Unsettled = field(default_factory=Unsettled)
    told_invitation: bool = False
    welcomed: bool = False
    in_chat: bool = False
    pinged: int = 0
    answered: int = 0
    must_answer: int | None = None
    """The ping that followed the final plan."""


@dataclass(eq=False)
class Guest:
    key: bytes
    name: str
    seen: float
    """When it was last heard from."""
    ready: bool = False
    party: Party | None = None
    """The last that was accepted. One whose seats are kept from an earlier plan has sent none."""
    since: int | None = None
    """The line of chat after which it is sent the rest. None while it is shut out."""
    link: GuestLink = field(default_factory=GuestLink)
    changes: RateLimit = field(default_factory=lambda: RateLimit(*CHANGE_RATE))
    chat: RateLimit = field(default_factory=lambda: RateLimit(CHAT_RATE[0], 2 * CHAT_RATE[1]))

    def member(self, now: float) -> Member:
        nonce, away = self.party.nonce if self.party else bytes(32), now - self.seen > AWAY
        return Member(self.name, self.key, nonce, PROTOCOL_VERSION, self.ready, away)


class GuestList(dict[bytes, Guest]):
    """By key, in the order of arrival."""

    def __init__(self, seating: Seating) -> None:
        super().__init__()
        self._seating = seating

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

    def objection(self, key: bytes, party: Party, barred: Collection[bytes]) -> TurnedAway | None:
        if key in barred:
            return TurnedAway(party.name, "removed")
        if key == self._seating.host or not is_sound_key(key):
            return TurnedAway(party.name, "key")
        if any(map(shows_nothing, (party.name, *(it.name for it in party.players)))):
            return TurnedAway(None, "name")
        if len(party.players) > self._seating.room_for(key):
            return TurnedAway(party.name, "full")
        if not party.players and sum(guest.key != key for guest in self.watchers) >= MOST_WATCHERS:
            return TurnedAway(party.name, "crowded")
        return None

    def accept(self, guest: Guest, party: Party, host_name: str) -> None:
        if not (guest.party and is_form_of(guest.name, party.name)):
            guest.name = unused_name(party.name, (host_name, *self.names_but(guest.key)))
        guest.party, guest.ready, guest.link.present = party, party.ready, True
        self._seating.seat(guest.key, party.players)

    def names_but(self, key: bytes) -> list[str]:
        return [guest.name for guest in self.values() if guest.key != key]


def tidy_party(party: Party) -> Party:
    """What a guest asks, with each player once, and none as a bot: bots are the host's."""
    players = {
        it.number: replace(it, kind="program") if kind_of(it.kind) == "bot" else it
        for it in party.players
    }
    return replace(party, players=tuple(players.values()))
