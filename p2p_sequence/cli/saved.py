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
from p2p_sequence.presenter.wording.verbatim import Verbatim, joined
from p2p_sequence.storage.causes import Damaged, InvalidRecord
from p2p_sequence.storage.resolver import expanded, open_record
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
    files = expanded(command.wanted)
    statuses: list[int] = []
    for file in files:
        if len(files) > 1 and not command.as_json:
            say(*[""] * bool(statuses), Verbatim(f"{file}:", file))
        statuses.append(_verify_one(file, command, alone=len(files) == 1))
    if len(files) > 1 and not command.as_json:
        say("", reports.all_verified(len(files), statuses.count(FAILED)))
    return FAILED if FAILED in statuses else DONE


def _verify_one(file: str, command: Verify, *, alone: bool) -> int:
    try:
        audit = open_record(Store(command.data_dir), file)
    except Failure as failure:
        if command.as_json:
            rejection = failure.rejection if isinstance(failure, InvalidRecord) else None
            problem = explain(failure).cause
            emit({"file": file, "valid": False, "problem": problem, "rejection": rejection})
        (tell if alone or command.as_json else say)(joined(*explain(failure)))
        return FAILED
    if command.as_json:
        emit({"file": file, **valid_record(audit)})
    else:
        say(*reports.describe_audit(audit))
    result = audit.verdict.result
    return FAILED if result and result.reason == "cheat" else DONE
