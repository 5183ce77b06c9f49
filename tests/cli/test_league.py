"""`standings`, and `verify` of several files."""

import csv
import io
import json
import os
import shutil
import signal

import pytest

from p2p_sequence.cli import standings
from p2p_sequence.cli.main import main
from p2p_sequence.league.standings import Row
from tests.conformance.vectors import FOLDER
from tests.storage.saving import FINISHED, released

TWO, ONE = (FOLDER / f"vectors/version-2/{it}.record" for it in ("two-computers", "one-computer"))


@pytest.fixture
def run(tmp_path, capsys):
    def ran(*words):
        status = main([*map(str, words), "--data-dir", str(tmp_path / "my games")])
        return status, capsys.readouterr().out

    return ran


def events(out):
    return list(map(json.loads, out.splitlines()))


def test_a_shared_folder_is_counted_and_nothing_in_it_stops_the_rest(run, tmp_path):
    (nested := tmp_path / "pool" / "Åse" / "week 1").mkdir(parents=True)
    for source, name in ((TWO, "a.record"), (TWO, "game (1).RECORD"), (ONE, "solo.record")):
        shutil.copy(source, nested / name)
    (nested / "cut.record").write_bytes(TWO.read_bytes()[:200])
    (nested / "notes.txt").write_text("bring crisps")
    left_out = {"solo.record", "cut.record", "notes.txt", "mistyped"}
    if hasattr(os, "mkfifo"):
        os.mkfifo(nested / "pipe")
        left_out.add("pipe")
    status, out = run("standings", f'"{tmp_path / "pool"}"', "--json", tmp_path / "mistyped")
    rows = [it for it in events(out) if it["event"] == "standing"]
    skipped = {os.path.basename(it["file"]) for it in events(out) if it["event"] == "skipped"}
    assert (status, skipped) == (1, left_out)
    game = events(run("verify", TWO, "--json")[1])[0]
    assert {(it["name"], *it["keys"], it["played"], it["won"]) for it in rows} == {
        (name, key, 1, seat % game["teams"] == game["winner"])
        for seat, (name, key) in enumerate(zip(game["names"], game["keys"], strict=True))
    }


def test_with_no_path_my_own_games_count_even_if_a_record_was_deleted(run, tmp_path):
    assert run("standings") == (0, "There is no finished game to count.\n")
    released(tmp_path).record_path(FINISHED).unlink()
    status, out = run("standings")
    assert (status, "1 game. Most wins first" in out) == (0, True)


def test_a_name_stays_text_in_a_spreadsheet(capsysbinary):
    risky, plain = ["=1+1", "+1", "-1", "@A1", " =1", "＝1", "007"], ["Åse", 'a,"b";=1']
    standings._write_csv(Row(name, (b"k",), False, 1, 1, 0, 0, 0) for name in risky + plain)
    out = capsysbinary.readouterr().out
    _, *rows = csv.reader(io.StringIO(out.decode("utf-8-sig")))
    assert out.startswith(b'\xef\xbb\xbf"name","played"')
    assert [row[0] for row in rows] == [f"'{name}" for name in risky] + plain


def test_verify_checks_each_file_and_fails_if_any_does(run, tmp_path):
    (bad := tmp_path / "a.record").write_bytes(b"junk")
    shutil.copy(TWO, good := tmp_path / "b.record")
    status, out = run("verify", tmp_path / "*.record", "--json")
    first, second = events(out)
    assert (status, first["file"], first["valid"]) == (1, str(bad), False)
    assert (second["file"], second["valid"], len(second["words"])) == (str(good), True, 5)
    status, out = run("verify", good, good)
    assert (status, out.splitlines()[-1]) == (0, "Checked 2 files, and none failed.")


@pytest.mark.parametrize(
    "words",
    [
        "solo --best-of 2",
        "solo --best-of 101",
        "solo --best-of 3 --json",
        "host --best-of 3 --auto easy",
        "standings --csv --json",
    ],
)
def test_what_does_not_go_together_is_wrong_usage(run, words):
    assert run(*words.split())[0] == 2


def test_only_the_first_ctrl_c_is_heeded(run, monkeypatch):
    def interrupted(_):
        try:
            signal.raise_signal(signal.SIGINT)
        finally:
            signal.raise_signal(signal.SIGINT)
            cleaned.append(True)

    cleaned, before = [], signal.getsignal(signal.SIGINT)
    monkeypatch.setattr(standings, "_compile", interrupted)
    try:
        assert (run("standings")[0], cleaned) == (130, [True])
    finally:
        signal.signal(signal.SIGINT, before)
