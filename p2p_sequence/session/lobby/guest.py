"""A guest's lobby: asks for seats, follows the plan, and checks the charter against it."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec.structs import replace

from p2p_sequence.errors import Failure
from p2p_sequence.network.addresses import is_loopback, join_address
from p2p_sequence.network.causes import not_through, refusal, unreachable
from p2p_sequence.network.routes import Call
from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.rules.settings import is_a_length
from p2p_sequence.session import commands
from p2p_sequence.session.causes import TableClosed, TableWentOn, TooFewSeats, UntrustedCharter
from p2p_sequence.session.events import LetIn, ReadinessLapsed, TurnedAway
from p2p_sequence.session.internet import hear_of_invitation
from p2p_sequence.session.lobby.checks import charter_of, check_plan, check_played
from p2p_sequence.session.lobby.common import AWAY, CHAT_BACKLOG, Agreed, Lobby
from p2p_sequence.session.lobby.consent import Consent
from p2p_sequence.session.options import LEEWAY
from p2p_sequence.session.people import number_of
from p2p_sequence.session.score import MOST_GAMES
from p2p_sequence.session.stage import Here
from p2p_sequence.session.state import InLobby
from p2p_sequence.session.views import LobbyView
from p2p_sequence.table.causes import BadCharter
from p2p_sequence.table.log.charter import lineup_of
from p2p_sequence.wire.codec import Malformed, Message
from p2p_sequence.wire.fields import ADDRESS, MOST_ADDRESSES
from p2p_sequence.wire.link import Going, Ping, Refuse
from p2p_sequence.wire.lobby import (
    Invited,
    KeepTeam,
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
    TableCode,
    Unsettled,
    Welcome,
)

TICK = 1.0
LOOK_ELSEWHERE = 10.0
"""Seconds after a game for which one who cannot know the host tries each computer in turn."""
SCORE_RATE = (1, 4)
"""How often the host's word on the score is taken: a second, and in a burst. The rest waits."""
REDIALS = 3
"""A host with a crowd of callers hangs up on some, who only need to call again."""


class GuestLobby(Lobby):
    def __init__(
        self, here: Here, round_: int, saved: InLobby, nonce: bytes, *, was_away: bool
    ) -> None:
        """One who `was_away` from the table cannot know who has it, or what has been played."""
        super().__init__(here, round_, saved, nonce)
        self.host_is: Literal["awaited", "gone", "not hosting", "too hasty"] = "awaited"
        self.failure: Failure | None = None
        """Why I cannot stay at this table."""
        last = self._state.last
        self._host = saved.host
        self._was_away = was_away
        # Those who played the last game have shown the code before.
        self._shows_code = not (last and self._key in last.computers)
        self._remote: str | None = None
        """Where my link leads, while there is one."""
        self._is_far = False
        """My last link was through a relay."""
        self._seen = self._since = here.now
        self._heard = False
        self._is_first_plan = True
        """On this link."""
        self._redials = REDIALS
        self._sent: Party | None = None
        self._asked: set[Party] = set()
        """A plan can cross a change of mind, so it may hold anything that I have asked for."""
        self._consent = Consent(self._key, saved.plan)
        self._welcome = False
        self._remarks: deque[Remark] = deque(maxlen=CHAT_BACKLOG)
        self._hearsay: deque[Played] = deque(maxlen=MOST_GAMES)
        self._scores = RateLimit(*SCORE_RATE)

    @property
    def is_new(self) -> bool:
        return self._here.now - self._since < AWAY

    @property
    def stays_ready(self) -> bool:
        """Under another host. A person is asked again, as this one's last plan may hide a move."""
        return self.saved.ready and not (self._here.options.asks and self._heard)

    def referral(self) -> Referral | None:
        if not (self._remote is not None and self._heard and self._connected):
            return None
        hosts, port = self._here.whereabouts(self._host)
        hosts = tuple(dict.fromkeys(filter(None, (self._remote, *hosts))))
        return Referral(self._host, hosts[:MOST_ADDRESSES], port)

    def view(self) -> LobbyView | None:
        # The address of a host who is far away is of no use in this room.
        view, known = super().view(), self._state.addresses.get(self._host, [])
        known = [] if self._is_far else known
        # A host that I reach by loopback is at this computer's own address.
        mine = self._here.addresses[:1]
        addresses = tuple(
            join_address(mine[0] if mine and is_loopback(host) else host, port)
            for host, port in known[:1]
        )
        asking = frozenset(it for n, it in self._state.party.items() if n in self._consent.moving)
        heard = self._welcome or bool(view and view.holds_seats)
        return view and replace(
            view,
            addresses=addresses,
            code=self._code,
            connected=self._connected,
            may_chat=heard,
            asking_to_move=asking,
        )

    def do(self, command: commands.Command) -> None:
        if command == commands.Ready(True):
            self._consent = Consent(self._key, self.saved.plan, self._consent.moving)
        super().do(command)

    def links(self) -> Mapping[bytes, Call | None]:
        """An open table does not announce its key, which a call checks. Until I have a place
        I call only where I found it, since one who comes by invitation has no code to show."""
        code, places = self._code if self._shows_code else None, (None,) if self.saved.plan else ()
        return {self._host: self._call(self._host, places, code=code, at_door=True)}

    def kinds(self, key: bytes) -> Sequence[type[Message]]:
        return (
            Plan,
            Ping,
            Start2,
            Refuse,
            Shortage,
            Going,
            Overheard,
            Leave,
            Played,
            Referral,
            Welcome,
            Unsettled,
            Invited,
            TableCode,
        )

    def link_up(self, key: bytes, remote: str, *, dialled: bool) -> None:
        self._refusing_since.clear()
        self._remote, self._sent = remote[: ADDRESS.most], None
        self._is_first_plan, self._is_far = True, not remote
        # The host may have started again, and forgotten who had asked for another team.
        self._consent.moving.clear()
        self._tell_changes()
        self._send(self._host, *self._remarks)

    def link_down(self, key: bytes) -> None:
        self._remote = None
        if self.saved.plan is None:
            self._fail(TableClosed())

    def call_failed(self, key: bytes, error: Exception) -> None:
        """Until I have had a place at the table, a call that fails is the end."""
        super().call_failed(key, error)
        if self.saved.plan is not None:
            return
        self._redials -= 1
        if not (known := self._state.addresses.get(key)):
            self._fail(not_through(error))
        elif self._redials < 0 or not isinstance(error, ConnectionError | EOFError):
            self._fail(unreachable(join_address(*known[0]), error))

    def receive(self, key: bytes, message: Message) -> None:
        try:
            self._receive(message)
        except BadCharter as error:
            self._fail(UntrustedCharter(error))

    def gone(self, key: bytes) -> None:
        if key == self._host:
            self.host_is = "gone"

    def work(self) -> bool:
        now = self._here.now
        self.deadline = now + TICK
        if self._host in self.lingering and not self._heard:
            self._seen = now
        lost = self._was_away and not self._heard and now - self._since > LOOK_ELSEWHERE
        if self._remote is None and self._has_waited_since(self._seen):
            self.host_is = "gone"
        # Before the first game nobody could take the table over, so the host is waited for.
        elif self._state.last and (lost or self._has_stopped(self._host)):
            self.host_is = "not hosting"
        self._tell_changes()
        return False

    def leave(self) -> None:
        self._send(self._host, Leave())

    @property
    def _code(self) -> str | None:
        return self._state.code if self._state.code_is_shared else None

    @property
    def _connected(self) -> bool:
        return self._here.now - self._seen <= AWAY

    def _fail(self, failure: Failure) -> None:
        self.failure = self.failure or failure

    def _tell_changes(self) -> None:
        if self._remote is None:
            return
        state, where = self._state, self._here.whereabouts(self._key)
        after = state.last.table if state.last else None
        party = Party(state.name, self._nonce, after, state.applicants(), self.saved.ready, *where)
        if party != self._sent:
            self._sent = party
            self._asked.add(party)
            self._send(self._host, party)

    def _change_team(self, number: int, wanted: bool) -> None:
        (self._consent.moving.add if wanted else self._consent.moving.discard)(number)
        self._send(self._host, SwitchTeam(number) if wanted else KeepTeam(number))

    def _send_chat(self, number: int | None, text: str) -> None:
        line = self._remarks[-1].line + 1 if self._remarks else 1
        self._remarks.append(Remark(line, number, text))
        if self._remote is not None:
            self._send(self._host, self._remarks[-1])

    def _receive(self, message: Message) -> None:
        plan = self.saved.plan if self._heard else None
        match message:
            case Ping():
                self._seen = self._here.now
                self._send(self._host, Ping())
                self._take_hearsay()
            case Plan():
                check_plan(message, self._host, self._key, self._asked)
                self._seen, self._heard = self._here.now, True
                if self._is_first_plan:
                    self._is_first_plan = False
                    self._take_note_of(Unsettled())
                self._show(message)
                self._reconsider(message)
                self._take_hearsay()
            case Unsettled():
                self._take_note_of(message)
            case Welcome():
                if plan and not (self._welcome or self._state.party or self._state.code):
                    self._here.events.append(LetIn())
                self._welcome = True
            case Invited(text) if not self._is_far:
                hear_of_invitation(self._here, text)
            case TableCode(code) if self._is_far:
                self._state.code, self._state.code_is_shared = code, True
            case Played():
                self._hear_of(message)
            case Overheard(line, computer, name, text) if plan:
                is_new = self._is_new_line(self._host, plan.members[0].nonce, line)
                if is_new and computer != self._key:
                    self._hear(computer, name, text)
            case Shortage(free) if plan is None:
                self._fail(TooFewSeats(len(self._state.party), free))
            case Shortage():
                for number in self._state.party.keys() - self._places().keys():
                    name = self._state.players[self._state.party.pop(number)].name
                    self._here.events.append(TurnedAway(name, "full"))
            case Start2():
                self._start(message, plan)
            case Going(table) if first := self._who_can_call_off(table):
                self.referred = Referral(first, (), 0)
            case Going(table) if self._may_open_later(table):
                self._hang_up(self._host)
            case Going():
                self._fail(TableWentOn() if self._state.last else refusal("started"))
            case Refuse("locked") if self._code and not self._shows_code:
                # The host has played a game since mine, and does not know me.
                self._shows_code = True
                self._hang_up(self._host)
            case Refuse("guesses") if self.saved.plan:
                # Anyone can use up the guesses, and that must not cost me my seat.
                self._hang_up(self._host)
            case Refuse("unknown") if self._state.last and self._state.last.again:
                # It slept through the start of the game that never began.
                self.host_is = "not hosting"
            case Refuse(reason):
                self._fail(refusal(reason))
            case Referral():
                self.referred = message
            case Leave():
                self.gone(self._host)

    def _take_note_of(self, unsettled: Unsettled) -> None:
        """A wish that the host no longer lists has ended, and agrees to nothing."""
        ended = set(self._would_swap) - set(unsettled.would_swap)
        self._consent.moving -= {n for n, place in self._places().items() if place in ended}
        self._would_swap = unsettled.would_swap
        self._state.leeway = LEEWAY.intersection(unsettled.leeway)

    def _reconsider(self, plan: Plan) -> None:
        """The host hears of it before my answer to the ping that would start the game."""
        if not self._state.party:
            self._consent = Consent(self._key, plan)
        elif not self._consent.covers(plan):
            self._consent = Consent(self._key, plan)
            if self._here.options.asks and self.saved.ready:
                self.saved.ready = False
                self._here.events.append(ReadinessLapsed())
                self._tell_changes()

    def _who_can_call_off(self, table: bytes) -> bytes | None:
        """The host of a game that I gave up before it began, if another is still waiting in it."""
        last = self._state.last
        if self.is_new or not (last and last.again and last.table == table):
            return None
        return first if (first := next(iter(last.computers))) != self._host else None

    def _may_open_later(self, table: bytes) -> bool:
        """Whether a computer that is still at this game could yet have a lobby for me."""
        if (last := self._state.last) is None:
            return False
        watched = self._key not in last.computers and not self._heard
        return watched or table == last.table or self._state.score.has(table)

    def _hear_of(self, game: Played) -> None:
        check_played(game)
        if self._was_away:
            self._hearsay.append(game)

    def _take_hearsay(self) -> None:
        """The score comes by name, and before the plan that says who has those names."""
        state, plan = self._state, self.saved.plan
        if not (self._hearsay and self._heard and plan and self._scores.spend(self._here.now)):
            return
        if not state.score.has(table := self._hearsay[-1].table):
            state.people.miss_game(table, filter(None, plan.seats), state.score.names)
            self._show(plan)
            # The seats that my people once had mean nothing to this host.
            state.party = {number_of(player): player for player in state.party.values()}
        state.score = state.score.with_hearsay(*self._hearsay)
        self._hearsay.clear()

    def _start(self, start: Start2, plan: Plan | None) -> None:
        keys = lineup_of(start.charter).keys
        # One who has left a game may come back to watch it, and is still in its charter.
        plays = self._key in keys and any(party.players for party in self._asked)
        if plays and plan is None:
            raise BadCharter("before any seat")
        if plays and plan and start.charter != charter_of(plan):
            raise BadCharter("not the lobby's table")
        if self._host not in keys:
            raise BadCharter("not the lobby's table" if plan else "before any seat")
        if plays and not any(party.ready for party in self._asked):
            raise BadCharter("not seated as asked")
        if not plays and (self.seated() if plan else self._state.party):
            raise BadCharter("not seated as asked")
        as_i_stand = self.saved.ready and self._places().keys() <= self._state.party.keys()
        if plays and self._here.options.asks and not as_i_stand:
            self.host_is = "too hasty"
            return
        for peer in start.peers:
            if peer.seat < len(keys):
                self._state.learn(keys[peer.seat], peer.addresses, peer.port)
        best_of = (plan or start).best_of
        if not is_a_length(best_of):
            raise Malformed("no such match")
        links = {self._host: ""}
        self.agreed = Agreed(start.charter, plays, links, best_of, as_planned=plan is not None)
