"""Tune examples/window_counter.py against itself, and print the weights to put in it.

    python -m scripts.tune_baseline

By SPSA: two copies, nudged in opposite random directions, play one deck from both seats, and the
weights move toward the winner's. The second half of the path is averaged.
"""

import argparse
import math
import random
from functools import partial

from examples.window_counter import WEIGHTS, choose
from p2p_sequence.cli.arena.match import play
from p2p_sequence.rules.settings import Settings

NUDGE = 0.4
RATE = 0.025
SEED = -1
"""The published matches use positive seeds."""


def tune(decks: int, seed: int) -> dict[str, float]:
    settings, rng = Settings.choose(rules="official"), random.Random(seed)
    logs = {name: math.log(weight) for name, weight in WEIGHTS.items()}
    path = []
    for deck in range(decks):
        signs = {name: rng.choice((-1, 1)) for name in logs}
        up, down = (
            partial(choose, weights={n: math.exp(logs[n] + way * signs[n]) for n in logs})
            for way in (NUDGE, -NUDGE)
        )
        results = [play(up, down, settings, seed, 2 * deck + seat) for seat in (0, 1)]
        lead = (results.count(1) - results.count(0)) / 2
        logs = {name: log + RATE * lead * signs[name] for name, log in logs.items()}
        path.append(logs)
    late = path[decks // 2 :]
    return {name: round(math.exp(sum(p[name] for p in late) / len(late)), 2) for name in logs}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Tune the window counter by self-play.")
    parser.add_argument("--decks", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=SEED)
    args = parser.parse_args()
    print(tune(args.decks, args.seed))
