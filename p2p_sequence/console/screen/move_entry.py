"""Making a move: typing, pointing and keys all aim, and Enter or a second click sends."""

import asyncio
import time
from contextlib import suppress

from p2p_sequence.console.screen.picker import ARROWS, Picker, outlook, proposal
from p2p_sequence.console.screen.toolkit.canvas import Action
from p2p_sequence.console.screen.toolkit.widgets import Field
from p2p_sequence.presenter.parser import (
    AmbiguousMove,
    completions,
    looks_like_move,
    parse_move,
    read_card,
    read_space,
)
from p2p_sequence.presenter.wording.phrases import sentence, with_glyphs
from p2p_sequence.presenter.wording.reasons import describe_reason
from p2p_sequence.rules.board import Space
from p2p_sequence.rules.moves import MalformedMove, Move, MoveError
from p2p_sequence.rules.view import View
from p2p_sequence.session.session import Session
from p2p_sequence.table.events import Snapshot

ENTER_PAUSE = 0.4
"""Seconds without Enter, before one is meant for the hint and is not a key still held or tapped."""


class MoveEntry:
    def __init__(self, session: Session, redraw: Action) -> None:
        self.picker = Picker()
        self.field = Field(limit=40)
        self.remark = ("", "")
        """The answer to the last thing that the player did, and its style."""
        self._session = session
        self._redraw = redraw
        self._ring: list[str] = []
        """The completions that Tab is going round."""
        self._thinking: asyncio.Task[None] | None = None
        """Set from when a hint is asked for until it has been on the screen."""
        self._early_enter: float | None = None

    @property
    def idle(self) -> bool:
        return self.picker.idle and not self.field.text and not self.remark[0]

    def clear(self) -> None:
        self.picker.clear()
        self.field.text = ""
        self._ring = []
        self._take_over()

    def _take_over(self) -> None:
        """A hint that came late would move the aim from under a finger that is on Enter."""
        self.remark = ("", "")
        self._early_enter = None
        if self._thinking:
            self._thinking.cancel()
            self._thinking = None

    def painted(self) -> None:
        if self._thinking and self._thinking.done():
            self._thinking = None

    def _too_early(self) -> bool:
        """Whether this Enter would play a hint that the player cannot have read."""
        now = time.monotonic()
        tapping = self._early_enter is not None and now - self._early_enter < ENTER_PAUSE
        self._early_enter = now if self._thinking or tapping else None
        return self._early_enter is not None

    def offered(self, view: View) -> list[str]:
        if not self.field.text.strip():
            return []
        return self._ring or completions(self.field.text, view)

    def holds_words(self, view: View) -> bool:
        """What is typed is talk, so a `!` after it must not put a hint under the coming Enter."""
        text = self.field.text
        return bool(text.strip()) and not (looks_like_move(text) or self.offered(view))

    def objection(self, view: View) -> str:
        """Why what is typed would not do as it stands, once it has the shape of a move."""
        if view.legal and looks_like_move(self.field.text):
            try:
                parse_move(self.field.text, view)
            except MoveError as error:
                return sentence(str(error))
        return ""

    def press(self, key: str, table: Snapshot) -> None:
        if key == "enter" and self._too_early():
            return
        view = outlook(table)
        self._take_over()
        if key not in ("tab", "s-tab"):
            self._ring = []
        if key == "enter":
            self._enter(table)
        elif key in ("tab", "s-tab"):
            self._tab(1 if key == "tab" else -1, view)
        elif key in ARROWS:
            self.field.text = ""
            self.picker.arrow(key, view)
        elif key.lower() == "j" and not self.field.text and (jack := self.picker.jack_move(view)):
            self.picker.aim(jack, view)
        elif key == "escape" and self.picker.card(view) and not self.field.text:
            self.picker.index = None if self.picker.cursor is None else self.picker.index
            self.picker.cursor = None
        elif key == "escape":
            self.clear()
        elif self.field.press(key):
            self._follow_typing(view)

    def paste(self, text: str, table: Snapshot) -> None:
        self._take_over()
        self._ring = []
        self.field.paste(text)
        self._follow_typing(outlook(table))

    def click_card(self, index: int, table: Snapshot) -> None:
        view = outlook(table)
        self._take_over()
        self.field.text = ""
        move = self.picker.move(view)
        if index == self.picker.index and move and move.space is None:
            self._send(move, table)
        elif index < len(view.hand):
            self.picker.point_at_card(index, view)

    def click_space(self, space: Space, table: Snapshot) -> None:
        view = outlook(table)
        self._take_over()
        self.field.text = ""
        if space == self.picker.cursor and (move := self.picker.move(view)):
            self._send(move, table)
        else:
            self.picker.point_at_space(space, view)

    def ask_hint(self, table: Snapshot) -> None:
        self.clear()
        if table.view is None:
            self.remark = ("You can have a hint when it is your turn.", "warning")
        else:
            self.remark = ("Thinking...", "faint")
            self._thinking = asyncio.create_task(self._hint(table.view))

    async def _hint(self, view: View) -> None:
        try:
            move, reason = await self._session.hint()
        except MoveError as error:
            self.remark = (sentence(with_glyphs(str(error))), "warning")
        else:
            self.field.text = ""
            self.picker.aim(move, view)
            self.remark = (
                f"Hint: {proposal(move)} ({describe_reason(reason)}). Enter does it.",
                "good",
            )
        self._redraw()

    def _tab(self, step: int, view: View) -> None:
        if not self.field.text.strip():
            self.picker.next_move(step, view)
        elif ring := self.offered(view):
            at = ring.index(self.field.text) + step if self._ring else min(step, 0)
            self._ring, self.field.text = ring, ring[at % len(ring)]
            self._follow_typing(view)

    def _follow_typing(self, view: View) -> None:
        """Show on the board as much as has been typed."""
        self.picker.clear()
        if (card := read_card(self.field.text)) in view.hand:
            self.picker.index = view.hand.index(card)
            # A dead card by its name alone is refused, so it must not look ready to send.
            if not self.picker.spaces(view):
                self.picker.index = None
        self.picker.cursor = read_space(self.field.text)
        if view.legal:
            with suppress(MoveError):
                self.picker.aim(parse_move(self.field.text, view), view)

    def _enter(self, table: Snapshot) -> None:
        view = outlook(table)
        if self.field.text.strip() and view.legal:
            try:
                self._send(parse_move(self.field.text, view), table)
            except AmbiguousMove as question:
                # The answer is a space, a click or an arrow, and the card stays chosen for it.
                self.field.text = f"{question.choices[0].card} " if self.picker.card(view) else ""
                self.remark = (sentence(str(question)), "key")
            except MoveError as error:
                words = isinstance(error, MalformedMove) and not looks_like_move(self.field.text)
                self.clear()
                self.remark = (sentence(str(error)) + " To chat, press /." * words, "warning")
        elif move := self.picker.move(view):
            self._send(move, table)
        elif self.picker.cursor is None and self.picker.spaces(view):
            self.picker.enter_board(view)
        elif self.picker.idle:
            self.remark = ("Choose a move first: click a marked space, or press Tab.", "warning")
        else:
            self.remark = (self.picker.explain(view), "warning")

    def _send(self, move: Move, table: Snapshot) -> None:
        if table.view is None:
            self.remark = ("It is not your turn yet. Press Enter when it is.", "warning")
            return
        self.clear()
        try:
            self._session.play(move)
        except MoveError as error:
            self.remark = (sentence(with_glyphs(str(error))), "warning")
