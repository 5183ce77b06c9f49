"""`games` and `verify`: the commands that report on what earlier games left on disk."""

from p2p_sequence.cli.advice import tell
from p2p_sequence.cli.commands import Games, Verify
from p2p_sequence.cli.exits import DONE, FAILED
from p2p_sequence.cli.saved_json import saved_game, valid_record
from p2p_sequence.console.folding import say
from p2p_sequence.console.json.objects import emit
from p2p_sequence.errors import Failure
from p2p_sequence.presenter.wording import reports
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.storage.causes import Damaged, InvalidRecord
from p2p_sequence.storage.resolver import open_record
from p2p_sequence.storage.store import Store


def games(command: Games) -> int:
    store = Store(command.data_dir)
    saved = sorted(store.games(), key=lambda game: game.started, reverse=True)
    unusable = store.unusable().values()
    closed = [why for why in unusable if not isinstance(why, Damaged)]
    if command.as_json:
        for game in saved:
            emit(saved_game(game))
        for why in closed:
            emit({"event": "unopened", "id": why.path.stem, "message": str(explain(why))})
    else:
        say(*reports.describe_games(saved, closed, command.data_dir))
    for why in unusable:
        if isinstance(why, Damaged):
            tell(reports.left_out(why.path))
    return DONE


def verify(command: Verify) -> int:
    try:
        audit = open_record(Store(command.data_dir), command.wanted)
    except Failure as failure:
        if not command.as_json:
            raise
        rejection = failure.rejection if isinstance(failure, InvalidRecord) else None
        emit({"valid": False, "problem": explain(failure).cause, "rejection": rejection})
        tell(*explain(failure))
        return FAILED
    if command.as_json:
        emit(valid_record(audit))
    else:
        say(*reports.describe_audit(audit))
    result = audit.verdict.result
    return FAILED if result and result.reason == "cheat" else DONE
