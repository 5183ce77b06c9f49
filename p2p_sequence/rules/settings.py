"""Which tables exist, and what each rule set means at them."""

from dataclasses import dataclass
from typing import Self

RULE_SETS = ("house", "official")
MAX_PLAYERS = 12
MAX_TARGET = 4

_TEAMS = {2: (2,), 3: (3,), 4: (2,), 6: (2, 3), 8: (2,), 9: (3,), 10: (2,), 12: (2, 3)}
_HAND_SIZE = {2: 7, 3: 6, 4: 6, 6: 5, 8: 4, 9: 4, 10: 3, 12: 3}


class BadSettings(ValueError):
    """No such table. The message gives the cause, then what to do."""


@dataclass(frozen=True, slots=True)
class Settings:
    players: int
    teams: int
    rules: str
    target: int

    def __post_init__(self) -> None:
        _check_seating(self.players, self.teams)
        if self.rules not in RULE_SETS:
            raise BadSettings("There is no such rule set. Choose house or official.")
        if not 1 <= self.target <= MAX_TARGET:
            raise BadSettings(
                f"A game cannot be played to {self.target} sequences. Choose 1 to {MAX_TARGET}."
            )

    @classmethod
    def choose(
        cls,
        players: int = 2,
        teams: int | None = None,
        rules: str = "house",
        target: int | None = None,
    ) -> Self:
        """Fill in whatever was left open with the rule set's default."""
        if teams is None:
            teams = _TEAMS.get(players, (2,))[0]
        if target is None:
            longer = players > 2 if rules == "house" else teams == 2
            target = 2 if longer else 1
        return cls(players, teams, rules, target)

    @property
    def hand_size(self) -> int:
        return _HAND_SIZE[self.players]

    @property
    def draws_first(self) -> bool:
        return self.rules == "house"

    @property
    def clockwise(self) -> bool:
        return self.rules == "official"

    def team(self, seat: int) -> int:
        return seat % self.teams


def _check_seating(players: int, teams: int) -> None:
    if teams not in (2, 3):
        raise BadSettings(f"Sequence cannot be played in {teams} teams. Choose 2 or 3.")
    if teams in _TEAMS.get(players, ()):
        return
    if players in _TEAMS:
        sizes = [size for size, options in _TEAMS.items() if teams in options]
        cause = f"{players} players do not make {teams} equal teams."
    else:
        sizes = list(_TEAMS)
        cause = f"There is no table for {players} player{'s' * (players != 1)}."
    nearest = [size for size in sizes if size < players][-1:]
    nearest += [size for size in sizes if size > players][:1]
    spare = nearest[-1] - players
    example = f", as in: host --players {nearest[-1]} --bots {spare}" * (0 < spare < nearest[-1])
    raise BadSettings(
        f"{cause} Try --players {' or '.join(map(str, nearest))}; "
        f"bots can fill spare seats{example}."
    )
