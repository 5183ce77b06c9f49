import pytest

from p2p_sequence.storage.keys import adopt_name, claim_identity, hold_name, key_path
from tests.storage.saving import ADA, refused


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


def test_a_new_name_takes_the_key_of_the_one_who_renamed_and_is_held(tmp_path):
    lock = adopt_name(tmp_path, "Bestemor", ADA)
    other_terminal = claim_identity(tmp_path, "Bestemor")
    other_terminal.lock.release()
    lock.release()
    assert other_terminal.name == "Bestemor 2"
    assert key_of(tmp_path, "bestemor") == ADA.public


def test_a_rename_never_replaces_the_key_that_a_name_has(tmp_path):
    before = key_of(tmp_path, "bob")
    adopt_name(tmp_path, "bob", ADA).release()
    assert key_of(tmp_path, "bob") == before != ADA.public


def test_a_name_that_another_terminal_holds_is_not_adopted(tmp_path):
    lock = hold_name(tmp_path, "bob")
    assert adopt_name(tmp_path, "bob", ADA) is None
    lock.release()
    assert not key_path(tmp_path, "bob").exists()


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
