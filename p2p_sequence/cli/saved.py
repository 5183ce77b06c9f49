"""`games`, `verify` and `replay`: the commands that read what earlier games left on disk."""

import os
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from p2p_sequence.cli.choices import ascii_only, data_dir_of, full_screen, path_of
from p2p_sequence.cli.exits import DONE, FAILED, tell
from p2p_sequence.cli.process import run_until_stopped
from p2p_sequence.console.folding import say
from p2p_sequence.console.json import objects as json_objects
from p2p_sequence.errors import Failure
from p2p_sequence.presenter.wording import reports
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.presenter.wording.phrases import plain_text
from p2p_sequence.storage.causes import Damaged, InvalidRecord
from p2p_sequence.storage.records import audit_file

if TYPE_CHECKING:
    from p2p_sequence.storage.store import Store


def games(arguments: Namespace) -> int:
    store = _store(arguments)
    if arguments.json:
        for game in store.games():
            json_objects.emit(json_objects.saved_game(game))
    else:
        say(*reports.describe_games(store.games()))
    for path in (path for path, why in store.unusable().items() if isinstance(why, Damaged)):
        tell(plain_text(f"{path} is damaged and was left out. Delete it to stop this message."))
    return DONE


def verify(arguments: Namespace) -> int:
    try:
        audit = audit_file(_saved_record(arguments) or path_of(arguments.file))
    except Failure as failure:
        if not arguments.json:
            raise
        rejection = failure.rejection if isinstance(failure, InvalidRecord) else None
        json_objects.emit(
            {"valid": False, "problem": explain(failure).cause, "rejection": rejection}
        )
        tell(plain_text(str(explain(failure))))
        return FAILED
    if arguments.json:
        json_objects.emit(json_objects.valid_record(audit))
    else:
        say(*reports.describe_audit(audit))
    result = audit.verdict.result
    return FAILED if result and result.reason == "cheat" else DONE


def replay(arguments: Namespace) -> int:
    audit = audit_file(_record_to_replay(arguments))
    if full_screen(arguments):
        from p2p_sequence.console.screen.pages.replay import replay as replay_on_screen

        run_until_stopped(replay_on_screen(audit, ascii_only(arguments)))
    else:
        from p2p_sequence.console.lines import standard_input
        from p2p_sequence.console.plain import replay as plain_replay

        run_until_stopped(plain_replay.replay(audit, standard_input()))
    return DONE


def _saved_record(arguments: Namespace) -> Path | None:
    """The file that was named, or else the record of the saved game with that id."""
    wanted = arguments.file
    if wanted and os.path.exists(path_of(wanted)):
        return path_of(wanted)
    for game in _store(arguments).games():
        if game.record and (game.id == wanted if wanted else game.verdict):
            return game.record
    return None


def _store(arguments: Namespace) -> "Store":
    # Imported late, since checking a file needs no data folder.
    from p2p_sequence.storage.store import Store

    return Store(data_dir_of(arguments))


def _record_to_replay(arguments: Namespace) -> Path:
    if record := _saved_record(arguments):
        return record
    if wanted := arguments.file:
        raise Failure(
            f"{wanted} is neither a file nor the id of a game that has a record.",
            "Run `p2p-sequence games` to see the saved games.",
        )
    raise Failure(
        "There is no finished game to replay.",
        "Play one with `p2p-sequence solo`, or name a record's file.",
    )
