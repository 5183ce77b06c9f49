"""`bot`, `arena` and the examples, as real processes."""

import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from p2p_sequence.cli import bot
from p2p_sequence.cli.arena import command as arena
from p2p_sequence.cli.arena import player as arena_player
from p2p_sequence.cli.arena.match import MatchResults, play
from p2p_sequence.console.json.turn_event import turn_event
from p2p_sequence.errors import Failure
from p2p_sequence.rules.settings import Settings
from tests.bots.positions import DUEL, build

EXAMPLES = Path(__file__).parents[2] / "examples"
PYTHON = f'"{sys.executable}"'
RANDOM, NEIGHBOUR, COUNTER = (
    f'{PYTHON} "{EXAMPLES / name}.py"' for name in ("random_bot", "neighbour_bot", "window_counter")
)


def _feed(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


def test_bot_answers_turns_and_nothing_else(monkeypatch, capsys):
    turn = json.dumps(turn_event(build("2S 7H", "b1", "g9")) | {"new": 1})
    _feed(monkeypatch, f'\ufeff{{"event": "start"}}\r\n\n[]\n{turn}\r\n{turn}'.encode())
    assert bot.run("hard", None, 10) == 0
    assert capsys.readouterr().out == "dead 2S\ndead 2S\n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"\xff{", "not JSON"), (b"[" * 100_000, "not JSON"), (b'{"event": "turn"}', '"players"')],
    ids=["bytes", "nesting", "fields"],
)
def test_bot_explains_bad_input(monkeypatch, data, cause):
    _feed(monkeypatch, data)
    with pytest.raises(Failure, match=cause):
        bot.run("easy", 1, 10)


@pytest.mark.parametrize("first", [f"{PYTHON} -m p2p_sequence bot --level hard --think 1", COUNTER])
def test_a_real_bot_beats_random_moves_in_the_arena(first, capsys):
    assert arena.run(first, RANDOM, DUEL, 5, 1, 1) == 0
    out, err = capsys.readouterr()
    assert "in 6 games: 6 won, 0 lost, 0 drawn" in out
    assert "6/6" in err


def test_a_bot_ties_with_itself_because_each_deck_is_played_from_every_side(capsys):
    arena.run(NEIGHBOUR, NEIGHBOUR, Settings.choose(3), 6, 1, 2)
    assert "scored 33.3%" in capsys.readouterr().out


def test_the_seed_picks_the_decks():
    def first_hand(seed, number):
        hands = []

        def note(view):
            hands.append(view.hand)
            return view.legal[0]

        play(note, note, DUEL, seed, number)
        return hands[0]

    assert first_hand(1, 0) == first_hand(1, 1) != first_hand(1, 2) != first_hand(2, 2)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "could not be started"),
        ("no-such-sequence-bot", "could not be started"),
        (
            f"{PYTHON} -c \"raise SystemExit('no brain')\"",
            "stopped before it moved, saying 'no brain'",
        ),
        (f"{PYTHON} -c \"input(); print(chr(27) + 'a1')\"", r"answered '\\x1ba1', which is not"),
    ],
)
def test_a_broken_bot_is_named(command, cause):
    with pytest.raises(Failure, match=cause):
        arena.run(RANDOM, command, DUEL, 100, 1, 2)


def test_a_silent_bot_is_given_up(monkeypatch):
    monkeypatch.setattr(arena_player, "PATIENCE", 0.05)
    silent = f'{PYTHON} -c "import sys; sys.stdin.read()"'
    with pytest.raises(Failure, match="made no move"):
        arena.run(silent, silent, DUEL, 100, 1, 1)


def test_the_interval_is_wilsons():
    tally = MatchResults(2, {number: float(number < 81) for number in range(263)})
    assert tally.interval == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert MatchResults(2, {0: None, 1: 1.0}).score == 0.75


@pytest.mark.slow
def test_the_example_bot_plays_at_a_real_table(tmp_path):
    table = ["solo", "--level", "easy", "--data-dir", str(tmp_path)]
    subprocess.run(
        [sys.executable, EXAMPLES / "seat.py", NEIGHBOUR, *table], check=True, timeout=120
    )
    (record,) = tmp_path.rglob("*.record")
    verify = [sys.executable, "-m", "p2p_sequence", "verify", "--json", record]
    assert json.loads(subprocess.check_output(verify))["finished"]


def test_the_docs_show_the_example_as_it_is():
    page = (EXAMPLES.parent / "docs" / "bots.md").read_text(encoding="utf-8")
    assert (EXAMPLES / "neighbour_bot.py").read_text(encoding="utf-8") in page
