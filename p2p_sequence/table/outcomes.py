"""What a verdict means for a team and for a seat. Saved games and league tables go by this."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from p2p_sequence.rules.settings import Settings
from p2p_sequence.table.events import Player, Verdict

SeatOutcome: TypeAlias = Literal[
    "won", "lost", "drawn", "claimed", "disputed", "left", "stopped", "unfinished"
]


def team_outcome(
    verdict: Verdict | None, players: Sequence[Player], settings: Settings, team: int
) -> SeatOutcome:
    """For those of it who stayed. A win that rests on a claim is only `claimed`."""
    if verdict is None or (result := verdict.result) is None:
        return "unfinished"
    if result.reason in ("disputed", "cheat"):
        return "stopped" if result.reason == "cheat" else "disputed"
    if result.winner != team:
        return "drawn" if result.winner is None else "lost"
    return "claimed" if verdict.is_only_claimed(players, settings) else "won"


def seat_outcome(
    verdict: Verdict, players: Sequence[Player], settings: Settings, seat: int
) -> SeatOutcome:
    """For whoever began the game there. One who left has no share in their team's result."""
    outcome = team_outcome(verdict, players, settings, settings.team(seat))
    if outcome in ("unfinished", "stopped", "disputed"):
        return outcome
    return "lost" if seat in verdict.resigned else "left" if seat in verdict.put_out else outcome
