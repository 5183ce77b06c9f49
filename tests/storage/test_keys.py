import pytest

from p2p_sequence.storage.keys import claim_identity, key_path
from tests.storage.saving import refused


def key_of(folder, name):
    identity = claim_identity(folder, name)
    identity.lock.release()
    return identity.key.public


def test_a_name_keeps_its_key_however_it_is_spelt(tmp_path):
    assert key_of(tmp_path, "ada") == key_of(tmp_path, "ADA") != key_of(tmp_path, "bob")


def test_a_second_terminal_is_a_second_player(tmp_path):
    first, second = claim_identity(tmp_path, "ada"), claim_identity(tmp_path, "ada")
    first.lock.release()
    second.lock.release()
    assert (first.name, second.name) == ("ada", "ada 2")
    assert first.key.public != second.key.public == key_of(tmp_path, "ada 2")


@pytest.mark.parametrize("name", ["../../x", "CON", "a/b", "名前"])
def test_no_name_is_a_path(tmp_path, name):
    key_of(tmp_path / "data", name)
    assert [path.parent for path in tmp_path.rglob("*.key")] == [tmp_path / "data" / "keys"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_key_that_windows_has_saved_again_is_the_same_key(tmp_path, encoding):
    key, path = key_of(tmp_path, "ada"), key_path(tmp_path, "ada")
    path.write_text("\n" + path.read_text(), encoding=encoding, newline="\r\n")
    assert key_of(tmp_path, "ada") == key


def test_a_damaged_key_is_neither_used_nor_replaced(tmp_path):
    key, path = key_of(tmp_path, "ada"), key_path(tmp_path, "ada")
    good = path.read_bytes()
    at = good.index(b"secret ") + 7
    other_secret = good[:at] + (b"1" if good[at : at + 1] == b"0" else b"0") + good[at + 1 :]
    not_utf8 = b"\xff\xfe\0", good.decode().encode("utf-16")
    for bad in (b"", *not_utf8, good[:100], good.replace(b"key 1", b"key 2"), other_secret):
        path.write_bytes(bad)
        with refused("is damaged"):
            key_of(tmp_path, "ada")
        assert path.read_bytes() == bad
    path.write_bytes(good)
    assert key_of(tmp_path, "ada") == key


def test_a_data_folder_that_is_a_file_gets_a_sentence(tmp_path):
    (tmp_path / "file").touch()
    with refused(r"Could not keep your key.*--data-dir"):
        key_of(tmp_path / "file", "ada")
