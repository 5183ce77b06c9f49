"""The running score, as the rows of a small table and as sentences."""

from collections.abc import Sequence
from itertools import groupby

from p2p_sequence.language import tr
from p2p_sequence.language.formats import listed
from p2p_sequence.presenter.model import Standing
from p2p_sequence.presenter.wording.phrases import few, team_name
from p2p_sequence.session.score import Score, Tally

_ROOM_FOR_NAMES = 60
"""Characters, in one row."""


def standings(score: Score, seated: Sequence[str], teams: int) -> tuple[Standing, ...]:
    """By team while the same teams sit, and otherwise by person. `seated` has names, by seat."""
    tallies = score.tallies
    sides = [seated[team::teams] for team in range(teams)]
    if not score.was_always_between(sides):
        scorers = sorted((it for it in tallies if it.wins or it.claims), key=_total, reverse=True)
        return tuple(
            _row([_name(each) for each in equals], *total, None)
            for total, equals in groupby(scorers, _total)
        )
    totals = {tally.name: _total(tally) for tally in tallies}
    return tuple(
        _row([team_name(team)] if len(names) > 1 else names, *totals[names[0]], team)
        for team, names in enumerate(sides)
    )


def in_sentences(rows: Sequence[Standing]) -> list[str]:
    return [row.sentence for row in rows]


def _row(names: Sequence[str], wins: int, claims: int, team: int | None) -> Standing:
    who, note = (
        listed(names),
        tr("Claimed, and not counted: {claims}.", claims=claims) if claims else "",
    )
    sentence = " ".join((tr("Games won by {who}: {wins}.", who=who, wins=wins), note)).strip()
    return Standing(who if len(who) <= _ROOM_FOR_NAMES else few(names), wins, team, note, sentence)


def _total(tally: Tally) -> tuple[int, int]:
    return tally.wins, tally.claims


def _name(tally: Tally) -> str:
    return tr("an earlier {name}", name=tally.name) if tally.earlier else tally.name
