"""The `--plain` front end: a whole evening line by line."""

import asyncio

from p2p_sequence.console.attachment import InputEnded
from p2p_sequence.console.folding import say
from p2p_sequence.console.lines import Lines
from p2p_sequence.console.plain import questions, replay
from p2p_sequence.console.plain.commands import Commands
from p2p_sequence.console.plain.moments import Moments
from p2p_sequence.console.plain.printer import Printer
from p2p_sequence.console.plain.typed_actions import QUIT, read_command
from p2p_sequence.presenter.actions import Refused
from p2p_sequence.presenter.evening import Evening

PIPE_PATIENCE = 3.0
"""Seconds to wait after a game for `rematch` from a pipe, whose writer may never close it."""


async def play(evening: Evening, lines: Lines | None) -> None:
    """Without `lines`, a bot plays and the game is only told."""
    printer = Printer(evening, lines)
    await printer.attachment.run(_Reader(printer, lines).read() if lines else None)


async def announce_tables(evening: Evening) -> None:
    """Name the tables that a menu finds, as they come and go."""
    await Printer(evening, None).attachment.run(None)


class _Reader:
    def __init__(self, printer: Printer, lines: Lines) -> None:
        self._attachment = printer.attachment
        self._lines = lines
        self._piped = not lines.interactive
        self._moments = Moments(printer, self._piped)
        self._commands = Commands(printer, self._piped)
        self._anything_typed = False

    async def read(self) -> None:
        """Returns when the player leaves."""
        while (line := await self._next_line()) is not None:
            self._anything_typed = True
            try:
                if not await self._obey(line):
                    return
            except Refused as refusal:
                say(str(refusal))
        await self._at_the_end_of_input()

    async def _next_line(self) -> str | None:
        reading = asyncio.ensure_future(self._lines.read())
        giving_up = asyncio.ensure_future(self._run_out_of_patience())
        try:
            await asyncio.wait([reading, giving_up], return_when=asyncio.FIRST_COMPLETED)
            line = reading.result() if reading.done() else None
        finally:
            reading.cancel()
            giving_up.cancel()
        await self._moments.for_any_line()
        return line

    async def _run_out_of_patience(self) -> None:
        attachment, moments = self._attachment, self._moments
        await attachment.until(
            lambda: self._piped and moments.after_game and not attachment.serving
        )
        await asyncio.sleep(PIPE_PATIENCE)

    async def _obey(self, line: str) -> bool:
        """Whether to stay."""
        attachment = self._attachment
        command = read_command(line)
        if command.name == "language" and attachment.stage != "question":
            await self._commands.obey(command)
            return True
        if attachment.stage == "replay":
            return await replay.obey(attachment, line)
        if attachment.stage == "question":
            await questions.answer(attachment, line, self._piped)
        elif command.name in QUIT:
            return False
        elif attachment.stage == "finding":
            await questions.choose_table(attachment, line, self._piped)
        elif self._piped and self._moments.after_game and command.name == "move":
            # Moves that a pipe has left over would each be refused, perhaps without end.
            return False
        elif await self._moments.for_command(command.name):
            await self._commands.obey(command)
        return True

    async def _at_the_end_of_input(self) -> None:
        attachment, moments = self._attachment, self._moments
        if not self._piped:
            return
        if attachment.stage == "replay":
            if not self._anything_typed:
                replay.tell_the_rest(attachment)
            return
        questions.require_none(attachment)
        await attachment.until(lambda: moments.waits_for_me and not attachment.serving)
        if moments.my_turn:
            raise InputEnded
