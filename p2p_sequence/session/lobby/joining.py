"""A guest's lobby: asks for seats, follows the plan, and checks the charter against it."""

from collections import deque
from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from p2p_sequence.network.addresses import Address
from p2p_sequence.network.causes import refusal
from p2p_sequence.session.causes import (
    NeedsVersion2,
    TableClosed,
    TableWentOn,
    TooFewSeats,
    UntrustedCharter,
)
from p2p_sequence.session.events import Remarked, TurnedAway
from p2p_sequence.session.lobby.changes import outdated
from p2p_sequence.session.lobby.charters import charter_of, check_plan, plan_of, roster_words
from p2p_sequence.session.lobby.common import AWAY, CHAT_BACKLOG, LastGame, Lobby, Newcomer
from p2p_sequence.session.lobby.seating_plan import places_of
from p2p_sequence.session.views import LobbyView
from p2p_sequence.table.causes import BadCharter
from p2p_sequence.table.log.charter import lineup_of
from p2p_sequence.wire.codec import Malformed, Message
from p2p_sequence.wire.link import ChangeTeam, Going, Join, Ping, Refuse, Roster, Start
from p2p_sequence.wire.lobby import (
    Applicant,
    Leave,
    Overheard,
    Party,
    Plan,
    Played,
    Referral,
    Remark,
    Shortage,
    Start2,
    SwitchTeam,
)
from p2p_sequence.wire.signed import AnyCharter, Charter, Computer

TICK = 1.0
LOOK_ELSEWHERE = 10.0
"""Seconds after a game for which one who cannot know the host tries each computer in turn."""

FROM_HOST = {
    1: (Roster, Ping, Start, Refuse, Going),
    2: (Plan, Ping, Start, Start2, Refuse, Shortage, Going, Overheard, Leave, Played, Referral),
}
"""What belongs on a link of each version."""


class NotHosting(TableClosed):
    """The computer that I am calling has no lobby for me, though another may."""


class GuestLobby(Lobby):
    """Any call for the links raises a `Failure` when I can no longer stay at this table."""

    def __init__(
        self, me: Newcomer, host: tuple[bytes, str], now: float, *, last: LastGame | None = None
    ) -> None:
        """`host` is its key and its name."""
        super().__init__(me, last)
        self.host, self._host_name = host
        self.connected = True
        self._protocol: int | None = None
        self._now = self._seen = self._since = now
        self._sent: Party | None = None
        self._asked: set[Applicant] = set()
        self._was_ready = False
        self._heard: Plan | Roster | None = None
        self._remarks: deque[Remark] = deque(maxlen=CHAT_BACKLOG)
        self._overheard = 0

    @property
    def neighbours(self) -> Mapping[bytes, Sequence[Address]]:
        return {self.host: ()}

    @property
    def deadline(self) -> float:
        return self._now + TICK

    @property
    def view(self) -> LobbyView | None:
        view = super().view
        return view and replace(view, connected=self.connected)

    @property
    def is_with_host(self) -> bool:
        return self._protocol is not None and self._heard is not None and self.connected

    def accepts(self, protocol: int) -> bool:
        """A version 1 host takes the asking for a seat as readiness, and has no watchers."""
        return protocol > 1 or self.is_ready

    def note_lingering(self, keys: Collection[bytes], now: float) -> None:
        if self.host in keys and self._heard is None:
            self._seen = now

    def link_up(self, key: bytes, protocol: int, remote: str, now: float) -> None:
        self._protocol, self._sent = protocol, None
        if protocol > 1:
            self._party_changed()
            self._send(self.host, *self._remarks)
            return
        if len(self.players) != 1:
            raise NeedsVersion2("seats" if self.players else "watchers", (self._host_name,))
        [player] = self._note_asked()
        self._send(self.host, Join(player.name, self._me.nonce, self.addresses, self.port))

    def link_down(self, key: bytes, now: float) -> None:
        self._protocol = None
        if self.plan is None:
            raise TableClosed

    def receive(self, key: bytes, message: Message, now: float) -> None:
        try:
            self._receive(message)
        except BadCharter as error:
            raise UntrustedCharter(error) from error
        if isinstance(message, Plan | Roster | Ping):
            self._seen = now

    def gone(self, key: bytes) -> None:
        raise TableClosed

    def work(self, now: float) -> None:
        self._now = now
        self.connected = now - self._seen <= AWAY
        if not self._protocol and self._has_waited_since(self._seen, now):
            raise TableClosed
        if self._is_seeking and now - self._since > LOOK_ELSEWHERE:
            raise NotHosting
        self._party_changed()

    def leave(self, onward: Referral | None = None) -> None:
        if self._protocol == 2:
            self._send(self.host, Leave())

    def rename(self, player: str, name: str) -> None:
        self._require_version_2()
        super().rename(player, name)

    def ready(self, ready: bool) -> None:
        if not ready:
            self._require_version_2()
        super().ready(ready)

    @property
    def _is_seeking(self) -> bool:
        """I only watched the last game or have been away, and cannot know who has the table."""
        last = self._last
        return bool(last and (last.watched or last.returning) and self._heard is None)

    def _may_open_later(self, table: bytes) -> bool:
        """Whether a computer that is still at this game could yet have a lobby for me."""
        last = self._last
        return last is not None and (table == last.table or (last.watched and not self._heard))

    def _require_version_2(self) -> None:
        if self._protocol == 1:
            raise NeedsVersion2("lobby", outdated(self._open_plan()))

    def _party_changed(self) -> None:
        if self._protocol != 2 or self.launch:
            return
        me, after = self._me, self._last.table if self._last else None
        players = self._note_asked()
        party = Party(me.name, me.nonce, after, players, self.is_ready, self.addresses, self.port)
        if party != self._sent:
            self._sent = party
            self._send(self.host, party)

    def _note_asked(self) -> tuple[Applicant, ...]:
        """A start can cross a change of mind, so all that I have asked for still stands."""
        self._asked.update(players := self._applicants())
        self._was_ready |= self.is_ready
        return players

    def _change_team(self, number: int) -> None:
        self._send(self.host, ChangeTeam() if self._protocol == 1 else SwitchTeam(number))

    def _say(self, number: int | None, text: str) -> None:
        self._require_version_2()
        self._remarks.append(
            Remark(self._remarks[-1].line + 1 if self._remarks else 1, number, text)
        )
        if self._protocol:
            self._send(self.host, self._remarks[-1])

    def _words(self, plan: Plan) -> tuple[str, ...]:
        if isinstance(self._heard, Roster):
            return roster_words(self._heard)
        return super()._words(plan) if self._heard else ()

    def _receive(self, message: Message) -> None:
        match message:
            case Ping():
                self._send(self.host, Ping())
            case Roster():
                [(number, player)] = self.players.items()
                self._follow(plan_of(message, self._key, number, player.kind), message)
            case Start() | Start2():
                self._start(message)
            case Going() if self._may_open_later(message.table):
                raise Malformed("the host has not yet opened the next lobby")
            case Going():
                raise TableWentOn if self._last else refusal("started")
            case Refuse():
                raise refusal(message.reason)
            case Plan():
                self._follow(message, message)
            case Shortage():
                self._fall_short(message.free)
            case Overheard() if message.line > self._overheard:
                self._overheard = message.line
                if message.computer != self._key:
                    self._output.events.append(Remarked(message.name, message.text, mine=False))
            case Leave():
                raise TableClosed

    def _follow(self, plan: Plan, heard: Plan | Roster) -> None:
        check_plan(plan, self.host, Computer(self._me.name, self._key, self._me.nonce), self._asked)
        if self.plan and self.plan.members[0].nonce != plan.members[0].nonce:
            self._overheard = 0
        self._heard, self.connected = heard, True
        self._show(plan)

    def _fall_short(self, free: int) -> None:
        if self._heard is None or self.plan is None:
            raise TooFewSeats(len(self.players), free)
        for number in self.players.keys() - places_of(self.plan.seats, self._key).keys():
            self._output.events.append(TurnedAway(self.players.pop(number).name, "full"))

    def _start(self, start: Start | Start2) -> None:
        lineup = lineup_of(start.charter)
        # One who has left a game may come back to watch it, and is still in its charter.
        plays = self._key in lineup.keys and bool(self._asked)
        if plays:
            self._check_is_the_lobbys(start.charter)
        elif self.host not in lineup.keys or isinstance(start, Start):
            raise BadCharter("not the lobby's table" if self._heard else "before any seat")
        elif self._places() if self._heard else self.players:
            raise BadCharter("not seated as asked")
        launch = self._launch(start.charter, start.peers)
        self.launch = launch if plays else replace(launch, seating=None, players={})

    def _check_is_the_lobbys(self, charter: AnyCharter) -> None:
        heard = self._heard
        if heard is None:
            raise BadCharter("before any seat")
        if isinstance(heard, Plan):
            same = charter == charter_of(heard)
        else:
            same = isinstance(charter, Charter) and Roster(charter.terms, charter.seats) == heard
        if not same:
            raise BadCharter("not the lobby's table")
        if not self._was_ready:
            raise BadCharter("not seated as asked")
