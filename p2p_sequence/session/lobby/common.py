"""What the host's lobby and a guest's have in common: local players, chat and the view."""

from abc import ABC, abstractmethod
from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from p2p_sequence.network.handshake import ABSENT
from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.session import commands
from p2p_sequence.session.changes import between_plans
from p2p_sequence.session.events import Chatted, Seated
from p2p_sequence.session.match import coming_match
from p2p_sequence.session.options import Setup
from p2p_sequence.session.people import LocalPlayer, unused_name
from p2p_sequence.session.seating import everyone, is_person, places_of
from p2p_sequence.session.stage import Here, Stage
from p2p_sequence.session.state import InLobby
from p2p_sequence.session.views import ComputerView, LobbyView, SeatView
from p2p_sequence.table.causes import NotAllowed
from p2p_sequence.table.log.charter import kind_of
from p2p_sequence.wire.lobby import Occupant, Plan, Referral
from p2p_sequence.wire.signed import Charter2
from p2p_sequence.wire.text import CHAT_LENGTH, check_name, check_text

AWAY = 5.0
"""Seconds of silence after which a computer is shown as away."""
STOPPED = 2.0
"""Seconds for which a computer's port must refuse calls before its program is taken to be gone."""
CHAT_RATE = (2, 12)
"""Lines a second from one computer, and in a burst."""
CHAT_BACKLOG = 16
"""The lines that are sent again on a new link."""


class Agreed(Struct, frozen=True):
    """How a lobby ends when its game begins."""

    charter: Charter2
    plays: bool
    """False for a watcher."""
    links: dict[bytes, str]
    """The computers whose links carry on into the game, with their names."""
    best_of: int
    as_planned: bool = True
    """False for a watcher who comes in the middle, and has heard no plan."""


class Lobby(Stage, ABC):
    def __init__(self, here: Here, round_: int, saved: InLobby, nonce: bytes) -> None:
        super().__init__(here, round_)
        self.saved = saved
        self.agreed: Agreed | None = None
        self.referred: Referral | None = None
        """Another computer says that the table's lobby is there."""
        self.lingering: Collection[bytes] = ()
        """These have a link in the last game, so they are not away if they have yet to come."""
        self._nonce = nonce
        self._would_swap: Collection[int] = ()
        self._told_places: dict[int, int] = {}
        self._removed: set[str] = set()
        self._refusing_since: dict[bytes, float] = {}
        self._chat_rate = RateLimit(*CHAT_RATE)

    @abstractmethod
    def referral(self) -> Referral | None:
        """Where the table is, if I know."""

    @abstractmethod
    def gone(self, key: bytes) -> None:
        """That computer has said goodbye."""

    def call_failed(self, key: bytes, error: Exception) -> None:
        if isinstance(error, ABSENT):
            self._refusing_since.setdefault(key, self._here.now)
        else:
            self._refusing_since.pop(key, None)

    def view(self) -> LobbyView | None:
        if (plan := self.saved.plan) is None:
            return None
        members, people = everyone(plan), self._state.people
        keys, ids = [member.key for member in members], self.seated()

        def seat(place: int, it: Occupant) -> SeatView:
            last_seat = it.number if is_person(it) and people.played_last(it) else None
            computer = keys.index(it.computer)
            would_swap = is_person(it) and place in self._would_swap
            return SeatView(
                it.name, kind_of(it.kind), computer, ids.get(place), last_seat, would_swap
            )

        count = plan.terms.teams
        teams = [[people.id_of(it) for it in plan.seats[n::count] if it] for n in range(count)]
        return LobbyView(
            match=coming_match(self._state.score, plan.best_of, teams),
            setup=Setup.of(plan, self._state.leeway),
            seats=tuple(seat(place, it) if it else None for place, it in enumerate(plan.seats)),
            computers=tuple(
                ComputerView(
                    it.name, self.saved.ready if it.key == self._key else it.ready, it.away
                )
                for it in members
            ),
            me=keys.index(self._key),
            party=frozenset(self._state.party.values()),
            unnamed=self._state.unnamed,
        )

    def seated(self) -> dict[int, str]:
        """My players' ids, by place."""
        party = self._state.party
        return {place: party[n] for n, place in self._places().items() if n in party}

    def do(self, command: commands.Command) -> None:
        state = self._state
        match command:
            case commands.Say(player, text):
                self._say(None if player is None else self._number(player), text)
            case commands.Sit(player):
                state.add_to_party(player)
            case commands.Stand(player, removed):
                del state.party[self._number(player)]
                state.players[player] = replace(state.players[player], removed=removed)
                self._removed |= {state.players[player].name} if removed else set()
            case commands.Rename(player, name):
                before, name = state.players[player], check_name(name)
                if before.kind != "phone" and self._is_named_for_me(before):
                    state.name, state.unnamed = name, False
                state.players[player] = replace(before, name=name)
            case commands.TakeSeat(place, player):
                holder = self.seated()[place]
                state.hand_over(holder, replace(player, name=check_name(player.name)))
                state.party[self._number(holder)] = player.id
            case commands.ChangeTeam(player, wanted):
                self._change_team(self._number(player), wanted)
            case commands.Ready(ready):
                self.saved.ready = ready
        self._tell_changes()

    @abstractmethod
    def _tell_changes(self) -> None: ...

    @abstractmethod
    def _change_team(self, number: int, wanted: bool) -> None: ...

    @abstractmethod
    def _send_chat(self, number: int | None, text: str) -> None: ...

    def _is_named_for_me(self, player: LocalPlayer) -> bool:
        """A host may have added a number to both names."""
        members = everyone(self.saved.plan) if self.saved.plan else ()
        return player.name in (
            self._state.name,
            *(it.name for it in members if it.key == self._key),
        )

    def _say(self, number: int | None, text: str) -> None:
        check_text(text, "message", CHAT_LENGTH)
        if not self._chat_rate.spend(self._here.now):
            raise NotAllowed("too fast")
        self._send_chat(number, text)
        self._hear(self._key, self._speaker(self._key, number), text)

    def _hear(self, key: bytes, name: str, text: str) -> None:
        plan = self.saved.plan
        seats, watchers = (plan.seats, plan.watchers) if plan else ((), ())
        place = next((n for n, it in enumerate(seats) if is_person(it) and it.name == name), None)
        self._here.chat(Chatted(name, text, place, any(it.key == key for it in watchers)))

    def _is_new_line(self, key: bytes, nonce: bytes, line: int) -> bool:
        """A computer counts its lines afresh with each nonce."""
        last_nonce, last_line = self.saved.lines.get(key, (nonce, 0))
        if is_new := nonce != last_nonce or line > last_line:
            self.saved.lines[key] = nonce, line
        return is_new

    def _speaker(self, key: bytes, number: int | None) -> str:
        """The name of that computer's player, or else its own, told apart from others' players."""
        plan = self.saved.plan
        assert plan, "nobody speaks before there is a plan"
        place = None if number is None else places_of(plan.seats, key).get(number)
        if place is not None and (seat := plan.seats[place]):
            return seat.name
        name = next(member.name for member in everyone(plan) if member.key == key)
        return unused_name(name, (it.name for it in plan.seats if it and it.computer != key))

    def _has_stopped(self, key: bytes) -> bool:
        now = self._here.now
        return now - self._refusing_since.get(key, now) >= STOPPED

    def _has_waited_since(self, then: float) -> bool:
        patience = self._here.options.patience
        return patience is not None and self._here.now - then > patience

    def _show(self, plan: Plan) -> None:
        state, events = self._state, self._here.events
        before, self.saved.plan = self.saved.plan, plan
        places = self._places()
        for number, place in places.items():
            if self._told_places.get(number) != place and number in state.party:
                events.append(Seated(place, state.party[number]))
        if before:
            events += between_plans(before, plan, self._key, self._removed)
        self._told_places, self._removed = places, set()
        present = {state.people.id_of(seat): seat.name for seat in plan.seats if seat}
        state.score = state.score.with_company(present)

    def _places(self) -> dict[int, int]:
        return places_of(self.saved.plan.seats, self._key) if self.saved.plan else {}

    def _number(self, player: str) -> int:
        return next(number for number, each in self._state.party.items() if each == player)
