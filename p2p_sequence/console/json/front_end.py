"""The `--json` front end: events out, one move a line in."""

from p2p_sequence.console.attachment import Attachment, InputEnded
from p2p_sequence.console.json.objects import emit, event_of
from p2p_sequence.console.lines import Lines
from p2p_sequence.presenter.actions import Refused
from p2p_sequence.presenter.evening import Evening
from p2p_sequence.presenter.news import News
from p2p_sequence.rules.view import View


async def play(evening: Evening, lines: Lines | None) -> None:
    """Without `lines`, nobody here answers for a seat: a bot plays, or there is none."""
    await _Program(evening).run(lines)


class _Program:
    def __init__(self, evening: Evening) -> None:
        self._attachment = Attachment(evening, self._print)
        self._asked: View | None = None
        """The turn that has been printed and not yet answered."""
        self._end: News | None = None

    async def run(self, lines: Lines | None) -> None:
        await self._attachment.run(self._read_moves(lines) if lines else None)
        # Held back until now, so that it comes once and comes last.
        if self._end and (fields := event_of(self._end)):
            emit(fields)

    def _print(self, item: News) -> None:
        match item.kind:
            case "end":
                self._end = item
                return
            case "turn" if item.view == self._asked:
                # A program answers every turn event, so a repeat would put it one line ahead.
                return
            case "turn":
                self._asked = item.view
            case "move":
                self._asked = None
        if fields := event_of(item):
            emit(fields)

    async def _read_moves(self, lines: Lines) -> None:
        table = self._attachment
        while True:
            await table.until(lambda: self._asked)
            # Working out the actions now spares the move that wait.
            table.offers("move")
            line = await lines.read()
            if line is None:
                await table.until(lambda: table.offers("move") and not table.serving)
                raise InputEnded
            # The table may have paused for a vote while the line was on its way.
            await table.until(lambda: not self._asked or table.offers("move"))
            self._answer(line)

    def _answer(self, line: str) -> None:
        asked, self._asked = self._asked, None
        if asked is None:
            # The clock or a browser has moved. Kept, the line would be played on another board.
            emit({"event": "rejected", "reason": "that turn has already been played"})
            return
        try:
            self._attachment.act("move", value=line)
        except Refused as refusal:
            self._asked = asked
            emit({"event": "rejected", "reason": refusal.reason})
