import os
import random
import sqlite3
from contextlib import closing

import pytest

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.errors import Failure
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.lobby.roster import new_seat, sit_down
from p2p_sequence.storage import journal as journals
from p2p_sequence.storage.journal import Damaged, GameInUse, Journal
from p2p_sequence.storage.resolver import choose_saved
from p2p_sequence.storage.store import Store
from p2p_sequence.table.log.charter import draft
from p2p_sequence.wire.rows import Boot, Ousted

ADA, BOB = SigningKey(b"a" * 32), SigningKey(b"b" * 32)
ROWS = [Boot(), Ousted((1,)), Ousted((0, 1))]


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "my data #1")


def save(store, game, started=1, **notes):
    charter = draft(Settings.choose(), [new_seat("ada", ADA), new_seat("bob", BOB)])
    notes = {"started": started, "moves": 0, "verdict": None, "left": False, **notes}
    path = store.journal_path(game)
    with closing(Journal.create(path, sit_down(charter, 0, [ADA]), notes)) as journal:
        journal.add(ROWS)
        journal.sync()
    os.utime(path, (started, started))
    return path


def read(path):
    with closing(Journal(path)) as journal:
        return journal.seating, journal.rows, journal.notes


def execute(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


def test_what_was_synced_comes_back_and_nothing_else(store):
    path = save(store, "aa-0")
    with closing(Journal(path)) as journal:
        journal.add([Boot()])
    assert read(path)[1] == ROWS


def test_one_process_holds_a_game_at_a_time(store):
    path = save(store, "aa-0")
    with closing(Journal(path)), pytest.raises(GameInUse):
        assert store.is_open("aa-0")
        Journal(path)
    assert not store.is_open("aa-0")


def test_a_new_game_never_overwrites_an_old_one(store):
    before = read(save(store, "aa-0"))
    with pytest.raises(Failure, match="earlier game"):
        save(store, "aa-0")
    assert read(store.journal_path("aa-0")) == before


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM rows WHERE number = 4",
        "DELETE FROM rows WHERE number = 2",
        "UPDATE rows SET number = 9 WHERE number = 2",
        "UPDATE rows SET data = 'text' WHERE number = 3",
        "UPDATE cover SET notes = CAST('{}' AS BLOB)",
        "UPDATE cover SET last = (SELECT hash FROM rows WHERE number = 3)",
        "DROP TABLE cover",
    ],
)
def test_a_journal_that_has_lost_or_changed_a_row_is_refused(store, damage):
    path = save(store, "aa-0")
    execute(path, damage)
    with pytest.raises(Damaged):
        Journal(path)
    assert not store.is_open("aa-0")


def test_no_damage_to_the_bytes_is_misread(store):
    path = save(store, "aa-0")
    good, expected, rng, refused = path.read_bytes(), read(path), random.Random(1), 0
    used = [at for at, byte in enumerate(good) if byte]
    cases = [good[:size] for size in (0, 10, 4096, len(good) - 1)]
    for at in rng.sample(used, 150):
        cases.append(good[:at] + bytes([good[at] ^ 1 << rng.randrange(8)]) + good[at + 1 :])
    for case in cases:
        path.write_bytes(case)
        assert [game.keys for game in store.games()] in ([], [(ADA.public, BOB.public)])
        try:
            assert read(path) == expected
        except Failure:
            refused += 1
    assert refused > 50


def test_a_damaged_game_is_reported_and_harms_no_other(store):
    good, bad = save(store, "aa-0", 1), save(store, "bb-0", 2)
    bad.write_bytes(b"junk" * 999)
    assert ([game.id for game in store.games()], store.damaged()) == (["aa-0"], [bad])
    with pytest.raises(Damaged):
        choose_saved(store, None)
    assert choose_saved(store, "aa") == good


def test_damage_to_one_seat_leaves_the_other_terminal_its_own(store):
    good, bad = save(store, "a" * 12 + "-0"), save(store, "a" * 12 + "-1")
    bad.write_bytes(b"")
    assert choose_saved(store, good.stem) == good


def test_a_game_that_is_being_written_is_not_called_damaged(store, monkeypatch):
    monkeypatch.setattr(journals, "BUSY_TIME", 0, raising=False)
    with closing(sqlite3.connect(save(store, "aa-0"))) as db:
        db.execute("BEGIN EXCLUSIVE")
        assert store.damaged() == []
        with pytest.raises(Failure, match="cannot be read just now"):
            choose_saved(store, None)


def test_a_later_releases_game_is_not_called_damaged(store):
    execute(save(store, "aa-0"), "PRAGMA user_version = 99")
    assert store.damaged() == []
    with pytest.raises(Failure, match="later release"):
        choose_saved(store, None)


def test_resume_means_the_latest_unfinished_game_or_the_one_named(store):
    with pytest.raises(Failure, match="no unfinished game"):
        choose_saved(store, None)
    old, new = save(store, "xa-0", 1), save(store, "xb-0", 2)
    save(store, "yy-0", 3, left=True)
    assert (choose_saved(store, None), choose_saved(store, " XA\r\n")) == (new, old)
    for wanted, cause in (("x", "Several"), ("yy", "without you"), ("../zz", "No saved game")):
        with pytest.raises(Failure, match=cause):
            choose_saved(store, wanted)


def test_the_last_name_and_typed_addresses_are_remembered(store):
    for name in ("ada", "bob", "ada"):
        store.remember_name(name)
        store.remember_address(f"{name}:1")
    assert (store.last_name(), store.addresses()) == ("ada", ["ada:1", "bob:1"])


@pytest.mark.parametrize("left", [b"", b"junk" * 999, None])
def test_a_lost_memory_mends_itself_and_still_knows_the_keys(store, left):
    save(store, "aa-0")
    if left is not None:
        (store.data_dir / "memory.sqlite").write_bytes(left)
    for _ in range(2):
        assert store.has_another_key("BOB", ADA.public)
        assert not store.has_another_key("bob", BOB.public)
        store.remember_name("cy")
    assert store.last_name() == "cy"
