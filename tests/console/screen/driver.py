"""The real application on a pretend terminal: keys and clicks go in as its bytes."""

import asyncio
import io
import re
from contextlib import asynccontextmanager, contextmanager, nullcontext
from uuid import uuid4

from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import Input
from prompt_toolkit.input.vt100_parser import Vt100Parser
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.output.vt100 import Vt100_Output

from p2p_sequence.console.columns import columns as width_of
from p2p_sequence.console.screen.app import show
from p2p_sequence.console.screen.layout import Layout
from p2p_sequence.rules.board import SPACE_NAMED
from tests.presenter.evenings import settle

UP, DOWN, RIGHT, LEFT, END = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[F"
DELETE = "\x1b[3~"
ENTER, TAB, ESCAPE, CTRL_C = "\r", "\t", "\x1b", "\x03"
YES = DOWN + ENTER
"""The answer that goes ahead with something grave."""
PATIENCE = 200
"""Seconds of simulated time."""
INTERRUPTED = "interrupted"


class Keys(Input):
    """In place of a pipe, which the simulated loop could not watch. It reads as a terminal does."""

    READING = 1024
    closed = False
    raw_mode = cooked_mode = detach = staticmethod(nullcontext)

    def __init__(self):
        self._unread, self._presses, self._on_ready = "", [], None
        self._parser = Vt100Parser(self._presses.append)

    def send_text(self, text):
        self._unread += text
        asyncio.get_running_loop().call_soon(self._tell)

    def read_keys(self):
        reading, rest = self._unread[: self.READING], self._unread[self.READING :]
        self._unread = ""
        self._parser.feed(reading)
        if rest:
            self.send_text(rest)
        return self._take()

    def flush_keys(self):
        self._parser.flush()
        return self._take()

    @contextmanager
    def attach(self, on_ready):
        self._on_ready = on_ready
        self.send_text("")
        try:
            yield
        finally:
            self._on_ready = None

    def fileno(self):
        raise NotImplementedError

    def typeahead_hash(self):
        # Keys that one test leaves unread must not reach another.
        return uuid4().hex

    def _tell(self):
        if self._unread and self._on_ready:
            self._on_ready()

    def _take(self):
        presses, self._presses[:] = list(self._presses), []
        return presses


class Terminal:
    def __init__(self, columns, rows):
        self.size = Size(rows, columns)
        self.written = io.StringIO()
        self.output = Vt100_Output(
            self.written, lambda: self.size, "xterm-256color", ColorDepth.from_env()
        )
        self.app_session = None
        self.task = None
        self.keys = Keys()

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
        self.keys.send_text("".join(keys))

    async def typed(self, *keys):
        """Returns once the keys have been taken, whether or not they changed the screen."""
        painted = self.app.render_counter
        self.type(*keys)
        await self.until(lambda: self.app is None or self.app.render_counter > painted)
        await settle()

    async def choose(self, label):
        """Take a line of the list that is coming up, with nothing but the arrows and Enter."""
        await self.shows(label, "↑↓ choose")
        for _ in range(30):
            if any(re.search(f"▸ . {re.escape(label)}", line) for line in self.lines):
                await self.typed(ENTER)
                return
            await self.typed(DOWN)
        raise AssertionError(self.text)

    async def from_the_menu(self, key):
        await self.typed(ESCAPE)
        await self.shows("Menu")
        await self.typed(key)

    async def quit(self):
        await self.from_the_menu("l")
        self.type(YES)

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
        pause = 0.01
        while not condition():
            if self.task.done():
                raise AssertionError(f"the program ended first, with {self.task.result()!r}")
            assert asyncio.get_running_loop().time() < deadline, self.text
            await asyncio.sleep(pause)
            pause = min(1.5 * pause, 0.5)

    async def shows(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts))

    async def result(self):
        return await asyncio.wait_for(self.task, PATIENCE)

    def _cell(self, name):
        return Layout.fitting(self.size.columns, self.size.rows).cell(SPACE_NAMED[name])


@asynccontextmanager
async def running(evening, columns=80, rows=24, ascii_only=False):
    """A fault in painting or in a key's handler goes to the loop, and the world then fails."""

    async def guarded():
        try:
            return await show(evening, ascii_only)
        except KeyboardInterrupt:
            return INTERRUPTED

    terminal = Terminal(columns, rows)
    terminal.evening = evening
    with create_app_session(terminal.keys, terminal.output) as terminal.app_session:
        terminal.task = asyncio.create_task(guarded())
        try:
            await terminal.until(lambda: terminal.text.strip())
            yield terminal
        finally:
            terminal.task.cancel()
            await asyncio.wait([terminal.task])
