"""What a session carries from game to game, and saves with each for `resume`."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from p2p_sequence.session.players import LocalPlayer
from p2p_sequence.session.views import Outcome, Score


@dataclass(slots=True)
class Carried:
    seated: dict[int, LocalPlayer] = field(default_factory=dict)
    """The local players of the present game, by seat."""
    score: Score = field(default_factory=Score)
    code: str | None = None
    barred: set[bytes] = field(default_factory=set)
    """The keys that this computer has put out for the evening."""
    kept: dict[str, str] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return {
            "seated": {str(seat): asdict(player) for seat, player in self.seated.items()},
            "games": [asdict(outcome) for outcome in self.score.games],
            "code": self.code,
            "barred": sorted(key.hex() for key in self.barred),
            "kept": dict(self.kept),
        }

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        """A version 1 journal has none of it."""
        games = (
            Outcome(it["table"], tuple(map(tuple, it["teams"])), it["winner"], it["claimed"])
            for it in saved.get("games", ())
        )
        return cls(
            seated={int(seat): LocalPlayer(**it) for seat, it in saved.get("seated", {}).items()},
            score=Score(tuple(games)),
            code=saved.get("code"),
            barred=set(map(bytes.fromhex, saved.get("barred", ()))),
            kept=dict(saved.get("kept", {})),
        )
