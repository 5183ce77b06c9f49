"""One scripted evening, played through the full screen, plain mode and `--json`."""

import asyncio
import json
from contextlib import asynccontextmanager

import pytest

from p2p_sequence.console.json import front_end as json_lines
from p2p_sequence.console.plain import front_end as plain
from p2p_sequence.console.screen.toolkit.shell import DOUBLE_PRESS
from p2p_sequence.presenter.viewer import OWNER
from tests.console.screen import driver
from tests.console.typists import Keyboard
from tests.presenter.evenings import HAND, until

RESULT = "Blue (ada and cy) wins"
CHIPS = ("b1 c1 d1 a2 a3 a4", "i5 d6")
"""e1 and a5 each make a sequence for Blue, and 7H is dead."""
MINE = ("dead 7", "JS d6", "two of spades to g9", "JD e1")
THEIRS = ("2C g4", "3C f4", "4C e4", "5C d4", "6C c4", "7C c5", "8C c6", "9C a5")
HANDS = {seat: [move.split()[0] for move in THEIRS[seat - 1 :: 3]] for seat in (1, 2, 3)}


class OnTheScreen:
    reader = "person"

    @asynccontextmanager
    async def running(self, evening, capsys):
        async with driver.running(evening, 120, 40) as self._terminal:
            yield self._terminal.task

    def type(self, line):
        self._terminal.type(line, driver.ENTER)

    async def command(self, name):
        await asyncio.sleep(DOUBLE_PRESS)
        if name == "quit":
            await self._terminal.quit()
        else:
            self._terminal.type(driver.ENTER)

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

    async def command(self, name):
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


async def play_the_game(front_end, company):
    mine, theirs, evening = list(MINE), list(THEIRS), company.mine
    await company.at_rest()
    while mine or theirs:
        made = len(company.moves)
        if evening.snapshot.game.mover:
            await company.advance(theirs.pop(0))
        else:
            front_end.type(mine.pop(0))
            await until(lambda made=made: len(company.moves) > made)
            await company.at_rest()
    await front_end.tells(RESULT, {"event": "end", "winner": 0, "scores": [2, 0]})
    await company.ended()
    return company.moves, evening.audit().verdict


async def outcomes(town, front_end, capsys):
    evening, company = await town.prepare(
        players=4, reader=front_end.reader, guests=["bob"], hand=HAND, hands=HANDS, chips=CHIPS
    )
    async with front_end.running(evening, capsys) as task:
        await company.gathered()
        for name in ("cy", "di"):
            await company.arrive(name)
        if front_end.reader == "person":
            await front_end.tells("Everyone is here.", None)
            await front_end.command("begin")
        await front_end.tells("cut the lowest card", {"event": "start", "dealer": 3})
        front_end.type("QC a1")
        await front_end.tells("a1 is a corner", {"event": "rejected"})
        await company["bob"].do("say", "good luck")
        await front_end.tells("good luck", {"event": "chat", "seat": 1, "text": "good luck"})
        games = [await play_the_game(front_end, company)]
        # A program's evening is one game long.
        if front_end.reader == "person":
            await front_end.command("rematch")
            await company.others_ready()
            await until(lambda: evening.stage(OWNER) == "game")
            games.append(await play_the_game(front_end, company))
            await front_end.tells("Games won", None)
            await front_end.command("quit")
        await task
    assert evening.parting.record.exists()
    return (
        games,
        evening.parting._replace(record=None, result=evening.parting.result()),
        evening.is_closed,
    )


@pytest.mark.slow
async def test_one_evening_comes_out_the_same_through_every_front_end(town, capsys):
    screen, lines, program = [
        await outcomes(town, front_end(), capsys)
        for front_end in (OnTheScreen, InPlainMode, AsAProgram)
    ]
    games, parting, closed = screen
    assert lines == screen and program == (games[:1], parting, closed)
    moves, verdict = games[0]
    assert [moves[n] for n in (0, 1, 5, 9)] == ["dead 7H", "JS d6", "2S g9", "JD e1"]
    assert verdict.scores == (2, 0) and RESULT in parting.result and closed


@pytest.mark.parametrize("kind", [OnTheScreen, InPlainMode, AsAProgram])
async def test_every_front_end_tells_of_a_resignation(town, capsys, kind):
    front_end = kind()
    evening, company = await town.prepare(players=3, reader=front_end.reader)
    async with front_end.running(evening, capsys) as task:
        await company.gathered()
        await company["cy"].do("resign")
        await front_end.tells("cy has resigned.", {"event": "resigned", "seats": [2]})
        assert not task.done()
