"""Making a move: typing, pointing and keys all aim, and Enter or a second click sends."""

import time
from contextlib import suppress

from p2p_sequence.console.screen.controls import Controls
from p2p_sequence.console.screen.picker import ARROWS, Picker
from p2p_sequence.console.screen.toolkit.widgets import Field
from p2p_sequence.language import tr
from p2p_sequence.presenter.model import Hint, Line
from p2p_sequence.presenter.parser import (
    AmbiguousMove,
    NotAMove,
    completions,
    looks_like_move,
    parse_move,
    read_card,
    read_space,
)
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.rules.board import Space
from p2p_sequence.rules.moves import Move, MoveError
from p2p_sequence.rules.view import View

ENTER_PAUSE = 0.4
"""Seconds without Enter, before one is meant for the hint and is not a key still held or tapped."""


class MoveEntry:
    def __init__(self, controls: Controls) -> None:
        self.picker = Picker()
        self.field = Field(limit=40)
        self._controls = controls
        self._ring: list[str] = []
        """The completions that Tab is going round."""
        self._early_enter: float | None = None

    @property
    def idle(self) -> bool:
        return self.picker.idle and not self.field.text and not self._controls.remark.text

    def clear(self) -> None:
        self.picker.clear()
        self.field.text = ""
        self._ring = []
        self._take_over()

    def ask_hint(self) -> None:
        self.clear()
        self._controls.ask_hint()

    def show_hint(self, hint: Hint | None, view: View) -> None:
        """Called only when painting, so that no Enter can play a hint that was never shown."""
        if hint is None or not self._controls.awaits_hint:
            return
        if hint.move is None:
            self._controls.remark = Line(hint.text, "faint")
            return
        self._controls.awaits_hint = False
        self.field.text, self._ring = "", []
        self.picker.aim(Move.read(hint.move), view)
        self._controls.remark = Line(" ".join((hint.text, tr("Enter does it."))), "good")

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
                return str(explain(error))
        return ""

    def press(self, key: str, view: View) -> None:
        if key == "enter" and self._too_early():
            return
        self._take_over()
        if key not in ("tab", "s-tab"):
            self._ring = []
        if key == "enter":
            self._enter(view)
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

    def paste(self, text: str, view: View) -> None:
        self._take_over()
        self._ring = []
        self.field.paste(text)
        self._follow_typing(view)

    def click_card(self, index: int, view: View) -> None:
        self._take_over()
        self.field.text = ""
        move = self.picker.move(view)
        if index == self.picker.index and move and move.space is None:
            self._send(move)
        elif index < len(view.hand):
            self.picker.point_at_card(index, view)

    def click_space(self, space: Space, view: View) -> None:
        self._take_over()
        self.field.text = ""
        if space == self.picker.cursor and (move := self.picker.move(view)):
            self._send(move)
        else:
            self.picker.point_at_space(space, view)

    def _take_over(self) -> None:
        """A hint that came late would move the aim from under a finger that is on Enter."""
        self._controls.remark = Line()
        self._early_enter = None
        self._controls.awaits_hint = False

    def _too_early(self) -> bool:
        """Whether this Enter would play a hint that the player cannot have read."""
        now = time.monotonic()
        tapping = self._early_enter is not None and now - self._early_enter < ENTER_PAUSE
        thinking = self._controls.awaits_hint and self._controls.model.hint is not None
        self._early_enter = now if thinking or tapping else None
        return self._early_enter is not None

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
        else:
            self.picker.cursor = None if card else read_space(self.field.text)
        if view.legal:
            with suppress(MoveError):
                self.picker.aim(parse_move(self.field.text, view), view)

    def _enter(self, view: View) -> None:
        if self.field.text.strip() and view.legal:
            self._enter_typed(view)
        elif move := self.picker.move(view):
            self._send(move)
        elif self.picker.cursor is None and self.picker.spaces(view):
            self.picker.enter_board(view)
        elif self.picker.idle:
            self._warn(tr("Choose a move first: click a marked space, or press Tab."))

    def _enter_typed(self, view: View) -> None:
        try:
            self._send(parse_move(self.field.text, view))
        except AmbiguousMove as question:
            first, *others = question.choices
            # The answer is a space, a click or an arrow, and the card stays chosen for it.
            self.field.text = f"{first.card} " if others and self.picker.card(view) else ""
            if not others:
                self.picker.aim(first, view)
            answer = "" if others else " " + tr("Enter says yes.")
            self._controls.remark = Line(f"{explain(question)}{answer}", "good")
        except MoveError as error:
            talk = isinstance(error, NotAMove) and not looks_like_move(self.field.text)
            self.clear()
            self._warn(
                " ".join((str(explain(error)), tr("To chat, press /.")))
                if talk
                else str(explain(error))
            )

    def _send(self, move: Move) -> None:
        if action := self._controls.model.action("move"):
            self.clear()
            self._controls.send(action, str(move))
        else:
            self._warn(tr("You cannot move yet. Press Enter when your turn comes."))

    def _warn(self, text: str) -> None:
        self._controls.remark = Line(text, "warning")
