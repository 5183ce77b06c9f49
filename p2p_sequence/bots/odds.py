"""Which moves of a game mattered most, as a spectator who sees no hand would judge."""

from collections.abc import Sequence
from itertools import pairwise

from p2p_sequence.bots.appraisal import evaluate
from p2p_sequence.bots.model import chance, model_for
from p2p_sequence.bots.position import Position
from p2p_sequence.rules.game import Game

MARKS = 5
NOTABLE = 0.08


def turning_points(games: Sequence[Game]) -> dict[int, float]:
    """The few moves that most changed the odds, by index, with the change in the mover's chance.

    `games` is the position before each move, and then the final one.
    """
    steps = zip(games, pairwise(map(chances, games)), strict=False)
    changes = [after[game.team] - before[game.team] for game, (before, after) in steps]
    # A game can end in a forfeit, which is no credit to the move before it.
    if games[1:] and (result := games[-1].result) and result.reason in ("forfeit", "cheat"):
        changes.pop()
    biggest = sorted(range(len(changes)), key=lambda index: -abs(changes[index]))[:MARKS]
    return {index: changes[index] for index in sorted(biggest) if abs(changes[index]) >= NOTABLE}


def chances(game: Game) -> list[float]:
    """Each team's chance of winning."""
    teams = range(game.settings.teams)
    if game.result:
        winner = game.result.winner
        return [1 / len(teams) if winner is None else float(team == winner) for team in teams]
    model, position = model_for(game.settings), Position(game)
    # The model takes no cards for a poor hand, and all teams alike, so only the shares matter.
    hopes = [
        chance(evaluate(model, position, team, ())) + 1e-9 if team in game.teams_in else 0.0
        for team in teams
    ]
    return [hope / sum(hopes) for hope in hopes]
