"""A match's score, in words."""

from collections.abc import Sequence

from p2p_sequence.language import tr
from p2p_sequence.presenter.model import MatchScore
from p2p_sequence.presenter.wording.phrases import team_name
from p2p_sequence.session.match import Match


def length(best_of: int) -> str:
    return tr("best of {games}", games=best_of) if best_of > 1 else tr("single games")


def as_a_term(best_of: int) -> list[str]:
    return [tr("This is a match: the best of {games} games.", games=best_of)] if best_of > 1 else []


def score(match: Match | None, seated: Sequence[str]) -> MatchScore | None:
    """`seated` has names, by seat."""
    if match is None:
        return None
    alone = len(seated) == len(match.wins) and all(seated)
    sides = seated if alone else [team_name(team) for team in range(len(match.wins))]
    counts = [f"{side} {wins}" for side, wins in zip(sides, match.wins, strict=True)]
    tally = ", ".join([*counts, tr("drawn {drawn}", drawn=match.drawn)] if match.drawn else counts)
    label = tr("Best of {games}", games=match.best_of)
    if match.winner is not None:
        figures = "-".join(map(str, sorted(match.wins, reverse=True)))
        text = tr(
            "{winner} wins the match, {figures}.", winner=sides[match.winner], figures=figures
        )
    elif match.is_over:
        text = tr("The match is drawn: {tally}.", tally=tally)
    else:
        text = f"{label}: {tally}."
    if not match.verified:
        text = " ".join((text, tr("That is partly the host's word.")))
    return MatchScore(label, match.wins, text, match.is_over)
