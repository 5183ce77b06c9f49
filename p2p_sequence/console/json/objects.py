"""What `--json` prints. Programs depend on these names: add to them, and change none."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime

from p2p_sequence.console.json.turn_event import turn_event
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.events import Ended, Event, Listening, Notice, SavedGame, Seated
from p2p_sequence.table.events import Audit, Left, Moved, Said, Started, Turn, Verdict, Waiting


def emit(fields: Mapping[str, object]) -> None:
    """The line is ASCII, so it reads the same in every locale."""
    print(json.dumps(fields), flush=True)


def session_event(event: Event) -> Mapping[str, object] | None:
    """None for an event that only a screen needs."""
    match event:
        case Listening(port, code):
            return {"event": "listening", "port": port, **({"code": code} if code else {})}
        case Seated(seat):
            return {"event": "seated", "seat": seat}
        case Started():
            return {
                "event": "start",
                "table": event.table.hex(),
                "seat": event.seat,
                "names": [player.name for player in event.players],
                **_settings(event.settings),
                "dealer": event.cut.dealer,
                "hand": event.hand,
                "runners": [player.runner for player in event.players],
            }
        case Turn(view):
            return turn_event(view)
        case Moved(n, seat, move):
            return {"event": "move", "n": n, "seat": seat, "move": str(move)}
        case Waiting(seats):
            return {"event": "waiting", "seats": seats}
        case Left(seats):
            return {"event": "left", "seats": seats}
        case Said(seat, text):
            return {"event": "chat", "seat": seat, "text": text}
        case Notice(text, warning=True):
            return {"event": "warning", "message": text}
        case Ended(verdict, record):
            return {"event": "end", **_outcome(verdict), "record": str(record)}
    return None


def valid_record(audit: Audit) -> Mapping[str, object]:
    return {
        "valid": True,
        "finished": audit.verdict.result is not None,
        **_outcome(audit.verdict),
        "moves": [str(moved.move) for moved in audit.moves],
        "table": audit.table.hex(),
        "names": [player.name for player in audit.players],
        "keys": [key.hex() for key in audit.keys],
        **_settings(audit.settings),
        **_signers(audit.verdict),
        "protocol": audit.protocol,
        "computers": [player.computer for player in audit.players],
    }


def saved_game(game: SavedGame, outcome: str) -> Mapping[str, object]:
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
        "outcome": outcome,
        **_outcome(game.verdict),
        **_signers(game.verdict),
        "record": str(game.record) if game.record else None,
        "protocol": game.protocol,
        "seats": game.own_seats,
        "undone": game.notes.undone,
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
