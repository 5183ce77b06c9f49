"""A session over the bare engine, whose every turn of events a test decides."""

import asyncio
import random
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from p2p_sequence.bots.reasons import Reason
from p2p_sequence.errors import Failure
from p2p_sequence.rules.board import SPACE_NAMED
from p2p_sequence.rules.cut import Cut
from p2p_sequence.rules.moves import IllegalMove, Move
from p2p_sequence.rules.open_game import OpenGame
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.events import Changed, Ended, Event, LobbyView
from p2p_sequence.table.events import (
    Audit,
    Decided,
    Drew,
    Frame,
    Moved,
    Player,
    Said,
    Snapshot,
    Started,
    Turn,
    Verdict,
)

HAND = ("7H", "2S", "JD", "JS", "QC", "10D", "AS", "5C")
WORDS = ("otter", "maple", "violin")


class FakeSession:
    """I sit in seat 0 and move first. The others move only when a test tells them to."""

    def __init__(self, players=2, names=None, hand=HAND, chips=(), lobby=None, rules="house"):
        settings = Settings.choose(players, rules=rules)
        names = names or ["ada", "bob", *(f"guest {n}" for n in range(2, players))]
        self.players = tuple(map(Player, names))
        self.open = OpenGame(settings, players - 1, random.Random(1).shuffle)
        self.open.hands[0] = list(hand[: len(self.open.hands[0])])
        for team, spaces in enumerate(chips):
            for name in spaces.split():
                board, _ = self.open.game.chips.place(SPACE_NAMED[name], team)
                self.open.game = replace(self.open.game, chips=board)
        self.lobby: LobbyView | None = lobby
        self.seated = lobby is None
        self.moves: list[Moved] = []
        self.frames: list[Frame] = []
        self.calls: list[tuple] = []
        self.overrides: dict = {}
        self.next: FakeSession | None = None
        self.closed = False
        self._listener: Callable[[Event], None] = lambda event: None
        self._end: asyncio.Future[Ended] = asyncio.get_running_loop().create_future()

    @property
    def game_id(self):
        return "f00d" if self.seated else None

    @property
    def played(self):
        return [str(moved.move) for moved in self.moves if moved.seat == 0]

    @property
    def verdict(self):
        game = self.open.game
        return Verdict(game.result, game.scores, None, None, (), len(self.moves), 2, 40)

    @property
    def table(self):
        if not self.seated:
            return None
        game = self.open.game
        snapshot = Snapshot(
            words=WORDS,
            seat=0,
            players=self.players,
            game=game,
            dealt=True,
            hand=tuple(self.open.hands[0]),
            moves=tuple(self.moves),
            activity="over" if game.result else "moving",
            progress=1,
            view=self.open.view if game.mover == 0 and not game.result else None,
            awaited=(game.mover,),
            unreachable=(),
            cut_off=False,
            droppable=(),
            willing=(),
            verdict=self.verdict if game.result else None,
        )
        return replace(snapshot, **self.overrides)

    @property
    def audit(self):
        settings, frames = self.open.game.settings, (*self.frames, self._frame(None))
        return Audit(
            b"t", WORDS, self.players, (), settings, self.verdict, tuple(self.moves), frames
        )

    async def run(self, listener):
        self._listener = listener
        if self.seated:
            dealer = len(self.players) - 1
            cards = tuple((seat, "2C" if seat == dealer else "KH") for seat in range(dealer + 1))
            settings, hand = self.open.game.settings, self.table.hand
            listener(Started(b"t", 0, self.players, settings, Cut(dealer, (cards,)), hand))
            listener(Turn(self.open.view))
        return await self._end

    def tell(self, event=None, **overrides):
        self.overrides.update(overrides)
        self._listener(event or Changed())

    def fail(self, failure):
        self._end.set_exception(failure)

    def advance(self, written=None):
        """Whoever is to move makes this move, with a card that they are handed, or any move."""
        if written:
            self.open.hands[self.open.game.mover][0] = Move.read(written).card
        self._apply(Move.read(written) if written else self.open.view.legal[0])

    def play(self, move):
        if self.table.view is None:
            raise IllegalMove("it is not your turn")
        self._apply(move)

    def _frame(self, moved):
        return Frame(self.open.game, tuple(map(tuple, self.open.hands)), moved)

    def _apply(self, move):
        moved = Moved(len(self.moves) + 1, self.open.game.mover, move)
        frame, held = self._frame(moved), len(self.open.hands[0]) - (moved.seat == 0)
        self.open.play(move)
        moved = replace(moved, gained=sum(self.open.game.scores) - sum(frame.game.scores))
        self.frames.append(frame)
        self.moves.append(moved)
        self._listener(moved)
        if len(self.open.hands[0]) > held:
            self._listener(Drew(self.open.hands[0][-1]))
        if self.open.game.result:
            self._listener(Decided(self.verdict))
            self._end.set_result(Ended(self.verdict, Path("game.record")))
        elif self.open.game.mover == 0:
            self._listener(Turn(self.open.view))

    async def hint(self):
        return self.open.view.legal[1], Reason("score")

    def say(self, text):
        if len(text) > 50:
            raise ValueError("that is too long")
        self._listener(Said(0, text))

    def vote(self, willing):
        self.tell(willing=(0,) * willing)

    def resign(self):
        self.fail(Failure("You resigned.", "Start another game."))

    def rematch(self):
        return self.next

    async def close(self):
        self.closed = True

    def change_team(self):
        self.calls.append(("change_team",))

    def swap_seats(self, first, second):
        self.calls.append(("swap_seats", first, second))

    def remove(self, seat):
        self.calls.append(("remove", seat))

    def fill_with_bots(self):
        self.calls.append(("fill_with_bots",))

    def begin(self):
        self.calls.append(("begin",))
