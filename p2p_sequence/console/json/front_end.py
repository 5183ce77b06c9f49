"""The `--json` front end: events out, one move a line in."""

from p2p_sequence.console.driver import Driver, InputEnded
from p2p_sequence.console.json.objects import emit, session_event
from p2p_sequence.console.lines import Lines
from p2p_sequence.presenter.parser import parse_move
from p2p_sequence.rules.moves import MoveError
from p2p_sequence.rules.view import View
from p2p_sequence.session.events import Ended, Event
from p2p_sequence.session.session import Session
from p2p_sequence.table.events import Moved, Turn


async def play(session: Session, lines: Lines | None) -> Ended | None:
    """Play one game and close the session. Without `lines`, the session plays my seat itself."""
    try:
        return await _JsonGame(session).run(lines)
    finally:
        await session.close()


class _JsonGame:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._driver = Driver(session, self._print)
        self._asked: View | None = None
        """The turn that has been printed and not yet answered."""

    async def run(self, lines: Lines | None) -> Ended | None:
        ended = await self._driver.run(self._read_moves(lines) if lines else None)
        # Printed here and not by the listener, so that it comes once and comes last.
        if ended and (fields := session_event(ended)):
            emit(fields)
        return ended

    def _print(self, event: Event) -> None:
        match event:
            case Ended():
                return
            case Turn(view) if view == self._asked:
                # A program answers every turn event, so a repeat would put it one line ahead.
                return
            case Turn(view):
                self._asked = view
            case Moved():
                self._asked = None
        if fields := session_event(event):
            emit(fields)

    async def _read_moves(self, lines: Lines) -> None:
        while True:
            await self._driver.until(lambda: self._asked)
            line = await lines.read()
            # The table may have paused for a vote while the line was on its way.
            view = await self._driver.my_turn()
            if line is None:
                raise InputEnded
            self._asked = None
            try:
                self._session.play(parse_move(line, view))
            except MoveError as error:
                self._asked = view
                emit({"event": "rejected", "reason": str(error)})
