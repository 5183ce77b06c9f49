"""The data folder is private however it is first made, and new files outlast a power cut."""

import errno
import os
import re
import sys
from pathlib import Path

import pytest

import p2p_sequence
from p2p_sequence.storage.evenings import EveningFile
from p2p_sequence.storage.keys import claim_identity
from p2p_sequence.storage.store import Store
from p2p_sequence.web.certificate import tls_context
from tests.storage.saving import save

fcntl = pytest.importorskip("fcntl", reason="needs POSIX")

FULL_SYNC = 51


def new_key(folder):
    claim_identity(folder, "ada").lock.release()


def new_journal(folder):
    save(Store(folder), "0123456789ab-0")


def new_evening(folder):
    evening = EveningFile(folder)
    evening.write(b"{}")
    evening.close()


def new_memory(folder):
    Store(folder).remember_name("ada")


def new_certificate(folder):
    tls_context(folder / "keys" / "web.pem")


@pytest.fixture
def no_umask():
    before = os.umask(0)
    yield
    os.umask(before)


@pytest.fixture
def fully_synced(monkeypatch):
    """As on macOS. It gathers the inodes that were flushed past the drive's cache."""
    inodes = set()

    def control(descriptor, command):
        assert command == FULL_SYNC
        inodes.add(os.fstat(descriptor).st_ino)

    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", FULL_SYNC, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)
    return inodes


@pytest.mark.parametrize("first", [new_key, new_journal, new_evening, new_memory, new_certificate])
def test_whatever_is_saved_first_makes_the_folder_private(tmp_path, no_umask, first):
    tmp_path.chmod(0o755)
    first(tmp_path / "share" / "data")
    made = list(tmp_path.rglob("*"))
    assert made[2:]
    assert [path for path in made if path.stat().st_mode & 0o077] == []
    assert tmp_path.stat().st_mode & 0o777 == 0o755


def test_only_one_module_makes_folders_or_syncs():
    sources = Path(p2p_sequence.__file__).parent.rglob("*.py")
    calls = re.compile(r"\.(mkdir|makedirs|fsync)\(")
    assert [it.name for it in sources if calls.search(it.read_text("utf-8"))] == ["filesystem.py"]


@pytest.mark.parametrize(
    ("first", "suffix"), [(new_key, ".key"), (new_journal, ".sqlite"), (new_evening, ".evening")]
)
def test_on_macos_a_new_file_and_the_way_to_it_are_fully_synced(
    tmp_path, fully_synced, first, suffix
):
    first(tmp_path / "data")
    [file] = tmp_path.rglob(f"*{suffix}")
    assert {path.stat().st_ino for path in (file, *file.parents[:3])} <= fully_synced


def test_a_disk_that_has_no_full_sync_gets_an_ordinary_one(tmp_path, fully_synced, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOTSUP, "not supported")

    synced = set()
    monkeypatch.setattr(fcntl, "fcntl", refuse)
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.add(os.fstat(descriptor).st_ino))
    new_key(tmp_path)
    assert next(tmp_path.rglob("*.key")).stat().st_ino in synced
