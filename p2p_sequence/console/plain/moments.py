"""A pipe runs ahead of the game, so each of its lines waits for its moment.

A person is never kept waiting, but is told when a command comes too early.
"""

from collections.abc import Callable

from p2p_sequence.console.plain.printer import Printer
from p2p_sequence.console.plain.typed_actions import ON_MY_TURN, READ_OUT

_AT_ONCE = frozenset({"", "help", "who", "rules", "team", "bots", "swap", "remove"})
_ONCE_BEGUN = READ_OUT | {"vote", "unvote", "resign"}


class Moments:
    def __init__(self, printer: Printer, piped: bool) -> None:
        self._printer = printer
        self._attachment = printer.attachment
        self._piped = piped
        self._rematch_asked = False

    @property
    def my_turn(self) -> bool:
        me = self._attachment.model.me
        return me is not None and me.my_turn

    @property
    def after_game(self) -> bool:
        """A game is over, and I have not asked for the next."""
        attachment = self._attachment
        if attachment.stage != "closing" or self._saving:
            return False
        return attachment.offers("rematch") or not self._rematch_asked

    @property
    def waits_for_me(self) -> bool:
        """Nothing more will happen until I do something, so waiting would be for ever."""
        return self.my_turn or self.after_game or self._attachment.offers("ready", "begin")

    async def for_any_line(self) -> None:
        """A line may be a move, so it is taken for a choice of table only if there is a choice."""
        attachment = self._attachment
        if self._piped:
            await attachment.until(
                lambda: (
                    attachment.stage != "connecting"
                    and (attachment.stage != "finding" or self._printer.offered_tables)
                )
            )
        # Leaving now would lose the record.
        await attachment.until(lambda: not self._saving)

    async def for_command(self, name: str) -> bool:
        """False for a move that was still waiting when the game ended."""
        if self._piped and name not in _AT_ONCE:
            over_already, is_due = self.after_game, self._condition(name)
            await self._attachment.until(
                lambda: not self._saving and (is_due() or self.waits_for_me)
            )
            self._rematch_asked |= name == "rematch" and self._attachment.offers(name)
            return over_already or not (self.after_game and name in ON_MY_TURN)
        return True

    def _condition(self, name: str) -> Callable[[], bool]:
        attachment = self._attachment
        if name in ON_MY_TURN:
            return lambda: self.my_turn
        if name in _ONCE_BEGUN:
            return lambda: attachment.stage == "game"
        if name == "say":
            return lambda: attachment.stage == "game" or self._lobby_has_listeners()
        return lambda: attachment.offers(name)

    def _lobby_has_listeners(self) -> bool:
        """A full lobby is about to be a game, and what is said then reaches programs too."""
        table = self._attachment.model.table
        if table is None or self._attachment.stage != "lobby":
            return False
        others = any(seat.kind not in ("empty", "bot") and not seat.mine for seat in table.seats)
        return others and any(seat.kind == "empty" for seat in table.seats)

    @property
    def _saving(self) -> bool:
        ending = self._attachment.model.ending if self._attachment.stage == "closing" else None
        return ending is not None and bool(ending.saving)
