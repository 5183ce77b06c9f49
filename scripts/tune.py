"""Tune the bots' weights by self-play, and write them to p2p_sequence/bots/weights.py.

    python -m scripts.tune duel --start guess --rounds 40 --games 3000
    python -m scripts.tune partners --start duel

Each round plays a batch of games, and moves the odds that the weights gave for each position
toward what came after it, by TD(lambda). That alone predicts well but ranks moves badly, because
the positions that a good player reaches are no fair sample. So the player also tosses a loaded
coin between close moves, and the difference that the toss made gets a term of its own.
"""

import argparse
import math
import random
from dataclasses import dataclass
from pathlib import Path

from p2p_sequence.bots import weights as weights_module
from p2p_sequence.bots.appraisal import Option, options
from p2p_sequence.bots.model import TABLES, OddsModel, chance, weights_for
from p2p_sequence.bots.position import Position
from p2p_sequence.rules.game import Game
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.open_game import OpenGame
from p2p_sequence.rules.settings import Settings
from scripts.tune_fit import Fit, Seen, Weights

LAMBDA = 0.8
TEMPERATURE = 0.05
"""The gap in log-odds at which the coin favours the better move by e to 1."""
RAREST_TOSS = 0.03
CONTRAST = 60
"""How much more the tosses count than the plain predictions."""

SEATINGS = {
    "duel": [
        Settings.choose(2, 2, rules) for rules in ("official", "official", "official", "house")
    ],
    "partners": [Settings.choose(players, 2) for players in (4, 4, 4, 6, 8, 12)]
    + [Settings.choose(4, 2, "official", target) for target in (1, 2, 2, 2, 3, 4)],
    "three": [
        Settings.choose(n, 3, rules) for n in (3, 3, 6, 12) for rules in ("house", "official")
    ],
}


@dataclass(frozen=True, slots=True)
class Turn:
    made: Seen
    """The position just after the move, as its mover sees it."""
    chance: float
    best_chance: float
    forgone: Seen | None
    surprise: float
    """The probability that the toss would have given `forgone` instead."""


def first_guess() -> Weights:
    """Each chip triples a window's value, and a card in hand doubles it."""
    weights = {"lead in a long game": 1.0}
    for mine, theirs in (1, 1), (1, 2), (2, 1), (2, 2):
        race = f"{mine}:{theirs}"
        weights[f"at {race}"] = theirs - mine
        weights[f"my held card at {race}"] = 0.7
        for jack in "wild", "remover":
            weights[f"a {jack} at {race}"] = weights[f"spare {jack}s at {race}"] = 0.6
        for have in range(5):
            weights[f"my {have} at {race}"] = weights[f"their {have} at {race}"] = 1.1 * have - 4
            weights[f"their {have} blocked"] = weights[f"my {have} covered, blocked"] = -2
    return weights


def self_play(model: OddsModel, settings: Settings, rng: random.Random, fit: Fit) -> None:
    table = OpenGame(settings, 0, rng.shuffle)
    position = Position(table.game)
    seats: list[list[Turn]] = [[] for _ in table.hands]
    while not (result := table.game.result):
        game = table.game
        hand = table.hands[game.mover]
        if not game.discards:
            position = Position(game)
        found = sorted(options(model, position, game.team, hand, rng.random() < 0.2), reverse=True)
        move = _card_to_shed(game, hand, bool(found))
        if not move:
            made, forgone, surprise = _toss(found, rng)
            move = Move("play", *made[1:])
            if math.isfinite(made[0]) and position.empty > 1:
                seen, other = (o and _after(position, game.team, hand, o) for o in (made, forgone))
                assert seen
                turn = Turn(seen, chance(made[0]), chance(found[0][0]), other, surprise)
                seats[game.mover].append(turn)
        position.play(game.team, move.card, move.space)
        table.play(move)
    for seat, turns in enumerate(seats):
        won = result.winner == settings.team(seat)
        _learn(turns, 1 / settings.teams if result.winner is None else won, fit)


def _card_to_shed(game: Game, hand: list[str], can_play: bool) -> Move | None:
    if not can_play:
        return game.legal_moves(hand)[0]
    dead = [] if game.exchanged else list(filter(game.chips.is_dead, hand))
    return Move("dead", dead[0]) if dead else None


def _toss(found: list[Option], rng: random.Random) -> tuple[Option, Option | None, float]:
    """The move to make, the one that lost the toss, and the chance that it had."""
    best, *others = found
    if not others or not math.isfinite(best[0]):
        return best, None, 0.0
    appeal = [math.exp((odds - best[0]) / TEMPERATURE) + 1e-12 for odds, _, _ in others]
    (index,) = rng.choices(range(len(others)), appeal)
    upset = appeal[index] / (1 + appeal[index])
    if upset < RAREST_TOSS:
        return best, None, 0.0
    return (
        (others[index], best, 1 - upset) if rng.random() < upset else (best, others[index], upset)
    )


def _after(position: Position, team: int, hand: list[str], option: Option) -> Seen:
    _, card, space = option
    after, rest = position.copy(), hand[:]
    rest.remove(card)
    after.play(team, card, space)
    return after.standing(team, rest), after.seen_by(team, rest)


def _learn(turns: list[Turn], later: float, fit: Fit) -> None:
    for turn in reversed(turns):
        error, spread = later - turn.chance, turn.chance * (1 - turn.chance)
        made = fit.slopes(turn.made)
        fit.add([(made, 1)], error, spread)
        if turn.forgone:
            contrast = [(made, turn.surprise), (fit.slopes(turn.forgone), -turn.surprise)]
            fit.add(contrast, CONTRAST * error, CONTRAST * spread)
        later = turn.best_chance + LAMBDA * error


def tune(kind: str, weights: Weights, rounds: int, games: int, rate: float, seed: int) -> Weights:
    # The arena names its decks by numbers alone, so no match can meet these.
    rng = random.Random(f"tune {kind} {seed}")
    for number in range(1, rounds + 1):
        model = OddsModel(weights)
        fit = Fit(model, rng)
        for _ in range(games):
            self_play(model, rng.choice(SEATINGS[kind]), rng, fit)
        # Shrinking steps average the later rounds' noise away.
        share = rate * min(1, rounds / (5 * number))
        steps = {name: share * step for name, step in fit.step().items()}
        weights = weights | {name: weights.get(name, 0) + step for name, step in steps.items()}
        print(f"round {number}: longest step {max(map(abs, steps.values())):.3f}", flush=True)
    return weights


def save(kind: str, weights: Weights, path: Path) -> None:
    columns = [weights if other == kind else weights_for(other) for other in TABLES]
    lines = [
        f'"""{weights_module.__doc__}"""\n',
        "WEIGHTS: dict[str, tuple[float, float, float]] = {",
    ]
    for name in sorted(set[str]().union(*columns)):
        row = ", ".join(f"{column.get(name, 0.0):.3f}" for column in columns)
        lines.append(f'    "{name}": ({row}),')
    path.write_text("\n".join([*lines, "}\n"]), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description="Tune the bots' weights by self-play.")
    parser.add_argument("kind", choices=TABLES, help="the kind of table to tune for")
    parser.add_argument("--start", choices=[*TABLES, "guess"], help="default: its present weights")
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--games", type=int, default=1000, help="games in a round")
    parser.add_argument("--rate", type=float, default=1.0, help="the part of each step to take")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path(weights_module.__file__))
    args = parser.parse_args()
    start = first_guess() if args.start == "guess" else weights_for(args.start or args.kind)
    save(args.kind, tune(args.kind, start, args.rounds, args.games, args.rate, args.seed), args.out)


if __name__ == "__main__":
    main()
