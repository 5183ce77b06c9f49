"""The baseline: a one-move bot that counts open five-space windows and saves its jacks.

It looks at neither the rest of its hand nor the discards. scripts/tune_baseline.py tunes it.
"""

import json
import sys
from collections.abc import Mapping

from p2p_sequence.bots.lines import LINES
from p2p_sequence.console.json.turn_event import read_turn
from p2p_sequence.rules.cards import ONE_EYED, TWO_EYED
from p2p_sequence.rules.chips import EMPTY, FREE, SEQUENCE
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.view import View

WINDOWS = [line[at : at + SEQUENCE] for line in LINES for at in range(len(line) - SEQUENCE + 1)]
THROUGH = [[window for window in WINDOWS if space in window] for space in range(100)]

WEIGHTS = {
    "build 0": 0.27,
    "build 1": 4.11,
    "build 2": 12.92,
    "build 3": 57.14,
    "build 4": 2544.86,
    "block 0": 2.05,
    "block 1": 0.46,
    "block 2": 5.51,
    "block 3": 18.16,
    "block 4": 295.84,
    "remove": 0.92,
    "reopen": 0.04,
    "keep wild": 1128.89,
    "keep remover": 88.64,
}
"""`build 2` is for joining a window in which two spaces count for me; `block 2`, for them."""


def choose(view: View, weights: Mapping[str, float] = WEIGHTS) -> Move:
    chips, me = view.chips, str(view.team)
    build = [weights[f"build {have}"] for have in range(SEQUENCE)]
    block = [weights[f"block {have}"] for have in range(SEQUENCE)]
    cells, locked = chips.cells, chips.locked

    def worth(move: Move) -> float:
        if move.space is None:
            return 1e6
        removes = move.card in ONE_EYED
        total = -weights["keep remover"] * removes - weights["keep wild"] * (move.card in TWO_EYED)
        for window in THROUGH[move.space]:
            a, b, c, d, e = window
            # A window along a scored run adds nothing to it.
            if locked and len(locked.intersection(window)) > 1:
                continue
            line = cells[a] + cells[b] + cells[c] + cells[d] + cells[e]
            mine, free = line.count(me), line.count(FREE)
            theirs = SEQUENCE - mine - free - line.count(EMPTY)
            open_to_them = not mine and (not theirs or line.count(max(line)) == theirs)
            if removes:
                if open_to_them and theirs + free < SEQUENCE:
                    total += weights["remove"] * block[theirs + free]
                if theirs == 1:
                    total += weights["reopen"] * build[mine + free]
                continue
            if not theirs:
                total += build[mine + free]
                if mine + free == SEQUENCE - 1 and wins(move.space):
                    return 1e9
            if open_to_them:
                total += block[theirs + free]
        return total

    def wins(space: int) -> bool:
        return view.scores[view.team] + chips.place(space, view.team)[1] >= view.settings.target

    return max(view.legal, key=worth)


if __name__ == "__main__":
    for text in sys.stdin:
        if (event := json.loads(text))["event"] == "turn":
            print(choose(read_turn(event)), flush=True)
