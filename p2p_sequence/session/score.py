"""The running score. It goes by person, because teams and names can change between games."""

from collections import Counter
from collections.abc import Iterable, Mapping

from msgspec import Struct, field

from p2p_sequence.session.people import id_by_name
from p2p_sequence.wire.lobby import Played
from p2p_sequence.wire.text import name_key, numbered

MOST_GAMES = 100
"""The longest running score that a host can tell."""


class Outcome(Struct, frozen=True):
    """One finished game of the evening."""

    table: bytes
    teams: tuple[tuple[str, ...], ...]
    """The ids of those who played for each team when it ended."""
    winner: int | None
    claimed: bool = False
    """It settles nothing: the win rests on somebody's word that all of the losers left, or it
    has no winner because it was disputed or stopped by a cheat."""
    verified: bool = True
    """False if this computer did not see the game, and has only a host's word for it."""
    best_of: int = 1
    """The length of the match that it was played in."""
    began: tuple[tuple[str, ...], ...] = ()
    """As `teams`, for those who began it, as far as this computer knows."""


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

    def was_always_between(self, sides: Iterable[Iterable[str]]) -> bool:
        """Whether these teams, of the people who now bear these names, played every game."""
        ids = {name: person for person, name in self.names.items()}
        now = {frozenset(ids.get(name) for name in side) for side in sides}
        return bool(self.games) and all(now == set(map(frozenset, it.teams)) for it in self.games)

    def with_company(self, present: Mapping[str, str]) -> "Score":
        """These are at the table now, by id, under these names."""
        played = _players(self.games)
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
                game.best_of,
            )
            for game in self.games[-MOST_GAMES:]
        ]

    def with_hearsay(self, *told: Played) -> "Score":
        """The score stands as it was after the last game that I verified. A host can add to it."""
        games = {game.table: game for game in self.games}
        last = max((n for n, game in enumerate(self.games) if game.verified), default=-1)
        settled = {game.table for game in self.games[: last + 1]}
        since = max((n for n, each in enumerate(told) if each.table in settled), default=-1)
        ids = {label: person for person, label in self._labels().items()}
        strangers: dict[str, str] = {}
        for each in told[since + 1 :]:
            if games.pop(each.table, None) or len(games) < MOST_GAMES:
                teams = tuple(tuple(ids.get(it, id_by_name(it)) for it in t) for t in each.teams)
                games[each.table] = Outcome(
                    each.table, teams, each.winner, each.claimed, False, each.best_of
                )
                strangers |= {id_by_name(it): it for t in each.teams for it in t if it not in ids}
        playing, names = _players(games.values()), strangers | self.names
        kept = (it for it in names.items() if it[0] in playing or it[0] != id_by_name(it[1]))
        return Score(tuple(games.values()), dict(kept))

    def _labels(self) -> dict[str, str]:
        labels: dict[str, str] = {}
        taken: set[str] = set()
        numbers: Counter[str] = Counter()
        for person, name in reversed(self.names.items()):
            while person not in labels:
                numbers[name] += 1
                if (reading := name_key(label := numbered(name, numbers[name]))) not in taken:
                    labels[person] = label
                    taken.add(reading)
        return labels


def _players(games: Iterable[Outcome]) -> set[str]:
    return {person for game in games for team in game.teams for person in team}
