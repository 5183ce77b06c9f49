"""What `games` and `verify` tell."""

import json
import os
import shlex

import pytest

from p2p_sequence.cli.main import main
from p2p_sequence.presenter.wording import verbatim
from tests.storage.saving import FINISHED, UNFINISHED, execute, released


@pytest.fixture
def store(tmp_path):
    return released(tmp_path)


@pytest.fixture
def run(store, capsys):
    def ran(*words):
        status = main([*map(str, words), "--data-dir", str(store.data_dir)])
        return status, *capsys.readouterr()

    return ran


def test_a_later_releases_game_is_listed_with_advice_to_upgrade(store, run):
    execute(store.journal_path(UNFINISHED), "PRAGMA user_version = 99")
    status, out, err = run("games")
    (line,) = [line for line in out.splitlines() if line.startswith(UNFINISHED)]
    assert (status, err, "Upgrade p2p-sequence" in line) == (0, "", True)
    game, later = map(json.loads, run("games", "--json")[1].splitlines())
    assert (game["id"], later["event"], later["id"]) == (FINISHED, "unopened", UNFINISHED)
    assert "Upgrade" in later["message"]


def test_only_a_damaged_game_gets_advice_to_delete_it(store, run):
    store.journal_path(UNFINISHED).write_bytes(b"junk" * 999)
    store.journal_path("unopenable-0").mkdir()
    _, out, err = run("games")
    assert UNFINISHED in err and "Delete it" in err and "unopenable" not in err
    assert "cannot be read just now" in out and "is damaged" not in out


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (lambda data: data.replace(b"\n", b"\r\n"), "line ends were converted"),
        (lambda data: data.replace(b"\n", b"\r"), "line ends were converted"),
        (lambda data: data.replace(b"\r", b"\n"), "line ends were converted"),
        (lambda data: data + b"\n", "a newline was added"),
        (lambda data: data + b"\r\n\r\n", "a newline was added"),
        (lambda data: b"\xef\xbb\xbf" + data, "saved again as text"),
        (lambda data: data.decode("latin-1").encode("utf-16"), "saved again as text"),
        (lambda data: data[:-40] + b"\n", "Ask another player"),
    ],
)
def test_a_record_that_was_taken_for_text_gets_the_real_reason(store, run, tmp_path, change, told):
    (copy := tmp_path / "mailed").write_bytes(change(store.record_path(FINISHED).read_bytes()))
    status, out, err = run("verify", copy, "--json")
    assert (status, json.loads(out)["rejection"], told in err) == (1, "encoding", True)


@pytest.mark.skipif(os.name != "posix", reason="reads the command as a POSIX shell does")
def test_a_printed_command_names_the_data_folder_so_that_a_shell_can_read_it(store, run):
    (line,) = [line for line in run("games")[1].splitlines() if line.startswith("To return")]
    words = shlex.split(line.partition(": ")[2])
    assert words == ["p2p-sequence", "resume", "ID", "--data-dir", str(store.data_dir)]


def test_the_usual_data_folder_is_not_named():
    usual = verbatim.usual_data_dir()
    assert verbatim.command("resume", "aa-0", data_dir=usual) == "p2p-sequence resume aa-0"


@pytest.mark.parametrize(
    ("word", "spelled"),
    [(r"\\nas\share\p2p", r"\\nas\share\p2p"), (r"C:\Ada's games", '"C:\\Ada\'s games"')],
)
def test_windows_gets_its_own_quotes(word, spelled, monkeypatch):
    monkeypatch.setattr(verbatim.sys, "platform", "win32")
    assert verbatim.quoted(word) == spelled
