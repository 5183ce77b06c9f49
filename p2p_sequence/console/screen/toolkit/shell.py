"""The one prompt_toolkit application. It redraws only when it is told to."""

import asyncio
import math
import sys
import time
from collections.abc import Callable, Coroutine
from typing import Any

from prompt_toolkit.application import Application, get_app_session
from prompt_toolkit.data_structures import Point
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import Layout, UIContent, UIControl, Window
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType

from p2p_sequence.console.screen.toolkit.canvas import Area, Canvas
from p2p_sequence.console.screen.toolkit.keyboard import Keyboard
from p2p_sequence.console.screen.toolkit.theme import STYLE
from p2p_sequence.language import tr

MIN_WIDTH = 80
MIN_HEIGHT = 24
DOUBLE_PRESS = 0.4
"""Seconds within which a second Enter or click was meant for whatever the first one was."""

_KEY_NAMES = {"c-m": "enter", "c-j": "enter", "c-i": "tab", "c-h": "backspace"}
_WHEEL = {MouseEventType.SCROLL_UP: "wheel-up", MouseEventType.SCROLL_DOWN: "wheel-down"}


class Page:
    leaves_the_mouse_alone = False
    """For a dialog. The terminal then lets the mouse select text, and reports no clicks."""

    def paint(self, canvas: Canvas) -> None:
        """Draw the page as it is now, and say what its parts do when clicked."""

    def press(self, key: str) -> None:
        """`key` is one printable character, or a name such as `enter` or `left`."""

    def paste(self, text: str) -> None:
        """Pasted text is only ever text: a line break or a letter in it commands nothing."""


class Shell(UIControl):
    """Shows one page, and perhaps a dialog over it that takes the keys."""

    def __init__(self, ascii_only: bool) -> None:
        self._ascii_only = ascii_only
        self._page = Page()
        self.dialog: Page | None = None
        self.is_double_press = False
        """Whether the Enter or the click that is being handled comes on the heels of another."""
        self._pressed_at = -math.inf
        self._page_has_turned = False
        """Since that one."""
        self._alarm: asyncio.TimerHandle | None = None
        self._canvas = Canvas(MIN_WIDTH, MIN_HEIGHT, ascii_only)
        self._app: Application[bool] = Application(
            layout=Layout(Window(self)),
            key_bindings=self._bindings(),
            input=Keyboard(get_app_session().input),
            style=STYLE,
            include_default_pygments_style=False,
            full_screen=True,
            mouse_support=Condition(lambda: not (self.dialog or Page).leaves_the_mouse_alone),
            # A resumed game tells all of its moves in one burst.
            min_redraw_interval=0.02,
            # Only Windows lacks a signal for a resize.
            terminal_size_polling_interval=0.5 if sys.platform == "win32" else None,
        )
        self._app.ttimeoutlen = 0.05

    async def run(self, page: Page, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Show the page for as long as `work` takes. Ctrl-C cancels it and is raised here."""
        self._page = page
        tasks: list[asyncio.Task[None]] = []

        def begin() -> None:
            tasks.append(asyncio.create_task(work()))
            tasks[0].add_done_callback(lambda _: self._exit(finished=True))

        try:
            finished = await self._app.run_async(pre_run=begin, set_exception_handler=False)
        except EOFError:
            finished = False
        finally:
            for task in tasks:
                task.cancel()
                await asyncio.wait([task])
        if not finished:
            raise KeyboardInterrupt
        tasks[0].result()

    def open(self, dialog: Page) -> None:
        self.dialog, self._page_has_turned = dialog, True
        self._canvas.cover()
        self.redraw()

    def dismiss(self) -> None:
        self.dialog, self._page_has_turned = None, True
        # Until the next painting, a click would reach what is no longer there.
        self._canvas.cover()
        self.redraw()

    def redraw(self) -> None:
        self._app.invalidate()

    def redraw_in(self, seconds: float) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = asyncio.get_running_loop().call_later(seconds, self.redraw)

    def bell(self) -> None:
        self._app.output.bell()

    def is_focusable(self) -> bool:
        return True

    def create_content(self, width: int, height: int) -> UIContent:
        canvas = self._canvas = Canvas(width, height, self._ascii_only)
        if self._too_small:
            canvas.write(
                Area(0, 0, width, height),
                tr(
                    "This window is too small: {size}. Make it at least {least}, or press Ctrl-C "
                    "and use --plain.",
                    size=f"{width}x{height}",
                    least=f"{MIN_WIDTH}x{MIN_HEIGHT}",
                ),
            )
        else:
            self._page.paint(canvas)
            if self.dialog:
                canvas.cover()
                self.dialog.paint(canvas)
        return UIContent(
            get_line=canvas.fragments,
            line_count=height,
            cursor_position=self._caret(),
            show_cursor=canvas.caret is not None,
        )

    def mouse_handler(self, mouse_event: MouseEvent) -> object:
        kind, point = mouse_event.event_type, mouse_event.position
        if kind in _WHEEL:
            self._press(_WHEEL[kind])
            return None
        if kind != MouseEventType.MOUSE_DOWN or mouse_event.button != MouseButton.LEFT:
            # This spares a redraw for every movement of the mouse.
            return NotImplemented
        handler = self._canvas.handler_at(self._canvas.column_of(point.x, point.y), point.y)
        lands_on_something_new = self._page_has_turned
        self._time_the_press()
        if handler and not (self.is_double_press and lands_on_something_new):
            handler()
        return None

    @property
    def _too_small(self) -> bool:
        return self._canvas.width < MIN_WIDTH or self._canvas.height < MIN_HEIGHT

    def _caret(self) -> Point:
        x, y = self._canvas.caret or (0, 0)
        return Point(self._canvas.index_of(x, y), y)

    def _press(self, key: str) -> None:
        if key == "enter":
            self._time_the_press()
        else:
            self._pressed_at = -math.inf
        # Nobody should make a move on a board that they cannot see.
        if not self._too_small:
            (self.dialog or self._page).press(key)

    def _time_the_press(self) -> None:
        before, self._pressed_at = self._pressed_at, time.monotonic()
        self.is_double_press = self._pressed_at - before < DOUBLE_PRESS
        self._page_has_turned = False

    def _exit(self, finished: bool) -> None:
        if self._app.is_running and not self._app.is_done:
            self._app.exit(result=finished)

    def _bindings(self) -> KeyBindings:
        bindings = KeyBindings()

        @bindings.add(Keys.Any)
        def press(event: KeyPressEvent) -> None:
            key = event.key_sequence[0].key
            self._press(_KEY_NAMES.get(key.value, key.value) if isinstance(key, Keys) else key)

        @bindings.add(Keys.BracketedPaste)
        def paste(event: KeyPressEvent) -> None:
            (self.dialog or self._page).paste(event.data)

        @bindings.add(Keys.ControlC)
        @bindings.add(Keys.SIGINT)
        def interrupt(event: KeyPressEvent) -> None:
            self._exit(finished=False)

        @bindings.add(Keys.ControlL)
        def repaint(event: KeyPressEvent) -> None:
            event.app.renderer.clear()

        return bindings
