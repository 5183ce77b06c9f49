"""What the commands that only print look like to a person."""

import sys
from pathlib import Path

import pytest

from p2p_sequence.cli.main import main
from p2p_sequence.console.lines import Lines

RECORD = next((Path(__file__).parents[1] / "fixtures" / "version-1").rglob("*.record"))
DOCTOR = ["doctor", "127.0.0.1:99999", "--bind", "127.0.0.1", "--port", "0", "--no-discovery"]


@pytest.mark.parametrize(
    "command", [DOCTOR, ["games"], ["verify", str(RECORD)], ["replay", str(RECORD), "--plain"]]
)
def test_lines_are_folded_for_a_terminal_alone(command, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", "50")
    monkeypatch.setattr("p2p_sequence.cli.play.standard_input", lambda: Lines(bytes, False))
    main([*command, "--data-dir", str(tmp_path)])
    piped = capsys.readouterr().out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    main([*command, "--data-dir", str(tmp_path)])
    shown = capsys.readouterr().out
    assert max(map(len, shown.splitlines())) < 50 < max(map(len, piped.splitlines()))
    assert len(shown.split()) == len(piped.split())


@pytest.mark.parametrize(
    ("name", "data", "advice"),
    [
        ("notes.txt", b"milk, eggs", "Name a file that ends in .record"),
        ("empty", b"", "Name a file that ends in .record"),
        ("game.record", b"", "Ask another player"),
        ("copy", b"p2p-sequence record 1\n\0", "Ask another player"),
        ("game.record", b"p2p-sequence record 99\n", "Upgrade"),
    ],
)
def test_the_advice_on_a_bad_record_fits_its_fault(name, data, advice, tmp_path, capsys):
    (tmp_path / name).write_bytes(data)
    assert main(["verify", str(tmp_path / name), "--data-dir", str(tmp_path)]) == 1
    assert advice in capsys.readouterr().err
