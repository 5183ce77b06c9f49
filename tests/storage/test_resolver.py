"""What `resume`, `replay` and `verify` make of the word that follows them."""

import os
import time
from contextlib import closing
from functools import cache

import pytest

from p2p_sequence.storage import records
from p2p_sequence.storage.journal import Journal
from p2p_sequence.storage.resolver import choose_saved, open_record
from p2p_sequence.storage.store import Store
from tests.storage.saving import FINISHED, UNFINISHED, refused, released, save, verdict

EIGHT_HOURS = 8 * 3600


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return released(tmp_path)


def spellings(store, game):
    path = store.record_path(game)
    names = [game, game[:5], game.upper(), f" {game}\r\n", f"{game}.record", f"{game}.RECORD"]
    return [*names, f'"{game}"', str(path), f'"{path}"', f"'{path}' "]


def test_every_spelling_means_the_same_game_to_every_command(store, monkeypatch):
    monkeypatch.setattr(records, "audit", cache(records.audit))
    for typed in spellings(store, FINISHED):
        assert open_record(store, typed).table.hex().startswith(FINISHED[:12])
    for typed in [*spellings(store, UNFINISHED), str(store.journal_path(UNFINISHED))]:
        assert choose_saved(store, typed).stem == UNFINISHED


@pytest.mark.parametrize("typed", [None, FINISHED[:5], "the record's path"])
def test_a_deleted_record_is_made_again(store, typed):
    path = store.record_path(FINISHED)
    before = path.read_bytes()
    path.unlink()
    assert open_record(store, str(path) if typed and "path" in typed else typed).verdict.result
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        (f"elsewhere/{FINISHED}.record", "neither a file nor the id"),
        ("ffff", "neither a file nor the id"),
        ("", "An empty name"),
        (".record", "neither a file nor the id"),
        ("x" * 5000, "neither a file nor the id"),
        (UNFINISHED, "unfinished, so it has no record"),
    ],
)
def test_no_other_record_is_taken_for_the_one_that_was_named(store, typed, told):
    with refused(told):
        open_record(store, typed)


@pytest.mark.parametrize("typed", [".", "/", ".record", '""'])
def test_a_word_that_holds_no_id_does_not_resume_the_last_game(store, typed):
    with refused("No saved game has that id"):
        choose_saved(store, typed)


def test_the_game_played_last_is_resumed_whatever_the_clock_said(tmp_path):
    store = Store(tmp_path)
    save(store, "abandoned-0", started=1000 + EIGHT_HOURS)
    crashed = save(store, "crashed-0", started=1000)
    assert choose_saved(store, None) == crashed


def test_a_move_makes_a_game_the_last_played_and_idling_does_not(tmp_path):
    store = Store(tmp_path)
    first = save(store, "aa-0")
    with closing(Journal(first)) as journal:
        journal.mark_played()
        second = save(store, "bb-0")
        journal.notes.port = 2
        journal.mark_played()
        assert store.journals() == [second, first]
        journal.notes.moves += 1
        journal.mark_played()
    assert store.journals() == [first, second]


@pytest.mark.parametrize("left", [None, b"", b"\xff\0", b"p2p-sequence order 2\nbb-0\n"])
def test_without_the_order_of_play_the_journal_changed_last_is_taken(tmp_path, left):
    store = Store(tmp_path)
    first, _ = save(store, "aa-0", 1), save(store, "bb-0", 2)
    os.utime(first, (3, 3))
    order = first.with_name("order.txt")
    order.unlink() if left is None else order.write_bytes(left)
    assert choose_saved(store, None) == first


def test_a_finished_game_of_version_1_is_over(store):
    with refused("That game is over"):
        choose_saved(store, FINISHED[:5])


def test_a_decided_game_is_resumed_only_while_someone_may_lack_its_ending(tmp_path):
    store = Store(tmp_path)
    save(store, "solo-0", verdict=verdict(0))
    save(store, "heard-0", verdict=verdict(0), heard_by_all=True)
    claim = verdict(0, "forfeit", claimed_by=(0,))
    claimed = save(store, "claim-0", verdict=claim, heard_by_all=True)
    for typed, told in (("solo", "is over"), ("heard", "is over"), (None, "no unfinished")):
        with refused(told):
            choose_saved(store, typed)
    won = save(store, "won-0", verdict=verdict(0), heard_by_all=False)
    assert [choose_saved(store, typed) for typed in ("claim", "won", None)] == [claimed, won, won]


def test_a_person_resumes_a_finished_game_to_go_back_to_its_table(tmp_path):
    store, now = Store(tmp_path), time.time()
    over = {"verdict": verdict(0), "heard_by_all": True}
    old = save(store, "old-0", port=1, between_games=now - EIGHT_HOURS, **over)
    with refused("no unfinished"):
        choose_saved(store, None, attended=True)
    assert choose_saved(store, "old", attended=True) == old

    unfinished = save(store, "unfinished-0")
    save(store, "solo-0", between_games=now, **over)
    assert choose_saved(store, None, attended=True) == unfinished
    shared = save(store, "shared-0", port=1, between_games=now, **over)
    assert choose_saved(store, None, attended=True) == shared
    assert choose_saved(store, None) == unfinished
    with refused("is over"):
        choose_saved(store, "shared")

    save(store, "no lobby-0", port=1, **over)
    assert choose_saved(store, None, attended=True) == unfinished
    with refused("is over"):
        choose_saved(store, "no lobby", attended=True)


def test_a_game_that_never_began_does_not_hide_the_lobby_before_it(tmp_path):
    store = Store(tmp_path)
    last = save(store, "last-0", verdict=verdict(0), port=1, between_games=time.time())
    save(store, "given up-0", left=True)
    assert choose_saved(store, None, attended=True) == last
