"""A data folder from each format version must open, whole. Never edit one: add another.

The keys in them were made for these tests, and belong to nobody.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from p2p_sequence.session.saved import of_game
from p2p_sequence.storage import evenings
from p2p_sequence.storage.journal import JOURNAL_VERSION, Journal
from p2p_sequence.storage.keys import KEY_VERSION, claim_identity
from p2p_sequence.storage.store import MEMORY_VERSION, Store
from p2p_sequence.table.peer import Peer
from p2p_sequence.wire.record import RECORD_VERSION, write_record
from tests.cli.test_processes import events, run
from tests.storage.saving import copied

VERSIONS = sorted((Path(__file__).parents[1] / "fixtures").glob("version-*"))


@pytest.fixture(params=VERSIONS, ids=lambda path: path.name)
def saved(request, tmp_path):
    folder = copied(request.param / "data", tmp_path / "data")
    return folder, json.loads((request.param / "expected.json").read_bytes())


def test_the_present_formats_have_a_sample():
    assert len(VERSIONS) >= max(KEY_VERSION, JOURNAL_VERSION, MEMORY_VERSION, RECORD_VERSION)
    headers = {path.read_bytes().splitlines()[0] for path in VERSIONS[-1].rglob("*.evening")}
    assert headers == {b"p2p-sequence evening %d" % evenings.EVENING_VERSION}


def test_the_record_verifies_and_its_journal_holds_the_same_game(saved):
    folder, expected = saved
    game = expected["finished"].pop("id")
    [verdict] = events(run(folder, "verify", "--json", game)[1])
    assert verdict.items() >= expected["finished"].items()
    journal = Journal(Store(folder).journal_path(game))
    journal.close()
    peer = Peer(journal.seating, None, 0)
    peer.restore(journal.rows)
    assert write_record(peer.record()) == Store(folder).record_path(game).read_bytes()


@pytest.mark.slow
def test_the_saved_game_resumes_at_the_same_turn_and_finishes(saved):
    folder, expected = saved
    status, out, _ = run(folder, "resume", "--json", "--auto", "easy")
    turn = next(event for event in events(out) if event["event"] == "turn")
    assert turn.items() >= expected["unfinished"].items()
    assert (status, events(out)[-1]["event"]) == (0, "end")


def test_the_key_and_the_memory_are_kept(saved):
    folder, _ = saved
    store, identity = Store(folder), claim_identity(folder, "ada")
    identity.lock.release()
    assert [game.keys[game.seat] for game in store.games()] == [identity.key.public] * 2
    assert (store.last_name(), store.has_another_key("bob", bytes(32))) == ("ada", True)


@pytest.mark.slow
def test_playing_on_brings_a_journal_to_the_present_format_and_loses_nothing(saved):
    """An earlier release must refuse it, since what it carried is now in the evening's file."""
    folder, expected = saved
    assert run(folder, "resume", "--json")[0] == 1
    with closing(sqlite3.connect(Store(folder).journals()[0])) as db:
        assert list(db.execute("PRAGMA user_version")) == [(JOURNAL_VERSION,)]
    turn = next(it for it in events(run(folder, "resume", "--json")[1]) if it["event"] == "turn")
    assert turn.items() >= expected["unfinished"].items()


def test_each_saved_evening_is_found_from_its_game(saved):
    """A game whose evening cannot be read goes on without it, so resuming would not show this."""
    store = Store(saved[0])
    found = {of_game(store, game).evening for game in store.games()} - {None}
    assert found == {path.stem for path in evenings.latest_first(store.data_dir)}
