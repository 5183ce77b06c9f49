"""The `--plain` front end: a whole visit line by line, for screen readers and pipes."""

import asyncio
import sys
from collections import Counter
from collections.abc import Sequence

from p2p_sequence.console.driver import Driver, InputEnded
from p2p_sequence.console.folding import say
from p2p_sequence.console.lines import Lines
from p2p_sequence.console.plain.commands import QUIT, Commands, split_command
from p2p_sequence.console.plain.narrator import Narrator
from p2p_sequence.errors import CodeNeeded, Failure
from p2p_sequence.presenter.parser import looks_like_move
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.presenter.wording.phrases import WHICH_SEAT, describe_wins
from p2p_sequence.presenter.wording.reports import describe_own_seat
from p2p_sequence.session.events import Ended, SavedGame
from p2p_sequence.session.options import Options
from p2p_sequence.session.session import Session
from p2p_sequence.table.events import Snapshot

PIPE_PATIENCE = 3.0
"""Seconds to wait after a game for `rematch` from a pipe, whose writer may never close it."""


async def play(session: Session, options: Options, lines: Lines | None) -> Ended | None:
    """Play, with any rematches, and close the sessions. None if the player quit mid-game."""
    wins: Counter[str] = Counter()
    while True:
        try:
            visit = _Visit(session, options, lines, rematch=bool(wins))
            ended = await visit.play()
            if ended is None or lines is None:
                return ended
            if session.table:
                _keep_score(wins, session.table)
            if not await visit.wants_rematch(lines):
                return ended
            following = session.rematch()
        finally:
            await session.close()
        session = following


async def ask_for_code(refusal: CodeNeeded, lines: Lines) -> str:
    """The code for another try. An empty answer lets the refusal stand."""
    say(explain(refusal).cause, "Type the table's code, or nothing to give up:")
    code = (await lines.read() or "").strip()
    if not code:
        raise refusal
    return code


async def choose_seat(seats: Sequence[SavedGame], lines: Lines) -> SavedGame | None:
    """None if the player quits. A pipe has one try, since its other lines may be moves."""
    numbered = {str(number): game for number, game in enumerate(seats, 1)}
    say(WHICH_SEAT, *(f"{number}. {describe_own_seat(game)}" for number, game in numbered.items()))
    while True:
        say("Type a number from the list, or quit.")
        line = await lines.read()
        answer = (line or "").strip().lower().rstrip(".")
        if answer in numbered:
            return numbered[answer]
        if answer in QUIT or (line is None and lines.interactive):
            return None
        if not lines.interactive:
            raise Failure(
                "No seat was chosen.",
                "Run `p2p-sequence games`, and give the id of yours after `resume`.",
            )


def _keep_score(wins: Counter[str], table: Snapshot) -> None:
    result = table.verdict.result if table.verdict else None
    rematch = bool(wins)
    for seat, player in enumerate(table.players):
        wins[player.name] += bool(result and result.winner == table.game.settings.team(seat))
    if rematch:
        say(describe_wins(wins))


class _Visit:
    def __init__(
        self, session: Session, options: Options, lines: Lines | None, rematch: bool
    ) -> None:
        self._session = session
        self._lines = lines
        interactive = bool(lines and lines.interactive)
        bell = interactive and sys.stdout.isatty()
        self._narrator = Narrator(session, options.attended, bell, rematch)
        self._driver = Driver(session, self._narrator.hear)
        self._commands = Commands(session, self._driver, patient=not interactive)
        self._held: str | None = None
        """A line that was read for the closing prompt before the game had quite ended."""

    async def play(self) -> Ended | None:
        ended = await self._driver.run(self._read(self._lines) if self._lines else None)
        if ended:
            self._narrator.ended(ended)
        return ended

    async def _read(self, lines: Lines) -> None:
        while (line := await lines.read()) is not None:
            command, _ = split_command(line)
            table = self._session.table
            decided = table is not None and table.verdict is not None
            if decided or (command == "rematch" and not lines.interactive):
                await self._hold(line)
            if command in QUIT:
                return
            await self._commands.obey(line)
        if not lines.interactive:
            await self._driver.my_turn()
            raise InputEnded

    async def _hold(self, line: str) -> None:
        self._held = line
        await self._driver.my_turn()
        self._held = None

    async def wants_rematch(self, lines: Lines) -> bool:
        say("Type rematch to play again, or quit.")
        while (line := await self._closing_line(lines)) is not None:
            command, _ = split_command(line)
            if command in ("rematch", "r"):
                return True
            # Moves that a pipe has left over would each be refused, perhaps without end.
            if command in QUIT or (looks_like_move(line) and not lines.interactive):
                break
            await self._commands.obey(line)
        return False

    async def _closing_line(self, lines: Lines) -> str | None:
        held, self._held = self._held, None
        if held is not None:
            return held
        try:
            return await asyncio.wait_for(
                lines.read(), None if lines.interactive else PIPE_PATIENCE
            )
        except TimeoutError:
            return None
