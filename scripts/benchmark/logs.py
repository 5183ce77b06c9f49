"""How reading a log grows with its length."""

import tempfile
import time
from pathlib import Path

from p2p_sequence.bots.odds import turning_points
from p2p_sequence.rules.settings import Settings
from p2p_sequence.storage.journal import Journal
from p2p_sequence.storage.notes import Notes
from p2p_sequence.table.log.audit import audit
from p2p_sequence.table.peer import Peer
from p2p_sequence.wire.rows import Seating
from scripts.scripted import Scripted, dawdling

LENGTHS = (18, 90, 180)
"""A game of two lasts about 20 moves. This one is drawn out, and has two reshuffles."""


def long_table():
    return Scripted(Settings.choose(3, rules="official", target=4), "long", dawdling)


def growth():
    """For each length: the moves, then CPU seconds to resume, to verify and to open a replay."""
    table = long_table()
    for moves in LENGTHS:
        record = table.after_moves(moves).record
        with tempfile.TemporaryDirectory() as folder:
            path = _save(table, Path(folder) / "games" / "long.sqlite")
            yield moves, _best(_resume, path), _best(audit, record), _best(_replay, record)


def _save(table, path):
    seating = Seating(table.chain.charter, 0, table.seeds[0], (table.keys[0].seed,))
    journal = Journal.create(path, seating, Notes(0))
    journal.add(table.chain.steps)
    journal.sync()
    journal.close()
    return path


def _resume(path):
    journal = Journal(path)
    Peer(journal.seating, None, 0).restore(journal.rows)
    journal.close()


def _replay(record):
    turning_points([frame.game for frame in audit(record).frames])


def _best(work, argument):
    def once():
        start = time.process_time()
        work(argument)
        return time.process_time() - start

    return min(once() for _ in range(3))
