"""The real application on a pretend terminal: keys and clicks go in through a pipe."""

import asyncio
import io
import re
from contextlib import asynccontextmanager

from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.output.vt100 import Vt100_Output

from p2p_sequence.console.columns import columns as width_of
from p2p_sequence.console.screen.app import show
from p2p_sequence.console.screen.layout import Layout
from p2p_sequence.rules.board import SPACE_NAMED
from tests.presenter.fake_launcher import HAND, fake_evening, until

UP, DOWN, RIGHT, LEFT, END = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[F"
ENTER, TAB, ESCAPE, CTRL_C = "\r", "\t", "\x1b", "\x03"
YES = DOWN + ENTER
"""The answer that goes ahead with something grave."""
PATIENCE = 60
INTERRUPTED = "interrupted"


class Terminal:
    def __init__(self, pipe, columns, rows):
        self.size = Size(rows, columns)
        self.written = io.StringIO()
        self.output = Vt100_Output(
            self.written, lambda: self.size, "xterm-256color", ColorDepth.from_env()
        )
        self.app_session = None
        self.task = None
        self._pipe = pipe

    @property
    def app(self):
        return self.app_session.app

    @property
    def lines(self):
        screen = self.app and self.app.renderer.last_rendered_screen
        if not screen:
            return []
        rows = (screen.data_buffer[y] for y in range(self.size.rows))
        return ["".join(row[x].char for x in range(self.size.columns)) for row in rows]

    @property
    def text(self):
        return "\n".join(self.lines)

    def type(self, *keys):
        self._pipe.send_text("".join(keys))

    async def flood(self, text):
        """More than the pipe holds, so it is written while the program reads."""
        await asyncio.to_thread(self.type, text)

    async def typed(self, *keys):
        """Returns once the keys have been taken, whether or not they changed the screen."""
        painted = self.app.render_counter
        self.type(*keys)
        await self.until(lambda: self.app is None or self.app.render_counter > painted)

    async def choose(self, label):
        """Take a line of the list that is coming up, with nothing but the arrows and Enter."""
        await self.shows(label, "↑↓ choose")
        for _ in range(30):
            if any(re.search(f"▸ . {re.escape(label)}", line) for line in self.lines):
                await self.typed(ENTER)
                return
            await self.typed(DOWN)
        raise AssertionError(self.text)

    def click(self, x, y):
        self.type(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    def click_space(self, name):
        cell = self._cell(name)
        self.click(cell.x + 2, cell.y)

    def click_text(self, text, below=0):
        y, line = next(
            (y, line) for y, line in enumerate(self.lines) if y >= below and text in line
        )
        self.click(width_of(line[: line.index(text)]), y)

    def space(self, name):
        cell = self._cell(name)
        rows = self.lines[cell.y : cell.bottom]
        return "".join(row[cell.x : cell.right] for row in rows).strip()

    def resize(self, columns, rows):
        self.size = Size(rows, columns)
        self.type("\x0c")

    async def until(self, condition):
        deadline = asyncio.get_running_loop().time() + PATIENCE
        while not condition():
            if self.task.done():
                raise AssertionError(f"the program ended first, with {self.task.result()!r}")
            assert asyncio.get_running_loop().time() < deadline, self.text
            await asyncio.sleep(0.005)

    async def shows(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts))

    async def result(self):
        return await asyncio.wait_for(self.task, PATIENCE)

    def _cell(self, name):
        return Layout.fitting(self.size.columns, self.size.rows).cell(SPACE_NAMED[name])


@asynccontextmanager
async def running(evening, columns=80, rows=24, ascii_only=False):
    """A fault in painting or in a key's handler goes to the loop, and must fail the test."""
    faults = []
    asyncio.get_running_loop().set_exception_handler(lambda _, context: faults.append(context))

    async def guarded():
        try:
            return await show(evening, ascii_only)
        except KeyboardInterrupt:
            return INTERRUPTED

    with create_pipe_input() as pipe:
        terminal = Terminal(pipe, columns, rows)
        with create_app_session(pipe, terminal.output) as terminal.app_session:
            terminal.task = asyncio.create_task(guarded())
            try:
                await terminal.until(lambda: terminal.text.strip())
                yield terminal
            finally:
                terminal.task.cancel()
                await asyncio.wait([terminal.task])
                assert not faults


@asynccontextmanager
async def in_lobby(players=4, size=(80, 24), ascii_only=False, command="host", **script):
    """The terminal and the fake session. `script` is as for `fake_evening`."""
    evening, launcher = fake_evening(command, players, **{"hand": HAND, **script})
    async with running(evening, *size, ascii_only) as terminal:
        terminal.evening = evening
        await until(
            lambda: launcher.sessions and (launcher.session.lobby or launcher.session.table)
        )
        yield terminal, launcher.session


@asynccontextmanager
async def at_table(players=2, *more, **script):
    """The same, once the game is on the screen. I am ada in seat 0, and move first."""
    async with in_lobby(players, *more, **script) as (terminal, session):
        if session.lobby and session.lobby.hosting:
            session.begin()
        await terminal.shows("Turns go down")
        yield terminal, session
