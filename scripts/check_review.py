"""Are the costs that a replay reports real? Plays both moves out to the end, and compares.

python -m scripts.check_review 60
"""

import copy
import random
import sys
from math import sqrt
from statistics import fmean, stdev

from p2p_sequence.bots.levels import choose
from p2p_sequence.bots.review import Decision, costliest
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.open_game import OpenGame
from p2p_sequence.rules.settings import Settings

PLAYOUTS = 10
SLIPS = 0.15
"""How often the reviewed players, who are otherwise `easy` bots, move at random."""


def wins(table: OpenGame, move: Move, seed: int) -> bool:
    """Whether the mover's team wins after this move, with a new pile and `normal` bots."""
    table, team = copy.deepcopy(table), table.game.team
    random.Random(seed).shuffle(table.pile)
    table.play(move)
    while not (result := table.game.result):
        table.play(choose(table.view, "normal", seed, lambda: True))
    return result.winner == team


def main(games: int) -> None:
    reported, found = [], []
    for seed in range(games):
        rng = random.Random(seed)
        table, tables, decisions = OpenGame(Settings.choose(), 0, rng.shuffle), [], []
        while not table.game.result:
            view = table.view
            slip = rng.random() < SLIPS
            move = rng.choice(view.legal) if slip else choose(view, "easy", seed, lambda: True)
            tables.append(copy.deepcopy(table))
            decisions.append(Decision(table.game, view.hand, move))
            table.play(move)
        for index, opinion in costliest(decisions).items():
            before, played = tables[index], decisions[index].move
            gaps = [
                wins(before, opinion.move, n) - wins(before, played, n) for n in range(PLAYOUTS)
            ]
            reported.append(opinion.cost)
            found.append(fmean(gaps))
    margin = 1.96 * stdev(found) / sqrt(len(found))
    print(
        f"{len(found)} moves were listed in {games} games, at a mean cost of {fmean(reported):.1%}."
    )
    print(f"Played out, they cost {fmean(found):.1%}, give or take {margin:.1%}.")


if __name__ == "__main__":
    main(int(sys.argv[1]))
