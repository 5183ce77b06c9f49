"""One scripted evening, played through the full screen, plain mode and `--json`."""

import asyncio
import json
from contextlib import asynccontextmanager

from p2p_sequence.console.json import front_end as json_lines
from p2p_sequence.console.plain import front_end as plain
from p2p_sequence.presenter.viewer import OWNER
from p2p_sequence.table import events
from tests.console.screen import driver
from tests.console.typists import Keyboard
from tests.presenter.fake_launcher import HAND, fake_evening, until

RESULT = "Blue (ada and cy) wins"
CHIPS = ("b1 c1 d1 a2 a3 a4", "i5 d6")
"""e1 and a5 each make a sequence for Blue, and 7H is dead."""
MINE = ("dead 7", "JS d6", "two of spades to g9", "JD e1")
THEIRS = ("2C g4", "3C f4", "4C e4", "5C d4", "6C c4", "7C c5", "8C c6", "9C a5")


class OnTheScreen:
    reader = "person"

    @asynccontextmanager
    async def running(self, evening, capsys):
        async with driver.running(evening, 120, 40) as self._terminal:
            yield self._terminal.task

    def type(self, line):
        self._terminal.type(line, driver.ENTER)

    def command(self, name):
        self._terminal.type({"begin": driver.ENTER, "rematch": "r", "quit": "q"}[name])

    async def tells(self, sentence, event):
        await self._terminal.shows(sentence)


class InPlainMode:
    reader = "person"
    play = staticmethod(plain.play)

    @asynccontextmanager
    async def running(self, evening, capsys):
        self._keyboard, self._capsys, self._printed = Keyboard(), capsys, ""
        task = asyncio.ensure_future(self.play(evening, self._keyboard))
        try:
            yield task
        finally:
            task.cancel()
            await asyncio.wait([task])

    def type(self, line):
        self._keyboard.send(line)

    def command(self, name):
        self.type(name)

    def printed(self):
        self._printed += self._capsys.readouterr().out
        return self._printed

    async def tells(self, sentence, event):
        await until(lambda: sentence in self.printed())


class AsAProgram(InPlainMode):
    reader = "program"
    play = staticmethod(json_lines.play)

    async def tells(self, sentence, event):
        def is_printed():
            events = map(json.loads, self.printed().splitlines())
            return any(each.items() >= event.items() for each in events)

        await until(is_printed)


async def play_the_game(front_end, session):
    mine, theirs = list(MINE), list(THEIRS)
    while not session.open.game.result:
        made = len(session.moves)
        if session.open.game.mover:
            session.advance(theirs.pop(0))
        else:
            front_end.type(mine.pop(0))
            await until(lambda made=made: len(session.moves) > made)
    await front_end.tells(RESULT, {"event": "end", "winner": 0, "scores": [2, 0]})
    return [str(moved.move) for moved in session.moves], session.ended.verdict


async def outcomes(front_end, capsys):
    evening, launcher = fake_evening(
        players=4, reader=front_end.reader, guests=["bob"], hand=HAND, chips=CHIPS
    )
    async with front_end.running(evening, capsys) as task:
        await until(lambda: evening.stage(OWNER) == "lobby")
        session = launcher.session
        for name in ("cy", "di"):
            session.arrive(name)
        if front_end.reader == "person":
            await front_end.tells("Everyone is here.", None)
            front_end.command("begin")
        await front_end.tells("cut the lowest card", {"event": "start", "dealer": 3})
        front_end.type("QC a1")
        await front_end.tells("a1 is a corner", {"event": "rejected"})
        session.tell(events.Said(1, "good luck"))
        await front_end.tells("good luck", {"event": "chat", "seat": 1, "text": "good luck"})
        session.tell(events.Resigned(3))
        await front_end.tells("di has resigned.", {"event": "resigned"})
        games = [await play_the_game(front_end, session)]
        # A program's evening is one game long.
        if front_end.reader == "person":
            front_end.command("rematch")
            session.others_ready()
            await until(lambda: evening.stage(OWNER) == "game")
            games.append(await play_the_game(front_end, session))
            await front_end.tells("Games won: 2 by ada, 2 by cy", None)
            front_end.command("quit")
        await task
    return games, evening.parting, session.closed


async def test_one_evening_comes_out_the_same_through_every_front_end(capsys):
    screen, lines, program = [
        await outcomes(front_end(), capsys) for front_end in (OnTheScreen, InPlainMode, AsAProgram)
    ]
    games, parting, closed = screen
    assert lines == screen and program == (games[:1], parting, closed)
    moves, verdict = games[0]
    assert [moves[n] for n in (0, 1, 5, 9)] == ["dead 7H", "JS d6", "2S g9", "JD e1"]
    assert verdict.scores == (2, 0) and RESULT in parting.result and closed
