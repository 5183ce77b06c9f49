"""What the bots notice about a position. Each name here has a tuned weight in `weights`."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from p2p_sequence.bots.windows import (
    CONTESTED,
    CORNER,
    GONE,
    LOCKED,
    SAFE,
    SCARCE,
    Window,
    count,
    progress,
)
from p2p_sequence.rules.chips import SEQUENCE

Features: TypeAlias = Iterator[tuple[str, float]]

_FULL_BOARD = 24


class Stage(NamedTuple):
    """What changes the worth of every window at once."""

    needs: tuple[int, ...]
    """The sequences that each side lacks, mine first: 1, or 2 for more than one."""
    wild: bool
    remover: bool
    """Whether I hold a two-eyed jack, and a one-eyed one."""


Standing: TypeAlias = tuple[tuple[int, ...], int, int, int, int, int | None, int]
"""All that matters about a position besides its lines. A plain tuple, for speed:

what each side needs; my wilds and removers; the unseen wilds and removers; the side that would
win if the board filled now; and the chips on the board, in fours.
"""


def stage_of(standing: Standing) -> Stage:
    needs, wilds, removers = standing[:3]
    return Stage(tuple(min(need, 2) for need in needs), wilds > 0, removers > 0)


def window_features(stage: Stage, window: Window, side: int) -> Features:
    """Factors in this side's chance of completing the window: their weights are logarithms.

    There are none if it has no chance. In the names, "my 3" counts chips and corners, "covered"
    adds the cards that I hold, and "at 2:1" is the sequences that I need and that they do.
    """
    reach = progress(window, side)
    if reach is None or reach[0] == SEQUENCE:
        return
    have, blocked = reach
    who = "their" if side else "my"
    race = f"{stage.needs[0]}:{stage.needs[side] if side else min(stage.needs[1:])}"
    safe, contested = count(window, SAFE), count(window, CONTESTED)
    yield f"{who} {have} at {race}", 1
    yield f"{who} {have} with a scarce card", count(window, SCARCE)
    yield f"{who} line with a gone card", count(window, GONE)
    yield f"{who} {have} with a safe card", safe
    yield f"{who} line with a corner", count(window, CORNER)
    yield f"{who} line with a locked chip", count(window, LOCKED[side]) > 0
    if side:
        yield f"their {have} with a contested card", contested
        yield f"their {have} blocked", blocked
        yield f"their {have} against a wild", stage.wild
        yield f"their {have} against a remover", stage.remover and not blocked
        yield f"their {have} playing last", side == 2
        return
    held = safe + contested
    covered = have + held
    yield f"my {have} holding {held}", held > 0
    yield f"my held card at {race}", held
    yield f"my {covered} covered, needing one", stage.needs[0] == 1 and held > 0
    yield f"my {covered} covered, blocked", blocked
    yield f"my {covered} covered, blocked, with a remover", blocked and stage.remover
    yield f"my {covered} covered with a wild", stage.wild and not blocked
    yield f"my {have} with a wild, needing one", stage.wild and stage.needs[0] == 1


def standing_features(standing: Standing) -> Features:
    """Terms in the log-odds of winning."""
    needs, wilds, removers, unseen_wilds, unseen_removers, leader, fours = standing
    mine, theirs = needs[0], needs[1:]
    race = f"{min(mine, 2)}:{min(*theirs, 2)}"
    fill = fours / _FULL_BOARD
    yield f"at {race}", 1
    yield f"fill at {race}", fill
    yield "both rivals need one", theirs == (1, 1)
    yield "lead in a long game", max(min(theirs), 2) - max(mine, 2)
    for jack, held, unseen in (
        ("wild", wilds, unseen_wilds),
        ("remover", removers, unseen_removers),
    ):
        yield f"a {jack} at {race}", held > 0
        yield f"spare {jack}s at {race}", max(held - 1, 0)
        yield f"{jack}s by fill", held * fill
        yield f"unseen {jack}s", unseen
        yield f"unseen {jack}s by fill", unseen * fill
    if leader is not None:
        # The tie-break matters only as the last spaces go.
        yield f"tie-break {'theirs' if leader else 'mine'}", fill**6
