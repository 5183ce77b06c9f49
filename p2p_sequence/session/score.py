"""The running score. It goes by person, because teams and names can change between games."""

from collections import Counter
from collections.abc import Mapping

from msgspec import Struct, field

from p2p_sequence.session.people import id_by_name, unused_name
from p2p_sequence.wire.lobby import Played
from p2p_sequence.wire.text import name_key

MOST_GAMES = 100
"""The longest running score that a host can tell."""


class Outcome(Struct, frozen=True):
    """One finished game of the evening."""

    table: bytes
    teams: tuple[tuple[str, ...], ...]
    """The ids of those who played for each team when it ended."""
    winner: int | None
    claimed: bool = False
    """The win rests on somebody's word that the others left."""
    verified: bool = True
    """False if this computer did not see the game, and has only a host's word for it."""


class Tally(Struct, frozen=True):
    name: str
    wins: int
    claims: int
    games: int
    earlier: bool = False
    """Somebody else has since come to the table under this name."""


class Score(Struct, frozen=True):
    games: tuple[Outcome, ...] = ()
    names: dict[str, str] = field(default_factory=dict)
    """By id, the name of all who have played or are at the table, the latest seen last."""

    @property
    def tallies(self) -> tuple[Tally, ...]:
        """Most wins first. Claims are counted apart from wins."""
        played = Counter(person for game in self.games for team in game.teams for person in team)
        won = Counter(
            (person, game.claimed)
            for game in self.games
            if game.winner is not None
            for person in game.teams[game.winner]
        )
        bearers = {name_key(name): person for person, name in self.names.items()}
        tallies = []
        for person, games in played.items():
            name = self.names[person]
            earlier = bearers[name_key(name)] != person
            tallies.append(Tally(name, won[person, False], won[person, True], games, earlier))
        return tuple(sorted(tallies, key=lambda tally: -tally.wins))

    def has(self, table: bytes | None) -> bool:
        return any(game.table == table for game in self.games)

    def with_company(self, present: Mapping[str, str]) -> "Score":
        """These are at the table now, by id, under these names."""
        played = {person for game in self.games for team in game.teams for person in team}
        gone = {it: name for it, name in self.names.items() if it in played and it not in present}
        return Score(self.games, {**gone, **present})

    def with_game(self, outcome: Outcome) -> "Score":
        """A game counts once, so a played-out ending replaces a claim."""
        others = (game for game in self.games if game.table != outcome.table)
        return Score((*others, outcome), self.names)

    def as_told(self) -> list[Played]:
        """For a host to send. The wire has only names, so no two people are given the same."""
        labels = self._labels()
        return [
            Played(
                game.table,
                tuple(tuple(labels[person] for person in team) for team in game.teams),
                game.winner,
                game.claimed,
            )
            for game in self.games[-MOST_GAMES:]
        ]

    def with_hearsay(self, told: Played) -> "Score":
        """What I verified stands, but takes its place in the host's order."""
        known = next((game for game in self.games if game.table == told.table), None)
        if known and known.verified:
            return self.with_game(known)
        if known is None and len(self.games) >= MOST_GAMES:
            return self
        ids = {label: person for person, label in self._labels().items()}
        strangers = {id_by_name(it): it for team in told.teams for it in team if it not in ids}
        ids |= {name: person for person, name in strangers.items()}
        teams = tuple(tuple(ids[name] for name in team) for team in told.teams)
        outcome = Outcome(told.table, teams, told.winner, told.claimed, verified=False)
        return Score(self.games, {**strangers, **self.names}).with_game(outcome)

    def _labels(self) -> dict[str, str]:
        labels: dict[str, str] = {}
        for person, name in reversed(self.names.items()):
            labels[person] = unused_name(name, labels.values())
        return labels
