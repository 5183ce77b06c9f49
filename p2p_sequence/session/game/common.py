"""What the evening needs of a game, whether this computer plays in it or only watches."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping

from p2p_sequence.session.events import Amended, Chatted, Ended
from p2p_sequence.session.match import Match, coming_match, latest_match
from p2p_sequence.session.score import Outcome, Score
from p2p_sequence.session.stage import Here, Stage
from p2p_sequence.storage.store import record_path
from p2p_sequence.table.events import (
    Credits,
    Player,
    Said,
    Snapshot,
    TableEvent,
    Verdict,
    WatcherSaid,
)
from p2p_sequence.table.log.charter import Lineup
from p2p_sequence.wire.record import Record


class GameStage(Stage, ABC):
    def __init__(self, here: Here, round_: int, lineup: Lineup, credits_: Credits) -> None:
        super().__init__(here, round_)
        self.lineup = lineup
        self.credits = credits_
        self.ended: Ended | None = None

    @property
    @abstractmethod
    def linked(self) -> Collection[bytes]:
        """The other computers that I have a link to in this game."""

    @abstractmethod
    def snapshot(self) -> Snapshot: ...

    @property
    def match(self) -> Match | None:
        state = self._state
        if self.ended:
            return latest_match(state.score)
        teams = state.people.teams_that_began(self.lineup.settings.teams)
        return coming_match(state.score, state.best_of, teams)

    def stayers(self) -> list[bytes]:
        """The computers that may come to the next lobby. The first that is still here hosts it."""
        table, first = self.snapshot(), self.lineup.players
        staying = {table.players[seat].computer for seat in table.game.seats}
        if verdict := table.verdict:
            blamed = (*verdict.disputed_by, *([] if verdict.cheater is None else [verdict.cheater]))
            staying -= {first[seat].computer for seat in blamed}
        if table.computer is not None:
            staying.add(table.computer)
        return [self.lineup.keys[computer] for computer in sorted(staying)]

    def concede(self) -> Match | None:
        """One person has resigned against bots, so no log says who won. Returns the match."""
        state, settings = self._state, self.lineup.settings
        kinds = [state.players[player].kind for player in state.seated.values()]
        if kinds != ["keyboard"] or settings.teams > 2:
            return None
        self._count(1 - settings.team(*state.seated), False, state.people_seated())
        return latest_match(state.score)

    def _tell(self, events: Iterable[TableEvent], players: tuple[Player, ...]) -> None:
        for event in events:
            if isinstance(event, Said):
                self._here.chat(Chatted(players[event.seat].name, event.text, event.seat))
            elif isinstance(event, WatcherSaid):
                self._here.chat(Chatted(event.name, event.text, None, watching=True))
            else:
                self._here.events.append(event)

    def _end(self, name: str, record: Record, verdict: Verdict, mine: Mapping[int, str]) -> None:
        """It may end again, if a played-out ending or a proof replaces the verdict."""
        before = self.ended
        self._here.records[name] = record
        self.ended = Ended(verdict, record_path(self._here.options.data_dir, name))
        amended = before is not None and _gist(before.verdict) != _gist(verdict)
        if before is None or amended:
            self._here.events.append(Amended(self.ended) if amended else self.ended)
            result, lineup = verdict.result, self.lineup
            void = result is None or result.reason in ("cheat", "disputed")
            claimed = void or verdict.is_only_claimed(lineup.players, lineup.settings)
            self._count(result.winner if result else None, claimed, mine)

    def _count(self, winner: int | None, claimed: bool, mine: Mapping[int, str]) -> None:
        """One who left has played the game, but has no share in a win."""
        state, lineup, game = self._state, self.lineup, self.snapshot().game
        ids = state.people.end_game(lineup.table, lineup.keys, self.credits, mine)
        players, began = list(self.credits.last), state.people.began
        for seat, (first, last) in enumerate(zip(self.credits.first, players, strict=True)):
            stood_in = last.kind == "bot" and last.computer != first.computer
            # The loss is the leaver's, and not that of the bot that stood in.
            if stood_in and seat in began and lineup.settings.team(seat) != winner:
                ids[seat], players[seat] = began[seat], first
        teams = tuple(
            tuple(
                person
                for seat, person in enumerate(ids)
                if lineup.settings.team(seat) == team and (team != winner or seat in game.seats)
            )
            for team in range(lineup.settings.teams)
        )
        names = {person: player.name for person, player in zip(ids, players, strict=True)}
        score = state.score
        if score.has(lineup.table):
            # The lobby has gone on since, and knows their names better.
            names |= score.names
            score = Score(score.games, {})
        outcome = Outcome(
            lineup.table,
            teams,
            winner,
            claimed,
            best_of=state.best_of,
            began=state.people.teams_that_began(lineup.settings.teams),
        )
        state.score = score.with_game(outcome).with_company(names)


def _gist(verdict: Verdict) -> object:
    return verdict.result, verdict.cheater, verdict.is_claim
