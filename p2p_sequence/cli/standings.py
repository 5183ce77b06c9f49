"""`standings`: a league table, for a person, a spreadsheet or a program."""

import csv
import io
import signal
import sys
import unicodedata
from collections.abc import Iterable

from p2p_sequence.cli.advice import tell
from p2p_sequence.cli.commands import League
from p2p_sequence.cli.exits import DONE, FAILED
from p2p_sequence.cli.progress import erase_progress, show_progress
from p2p_sequence.console.folding import say
from p2p_sequence.console.json.objects import emit
from p2p_sequence.league.causes import NotFound
from p2p_sequence.league.files import own_records
from p2p_sequence.league.standings import (
    Cheated,
    Progress,
    Row,
    Skipped,
    Standings,
    compile_standings,
)
from p2p_sequence.presenter.wording import league
from p2p_sequence.storage.resolver import named_paths
from p2p_sequence.storage.store import Store

_COUNTS = ("played", "won", "lost", "drawn", "claimed")


def standings(command: League) -> int:
    before = signal.signal(signal.SIGINT, _interrupt_once)
    try:
        return _compile(command)
    finally:
        erase_progress()
        if signal.getsignal(signal.SIGINT) is _interrupt_once:
            signal.signal(signal.SIGINT, before)


def _interrupt_once(*_: object) -> None:
    """A second Ctrl-C would cut short the stopping of the workers, and leave them waited for."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    raise KeyboardInterrupt


def _compile(command: League) -> int:
    own, status = not command.paths, DONE
    paths = own_records(Store(command.data_dir)) if own else named_paths(command.paths)
    for finding in compile_standings(paths, command.merged, own=own):
        if isinstance(finding, Progress):
            show_progress(finding.done, finding.files)
            continue
        erase_progress()
        if isinstance(finding, Standings):
            _print_table(finding, command)
        else:
            _report(finding, command)
        if isinstance(finding, Skipped) and isinstance(finding.why, NotFound):
            status = FAILED
    return status


def _report(finding: Skipped | Cheated, command: League) -> None:
    if command.form != "json":
        (say if command.form == "text" else tell)(league.remark(finding))
    elif isinstance(finding, Skipped):
        emit({"event": "skipped", "file": str(finding.path), "message": league.why(finding)})
    else:
        name, key = finding.cheat.name, finding.cheat.key.hex()
        emit({"event": "cheat", "files": list(map(str, finding.paths)), "name": name, "key": key})


def _print_table(table: Standings, command: League) -> None:
    about_names = league.about_names(table.rows, command.merged)
    if command.form == "text":
        for line in league.columns_of(table):
            print(line)
        say(*league.about_table(table), *about_names)
        return
    if command.form == "csv":
        _write_csv(table.rows)
    for row in table.rows if command.form == "json" else ():
        fields = {
            "name": row.name,
            "keys": [key.hex() for key in row.keys],
            "bot": row.bot,
            "cheated": row.cheated,
        }
        emit({"event": "standing", **fields, **{name: getattr(row, name) for name in _COUNTS}})
    for line in about_names:
        tell(line)


def _write_csv(rows: Iterable[Row]) -> None:
    """Excel reads a file as UTF-8 only if it begins with a byte-order mark."""
    text = io.StringIO()
    sheet = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    sheet.writerow(("name", *_COUNTS, "bot", "cheated", "keys"))
    for row in rows:
        counts, keys = (getattr(row, name) for name in _COUNTS), (key.hex() for key in row.keys)
        marks = ("yes" if mark else "no" for mark in (row.bot, row.cheated))
        sheet.writerow((_as_text(row.name), *counts, *marks, " ".join(keys)))
    sys.stdout.buffer.write(text.getvalue().encode("utf-8-sig"))


def _as_text(name: str) -> str:
    """An apostrophe keeps a spreadsheet from taking a name for a formula, a number or a date."""
    first = unicodedata.normalize("NFKC", name).lstrip()[:1]
    return f"'{name}" if first.isascii() and not first.isalpha() else name
