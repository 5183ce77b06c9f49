"""What `resume`, `replay` and `verify` make of the word that follows them."""

import asyncio
import os
import time
from functools import cache
from unittest.mock import patch

import pytest

from p2p_sequence.session.commands import Say
from p2p_sequence.session.people import OWNER_ID
from p2p_sequence.session.state import InGame, InLobby, LastGame, State
from p2p_sequence.storage import records
from p2p_sequence.storage.notes import Carried
from p2p_sequence.storage.resolver import open_record
from p2p_sequence.storage.store import Store
from tests.session.company import play
from tests.storage.saving import (
    ADA,
    FINISHED,
    UNFINISHED,
    refused,
    released,
    resumed,
    save,
    save_evening,
    verdict,
)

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
        assert resumed(store, typed).stem == UNFINISHED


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
        ("", '""'),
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
        resumed(store, typed)


def test_the_game_played_last_is_resumed_whatever_the_clock_said(tmp_path):
    store = Store(tmp_path)
    save(store, "abandoned-0", started=1000 + EIGHT_HOURS)
    crashed = save(store, "crashed-0", started=1000)
    assert resumed(store, None) == crashed


async def test_a_move_makes_a_game_the_last_played_and_idling_does_not(company):
    host = await company.host()
    people = [host, company.join(host)]
    await play(people, 1)
    first, second = host.journal.path, save(host.store, "bb-0")
    host.do(Say(OWNER_ID, "anyone there?"))
    await asyncio.sleep(10)
    assert host.store.journals() == [second, first]
    await play(people, 2)
    assert host.store.journals() == [first, second]


@pytest.mark.parametrize("left", [None, b"", b"\xff\0", b"p2p-sequence order 2\nbb-0\n"])
def test_without_the_order_of_play_the_journal_changed_last_is_taken(tmp_path, left):
    store = Store(tmp_path)
    first, _ = save(store, "aa-0", 1), save(store, "bb-0", 2)
    os.utime(first, (3, 3))
    order = first.with_name("order.txt")
    order.unlink() if left is None else order.write_bytes(left)
    assert resumed(store, None) == first


def test_a_finished_game_of_version_1_is_over(store):
    with refused("The game is over"):
        resumed(store, FINISHED[:5])


def test_a_decided_game_is_resumed_only_while_someone_may_lack_its_ending(tmp_path):
    store = Store(tmp_path)
    save(store, "solo-0", verdict=verdict(0))
    save(store, "heard-0", verdict=verdict(0), heard_by_all=True)
    claim = verdict(0, "forfeit", claimed_by=(0,))
    claimed = save(store, "claim-0", verdict=claim, heard_by_all=True)
    for typed, told in (("solo", "is over"), ("heard", "is over"), (None, "no unfinished")):
        with refused(told):
            resumed(store, typed)
    won = save(store, "won-0", verdict=verdict(0), heard_by_all=False)
    assert [resumed(store, typed) for typed in ("claim", "won", None)] == [claimed, won, won]


def ended_with_an_evening_file(store, game, port, between_games):
    """With no `between_games`, a program played it, and so no lobby followed."""
    evening = f"table-{game}"
    path = save(store, game, verdict=verdict(0), heard_by_all=True, evening=evening)
    state = State("ada", ADA.seed, port, "normal", InGame(), game)
    if between_games:
        state.attended, state.stage = True, InLobby(ADA.public, None)
        state.last = LastGame(store.game(game).table, {}, [], played=True)
    with patch("time.time", return_value=between_games or time.time()):
        save_evening(store, state, evening)
    return path


def ended_in_an_earlier_release(store, game, port, between_games):
    carried = Carried(port=port or 0, between_games=between_games)
    return save(store, game, verdict=verdict(0), heard_by_all=True, carried=carried)


@pytest.mark.parametrize("ended", [ended_with_an_evening_file, ended_in_an_earlier_release])
def test_a_person_resumes_a_finished_game_to_go_back_to_its_table(tmp_path, ended):
    store, now = Store(tmp_path), time.time()
    old = ended(store, "old-0", 1, now - EIGHT_HOURS)
    with refused("no unfinished"):
        resumed(store, None, attended=True)
    assert resumed(store, "old", attended=True) == old

    unfinished = save(store, "unfinished-0")
    ended(store, "solo-0", None, now)
    assert resumed(store, None, attended=True) == unfinished
    shared = ended(store, "shared-0", 1, now)
    assert resumed(store, None, attended=True) == shared
    assert resumed(store, None) == unfinished
    with refused("is over"):
        resumed(store, "shared")

    ended(store, "no lobby-0", 1, None)
    assert resumed(store, None, attended=True) == unfinished
    with refused("is over"):
        resumed(store, "no lobby", attended=True)


def test_a_game_that_never_began_does_not_hide_the_lobby_before_it(tmp_path):
    store = Store(tmp_path)
    last = ended_in_an_earlier_release(store, "last-0", 1, time.time())
    save(store, "given up-0", left=True)
    assert resumed(store, None, attended=True) == last
