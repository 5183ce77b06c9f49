"""The one stand-in for the layers below the presenter: a session over the bare engine.

`test_contract.py` runs the same tests on it and on the real session. A test decides what the other
computers do, through the methods under "The script".
"""

import asyncio
import random
from pathlib import Path

from msgspec.structs import replace

from p2p_sequence.bots.reasons import Reason
from p2p_sequence.rules.board import SPACE_NAMED
from p2p_sequence.rules.cut import Cut
from p2p_sequence.rules.moves import IllegalMove, Move
from p2p_sequence.rules.open_game import OpenGame
from p2p_sequence.session import causes
from p2p_sequence.session import events as told
from p2p_sequence.session.players import LocalPlayer
from p2p_sequence.session.views import ComputerView, LobbyView, Outcome, Score, SeatView
from p2p_sequence.table import events
from p2p_sequence.table.causes import NotAllowed
from p2p_sequence.table.events import Audit, Frame, Moved, Player, Snapshot, Verdict
from p2p_sequence.wire.signed import Customs
from p2p_sequence.wire.text import CHAT_LENGTH, check_text, numbered

WORDS = ("otter", "maple", "violin")
ADDRESS = "192.0.2.7"
BOTS = ("Bolt", "Cog", "Dot", "Echo", "Flux", "Gizmo", "Hex", "Ion", "Jolt", "Kit", "Lux", "Mote")


class FakeSession:
    """Unless told otherwise, I am ada in seat 0 and move first, and the others wait to be moved.

    `guests` sit down at once, each at a computer of their own; None fills the table with bob, cy
    and so on. With `hosting=False`, the first of them is the host. `hand` replaces the first cards
    of my first seat, and `chips` lists each team's spaces. With `others_move`, every seat that no
    local player has makes its first legal move by itself.
    """

    def __init__(
        self,
        options,
        setup,
        *,
        bots=0,
        solo=False,
        hosting=True,
        guests=None,
        hand=(),
        chips=(),
        dealer=None,
        seed=1,
        others_move=False,
        failure=None,
        kept=(),
    ):
        self.options, self.setup, self.solo = options, setup, solo
        self.others_move = others_move
        self.open: OpenGame | None = None
        self.moves: list[Moved] = []
        self.overrides = {}
        """Fields of the snapshot that a test has set."""
        self.lobby_overrides = {}
        self.calls = []
        """The requests that leave no other trace, such as ("vote", True)."""
        self.kept, self.seated, self.score = dict(kept), {}, Score()
        self.ended = self.game_id = None
        self.closed = self.left = False
        self.name = options.name or "ada"
        self._deal = (hand, chips, dealer, seed)
        self._failure = failure
        self._arrivals = (hosting, [] if solo else guests, bots)
        self._seats: list[SeatView | None] = [None] * setup.settings.players
        self._computers: list[ComputerView] = []
        self._in_lobby, self._arranging = False, options.arranges_teams
        self._past: list[tuple[Frame, list[str]]] = []
        self._listener = lambda event: None

    # What the presenter reads.

    @property
    def lobby(self):
        if not self._in_lobby:
            return None
        setup = replace(self.setup, stand_ins=self._customs.stand_ins)
        view = LobbyView(setup, tuple(self._seats), tuple(self._computers), self._me)
        if not self.solo and view.hosting:
            code = "tulip" if self.options.code == "" else self.options.code
            view = replace(view, addresses=(ADDRESS,), code=code)
        return replace(view, waits_for_host=self._waits_for_host, **self.lobby_overrides)

    @property
    def table(self):
        if self.open is None:
            return None
        game, hands = self.open.game, self._hands
        mine = not game.result and game.mover in hands
        snapshot = Snapshot(
            words=WORDS,
            players=self._players,
            first_players=self._players,
            game=game,
            dealt=True,
            moves=tuple(self.moves),
            activity="over" if game.result else "moving",
            progress=1,
            view=self.open.view if mine else None,
            awaited=() if game.result else (game.mover,),
            unreachable=(),
            cut_off=False,
            droppable=(),
            willing=(),
            verdict=self.verdict if game.result else None,
            protocol=2,
            customs=self._customs,
            computer=self._holder if hands else None,
            computers=self._names,
            hands=hands,
            cut=self._cut,
        )
        return replace(snapshot, **self.overrides)

    @property
    def can_undo(self):
        playing = self.solo and self.open is not None and not self.open.game.result
        return playing and any(moved.seat in self.seated for moved in self.moves)

    @property
    def keeps_watchers(self):
        return self._me == 0 and not self.solo

    def keep(self, key, value):
        self.kept[key] = value

    async def run(self, listener):
        self._listener, self._end = listener, asyncio.get_running_loop().create_future()
        if self._failure:
            raise self._failure
        hosting, guests, bots = self._arrivals
        spare = len(self._seats) - len(self.options.players) - bots
        guests = list(_GUESTS[:spare] if guests is None else guests)
        if not hosting:
            self._add_guest(guests.pop(0))
        self._me = len(self._computers)
        self._computers.append(ComputerView(self.name))
        if not self.solo:
            listener(told.Listening(4000, None))
        for player in self.options.players:
            self._seats[self._seats.index(None)] = self._local(player)
        for name in guests:
            self._add_guest(name)
        for _ in range(self._seats.count(None) if self.solo else bots):
            self._add_bot(len(self._seats) - 1 - self._seats[::-1].index(None))
        self._in_lobby = True
        for number, seat in enumerate(self._seats):
            if seat and seat.player:
                listener(told.Seated(number, seat.player))
        self._lobby_changed()
        return await self._end

    async def close(self):
        self.closed = True

    # Requests.

    def say(self, player, text):
        check_text(text, "message", CHAT_LENGTH)
        if self._in_lobby:
            name = self._seats[self._place(player)].name if player else self.name
            self.tell(told.Remarked(name, text, mine=True))
        else:
            self.tell(events.Said(self._seat(player), text))

    def rename(self, player, name):
        place = self._place(player)
        before, self._seats[place] = self._seats[place], replace(self._seats[place], name=name)
        self._lobby_changed(told.Renamed(before.name, name))

    def stand(self, player):
        if self._in_lobby:
            self._vacate(self._place(player))
        else:
            seat = self._seat(player)
            del self.seated[seat]
            taken = {each.name for each in self._players}
            self._set_player(seat, next(name for name in BOTS if name not in taken), "bot")

    def send_away(self, watcher):
        self.calls.append(("send_away", watcher))

    def sit(self, player, name, kind):
        if not self._the_lobby().has_room:
            raise causes.TooFewSeats(1, 0)
        if any(seat and seat.player == player for seat in self._seats):
            raise causes.AlreadySeated
        place = self._room()[0]
        bot, self._seats[place] = self._seats[place], self._local(LocalPlayer(player, name, kind))
        arrived = told.Arrived(self._seats[place].name, bot.name if bot else None)
        self._lobby_changed(arrived, told.Seated(place, player))

    def change_team(self, player):
        place, team = self._place(player), self.setup.settings.team
        room = [other for other in self._room() if team(other) != team(place)]
        if not room:
            raise causes.NoRoomOnTeams
        self._exchange(place, room[0])

    def ready(self, ready):
        self._the_lobby()
        self._computers[self._me] = replace(self._computers[self._me], ready=ready)
        self._lobby_changed()

    def swap_seats(self, first, second):
        lobby = self._the_lobby(as_host=True)
        if not lobby.may_swap(self._checked(first), self._checked(second)):
            raise causes.HostsSeat
        self._exchange(first, second)

    def remove(self, seat):
        self._the_lobby(as_host=True)
        if self._seats[self._checked(seat)] is None:
            raise causes.EmptySeat(seat)
        self._vacate(seat, removed=True)

    def fill_with_bots(self):
        self._the_lobby(as_host=True)
        while None in self._seats:
            self._add_bot(self._seats.index(None))
        self._lobby_changed()

    def change_setup(self, setup):
        self._the_lobby(as_host=True)
        people = [seat for seat in self._seats if seat and seat.kind != "bot"]
        if len(people) > setup.settings.players:
            raise causes.TooManyPeople(len(people))
        self.setup, self._seats = setup, people + [None] * (setup.settings.players - len(people))
        self._lobby_changed(told.SetupChanged(setup))

    def begin(self):
        if not self._the_lobby(as_host=True).full:
            raise causes.SeatsEmpty(self._seats.count(None))
        self._arranging = False
        self.ready(True)

    def play(self, seat, move):
        self._must_move(seat)
        self._apply(move)

    async def hint(self, seat):
        if not self.setup.hints:
            raise NotAllowed("no hints")
        self._must_move(seat)
        self.tell(events.HintTaken(seat))
        return self.open.view.legal[0], Reason("score")

    def hand_over(self, seat, player):
        if self._checked(seat) not in self._hands:
            raise causes.NotMySeat(seat)
        self.seated[seat] = player
        self._set_player(seat, player.name, player.kind)

    def rest(self, player, resting):
        seat = self._seat(player)
        local = self.seated[seat] = replace(self.seated[seat], resting=resting)
        self._set_player(seat, local.name, "bot" if resting else local.kind)

    def nudge(self, player):
        self.tell(events.Nudged(self.open.game.mover, self._seat(player)))

    def vote(self, willing):
        self.calls.append(("vote", willing))
        self.tell(willing=tuple(self._hands) if willing else ())

    def resign(self):
        self.left = True
        self.tell(events.Left(tuple(self._hands)))
        self.fail(causes.GaveUp(self.solo))

    def undo(self):
        if not self.can_undo:
            raise causes.CannotUndo
        at = max(index for index, moved in enumerate(self.moves) if moved.seat in self.seated)
        frame, self.open.pile = self._past[at]
        self.open.game, self.open.hands = frame.game, [list(hand) for hand in frame.hands]
        del self.moves[at:], self._past[at:]
        self.tell(events.TakenBack(at, "undo"))
        self._next_turn()

    def stop_for_now(self):
        self.calls.append(("stop_for_now",))

    # The script.

    def tell(self, event=None, **overrides):
        """Emit an event, after setting any fields of the snapshot."""
        self.overrides.update(overrides)
        if event:
            self._listener(event)
        self._listener(told.Changed())

    def fail(self, failure):
        self._end.set_exception(failure)

    def arrive(self, name):
        self._add_guest(name)
        self._lobby_changed(told.Arrived(name))

    def depart(self, name):
        self._vacate(next(n for n, seat in enumerate(self._seats) if seat and seat.name == name))

    def others_ready(self):
        """Every other computer asks for the next game."""
        others = [n for n in range(len(self._computers)) if n != self._me]
        for number in others:
            self._computers[number] = replace(self._computers[number], ready=True)
        self._lobby_changed(*(told.Readied(self._computers[n].name, True) for n in others))

    def advance(self, written=None):
        """Whoever must move makes this move, with a card that they are handed, or any move."""
        if written:
            self.open.hands[self.open.game.mover][0] = Move.read(written).card
        self._apply(Move.read(written) if written else self.open.view.legal[0])

    def play_out(self):
        """Every seat makes its first legal move until this game is over."""
        game = self.open
        while not game.game.result:
            self.advance()

    @property
    def played(self):
        """The moves of the local players."""
        return [str(moved.move) for moved in self.moves if moved.seat in self.seated]

    @property
    def verdict(self):
        game = self.open.game
        return Verdict(game.result, game.scores, None, None, (), len(self.moves), 2, 40)

    @property
    def audit(self):
        """The game so far. The cards that the other computers hold at the end were never shown."""
        hands = [self._hands.get(n, (None,) * len(h)) for n, h in enumerate(self.open.hands)]
        frames = (*(frame for frame, _ in self._past), Frame(self.open.game, tuple(hands), None))
        keys = tuple(bytes([player.computer]) * 32 for player in self._players)
        parts = (self._players, keys, self.open.game.settings, self.verdict, tuple(self.moves))
        return Audit(self._table_id, WORDS, *parts, frames, 2, self._customs, self._names)

    # The lobby.

    def _the_lobby(self, as_host=False):
        if not self._in_lobby:
            raise causes.WrongStage("lobby")
        if as_host and self._me:
            raise causes.HostOnly
        return self.lobby

    @property
    def _waits_for_host(self):
        settings, people = self.setup.settings, [s for s in self._seats if s and s.kind != "bot"]
        return self._arranging and settings.players > settings.teams and len(people) > 1

    def _checked(self, seat):
        if seat not in range(len(self._seats)):
            raise causes.NoSuchSeat(seat)
        return seat

    def _place(self, player):
        self._the_lobby()
        for number, seat in enumerate(self._seats):
            if seat and seat.player == player:
                return number
        raise causes.NotSeated

    def _room(self):
        places = [n for n, seat in enumerate(self._seats) if seat is None or seat.kind == "bot"]
        return sorted(places, key=lambda place: self._seats[place] is not None)

    def _local(self, player):
        taken = {seat.name for seat in self._seats if seat}
        names = (numbered(player.name or self.name, number) for number in range(1, 14))
        return SeatView(next(n for n in names if n not in taken), player.kind, self._me, player.id)

    def _add_guest(self, name):
        self._seats[self._seats.index(None)] = SeatView(name, "keyboard", len(self._computers))
        self._computers.append(ComputerView(name))

    def _add_bot(self, place):
        taken = {seat.name for seat in self._seats if seat}
        self._seats[place] = SeatView(next(n for n in BOTS if n not in taken), "bot", 0)

    def _exchange(self, first, second):
        self._seats[first], self._seats[second] = self._seats[second], self._seats[first]
        self._lobby_changed()

    def _vacate(self, place, removed=False):
        gone, self._seats[place] = self._seats[place], None
        if gone.computer not in (0, self._me):
            del self._computers[gone.computer]
            self._me -= gone.computer < self._me
            self._seats = [
                seat and replace(seat, computer=seat.computer - (seat.computer > gone.computer))
                for seat in self._seats
            ]
        self._lobby_changed(told.Departed(gone.name, removed))

    def _lobby_changed(self, *happened):
        for event in (*happened, told.Changed()):
            self._listener(event)
        holders = {0, *(seat.computer for seat in self._seats if seat)}
        ready = all(self._computers[n].ready for n in holders) and not self._waits_for_host
        if self._in_lobby and all(self._seats) and ready:
            self._start()

    # The game.

    @property
    def _customs(self):
        stand_ins = self.options.attended if self.setup.stand_ins is None else self.setup.stand_ins
        return Customs(stand_ins, self.setup.clock, self.setup.hints)

    @property
    def _hands(self):
        held = [n for n, player in enumerate(self._players) if player.computer == self._holder]
        return {seat: tuple(self.open.hands[seat]) for seat in held}

    def _seat(self, player):
        if self.open is None:
            raise causes.WrongStage("game")
        for seat, local in self.seated.items():
            if local.id == player:
                return seat
        raise causes.NotSeated

    def _must_move(self, seat):
        view = self.table.view if self.table else None
        if view is None or view.seat != seat:
            raise IllegalMove("not your turn")

    def _start(self):
        hand, chips, dealer, seed = self._deal
        settings, seats = self.setup.settings, self._seats
        dealer = settings.players - 1 if dealer is None else dealer
        self.open = OpenGame(settings, dealer, random.Random(seed).shuffle)
        self._players = tuple(Player(s.name, computer=s.computer, kind=s.kind) for s in seats)
        self._names = {s.computer: self._computers[s.computer].name for s in seats}
        self._holder, self._in_lobby, self.ended = self._me, False, None
        self.seated = {
            n: LocalPlayer(s.player, s.name, s.kind) for n, s in enumerate(seats) if s.player
        }
        self.moves, self._past, self.overrides, self._arranging = [], [], {}, False
        self._table_id = bytes([0xAB + len(self.score.games)]) * 32
        self.game_id = f"{self._table_id.hex()[:12]}-{self._me}" if self._hands else None
        for seat in list(self._hands)[:1]:
            cards = self.open.hands[seat]
            cards[: len(hand)] = hand[: len(cards)]
        for team, spaces in enumerate(chips):
            for name in spaces.split():
                board, _ = self.open.game.chips.place(SPACE_NAMED[name], team)
                self.open.game = replace(self.open.game, chips=board)
        cards = tuple((seat, "2C" if seat == dealer else "KH") for seat in range(len(seats)))
        self._cut = Cut(dealer, (cards,))
        started = events.Started(
            table=self._table_id,
            players=self._players,
            settings=settings,
            cut=self._cut,
            hands=self._hands,
            protocol=2,
            customs=self._customs,
            words=WORDS,
        )
        self.tell(started)
        self._next_turn()

    def _set_player(self, seat, name, kind):
        before, after = self._players[seat], replace(self._players[seat], name=name, kind=kind)
        self._players = (*self._players[:seat], after, *self._players[seat + 1 :])
        local = self.seated.get(seat)
        self._seats[seat] = SeatView(
            name, local.kind if local else kind, self._me, local and local.id
        )
        self.tell(events.PlayerChanged(seat, before, after))
        if self.open.game.mover == seat:
            self._next_turn()

    def _apply(self, move):
        before, hands, pile = self.open.game, tuple(map(tuple, self.open.hands)), [*self.open.pile]
        self.open.play(move)
        gained = sum(self.open.game.scores) - sum(before.scores)
        moved = Moved(len(self.moves) + 1, before.mover, move, gained)
        self.moves.append(moved)
        self._past.append((Frame(before, hands, moved), pile))
        self._listener(moved)
        for seat, hand in self._hands.items():
            if len(hand) > len(hands[seat]) - (seat == moved.seat):
                self._listener(events.Drew(hand[-1], seat))
        if self.open.game.result:
            self._finish()
        else:
            self._next_turn()

    def _next_turn(self):
        game, player = self.open.game, self.seated.get(self.open.game.mover)
        if player and not player.resting:
            self._listener(events.Turn(self.open.view))
        self._listener(told.Changed())
        auto = player and self.options.auto and player.kind != "phone"
        if auto or (self.others_move and (player is None or player.resting)):
            asyncio.get_running_loop().call_soon(self._move_unless_overtaken, game)

    def _move_unless_overtaken(self, game):
        if self.open.game is game and not self._end.done():
            self.advance()

    def _finish(self):
        settings, players = self.open.game.settings, self._players
        self.tell(events.Decided(self.verdict))
        teams = [tuple(p.name for p in players[t :: settings.teams]) for t in range(settings.teams)]
        outcome = Outcome(self._table_id.hex(), tuple(teams), self.open.game.result.winner)
        self.score = self.score.with_game(outcome)
        self.ended = told.Ended(self.verdict, Path("fake.record"))
        self.tell(self.ended)
        if self.options.attended:
            self._computers = [replace(each, ready=False) for each in self._computers]
            self._in_lobby = True
            self._lobby_changed()
        else:
            self._end.set_result(self.ended)


_GUESTS = ("bob", "cy", "di", "eve", "fay", "gus", "hal", "ivy", "jo", "kim", "lee", "max")
