"""The first page: the tables on the network as they come and go, and whatever else is offered."""

from collections.abc import Sequence
from functools import partial
from typing import Literal, TypeAlias

from p2p_sequence.console.screen.toolkit.canvas import Area, Canvas, wrapped
from p2p_sequence.console.screen.toolkit.shell import Question
from p2p_sequence.console.screen.toolkit.widgets import Choice, Chooser, paint_keys, paint_title
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.presenter.wording.reports import describe_saved
from p2p_sequence.session.events import Listing, SavedGame
from p2p_sequence.session.nearby import Nearby as Finder

Errand: TypeAlias = Literal["solo", "host", "address", "resume", "replay", "name", "rules", "quit"]

_TABLE_ROWS = 3
"""Kept free, so that a table that turns up does not move other lines from under the mouse."""


class HomePage(Question[Listing | SavedGame | Errand]):
    def __init__(
        self,
        title: str,
        finder: Finder,
        discovering: bool,
        errands: Sequence[tuple[Errand, str, str, str]],
        message: tuple[str, str] = ("", ""),
    ) -> None:
        """Each errand comes with its key, its label and a detail; the message with its style."""
        super().__init__()
        self.touched = False
        self._title = title
        self._finder = finder
        self._discovering = discovering
        self._errands = errands
        self._message = message
        self._chooser = Chooser(self._choices)

    def paint(self, canvas: Canvas) -> None:
        area = paint_title(canvas, self._title)
        text, style = self._message
        if not text and self._discovering and self._finder.trouble:
            text, style = explain(self._finder.trouble).cause, "warning"
        rows = min(len(wrapped(text, area.width)), 6) + 1 if text else 0
        rest = self._chooser.paint(canvas, Area(area.x, area.y, area.width, area.height - rows))
        canvas.write(area.below(min(rest.y, rest.bottom) + 1), text, style)
        paint_keys(canvas, self.press, [("↑↓", "choose"), ("Enter", "go"), ("q", "quit")])

    def press(self, key: str) -> None:
        self.touched = True
        if key == "q":
            self.answer("quit")
        else:
            self._chooser.press(key)

    def _choices(self) -> list[Choice]:
        tables = [
            Choice("Return to your game", partial(self.answer, game), _whom(game), identity=game.id)
            for game in self._finder.going
        ]
        tables += [
            Choice(
                f"Join {table.name}",
                partial(self.answer, table),
                _about(table),
                identity=table.key,
            )
            for table in self._finder.tables
        ]
        if not tables and self._discovering:
            tables = [
                Choice("    Looking. A table shows up here as soon as somebody hosts one."),
                Choice("    If a friend's does not, join by the address on their screen."),
            ]
        elif not tables:
            tables = [Choice("    Discovery is off, but you can join by address.")]
        tables += [Choice("")] * max(1, _TABLE_ROWS + 1 - len(tables))
        errands = [
            Choice(label, partial(self.answer, errand), detail, key)
            for errand, key, label, detail in self._errands
        ]
        return [Choice("Tables on this network"), *tables, *errands]


def _whom(game: SavedGame) -> str:
    return describe_saved(game).split("  ", 1)[-1]


def _about(table: Listing) -> str:
    settings = table.settings
    return f"{table.taken} of {settings.players} seats, {settings.rules} rules" + (
        ", needs a code" * table.locked
    )
