import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from p2p_sequence.console.folding import folded, say
from p2p_sequence.presenter.wording.verbatim import Verbatim, joined


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("To narrow it down, run {} with the address.", "`p2p-sequence doctor ADDRESS`"),
        ("The game is saved. To return to it, run: {}", "p2p-sequence resume 0123456789ab-1"),
        ("To host, run: {}", "sudo ufw allow 47474/tcp"),
        ("  {}", "p2p-sequence join 192.0.2.7:47475"),
        ("To exchange a dead card first, type: {}", "dead 7H"),
        ("To choose your name, start with {}.", "--name NAME"),
        ("The record is in {}", "/Users/a b/Library/Application Support/p2p-sequence/x.record"),
        ("Your key in {} is damaged.", r"C:\Users\Ada King Lovelace\keys\x.key"),
    ],
)
def test_a_path_or_a_command_is_never_broken(text, whole):
    for width in range(10, 80):
        lines = folded(
            text.format(whole), width, whole=[] if "`" in whole else [whole]
        ).splitlines()
        assert any(whole in line for line in lines)
        assert all(len(line) <= width or whole in line for line in lines)


def test_a_line_that_runs_on_is_indented_and_wide_characters_count_twice():
    assert folded("bob says: 山田太郎 Your turn.", 20) == "bob says: 山田太郎\n  Your turn."


def test_a_line_that_fits_keeps_its_columns():
    assert folded("     a    b", 20) == "     a    b"


@given(st.text("ab /`:\\-", max_size=60), st.integers(5, 30))
def test_only_spaces_change(text, width):
    assert folded(text, width).split() == text.split()


def test_only_what_a_line_marks_is_kept_whole(monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", "31")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    line = "To go on, run: p2p-sequence resume a2571"
    say(line, joined("Saved.", Verbatim(line, "p2p-sequence resume a2571")))
    assert capsys.readouterr().out.splitlines() == [
        "To go on, run: p2p-sequence",
        "  resume a2571",
        "Saved. To go on, run:",
        "  p2p-sequence resume a2571",
    ]
