"""The evening as a state machine: its stages, and every transition between them.

    seeking    looks for a table                → joining
    joining    is a guest in a lobby            → playing, watching, hosting, or another's lobby
    hosting    has the lobby                    → playing, or joining if it gives way
    playing    holds seats in a game            → hosting or joining, or watching on resigning
    watching   follows a game with no seat      → joining

A stage works within itself, and notes how things stand: a lobby that all have `agreed`, a game that
it has `ended`. After every input, `_move_on` reads those notes and makes the transition that they
call for. From any stage the evening can also end, and then `result` says how.

Each lobby opens a new round, and its game keeps that round and so its links. A game that is over
stays beside the next lobby as `last`, to serve anyone who missed the end.

Nothing here touches a socket, a file, the clock or ambient randomness. After anything has gone in,
the driver calls `work` until there is nothing to do, and takes the `output`. It must save all of
that before it sends any.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from p2p_sequence.crypto.hashing import digest
from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.errors import Failure
from p2p_sequence.network.addresses import Address
from p2p_sequence.network.routes import Call, Route
from p2p_sequence.network.sealed import Berth
from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.rules.moves import Move
from p2p_sequence.session import causes, events, internet
from p2p_sequence.session.changes import between_views
from p2p_sequence.session.commands import Command, GoOnline, objection
from p2p_sequence.session.game.common import GameStage
from p2p_sequence.session.game.playing import Playing
from p2p_sequence.session.game.seats import BotTurn
from p2p_sequence.session.game.watching import Watching
from p2p_sequence.session.lobby.common import Agreed, Lobby
from p2p_sequence.session.lobby.guest import GuestLobby
from p2p_sequence.session.lobby.host import HostLobby
from p2p_sequence.session.options import Options
from p2p_sequence.session.people import number_of
from p2p_sequence.session.reception import Answer, Reception, has_restarted
from p2p_sequence.session.seating import everyone
from p2p_sequence.session.stage import Here, Stage
from p2p_sequence.session.state import InAudience, InGame, InLobby, LastGame, State
from p2p_sequence.session.succession import (
    Succession,
    changes_colours,
    gives_way,
    hand_on,
    plan_after,
)
from p2p_sequence.session.views import EveningView, StageName
from p2p_sequence.storage.journal import Contents
from p2p_sequence.storage.notes import Notes
from p2p_sequence.table.events import Credits
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.link import Attend
from p2p_sequence.wire.lobby import Leave, Party, Plan, Recall, Referral
from p2p_sequence.wire.record import Record
from p2p_sequence.wire.rows import Seating2
from p2p_sequence.wire.txt import write_txt

STAGE_NAMES: dict[type[Stage], StageName] = {
    Stage: "seeking",
    HostLobby: "hosting",
    GuestLobby: "joining",
    Playing: "playing",
    Watching: "watching",
}
GLIMPSE = 0.1
"""Seconds between reports on a step that is only partly written. Most are complete sooner."""
REFUSALS_TOLD = (0.2, 8)
"""A second, and in a burst, so that a stranger cannot fill the host's screen by knocking."""
MOST_COMPUTERS = 64
"""Those whose addresses are kept."""


class Output(NamedTuple):
    """With the state, all that there is to save, to send and to tell."""

    journals: Mapping[str, Contents]
    """By id, each with its new rows. One that is no longer among them is closed."""
    records: Mapping[str, Record]
    messages: Sequence[tuple[Route, Message]]
    hang_ups: Sequence[Route]
    links: Mapping[Route, Call | None]
    """All that are to be kept, each with how to call it if I am to."""
    announcement: bytes | None
    berth: Berth | None
    """Where to wait at a relay. With None, no relay is contacted."""
    bot_turn: BotTurn | None
    events: Sequence[events.Event]


class Machine:
    def __init__(
        self,
        state: State,
        options: Options,
        secret: bytes,
        now: float,
        game: Contents | None = None,
    ) -> None:
        """Takes up a state, new or saved, with the journal of its game if it has one.

        `secret` must be fresh. Every nonce and every game's seed derives from it.
        """
        self.here = Here(state, options, SigningKey(state.key), now)
        self.state = state
        self.result: events.Ended | Failure | None = None
        self.stage = Stage(self.here, 0)
        self.last: GameStage | None = None
        self._secret = secret
        self._succession = Succession()
        self._was_away = True
        self._closing: list[Playing] = []
        self._shown: EveningView | None = None
        self._show_at: float | None = None
        self._refusals = RateLimit(*REFUSALS_TOLD)
        self.here.events += state.chat
        playing = Playing(self.here, 0, game) if game else None
        if playing:
            playing.peer.inquire(self._derive(b"inquiry", 0))
        match state.stage:
            case InLobby():
                self.last = playing
                self._open_lobby(state.stage)
            case InGame() if playing:
                self.stage = playing
                self.here.events += (events.Seated(*each) for each in state.seated.items())
            case InAudience(charter):
                self.stage = Watching(self.here, 0, charter)
        self._invite()

    # The transitions.

    def found(self, host: bytes, addresses: Sequence[Address]) -> None:
        """seeking → joining"""
        self.state.addresses[host] = list(addresses)
        self._open_lobby(InLobby(host, None))

    def _move_on(self) -> None:
        while self.result is None:
            match stage := self.stage:
                case (
                    GuestLobby(failure=Failure() as failure)
                    | Watching(failure=Failure() as failure)
                ):
                    self.result = failure
                case Lobby(agreed=Agreed() as agreed):
                    self._begin_game(stage, agreed)
                case HostLobby(referred=Referral() as rival):
                    stage.referred = None
                    self._give_way(stage, rival, has_guests=True)
                case GuestLobby(referred=Referral() as onward):
                    self._follow(stage, onward)
                case GuestLobby(host_is="too hasty"):
                    # A new nonce tells the host that the charter will never be signed.
                    self._open_lobby(stage.saved)
                case GuestLobby(host_is="gone"):
                    self._succession.gone.add(stage.saved.host)
                    self._change_host(stage)
                case GuestLobby(host_is="not hosting"):
                    self._succession.pass_over(stage.saved.host)
                    self._change_host(stage)
                case GameStage(ended=events.Ended() as ended):
                    self._end_game(stage, ended, None)
                case Playing(ending=ending) if ending and ending.kind == "never began":
                    computers = sorted({stage.lineup.players[n].computer for n in ending.seats})
                    names = tuple(stage.lineup.computers[n] for n in computers)
                    self._end_game(stage, causes.NeverBegan(names), events.Reopened(names))
                case Playing(ending=ending) if ending and ending.kind == "resigned":
                    self._resign(stage)
                case Playing(ending=ending) if ending:
                    self.result = causes.VotedOut()
                case Playing() if absent := stage.peer.waits_in_vain:
                    self.result = causes.NoMajority(
                        tuple(stage.lineup.computers[n] for n in absent)
                    )
                case Watching() if self.last and self._succession.gone >= set(stage.stayers()) - {
                    self.here.key.public
                }:
                    self.result = causes.GaveUp(solo=False)
                case Watching(lost_sight=True):
                    news = events.MissedTheEnd() if stage.begun else events.Reopened(())
                    self._end_game(stage, causes.LostSight(), news)
                case _:
                    return

    def _open_lobby(self, saved: InLobby) -> None:
        """any → hosting or joining"""
        here, round_ = self.here, self.stage.round + 1
        self.state.stage, nonce = saved, self._derive(b"nonce", round_)
        if saved.host == here.key.public:
            self.stage = HostLobby(here, round_, saved, nonce)
        else:
            self.stage = GuestLobby(here, round_, saved, nonce, was_away=self._was_away)

    def _begin_game(self, lobby: Lobby, agreed: Agreed) -> None:
        """hosting or joining → playing or watching"""
        here, state, charter = self.here, self.state, agreed.charter
        self._close(self.last)
        self.last, self._succession, state.best_of = None, Succession(), agreed.best_of
        if plan := lobby.saved.plan if agreed.as_planned else None:
            state.people.begin_game(plan.seats)
        else:
            state.people.miss_lobby(charter.seats, state.score.names)
        state.seated, state.party, state.notes_heard = lobby.seated() if plan else {}, {}, {}
        if not agreed.plays:
            watching = self.stage = Watching(here, lobby.round, charter)
            state.stage = InAudience(charter)
            watching.follow(lobby.saved.host)
            return
        for seat, player in state.seated.items():
            state.players[player] = replace(state.players[player], name=charter.seats[seat].name)
        me = [computer.key for computer in charter.computers].index(here.key.public)
        seating = Seating2(charter, me, self._derive(b"seed", lobby.round), state.key)
        game = self.stage = Playing(here, lobby.round, Contents(seating, Notes(), None))
        state.stage, state.game = InGame(), game.id
        for key in agreed.links if me == 0 else ():
            here.messages += ((Route(key, game.round), it) for it in [game.start_message()] if it)
        game.take_over(agreed.links)

    def _resign(self, game: Playing) -> None:
        """playing → watching, or hosting if no other computer is left to play on."""
        state, start = self.state, game.start_message()
        gave_up = causes.GaveUp(solo=state.port is None)
        if not game.peer.others:
            seated = tuple(player.name for player in game.credits.last)
            self._end_game(
                game, gave_up, events.WeResigned(state.name, True, game.concede(), seated)
            )
        elif start and self.here.options.attended:
            # The game stays, to send my resignation to whoever has yet to hear it.
            watching = self.stage = Watching(self.here, game.round + 1, start.charter)
            watching.take_up(game)
            self.last, state.stage = game, InAudience(start.charter)
            state.party = {number_of(player): player for player in state.seated.values()}
            state.seated = {}
            self.here.events.append(events.WeResigned(state.name))
        else:
            self.result = gave_up

    def _end_game(
        self, game: GameStage, result: events.Ended | Failure, news: events.Event | None
    ) -> None:
        """playing or watching → hosting or joining. A program stays for one game."""
        state, lineup, played = self.state, game.lineup, game.ended is not None
        if not self.here.options.attended:
            self.result = result
            return
        self._close(self.last)
        self.last = game if played else None
        if not played:
            self._close(game)
            state.people.end_game(lineup.table, lineup.keys, game.credits, state.people_seated())
        self.here.events += filter(None, [news])
        names = {lineup.keys[n]: name for n, name in lineup.computers.items()}
        state.last = LastGame(
            lineup.table, names, game.stayers(), played, again=isinstance(result, causes.NeverBegan)
        )
        state.party = state.party or dict(state.seated)
        for player in state.party.values():
            state.players[player] = replace(state.players[player], resting=False)
        self._was_away = not isinstance(game, Playing) or game.was_over
        self._regroup(plan_after(game, state.best_of))

    def _give_way(self, lobby: HostLobby, rival: Referral, *, has_guests: bool) -> None:
        """hosting → joining, if another lobby follows the same game and has the better right."""
        order, me = self._stayers(), self.here.key.public
        if rival.host in set(order) - {me, *self.state.barred} and me in order:
            is_lower = order.index(rival.host) < order.index(me)
            if gives_way(lobby.company, has_guests, is_lower):
                self.state.learn(rival.host, rival.addresses, rival.port)
                lobby.leave(Referral(rival.host, *self.here.whereabouts(rival.host)))
                self._change_host(lobby, rival.host)

    def _follow(self, lobby: GuestLobby, onward: Referral) -> None:
        """joining → joining or hosting, when the computer that I called names another."""
        if onward.host in self._succession.gone and lobby.is_new:
            # It may not have heard that goodbye yet, so it is called again.
            lobby.referred = None
        elif onward.host in self._stayers() and onward.host != lobby.saved.host:
            self.state.learn(onward.host, onward.addresses, onward.port)
            self._change_host(lobby, onward.host)
        else:
            self._succession.gone.add(lobby.saved.host)
            first, me = None if self.state.last else lobby.saved.plan, self.here.key.public
            if first and (plan := self._succession.passed_on(first, onward.host, me)):
                self.state.learn(onward.host, onward.addresses, onward.port)
                name, recoloured = plan.members[0].name, changes_colours(first, plan)
                self.here.events.append(events.HostChanged(name, False, True, recoloured, False))
                self._open_next_lobby(plan, ready=True)
            else:
                self._change_host(lobby)

    def _change_host(self, lobby: Lobby, named: bytes | None = None) -> None:
        if (plan := lobby.saved.plan) is None:
            self.result = causes.TableClosed()
            return
        self._succession.gone |= set(self._stayers()) - {it.key for it in everyone(plan)}
        if named:
            self._succession.refer_to(named)
            # It is only somebody's word, so I must look elsewhere if that computer shows no lobby.
            self._was_away = True
        self._regroup(plan, found=named is not None)

    def _regroup(self, plan: Plan, *, found: bool = False) -> None:
        """Open the table's lobby from this plan, or go to it, as the succession has it."""
        last, me = self.state.last, self.here.key.public
        if not (last and (line := self._succession.line(self._stayers()))):
            self.result = causes.TableClosed()
            return
        after = hand_on(plan, line, me, {**last.computers, me: self.state.name})
        if line[0] != plan.members[0].key and me in last.stayers:
            resigned = self._has_resigned(plan.members[0].key)
            name, recoloured = after.members[0].name, changes_colours(plan, after)
            self.here.events.append(
                events.HostChanged(name, line[0] == me, found, recoloured, resigned)
            )
        self._open_next_lobby(after, ready=last.again)

    def _open_next_lobby(self, plan: Plan, *, ready: bool) -> None:
        stage, host = self.stage, plan.members[0].key
        ready = ready and (stage.stays_ready if isinstance(stage, GuestLobby) else True)
        lines = stage.saved.lines if isinstance(stage, Lobby) else {}
        self._open_lobby(InLobby(host, plan, ready=ready, arranged=True, lines=lines))

    def _heed(self, key: bytes, opening: Attend | Recall | Party) -> None:
        """A caller's first message may end a game that has not begun, or my time as host."""
        match self.stage, opening:
            case Playing() as game, Recall(after) if key == game.lineup.keys[0]:
                # A call from the lobby that this game came out of may arrive late.
                if after == game.lineup.table or key not in game.linked:
                    game.obey_recall()
            case Playing() as game, Party() as party if start := self.reception.awaits(key):
                may_give_up = self.here.options.attended and not game.peer.has_signed_a_drop
                if may_give_up and has_restarted(start, key, party):
                    game.give_up((game.lineup.first_seat(game.lineup.keys.index(key)),))
            case HostLobby() as lobby, Recall(has_guests=has_guests):
                self._give_way(lobby, Referral(key, (), 0), has_guests=has_guests)
        self._move_on()

    # What goes in. The driver sets `here.now` first.

    def do(self, command: Command) -> None:
        """Raises `Failure`, and changes nothing, if this is not allowed."""
        if failure := objection(command, self.view()):
            raise failure
        if isinstance(command, GoOnline):
            internet.go_online(self.state)
            self._invite()
        else:
            self.stage.do(command)

    def play_for_bot(self, turn: BotTurn, move: Move) -> None:
        if isinstance(self.stage, Playing):
            self.stage.seats.play_for_bot(turn, move)

    def answer(
        self, key: bytes, opening: Attend | Recall | Party, *, vouched: bool, invited: bool = False
    ) -> Answer:
        """To a caller's first message, as `Reception.answer` has it."""
        self._heed(key, opening)
        if self.result:
            return Answer()
        return self.reception.answer(key, opening, vouched=vouched, invited=invited)

    def kinds(self, route: Route) -> Sequence[type[Message]]:
        return self._stage_of(route).kinds(route.key)

    def link_up(self, route: Route, remote: str, *, dialled: bool) -> None:
        self._stage_of(route).link_up(route.key, remote, dialled=dialled)

    def link_down(self, route: Route) -> None:
        self._stage_of(route).link_down(route.key)
        self._move_on()

    def call_failed(self, route: Route, error: Exception) -> None:
        self._stage_of(route).call_failed(route.key, error)

    def receive(self, route: Route, message: Message) -> None:
        """Raises `Malformed` if the link should be closed."""
        stage = self._stage_of(route)
        if isinstance(stage, Playing) and isinstance(message, Leave):
            self._succession.gone.add(route.key)
            if isinstance(self.stage, Lobby):
                self.stage.gone(route.key)
        stage.receive(route.key, message)
        self._move_on()

    def woke(self) -> None:
        """This computer has slept, though the clock may not show it."""
        if game := self._played:
            game.peer.woke(self.here.now)

    def work(self) -> bool:
        """Do a little. False when there is nothing to do until `deadline`."""
        if self.result:
            return False
        self._invite()
        stage, last = self.stage, self.last
        busy = last is not None and last.work()
        if last and isinstance(stage, Lobby):
            stage.lingering = last.linked
        busy |= stage.work()
        self._move_on()
        return busy or self.stage is not stage

    def leave(self) -> None:
        """Say goodbye. One more output follows."""
        self.state.closed = True
        for stage in self._stages:
            stage.leave()
        self.result = self.result or causes.TableClosed()

    # What comes out.

    @property
    def deadline(self) -> float:
        return min(filter(None, [self._show_at, *(stage.deadline for stage in self._stages)]))

    @property
    def reception(self) -> Reception:
        return Reception(self.here, self.stage, self._played)

    def view(self) -> EveningView:
        state, stage, played = self.state, self.stage, self._played
        game = stage if isinstance(stage, GameStage) else self.last
        return EveningView(
            stage=STAGE_NAMES[type(stage)],
            lobby=stage.view() if isinstance(stage, Lobby) else None,
            table=game.snapshot() if game else None,
            credits=game.credits if game else Credits(),
            ended=game.ended if game else None,
            seated={n: state.players[it] for n, it in state.seated.items()} if played else {},
            players=dict(state.players),
            score=state.score,
            match=game.match if game else None,
            attended=self.here.options.attended,
            solo=state.port is None,
            auto=self.here.options.auto is not None,
            keeps_watchers=played is not None
            and played is game
            and played.keeper == self.here.key.public,
            shut_out=stage.audience.shut_out if isinstance(stage, Playing) else (),
            may_chat=isinstance(stage, Watching) and stage.may_chat,
            internet=internet.internet_view(self.here),
        )

    def output(self) -> Output:
        here, stage = self.here, self.stage
        games = [*self._closing, *filter(None, [self._played])]
        links = {Route(k, it.round): call for it in self._stages for k, call in it.links().items()}
        self._forget_addresses(links)
        output = Output(
            journals={game.id: game.take_unsaved() for game in games},
            records=here.records,
            messages=here.messages,
            hang_ups=here.hang_ups,
            links=links,
            announcement=self._announcement(),
            berth=internet.berth_of(here, has_the_door=self.reception.has_the_door),
            bot_turn=stage.seats.bot_turn if isinstance(stage, Playing) else None,
            events=[*filter(self._is_worth_telling, here.events), *self._changes()],
        )
        here.records, here.messages, here.hang_ups, here.events, self._closing = {}, [], [], [], []
        return output

    @property
    def _stages(self) -> list[Stage]:
        return [self.last, self.stage] if self.last else [self.stage]

    @property
    def _played(self) -> Playing | None:
        return next((each for each in self._stages if isinstance(each, Playing)), None)

    def _stage_of(self, route: Route) -> Stage:
        """What comes on the link of a round that is over goes nowhere."""
        stages = (each for each in self._stages if each.round == route.round and not self.result)
        return next(stages, None) or Stage(self.here, route.round)

    def _stayers(self) -> list[bytes]:
        """Asked afresh each time, since an ending that replaces a claim brings someone back."""
        last = self.state.last
        if last and self.last:
            last.stayers = self.last.stayers()
        return last.stayers if last else []

    def _has_resigned(self, key: bytes) -> bool:
        ended, stayers = self.last and self.last.ended, self._stayers()
        if not ended or key in (*stayers, *self._succession.gone):
            return False
        return not (ended.verdict.claimed_by or ended.verdict.cheater is not None)

    def _close(self, game: GameStage | None) -> None:
        if isinstance(game, Playing):
            game.audience.leave()
            self._closing.append(game)

    def _derive(self, purpose: bytes, round_: int) -> bytes:
        return digest("secret", self._secret, purpose, round_.to_bytes(4))

    def _invite(self) -> None:
        if self.reception.has_the_door:
            internet.invite_if_need_be(self.here, self._secret)

    def _announcement(self) -> bytes | None:
        if isinstance(self.stage, Playing) and (place := self.stage.place):
            return write_txt(self.state.name, place)
        return write_txt(self.state.name, None) if isinstance(self.stage, HostLobby) else None

    def _forget_addresses(self, links: Mapping[Route, object]) -> None:
        if len(known := self.state.addresses) > MOST_COMPUTERS:
            needed = {*self._stayers(), *(route.key for route in links)}
            self.state.addresses = {key: known[key] for key in known if key in needed}

    def _is_worth_telling(self, event: events.Event) -> bool:
        return not isinstance(event, events.TurnedAway) or self._refusals.spend(self.here.now)

    def _changes(self) -> list[events.Event]:
        now = self.here.now
        if isinstance(self.stage, Playing) and self.stage.peer.mid_step:
            self._show_at = self._show_at or now + GLIMPSE
            if now < self._show_at:
                return []
        before, self._shown, self._show_at = self._shown, self.view(), None
        if before == self._shown:
            return []
        return [*between_views(before, self._shown), events.Changed()]
