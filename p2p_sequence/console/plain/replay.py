"""`replay --plain`: step through a record line by line."""

from p2p_sequence.bots.odds import turning_points
from p2p_sequence.console.folding import say
from p2p_sequence.console.lines import Lines
from p2p_sequence.console.plain.commands import QUIT, split_command
from p2p_sequence.presenter.wording import phrases, readout
from p2p_sequence.table.events import Audit

_HELP = (
    "Enter or next: the next move. back: take one back. all: every move left.",
    "start, end, or a move's number: go there. turns: the turning points.",
    "hands: everyone's cards; ? is a card that nobody showed. quit: leave.",
    *readout.BOARD_HELP,
)


async def replay(audit: Audit, lines: Lines) -> None:
    """With no input at all, as in `replay < /dev/null`, the whole game is told."""
    reel = _Reel(audit)
    say(f"A table of {phrases.describe_table(audit.settings)}.")
    say(*readout.describe_seats(audit.players, -1, audit.settings), *reel.hands())
    say(f"{phrases.counted(len(audit.moves), 'move')}. Press Enter for the first, or type help.")
    line = await lines.read()
    if line is None and not lines.interactive:
        say(*reel.obey("all", ""))
    while line is not None:
        command, rest = split_command(line)
        if command in QUIT:
            return
        say(*reel.obey(command, rest))
        line = await lines.read()


class _Reel:
    def __init__(self, audit: Audit) -> None:
        self._audit = audit
        self._last = len(audit.frames) - 1
        self._at = 0
        """How many moves have been made."""
        self._turning = turning_points([frame.game for frame in audit.frames])

    def obey(self, command: str, rest: str) -> list[str]:
        match command:
            case "" | "next" | "n":
                return self._go(self._at + 1) if self._at < self._last else [self._result()]
            case "back" | "b":
                return self._go(self._at - 1)
            case "start" | "end":
                return self._go(0 if command == "start" else self._last)
            case "all":
                steps = range(self._at + 1, self._last + 1)
                return [line for step in steps for line in self._go(step)] or [self._result()]
            case "hands" | "hand":
                return self.hands()
            case "turns":
                moves = [self._move(index) for index in sorted(self._turning)]
                return moves or ["No move changed the odds by much."]
            case _ if command.isdecimal() and len(command) < 10:
                return self._go(int(command))
            case _ if command in readout.BOARD_COMMANDS:
                return readout.read_out(command, rest, self._audit.frames[self._at].game)
        return list(_HELP)

    def hands(self) -> list[str]:
        return [
            f"{player.name} holds {self._hand(self._at, seat)}."
            for seat, player in enumerate(self._audit.players)
        ]

    def _go(self, to: int) -> list[str]:
        self._at = max(0, min(to, self._last))
        lines = [self._move(self._at - 1) if self._at else "This is the start of the game."]
        return [*lines, self._result()] if self._at == self._last else lines

    def _move(self, index: int) -> str:
        moved = self._audit.moves[index]
        line = f"Move {moved.n}: {phrases.describe_move(moved, self._audit.players)}"
        line += f", from a hand of {self._hand(index, moved.seat)}."
        return f"{line} A turning point." if index in self._turning else line

    def _hand(self, index: int, seat: int) -> str:
        return ", ".join(card or "?" for card in self._audit.frames[index].hands[seat]) or "nothing"

    def _result(self) -> str:
        audit = self._audit
        return phrases.describe_result(audit.verdict, audit.players, audit.settings)
