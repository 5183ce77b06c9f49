"""The events that one step of the chain means for one seat."""

from collections.abc import Iterator

from p2p_sequence.table.events import Drew, Left, Player, Started, TableEvent
from p2p_sequence.table.log.author import Author
from p2p_sequence.table.log.state import State


def narrate(
    before: State, after: State, me: Author, players: tuple[Player, ...]
) -> Iterator[TableEvent]:
    if leavers := after.game.absent - before.game.absent:
        yield Left(tuple(sorted(leavers)))
    if after.last_move and after.last_move is not before.last_move:
        yield after.last_move
    known = len(before.hand(me.seat))
    if after.cut and after.dealt and not before.dealt:
        # Under house rules the first player's draw comes in one batch with the deal.
        settings = after.game.settings
        known = settings.hand_size
        yield Started(after.table, me.seat, players, settings, after.cut, me.hand(after)[:known])
    if len(after.hand(me.seat)) > known:
        yield from map(Drew, me.hand(after)[known:])
