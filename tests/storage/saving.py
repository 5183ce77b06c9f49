"""Saved games for tests, made without playing."""

import os
import re
import shutil
import sqlite3
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path

import msgspec
import pytest

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.errors import Failure
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.rules.game import Result
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.saved import to_resume
from p2p_sequence.storage.evenings import EveningFile
from p2p_sequence.storage.journal import Journal
from p2p_sequence.storage.notes import Notes
from p2p_sequence.storage.store import Store
from p2p_sequence.table.events import Verdict
from p2p_sequence.table.log.charter import draft
from p2p_sequence.wire.rows import Boot, Ousted, Seating
from p2p_sequence.wire.signed import Seat

ADA, BOB = SigningKey(b"a" * 32), SigningKey(b"b" * 32)
ROWS = [Boot(), Ousted((1,)), Ousted((0, 1))]
FINISHED, UNFINISHED = "a2571654de25-0", "fb4eb6b683d0-0"
"""The two games in `released`."""


def seating_of(names, keys, seat, table=""):
    nonce = sha256(table.encode()).digest()
    seats = [Seat(name, key.public, nonce, None) for name, key in zip(names, keys, strict=True)]
    return Seating(draft(Settings.choose(len(names)), seats), seat, bytes(32), (keys[seat].seed,))


def save(store, game, started=1, seating=None, **notes):
    path = store.journal_path(game)
    seating = seating or seating_of(["ada", "bob"], [ADA, BOB], 0, table=game.partition("-")[0])
    with closing(Journal.create(path, seating, Notes(started, **notes))) as journal:
        journal.add(ROWS)
        journal.sync()
    os.utime(path, (started, started))
    return path


def save_evening(store, state, evening=None):
    with closing(EveningFile(store.data_dir, evening)) as file:
        file.write(msgspec.json.encode(state))
    return file.path


def resumed(store, wanted, attended=False):
    """The journal that `resume` would open."""
    return store.journal_path(to_resume(store, wanted, attended=attended)[0].id)


def released(folder):
    """A copy of a data folder that version 1 wrote."""
    source = Path(__file__).parents[1] / "fixtures" / "version-1" / "data"
    return Store(copied(source, folder / "my games"))


def copied(source, folder):
    # The usual way of copying calls a function that Wine lacks.
    return shutil.copytree(source, folder, copy_function=shutil.copyfile)


def verdict(winner, reason="sequences", claimed_by=()):
    return Verdict(Result(winner, reason), (1, 0), None, None, claimed_by, 30, 2, 70)


def execute(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


@contextmanager
def refused(pattern):
    """Something fails, and this matches what the user is told."""
    with pytest.raises(Failure) as caught:
        yield
    assert re.search(pattern, str(explain(caught.value)))
