"""Which tables exist, and what each rule set means at them."""

from dataclasses import dataclass
from typing import Self

from msgspec import Struct

from p2p_sequence.errors import Failure

RULE_SETS = ("house", "official")
MAX_PLAYERS = 12
LONGEST_MATCH = 99
MAX_TARGET = 4

_TEAMS = {2: (2,), 3: (3,), 4: (2,), 6: (2, 3), 8: (2,), 9: (3,), 10: (2,), 12: (2, 3)}
_HAND_SIZE = {2: 7, 3: 6, 4: 6, 6: 5, 8: 4, 9: 4, 10: 3, 12: 3}

SEATINGS = tuple((players, teams) for players, options in _TEAMS.items() for teams in options)
"""Every table that exists, as its players and teams."""


class BadSettings(Failure, ValueError):
    """There is no such table."""


class UnknownRules(BadSettings):
    pass


@dataclass(eq=False)
class BadTarget(BadSettings):
    target: int


@dataclass(eq=False)
class BadTeams(BadSettings):
    teams: int


@dataclass(eq=False)
class BadSize(BadSettings):
    players: int
    teams: int | None
    """Set if these players could sit in another number of teams."""
    nearest: tuple[int, ...]
    """The sizes that work, next below and next above."""


class Settings(Struct, frozen=True):
    players: int
    teams: int
    rules: str
    target: int

    def __post_init__(self) -> None:
        _check_seating(self.players, self.teams)
        if self.rules not in RULE_SETS:
            raise UnknownRules
        if not 1 <= self.target <= MAX_TARGET:
            raise BadTarget(self.target)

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
        raise BadTeams(teams)
    if teams in _TEAMS.get(players, ()):
        return
    known = players in _TEAMS
    sizes = [size for size, options in _TEAMS.items() if teams in options or not known]
    below, above = [n for n in sizes if n < players], [n for n in sizes if n > players]
    raise BadSize(players, teams if known else None, (*below[-1:], *above[:1]))


def is_a_length(best_of: int) -> bool:
    """Whether a match can be the best of this many games."""
    return best_of % 2 == 1 and 1 <= best_of <= LONGEST_MATCH
