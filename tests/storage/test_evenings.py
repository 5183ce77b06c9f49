"""The file in which an evening is saved."""

import errno
import os
import stat
from contextlib import closing

import pytest

from p2p_sequence.session.saved import to_resume
from p2p_sequence.session.state import InLobby, State
from p2p_sequence.storage import evenings
from p2p_sequence.storage.causes import Damaged, GameInUse, NotOpened
from p2p_sequence.storage.evenings import EveningFile
from p2p_sequence.storage.store import Store
from tests.storage.saving import ADA, BOB, refused, save_evening

LOBBY = State("ada", ADA.seed, 9, "hard", InLobby(BOB.public, None), code="fox", barred=[b"x"])


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "my data")


def loaded(store, wanted=None):
    return to_resume(store, wanted, attended=True)[0].state


def test_what_was_written_last_comes_back_with_its_time(store, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1234.5)
    with closing(EveningFile(store.data_dir)) as file:
        file.write(b"a long first version")
        file.write(b"second")
    assert evenings.read(file.path) == (1234, b"second")


def test_an_evening_is_found_as_the_latest_or_by_its_id(store):
    first = save_evening(store, LOBBY)
    save_evening(store, State("bob", BOB.seed, 9, "easy", InLobby(ADA.public, None)))
    assert loaded(store).name == "bob"
    assert loaded(store, f" {first.stem.upper()}\n") == LOBBY


def test_a_field_that_is_not_known_is_ignored(store):
    path = save_evening(store, LOBBY)
    path.write_bytes(path.read_bytes().replace(b"{", b'{"weather":"fine",', 1))
    assert loaded(store) == LOBBY


def test_an_evening_that_was_cut_short_anywhere_is_damaged(store):
    path = save_evening(store, LOBBY)
    good = path.read_bytes()
    for size in range(len(good)):
        path.write_bytes(good[:size])
        with pytest.raises(Damaged):
            loaded(store)


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        (b"p2p-sequence", b"\xff\xfe"),
        (b"saved ", b"saved -"),
        (b'"port":9', b'"port":"9"'),
        (b'"name":"ada",', b""),
        (b'"ada"', b'"\xff"'),
        (b'"lobby"', b'"garden"'),
    ],
)
def test_a_damaged_evening_is_named_and_left_as_it_is(store, good, bad):
    path = save_evening(store, LOBBY)
    path.write_bytes(damaged := path.read_bytes().replace(good, bad))
    with refused(f"{path.name} is damaged"):
        loaded(store)
    assert path.read_bytes() == damaged


@pytest.mark.parametrize("rest", [b"saved 1\n{}", b"in a form that is not known here"])
@pytest.mark.parametrize("version", [evenings.EVENING_VERSION + 1, 10])
def test_a_later_releases_evening_is_not_called_damaged(store, version, rest):
    save_evening(store, LOBBY).write_bytes(b"p2p-sequence evening %d\n%b" % (version, rest))
    with refused("later release.*Upgrade"):
        loaded(store)


def test_a_file_that_could_not_be_opened_is_not_called_damaged(store):
    evenings.path_of(store.data_dir, "table-1").mkdir(parents=True)
    with pytest.raises(NotOpened):
        loaded(store)


def test_one_process_holds_an_evening_at_a_time(store):
    evening = save_evening(store, LOBBY).stem
    with closing(EveningFile(store.data_dir, evening)):
        assert evenings.is_open(store.data_dir, evening)
        with pytest.raises(GameInUse):
            EveningFile(store.data_dir, evening)
    assert not evenings.is_open(store.data_dir, evening)


@pytest.mark.skipif(os.name != "posix", reason="Windows has no modes")
def test_only_its_owner_can_read_an_evening_since_it_holds_a_key(store):
    before = os.umask(0)
    try:
        path = save_evening(store, LOBBY)
    finally:
        os.umask(before)
    modes = [stat.S_IMODE(each.stat().st_mode) for each in (path, path.parent, store.data_dir)]
    assert modes == [0o600, 0o700, 0o700]


def test_a_full_disk_is_named_and_the_last_version_is_kept(store, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = save_evening(store, LOBBY)
    monkeypatch.setattr(os, "fsync", full)
    with closing(EveningFile(store.data_dir, path.stem)) as file, refused("the disk is full"):
        file.write(b"{}")
    assert loaded(store) == LOBBY
    assert list(path.parent.glob("*.part")) == []


def test_an_evening_that_is_discarded_or_never_written_leaves_no_file(store):
    EveningFile(store.data_dir).close()
    with closing(EveningFile(store.data_dir)) as file:
        file.write(b"{}")
        file.discard()
    assert list(file.path.parent.glob("table-*")) == []
