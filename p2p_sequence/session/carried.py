"""What a session carries from game to game, and saves with each for `resume`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from msgspec.structs import asdict

from p2p_sequence.session.players import LocalPlayer
from p2p_sequence.session.views import Outcome, Score


@dataclass
class Carried:
    seated: dict[int, LocalPlayer] = field(default_factory=dict)
    """The local players of the present game, by seat."""
    waiting: dict[int, LocalPlayer] | None = None
    """Those of the lobby that follows it, by their numbers there, once that has opened."""
    last_game: str | None = None
    """The id of the last that was finished here, whose journal leads back to that lobby."""
    score: Score = field(default_factory=Score)
    code: str | None = None
    code_is_shared: bool = True
    """False for one that I made up on resuming, which counts only while I host."""
    barred: set[bytes] = field(default_factory=set)
    """The keys that this computer has put out for the evening."""
    kept: dict[str, str] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return {
            "seated": _written(self.seated),
            "waiting": None if self.waiting is None else _written(self.waiting),
            "last_game": self.last_game,
            "games": [asdict(outcome) for outcome in self.score.games],
            "code": self.code,
            "code_is_shared": self.code_is_shared,
            "barred": sorted(key.hex() for key in self.barred),
            "kept": dict(self.kept),
        }

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        """A version 1 journal has none of it."""
        games = (
            Outcome(**{**it, "teams": tuple(map(tuple, it["teams"]))})
            for it in saved.get("games", ())
        )
        return cls(
            seated=_players(saved.get("seated", {})),
            waiting=None if saved.get("waiting") is None else _players(saved["waiting"]),
            last_game=saved.get("last_game"),
            score=Score(tuple(games)),
            code=saved.get("code"),
            code_is_shared=saved.get("code_is_shared", True),
            barred=set(map(bytes.fromhex, saved.get("barred", ()))),
            kept=dict(saved.get("kept", {})),
        )


def _written(players: Mapping[int, LocalPlayer]) -> dict[str, Any]:
    return {str(number): asdict(player) for number, player in players.items()}


def _players(written: Mapping[str, Any]) -> dict[int, LocalPlayer]:
    return {int(number): LocalPlayer(**player) for number, player in written.items()}
