"""What goes with a turn at this computer: the cover over a hand, the hint and the typed move."""

import asyncio
import time

from p2p_sequence.errors import Failure
from p2p_sequence.presenter.actions import Refused
from p2p_sequence.presenter.facts import Advice, Fact, Hurry, NoAdvice, TurnCame, Uncovered
from p2p_sequence.presenter.scene import Context
from p2p_sequence.presenter.tips import Tips
from p2p_sequence.presenter.typed_move import read_move
from p2p_sequence.presenter.viewer import Viewer
from p2p_sequence.presenter.whose import person_at, takes_turns
from p2p_sequence.rules.cards import Card
from p2p_sequence.rules.view import View
from p2p_sequence.session.commands import Play
from p2p_sequence.session.driver import Session
from p2p_sequence.session.events import Event
from p2p_sequence.table.events import Drew, Moved, PlayerChanged, Snapshot, Started, TakenBack, Turn

LAST_SECONDS = 10
"""When the mover is warned, unless that would be before half of the turn's time has gone."""


class Turns:
    def __init__(self, context: Context, session: Session) -> None:
        self.drawn: dict[int, Card] = {}
        """The card that each seat has drawn since its last move."""
        self.hints: dict[int, Advice | None] = {}
        """By seat, for the present position. None while the bot thinks."""
        self.game = ""
        """The start of the present game's id."""
        self.by_hand: set[int] = set()
        """The numbers of the moves that a person made here, as opposed to a bot or the clock."""
        self.took_a_hint: set[str] = set()
        """The people who have, and so know that the table is told."""
        self.tips = Tips()
        self._context = context
        self._session = session
        self._rewinds = 0
        self._uncovered: int | None = None
        self._choices: tuple[str, ...] = ()
        """The moves between which the last refusal asked."""
        self._thinking: asyncio.Task[object] | None = None
        self._alarm: asyncio.TimerHandle | None = None

    def hear(self, event: Event) -> None:
        match event:
            case Started():
                self.game, self._uncovered = event.table.hex()[:12], None
                self.by_hand.clear()
                self.drawn.clear()
                self._new_position()
            case TakenBack(standing):
                self.by_hand &= set(range(standing + 1))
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
            case Turn(view) if person := person_at(self._session.view, view.seat):
                self.tips.turn_came(person, view)
                self._tell(TurnCame(view, self.is_covered(person, view.seat)))
                self._set_the_alarm(view.seat)

    def close(self) -> None:
        self._new_position()

    def position(self, table: Snapshot) -> str:
        """Never the same for two positions of an evening."""
        return f"{self.game}.{self._rewinds}.{len(table.moves)}"

    def is_covered(self, person: str, seat: int) -> bool:
        return self._uncovered != seat and takes_turns(self._session.view, person)

    def uncover(self, seat: int) -> None:
        self._uncovered = seat
        self._tell(Uncovered(seat))

    def cover(self) -> None:
        self._uncovered = None

    def play(self, viewer: Viewer, view: View, typed: str) -> None:
        choices, self._choices = self._choices, ()
        try:
            move = read_move(typed, view, choices, viewer.suits)
        except Refused as refusal:
            # A program's next line is a new try, and never an answer.
            if self._context.opening.reader != "program":
                self._choices = refusal.choices
            raise
        table = self._session.view.table
        self._session.do(Play(view.seat, move))
        self.by_hand.add(len(table.moves if table else ()) + 1)

    def ask_hint(self, person: str, seat: int) -> None:
        """The table is told once for a position, however often the hint is read."""
        self.took_a_hint.add(person)
        if advice := self.hints.get(seat):
            self._tell(advice)
        elif seat not in self.hints:
            self.hints[seat] = None
            self._thinking = self._context.tasks.spawn(self._think(seat))

    def _tell(self, fact: Fact) -> None:
        self._context.feed.add(fact, self._session.view)

    async def _think(self, seat: int) -> None:
        person = person_at(self._session.view, seat)
        try:
            advice = Advice(seat, *await self._session.hint(seat))
        except Failure as failure:
            self.hints.pop(seat, None)
            self._tell(NoAdvice(seat, failure))
        else:
            if person == person_at(self._session.view, seat):
                self.hints[seat] = advice
                self._tell(advice)
        self._context.changed()

    def _new_position(self) -> None:
        self.hints.clear()
        self._choices = ()
        for pending in (self._thinking, self._alarm):
            if pending:
                pending.cancel()
        self._thinking = self._alarm = None

    def _set_the_alarm(self, seat: int) -> None:
        table = self._session.view.table
        if table and table.turn_ends is not None and self._alarm is None:
            delay = _warning_time(table) - time.monotonic()
            self._alarm = asyncio.get_running_loop().call_later(delay, self._hurry, seat)

    def _hurry(self, seat: int) -> None:
        self._alarm, view = None, self._session.view
        if view.table and view.table.turn_ends is not None and view.turn_of(seat):
            self._tell(Hurry(seat, round(view.table.turn_ends - time.monotonic())))
            self._context.changed()


def is_urgent(table: Snapshot) -> bool:
    return table.turn_ends is not None and time.monotonic() >= _warning_time(table)


def _warning_time(table: Snapshot) -> float:
    return (table.turn_ends or 0) - min(LAST_SECONDS, (table.customs.clock or 0) / 2)
