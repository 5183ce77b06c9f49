"""What goes with a turn at this computer: the cover over a hand, the hint and the typed move."""

import asyncio
import time
from typing import TYPE_CHECKING, NamedTuple

from p2p_sequence.errors import Failure
from p2p_sequence.presenter.actions import Refused
from p2p_sequence.presenter.viewer import OWNER, Viewer, person_of
from p2p_sequence.presenter.wording import moves, telling
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.rules.cards import Card
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.view import View
from p2p_sequence.session.events import Event
from p2p_sequence.table.events import Drew, Moved, PlayerChanged, Snapshot, Started, TakenBack, Turn

if TYPE_CHECKING:
    from p2p_sequence.bots.reasons import Reason
    from p2p_sequence.presenter.sitting import Sitting

LAST_SECONDS = 10
"""When the mover is warned, unless that would be before half of the turn's time has gone."""


class Advice(NamedTuple):
    move: Move
    reason: "Reason"


class Turns:
    def __init__(self, sitting: "Sitting") -> None:
        self.drawn: dict[int, Card] = {}
        """The card that each seat has drawn since its last move."""
        self.hints: dict[int, Advice | None] = {}
        """By seat, for the present position. None while the bot thinks."""
        self.game = ""
        """The start of the present game's id."""
        self._sitting = sitting
        self._rewinds = 0
        self._uncovered: int | None = None
        self._choices: tuple[str, ...] = ()
        """The moves between which the last refusal asked."""
        self._thinking: asyncio.Task[None] | None = None
        self._alarm: asyncio.TimerHandle | None = None

    def hear(self, event: Event) -> None:
        match event:
            case Started():
                self.game, self._uncovered = event.table.hex()[:12], None
                self.drawn.clear()
                self._new_position()
            case TakenBack():
                self._rewinds += 1
                self._uncovered = None
                self.drawn.clear()
                self._new_position()
            case Moved(seat=seat, move=move):
                self.drawn.pop(seat, None)
                if seat == self._uncovered and move.kind != "dead":
                    self._uncovered = None
                self._new_position()
            case PlayerChanged(seat=seat):
                self.hints.pop(seat, None)
            case Drew(card, seat):
                self.drawn[seat] = card
            case Turn(view):
                self._set_the_alarm(view.seat)

    def close(self) -> None:
        self._new_position()

    def position(self, table: Snapshot) -> str:
        """Never the same for two positions of an evening."""
        return f"{self.game}.{self._rewinds}.{len(table.moves)}"

    def view_of(self, seat: int | None) -> View | None:
        """Set if this seat must move, and a person or a program decides how."""
        table = self._sitting.table
        if table is None or table.view is None or table.view.seat != seat:
            return None
        return None if self.bot_plays(table.view.seat) else table.view

    def bot_plays(self, seat: int) -> bool:
        player = self._sitting.session.seated[seat]
        automatic = self._sitting.context.options.auto and player.kind != "phone"
        return player.resting or bool(automatic)

    def takes_turns(self, person: str) -> bool:
        """Whether this is several people at one keyboard, who must not see each other's cards."""
        attended = self._sitting.context.options.attended
        return attended and person == OWNER.person and len(self._sitting.seats_of(OWNER)) > 1

    def is_covered(self, person: str, seat: int) -> bool:
        return self._uncovered != seat and self.takes_turns(person)

    def uncover(self, seat: int) -> None:
        self._uncovered = seat
        feed, table = self._sitting.context.feed, self._sitting.table
        if view := self.view_of(seat):
            text, *more = moves.describe_turn(view)
            facts = {"seat": seat}
            feed.add("turn", text, to=OWNER.person, more=tuple(more), facts=facts, view=view)
        elif table:
            feed.add("hand", moves.describe_hand(table.hands[seat]), to=OWNER.person)

    def cover(self) -> None:
        self._uncovered = None

    def play(self, viewer: Viewer, view: View, typed: str) -> None:
        choices, self._choices = self._choices, ()
        # Pages and programs send a move as it was offered, and so never wait for the parser.
        move = next((each for each in view.legal if str(each) == typed), None)
        self._sitting.session.play(view.seat, move or self._parse(viewer, view, typed, choices))

    def ask_hint(self, seat: int, person: str) -> None:
        """The table is told once for a position, however often the hint is read."""
        if advice := self.hints.get(seat):
            self._tell_hint(advice, person)
        elif seat not in self.hints:
            self.hints[seat] = None
            self._thinking = self._sitting.context.spawn(self._think(seat, person))

    def is_urgent(self, table: Snapshot) -> bool:
        return table.turn_ends is not None and time.monotonic() >= _warning_time(table)

    def _parse(self, viewer: Viewer, view: View, typed: str, choices: tuple[str, ...]) -> Move:
        from p2p_sequence.presenter.typed_move import read_move

        try:
            return read_move(typed, view, choices, viewer.suits)
        except Refused as refusal:
            # A program's next line is a new try, and never an answer.
            if self._sitting.context.opening.reader != "program":
                self._choices = refusal.choices
            raise

    async def _think(self, seat: int, person: str) -> None:
        context = self._sitting.context
        try:
            advice = self.hints[seat] = Advice(*await self._sitting.session.hint(seat))
        except Failure as failure:
            self.hints.pop(seat, None)
            context.feed.add("hint", str(explain(failure)), "warning", "passing", to=person)
        else:
            self._tell_hint(advice, person)
        context.changed()

    def _tell_hint(self, advice: Advice, person: str) -> None:
        text, facts = moves.hint_to_type(*advice), {"move": str(advice.move)}
        self._sitting.context.feed.add("hint", text, "good", to=person, facts=facts)

    def _new_position(self) -> None:
        self.hints.clear()
        self._choices = ()
        for pending in (self._thinking, self._alarm):
            if pending:
                pending.cancel()
        self._thinking = self._alarm = None

    def _set_the_alarm(self, seat: int) -> None:
        if self._sitting.context.opening.reader == "program" and not self._is_phone(seat):
            return
        table = self._sitting.table
        if table and table.turn_ends is not None and self._alarm is None:
            delay = _warning_time(table) - time.monotonic()
            self._alarm = asyncio.get_running_loop().call_later(delay, self._hurry, seat)

    def _is_phone(self, seat: int) -> bool:
        player = self._sitting.session.seated.get(seat)
        return player is not None and player.kind == "phone"

    def _hurry(self, seat: int) -> None:
        context, table = self._sitting.context, self._sitting.table
        self._alarm = None
        if table is None or table.turn_ends is None or self.view_of(seat) is None:
            return
        person = person_of(self._sitting.session.seated[seat].id)
        text = telling.hurry(round(table.turn_ends - time.monotonic()))
        context.feed.add("hurry", text, "alert", to=person, calls=person, facts={"seat": seat})
        context.changed()


def _warning_time(table: Snapshot) -> float:
    return (table.turn_ends or 0) - min(LAST_SECONDS, (table.customs.clock or 0) / 2)
