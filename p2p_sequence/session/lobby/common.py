"""What the host's lobby and a guest's have in common: local players, the view, and the output."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from p2p_sequence.crypto.hashing import digest
from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.network.addresses import Address
from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.session.causes import (
    AlreadySeated,
    ChatTooFast,
    NeedsVersion2,
    NoRoomOnTeams,
    NotSeated,
    TooFewSeats,
    WrongStage,
)
from p2p_sequence.session.events import LobbyEvent, Remarked, Seated
from p2p_sequence.session.lobby.changes import changes, outdated, setup_of
from p2p_sequence.session.lobby.charters import everyone, roster_of, roster_words
from p2p_sequence.session.lobby.seating_plan import place_on_next_team, places_of, unused_name
from p2p_sequence.session.players import LocalPlayer
from p2p_sequence.session.views import ComputerView, LobbyView, SeatView
from p2p_sequence.table.log.charter import kind_of, lineup_of
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.link import Whereabouts
from p2p_sequence.wire.lobby import Applicant, Plan, Referral
from p2p_sequence.wire.rows import AnySeating, Seating, Seating2
from p2p_sequence.wire.signed import AnyCharter, Charter
from p2p_sequence.wire.text import CHAT_LENGTH, check_name, check_text

AWAY = 5.0
"""Seconds of silence after which a computer is shown as away."""
CHAT_RATE = (2, 12)
"""Lines a second from one computer, and in a burst."""
CHAT_BACKLOG = 16
"""The lines that are sent again on a new link."""


class Newcomer(Struct, frozen=True):
    """This computer, as it enters one lobby."""

    name: str
    key: SigningKey
    secret: bytes
    """Fresh for each lobby. The nonce, the game's seed and any bots' keys derive from it."""
    players: Mapping[int, LocalPlayer]
    """By a number of my own. After a game it is the seat that they had."""
    wait: float | None = None
    """Seconds after which to give up on a computer that is away. A person decides for themself."""

    @property
    def nonce(self) -> bytes:
        return digest("secret", self.secret, b"nonce")


class LastGame(Struct, frozen=True):
    """The table as the last game left it."""

    table: bytes
    plan: Plan
    """With the next host first, and nobody ready."""
    played: bool = True
    """False if it never began, so that nobody need ask for another."""
    watched: bool = False
    """I had no seat in it."""
    returning: bool = False
    """I have been away since it ended."""


class Launch(Struct, frozen=True):
    """What a full lobby hands to the game."""

    charter: AnyCharter
    seating: AnySeating | None
    """None for a watcher."""
    players: Mapping[int, LocalPlayer]
    """By seat."""
    addresses: Mapping[int, Sequence[Address]]
    """By computer."""
    watchers: Mapping[bytes, str] = field(default_factory=dict)
    """At the host, each one's name by its key."""


class LobbyOutput(NamedTuple):
    messages: list[tuple[bytes, Message]]
    """Each with the key of the computer that it is for."""
    events: list[LobbyEvent]


class Lobby(ABC):
    """A state machine: messages, requests and the time go in; messages and events come out.

    After anything has gone in, call `work` and send the `output`. Then close each link that is not
    to one of `neighbours`, and keep dialling those that are. Once `launch` is set, the links
    belong to the game.
    """

    def __init__(self, me: Newcomer, last: LastGame | None) -> None:
        self.plan = last.plan if last else None
        self.launch: Launch | None = None
        self.is_ready = last is None or not last.played
        self.players = {
            number: replace(player, name=check_name(player.name or me.name), resting=False)
            for number, player in me.players.items()
        }
        self.addresses: tuple[str, ...] = ()
        self.port = 0
        self._me = me
        self._key = me.key.public
        self._last = last
        self._next_number = max(self.players, default=-1) + 1
        self._told_places: dict[int, int] = {}
        self._removed: set[str] = set()
        self._chat_rate = RateLimit(*CHAT_RATE)
        self._output = LobbyOutput([], [])

    # For the links.

    @property
    @abstractmethod
    def neighbours(self) -> Mapping[bytes, Sequence[Address]]:
        """The computers that I should have a link to, and where they have said that they are."""

    @property
    @abstractmethod
    def deadline(self) -> float:
        """When to call `work` again if nothing arrives."""

    @abstractmethod
    def link_up(self, key: bytes, protocol: int, remote: str, now: float) -> None: ...

    @abstractmethod
    def link_down(self, key: bytes, now: float) -> None: ...

    @abstractmethod
    def note_lingering(self, keys: Collection[bytes], now: float) -> None:
        """These have a link in the last game, so they are not away if they have yet to come."""

    @abstractmethod
    def receive(self, key: bytes, message: Message, now: float) -> None: ...

    @abstractmethod
    def gone(self, key: bytes) -> None:
        """That computer has said goodbye, or its program is no longer running."""

    @abstractmethod
    def work(self, now: float) -> None: ...

    @abstractmethod
    def leave(self, onward: Referral | None = None) -> None:
        """Say goodbye. A host that gives way to another sends its guests `onward`."""

    def output(self) -> LobbyOutput:
        output, self._output = self._output, LobbyOutput([], [])
        return output

    # For the people at this computer. `Session` says what each one means.

    @property
    def view(self) -> LobbyView | None:
        if (plan := self.plan) is None:
            return None
        members = everyone(plan)
        keys = [member.key for member in members]
        ids = {place: self.players[number].id for number, place in self._places().items()}
        return LobbyView(
            setup=setup_of(plan),
            seats=tuple(
                SeatView(it.name, kind_of(it.kind), keys.index(it.computer), ids.get(place))
                if it
                else None
                for place, it in enumerate(plan.seats)
            ),
            computers=tuple(
                ComputerView(
                    it.name,
                    self.is_ready if it.key == self._key else it.ready,
                    it.away,
                    it.protocol,
                )
                for it in members
            ),
            me=keys.index(self._key),
            protocol=plan.protocol,
            words=self._words(plan) if plan.protocol == 1 else (),
        )

    def sit(self, player: LocalPlayer) -> None:
        player = replace(player, name=check_name(player.name or self._me.name))
        if any(each.id == player.id for each in self.players.values()):
            raise AlreadySeated
        plan = self._open_plan()
        if plan.protocol == 1 and self.players:
            raise NeedsVersion2("seats", outdated(plan))
        if not (self.view and self.view.has_room):
            raise TooFewSeats(1, 0)
        self.players[self._next_number] = player
        self._next_number += 1
        self._party_changed()

    def stand(self, player: str) -> None:
        number, plan = self._number_of(player), self._open_plan()
        if plan.protocol == 1:
            raise NeedsVersion2("watchers", outdated(plan))
        del self.players[number]
        self._party_changed()

    def rename(self, player: str, name: str) -> None:
        number = self._number_of(player)
        self._open_plan()
        self.players[number] = replace(self.players[number], name=check_name(name))
        self._party_changed()

    def change_team(self, player: str) -> None:
        number, plan = self._number_of(player), self._open_plan()
        if (place := self._places().get(number)) is None:
            raise NotSeated
        if place_on_next_team(plan.seats, plan.terms.teams, place) is None:
            raise NoRoomOnTeams
        self._change_team(number)

    def ready(self, ready: bool) -> None:
        self._open_plan()
        self.is_ready = ready
        self._party_changed()

    def say(self, player: str | None, text: str, now: float) -> None:
        number = None if player is None else self._number_of(player)
        self._open_plan()
        check_text(text, "message", CHAT_LENGTH)
        if not self._chat_rate.spend(now):
            raise ChatTooFast
        self._say(number, text)
        self._output.events.append(Remarked(self._speaker(self._key, number), text, mine=True))

    # For the two kinds of lobby.

    @abstractmethod
    def _party_changed(self) -> None: ...

    @abstractmethod
    def _change_team(self, number: int) -> None: ...

    @abstractmethod
    def _say(self, number: int | None, text: str) -> None: ...

    def _words(self, plan: Plan) -> tuple[str, ...]:
        return roster_words(roster_of(plan))

    def _has_waited_since(self, then: float, now: float) -> bool:
        return self._me.wait is not None and now - then > self._me.wait

    def _applicants(self) -> tuple[Applicant, ...]:
        return tuple(Applicant(number, it.name, it.kind) for number, it in self.players.items())

    def _send(self, key: bytes, *messages: Message) -> None:
        self._output.messages.extend((key, message) for message in messages)

    def _show(self, plan: Plan) -> None:
        before, self.plan = self.plan, plan
        places = self._places()
        for number, place in places.items():
            if self._told_places.get(number) != place:
                self._output.events.append(Seated(place, self.players[number].id))
        self._output.events.extend(changes(before, plan, self._key, self._removed))
        self._told_places, self._removed = places, set()

    def _open_plan(self) -> Plan:
        if self.plan is None or self.launch:
            raise WrongStage("lobby")
        return self.plan

    def _places(self) -> dict[int, int]:
        places = places_of(self.plan.seats, self._key) if self.plan else {}
        return {number: place for number, place in places.items() if number in self.players}

    def _number_of(self, player: str) -> int:
        for number, each in self.players.items():
            if each.id == player:
                return number
        raise NotSeated

    def _speaker(self, key: bytes, number: int | None) -> str:
        """The name of that computer's player, or else its own, told apart from others' players."""
        plan = self._open_plan()
        place = None if number is None else places_of(plan.seats, key).get(number)
        if place is not None and (seat := plan.seats[place]):
            return seat.name
        name = next(member.name for member in everyone(plan) if member.key == key)
        return unused_name(name, (it.name for it in plan.seats if it and it.computer != key))

    def _launch(
        self, charter: AnyCharter, peers: Sequence[Whereabouts], bots: Sequence[SigningKey] = ()
    ) -> Launch:
        lineup = lineup_of(charter)
        me = next((n for n in lineup.computers if lineup.keys[n] == self._key), None)
        seed = digest("secret", self._me.secret, b"seed")
        seating: AnySeating | None = None
        if me is not None and isinstance(charter, Charter):
            seeds = {key.public: key.seed for key in (self._me.key, *bots)}
            seating = Seating(charter, me, seed, tuple(seeds[k] for k in lineup.keys if k in seeds))
        elif me is not None and not isinstance(charter, Charter):
            seating = Seating2(charter, me, seed, self._me.key.seed)
        players = {
            place: replace(self.players[number], name=lineup.players[place].name)
            for number, place in self._places().items()
        }
        addresses = {it.seat: [(host, it.port) for host in it.addresses] for it in peers}
        return Launch(charter, seating, players, addresses)
