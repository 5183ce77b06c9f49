"""A sync tool's conflicted copy is no second game."""

import shutil

import pytest

from p2p_sequence.storage import evenings
from p2p_sequence.storage.causes import NoSuchGame
from p2p_sequence.storage.resolver import games_to_resume
from p2p_sequence.storage.store import Store
from tests.storage.saving import save

GAME = "0123456789ab-1"
NAMES = {
    "Dropbox": "{} (Ada's conflicted copy 2026-03-01)",
    "Syncthing": "{}.sync-conflict-20260301-201500-ABCDEFG",
    "Nextcloud": "{} (conflicted copy 2026-03-01 201500)",
    "ownCloud": "{}_conflict-20260301-201500",
    "OneDrive": "{}-LAPTOP-4F2A",
    "OneDrive, on a computer named by a number": "{}-2",
    "iCloud": "{} 2",
    "Finder": "{} copy",
    "macOS, on a foreign disk": "._{}",
    "Google Drive": "{} (1)",
}


@pytest.fixture(params=NAMES.values(), ids=NAMES)
def copy_of(request):
    return lambda path: shutil.copyfile(path, path.with_stem(request.param.format(path.stem)))


def test_a_copy_of_a_journal_is_neither_listed_nor_resumed(tmp_path, copy_of):
    store = Store(tmp_path)
    copy = copy_of(save(store, GAME))
    assert [game.id for game in store.games()] == [GAME]
    assert store.unusable() == {}
    for wanted in (None, GAME[:6], GAME):
        assert [game.id for game in games_to_resume(store, wanted)] == [GAME]
    with pytest.raises(NoSuchGame):
        games_to_resume(store, str(copy))


def test_a_copy_of_an_evening_is_neither_listed_nor_resumed(tmp_path, copy_of):
    evening = evenings.EveningFile(tmp_path)
    evening.write(b"{}")
    evening.close()
    copy = copy_of(evening.path)
    assert evenings.latest_first(tmp_path) == [evening.path]
    assert evenings.named(tmp_path, copy.stem) is None
