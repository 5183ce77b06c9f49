"""A session over the bare engine, and typed input, for testing the line-based front ends."""

import asyncio
import io
import random
from pathlib import Path

from p2p_sequence.bots.reasons import Reason
from p2p_sequence.console.lines import Lines
from p2p_sequence.errors import Failure
from p2p_sequence.rules.cut import Cut
from p2p_sequence.rules.open_game import OpenGame
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.events import Changed, Ended, Listening, LobbyView, Seated
from p2p_sequence.table.events import (
    Audit,
    Frame,
    Left,
    Moved,
    Player,
    Said,
    Snapshot,
    Started,
    Turn,
    Verdict,
)

PLAYERS = (Player("ada"), Player("bob"))
WORDS = ("amber", "otter")


def piped(*typed: str) -> Lines:
    source = io.BytesIO("".join(f"{line}\n" for line in typed).encode())
    return Lines(lambda: source.read(64), interactive=False)


class Keyboard:
    """A person at a terminal. `type` returns once the front end has come back for more."""

    interactive = True

    def __init__(self):
        self._lines = asyncio.Queue()
        self._hungry = asyncio.Event()

    async def read(self):
        self._hungry.set()
        return await self._lines.get()

    def send(self, line):
        self._lines.put_nowait(line)

    async def type(self, *lines):
        for line in lines:
            await asyncio.wait_for(self._hungry.wait(), 10)
            self._hungry.clear()
            self.send(line)
        await asyncio.wait_for(self._hungry.wait(), 10)


class FakeSession:
    """I am seat 0. Seat 1 plays its first legal move while `opponent_awake` is set."""

    game_id = "fake"

    def __init__(self, seed=1, full=True, dealer=1):
        self.seed = seed
        self.open = OpenGame(Settings.choose(), dealer, random.Random(seed).shuffle)
        self.seats = PLAYERS if full else (PLAYERS[0], None)
        self.opponent_awake = True
        self.started = self.closed = self.resigned = False
        self.moves = []
        self.votes = []
        self.droppable = ()
        self.following = None
        self._wake = asyncio.Event()

    @property
    def lobby(self):
        return LobbyView(self.open.game.settings, self.seats, 0, WORDS, ("192.0.2.7",), "tulip")

    @property
    def verdict(self):
        game = self.open.game
        return Verdict(game.result, game.scores, None, None, (), len(self.moves), 2, 99)

    @property
    def table(self):
        game = self.open.game
        if not self.started:
            return None
        return Snapshot(
            words=WORDS,
            seat=0,
            players=self.seats,
            game=game,
            dealt=True,
            hand=tuple(self.open.hands[0]),
            moves=tuple(self.moves),
            activity="over" if game.result else "moving",
            progress=1,
            view=self.open.view if game.mover == 0 and not game.result else None,
            awaited=(game.mover,),
            unreachable=self.droppable,
            cut_off=False,
            droppable=self.droppable,
            willing=(0,) * any(self.votes[-1:]),
            verdict=self.verdict if game.result else None,
        )

    async def run(self, listener):
        self.tell = listener
        listener(Listening(4000, None))
        listener(Seated(0))
        while None in self.seats:
            await self._wake.wait()
        self.started = True
        game, hand = self.open.game, tuple(self.open.hands[0])
        listener(Started(b"\xab" * 32, 0, self.seats, game.settings, Cut(game.dealer, ()), hand))
        while not self.open.game.result:
            self._wake.clear()
            if self.open.game.mover == 0:
                listener(Turn(self.open.view))
            elif self.opponent_awake:
                self.play(self.open.view.legal[0])
            await self._wake.wait()
            if self.resigned:
                listener(Left((0,)))
                raise Failure("You resigned.", "Start another game.")
        ended = Ended(self.verdict, Path("fake.record"))
        listener(ended)
        return ended

    def play(self, move):
        moved = Moved(len(self.moves) + 1, self.open.game.mover, move)
        self.open.play(move)
        self.moves.append(moved)
        self.tell(moved)
        self._wake.set()

    async def hint(self):
        return self.open.view.legal[0], Reason("score")

    def say(self, text):
        if not text:
            raise ValueError("a message cannot be empty")
        self.tell(Said(0, text))

    def vote(self, willing):
        self.votes.append(willing)
        self.tell(Changed())

    def resign(self):
        self.resigned = True
        self._wake.set()

    def fill_with_bots(self):
        self.seats = (PLAYERS[0], Player("robot", runner=0))
        self._wake.set()

    def swap_seats(self, first, second):
        raise AssertionError("a table of two has no seats to swap")

    def remove(self, seat):
        self.seats = tuple(None if n == seat else each for n, each in enumerate(self.seats))

    def rematch(self):
        self.following = FakeSession(self.seed)
        return self.following

    async def close(self):
        self.closed = True


def played_out(seed=1) -> Audit:
    """The game that a `FakeSession` plays if I, too, always make my first legal move."""
    table = OpenGame(Settings.choose(), 1, random.Random(seed).shuffle)
    frames = []
    while not table.game.result:
        moved = Moved(len(frames) + 1, table.game.mover, table.view.legal[0])
        frames.append(Frame(table.game, tuple(map(tuple, table.hands)), moved))
        table.play(moved.move)
    moves = tuple(frame.move for frame in frames)
    game = table.game
    frames.append(Frame(game, (tuple(table.hands[0]), (None,) * len(table.hands[1])), None))
    verdict = Verdict(game.result, game.scores, None, None, (), len(moves), 2, 99)
    keys = tuple(bytes([seat]) * 32 for seat in range(len(PLAYERS)))
    return Audit(b"\xab" * 32, WORDS, PLAYERS, keys, game.settings, verdict, moves, tuple(frames))


def my_moves(seed=1) -> list[str]:
    return [str(moved.move) for moved in played_out(seed).moves if moved.seat == 0]
