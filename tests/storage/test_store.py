import os
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from p2p_sequence.errors import Failure
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.storage import journal as journals
from p2p_sequence.storage import store as stores
from p2p_sequence.storage.causes import Damaged, GameInUse, NoSuchGame, NotOpened, NotWritten
from p2p_sequence.storage.journal import Journal
from p2p_sequence.storage.notes import Carried, Notes, read_notes, write_notes
from p2p_sequence.storage.resolver import games_to_resume
from p2p_sequence.storage.store import RECENT_GAMES, Store
from p2p_sequence.wire.rows import Boot
from tests.storage.saving import ADA, BOB, ROWS, execute, refused, resumed, save, verdict


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "my data #1")


def damaged(store):
    return [path for path, why in store.unusable().items() if isinstance(why, Damaged)]


def read(path):
    with closing(Journal(path)) as journal:
        return journal.seating, journal.rows, journal.notes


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
    with refused("earlier game"):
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
    good, expected, rng, refusals = path.read_bytes(), read(path), random.Random(1), 0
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
            refusals += 1
    assert refusals > 50


def test_a_damaged_game_is_reported_and_harms_no_other(store):
    good, bad = save(store, "aa-0", 1), save(store, "bb-0", 2)
    bad.write_bytes(b"junk" * 999)
    assert ([game.id for game in store.games()], damaged(store)) == (["aa-0"], [bad])
    with pytest.raises(Damaged):
        resumed(store, None)
    assert resumed(store, "aa") == good


def test_damage_to_one_seat_leaves_the_other_terminal_its_own(store):
    good, bad = save(store, "a" * 12 + "-0"), save(store, "a" * 12 + "-1")
    bad.write_bytes(b"")
    assert resumed(store, good.stem) == good


def test_a_game_that_is_being_written_is_not_called_damaged(store, monkeypatch):
    monkeypatch.setattr(journals, "BUSY_TIME", 0, raising=False)
    with closing(sqlite3.connect(save(store, "aa-0"))) as db:
        db.execute("BEGIN EXCLUSIVE")
        assert damaged(store) == []
        with refused("cannot be read just now"):
            resumed(store, None)


def test_a_later_releases_game_is_not_called_damaged(store):
    execute(save(store, "aa-0"), "PRAGMA user_version = 99")
    assert damaged(store) == []
    with refused("later release"):
        resumed(store, None)


def test_resume_means_the_latest_unfinished_game_or_the_one_named(store):
    with refused("no unfinished game"):
        resumed(store, None)
    old, new = save(store, "xa-0", 1), save(store, "xb-0", 2)
    save(store, "yy-0", 3, left=True)
    assert (resumed(store, None), resumed(store, " XA\r\n")) == (new, old)
    for wanted, cause in (("x", "Several"), ("yy", "without you"), ("../zz", "No saved game")):
        with refused(cause):
            resumed(store, wanted)


@pytest.fixture
def opened(monkeypatch):
    """The ids of the journals that the store has looked into."""
    games = []

    def peek(path):
        games.append(path.stem)
        return journals.peek(path)

    monkeypatch.setattr(stores, "peek", peek)
    return games


def save_many(store, count, *, records, **notes):
    """Copies of one game, all of them later than any that was saved before."""
    first = save(store, "many-0", 10, **notes)
    store.record_path("").parent.mkdir()
    for number in range(count):
        path = store.journal_path(f"{number:012x}-0")
        shutil.copyfile(first, path)
        if records:
            store.record_path(path.stem).touch()
    first.unlink()
    first.with_name("order.txt").unlink()


def test_an_old_unfinished_game_is_found_without_opening_all_that_have_ended(store, opened):
    save(store, "old-0")
    save_many(store, 5 * RECENT_GAMES, records=True, verdict=verdict(0))
    recent = store.recent_games()
    assert [game.unfinished for game in recent] == [False] * RECENT_GAMES + [True]
    assert opened == [game.id for game in recent]
    opened.clear()
    assert [game.id for game in games_to_resume(store, None)] == ["old-0"]
    assert len(set(opened)) == RECENT_GAMES + 1


def test_having_nothing_to_resume_is_known_without_opening_every_game(store, opened):
    save_many(store, 5 * RECENT_GAMES, records=True, verdict=verdict(0))
    with pytest.raises(NoSuchGame):
        games_to_resume(store, None)
    assert len(opened) == RECENT_GAMES


def test_only_so_many_of_a_heap_of_unfinished_games_are_opened(store, opened):
    save_many(store, 5 * RECENT_GAMES, records=False)
    recent = store.recent_games()
    assert len(recent) == len(opened) == 2 * RECENT_GAMES
    opened.clear()
    assert games_to_resume(store, None) == recent[:1]
    assert set(opened) == {recent[0].id}


def test_a_game_whose_file_was_renamed_is_still_resumed(store):
    path = save(store, "aa-0")
    renamed = path.rename(path.with_stem("kept"))
    assert resumed(store, None) == renamed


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


def test_the_last_setup_is_remembered(store):
    assert store.last_setup() == {}
    for players in (4, 6, 4):
        store.remember_setup({"players": players, "rules": "official"})
    assert Store(store.data_dir).last_setup() == {"players": 4, "rules": "official"}


def test_notes_come_back_with_their_types_and_unknown_ones_are_ignored():
    evening = {"players": [{"id": "x"}]}
    carried = Carried(addresses={1: [("::1", 2)]}, evening=evening)
    notes = Notes(1.5, verdict=verdict(0), evening="table-1", carried=carried)
    assert read_notes(write_notes(notes), 3) == notes
    assert read_notes(b'{"started": 1, "weather": "fine"}', 3) == Notes(1)


@pytest.mark.parametrize("version", [1, 2])
def test_what_an_earlier_journal_says_of_its_evening_is_carried(version):
    data = b'{"started": 1, "port": 9, "addresses": {"1": [["::1", 2]]}, "evening": {"code": "x"}}'
    carried = Carried(port=9, addresses={1: [("::1", 2)]}, evening={"code": "x"})
    assert read_notes(data, version) == Notes(1, carried=carried)


def test_a_journal_is_opened_by_its_path_since_a_uri_cannot_name_a_network_folder(
    store, monkeypatch
):
    path = save(store, "aa-0")
    store.remember_name("ada")
    monkeypatch.setattr(Path, "as_uri", lambda _: "file://nas/share/p2p")
    assert (read(path)[1], store.unusable(), store.last_name()) == (ROWS, {}, "ada")


@pytest.mark.parametrize("error", [sqlite3.OperationalError("no"), PermissionError(13, "No")])
def test_a_file_that_could_not_be_opened_is_never_called_damaged(store, monkeypatch, error):
    def connect(*_, **__):
        raise error

    path = save(store, "aa-0")
    monkeypatch.setattr(sqlite3, "connect", connect)
    assert isinstance(store.unusable()[path], NotOpened)


def test_a_folder_in_a_journals_place_is_not_called_damaged(store):
    store.journal_path("aa-0").mkdir(parents=True)
    assert [type(why) for why in store.unusable().values()] == [NotOpened]


def test_a_full_disk_is_named_and_the_last_sync_is_kept(store):
    path = save(store, "aa-0")
    with closing(Journal(path)) as journal, pytest.raises(NotWritten) as caught:
        journal._db.execute("PRAGMA max_page_count = 1")
        journal.add(ROWS * 999)
        journal.sync()
    cause, advice = explain(caught.value)
    assert cause.endswith("so nothing more was sent: the disk is full.")
    assert "Free some disk space" in advice and "resume aa-0 --data-dir" in advice
    assert read(path)[1] == ROWS


@pytest.mark.skipif(os.name != "posix", reason="Windows does not delete a file that is open")
def test_a_deleted_data_folder_is_not_blamed_on_disk_space(store):
    with closing(Journal(save(store, "aa-0"))) as journal, pytest.raises(NotWritten) as caught:
        shutil.rmtree(store.data_dir)
        journal.add(ROWS)
        journal.sync()
    told = str(explain(caught.value))
    assert "has been deleted or moved" in told and "space" not in told
