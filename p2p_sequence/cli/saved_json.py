"""What `games --json` and `verify --json` print. Add to these names, and change none."""

from collections.abc import Mapping
from datetime import UTC, datetime

from p2p_sequence.rules.settings import Settings
from p2p_sequence.storage.store import SavedGame
from p2p_sequence.table.events import Audit, Verdict


def valid_record(audit: Audit) -> Mapping[str, object]:
    return {
        "valid": True,
        "finished": audit.verdict.result is not None,
        **_outcome(audit.verdict),
        "moves": [str(moved.move) for moved in audit.moves],
        "table": audit.table.hex(),
        "words": audit.words,
        "names": [player.name for player in audit.players],
        "keys": [key.hex() for key in audit.keys],
        **_settings(audit.settings),
        **_signers(audit.verdict),
        "protocol": audit.protocol,
        "computers": [player.computer for player in audit.players],
    }


def saved_game(game: SavedGame) -> Mapping[str, object]:
    return {
        "event": "game",
        "id": game.id,
        "table": game.table.hex(),
        "started": datetime.fromtimestamp(game.started, UTC).isoformat(timespec="seconds"),
        "seat": game.seat,
        "names": [player.name for player in game.players],
        "keys": [key.hex() for key in game.keys],
        **_settings(game.settings),
        "moves": game.moves,
        "finished": bool(game.verdict and game.verdict.result),
        "outcome": game.outcome(game.seat),
        **_outcome(game.verdict),
        **_signers(game.verdict),
        "record": str(game.record) if game.record else None,
        "protocol": game.protocol,
        "seats": game.own_seats,
        "undone": game.notes.undone,
        "resigned": game.resigned,
        "assisted": game.notes.assisted,
        "put_out": game.verdict.put_out if game.verdict else (),
    }


def _settings(settings: Settings) -> dict[str, object]:
    return {
        "players": settings.players,
        "teams": settings.teams,
        "rules": settings.rules,
        "target": settings.target,
    }


def _signers(verdict: Verdict | None) -> dict[str, object]:
    return {
        "ousted_by": verdict.ousted_by if verdict else (),
        "disputed_by": verdict.disputed_by if verdict else (),
    }


def _outcome(verdict: Verdict | None) -> dict[str, object]:
    result = verdict.result if verdict else None
    return {
        "winner": result.winner if result else None,
        "reason": result.reason if result else None,
        "scores": verdict.scores if verdict else None,
        "cheater": verdict.cheater if verdict else None,
        "claimed_by": verdict.claimed_by if verdict else (),
    }
