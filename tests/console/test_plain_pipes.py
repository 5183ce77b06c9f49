"""Plain mode with a pipe, whose lines run ahead of the game."""

import asyncio
import queue

import pytest

from p2p_sequence.console.attachment import InputEnded
from p2p_sequence.console.lines import Lines
from p2p_sequence.console.plain import front_end as plain
from p2p_sequence.session.causes import GaveUp
from tests.console.typists import piped
from tests.presenter.fake_launcher import fake_evening, first_legal_moves, played_out, until

MOVES = first_legal_moves()


async def play(*typed, command="solo", **script):
    evening, launcher = fake_evening(command, **{"reader": "pipe", "others_move": True, **script})
    await plain.play(evening, piped(*typed))
    return evening.parting, launcher.session


async def replay(audit, *typed):
    evening, _ = fake_evening("replay", audit=audit, reader="pipe")
    await plain.play(evening, piped(*typed))


async def test_a_pipe_plays_a_game_and_its_rematch(capsys):
    parting, session = await play(*MOVES, "rematch", *MOVES)
    out, verdict = capsys.readouterr().out, (await played_out()).verdict
    assert (session.ended.verdict, parting.unfinished, session.closed) == (verdict, None, True)
    assert out.count("wins with 1 sequence") == out.count("line runs from") == 2
    assert f"Games won: 2 by {('ada', 'Bolt')[verdict.result.winner]}" in out
    assert out.isascii() and "\x1b" not in out and "\a" not in out


async def test_quitting_leaves_but_a_pipe_that_runs_dry_fails():
    parting, _ = await play("hand", "quit")
    assert parting.unfinished and not parting.record
    with pytest.raises(InputEnded):
        await play("hand")


async def test_moves_that_are_left_over_end_the_evening_quietly(capsys):
    parting, _ = await play(*MOVES, *["d6"] * 1000, "rematch")
    assert parting.record
    assert "The game is over" not in capsys.readouterr().out


async def test_a_pipe_that_stays_open_after_the_game_is_not_waited_for(monkeypatch):
    monkeypatch.setattr(plain, "PIPE_PATIENCE", 0)
    evening, _ = fake_evening("solo", reader="pipe", others_move=True)
    (pipe := queue.Queue()).put("\n".join([*MOVES, ""]).encode())
    await plain.play(evening, Lines(pipe.get, interactive=False))
    pipe.put(b"")
    assert evening.parting.record


async def test_resigning_needs_a_yes():
    _, session = await play("resign", "quit")
    assert not session.left
    with pytest.raises(GaveUp):
        await play("resign yes")


async def test_a_line_is_its_own_confirmation():
    _, session = await play("remove 2", "quit", command="host", players=4, guests=["bob"])
    assert session.lobby.seats[1] is None
    evening, launcher = fake_evening(reader="pipe")
    pipe = queue.Queue()
    game = asyncio.ensure_future(plain.play(evening, Lines(pipe.get, interactive=False)))
    await until(lambda: launcher.sessions and launcher.session.table)
    launcher.session.tell(droppable=(1,))
    pipe.put(b"vote\nquit\n")
    await game
    assert ("vote", True) in launcher.session.calls


async def test_chat_waits_for_somebody_to_hear_it(capsys):
    evening, launcher = fake_evening(players=3, guests=[], reader="pipe")
    game = asyncio.ensure_future(plain.play(evening, piped("who", "say hello", "quit")))
    await until(lambda: launcher.sessions and "Seat 1" in capsys.readouterr().out)
    launcher.session.arrive("bob")
    await game
    out = capsys.readouterr().out
    assert out.index("bob has sat down") < out.index("ada says: hello")


async def test_a_pipe_plays_several_seats_with_no_enter_between_them():
    audit = await played_out()
    _, session = await play(*(str(moved.move) for moved in audit.moves), seats=2)
    assert tuple(session.moves) == audit.moves


async def test_a_watcher_with_no_input_follows_the_game_to_its_end(capsys):
    parting, _ = await play(command="watch", where="bob", guests=["bob", "cy"])
    assert "wins with" in parting.result
    assert "You were dealt" not in capsys.readouterr().out


async def test_a_replay_steps_both_ways_and_keeps_unshown_cards_unknown(capsys):
    audit = await played_out()
    await replay(audit, "", "next", "back", "chips", "999", "hands", "q", "1")
    lines = capsys.readouterr().out.splitlines()
    visited = [line.split(":")[0] for line in lines if line.startswith("Move ")]
    assert visited[:4] == ["Move 1", "Move 2", "Move 1", f"Move {len(audit.moves)}"]
    assert f"Blue chips: {MOVES[0].split()[1]}." in lines
    assert "The costliest moves:" in lines
    assert lines[-1].startswith("bob holds ?, ?")


async def test_a_replay_says_what_the_hard_bot_would_play(capsys):
    await replay(await played_out(), "3", "advise")
    assert "hard" in capsys.readouterr().out.splitlines()[-1].lower()


async def test_a_replay_with_no_input_tells_the_whole_game(capsys):
    audit = await played_out()
    await replay(audit)
    out = capsys.readouterr().out
    assert out.count("\nMove ") == len(audit.moves)
    assert "A turning point." in out
    assert out.endswith("wins with 1 sequence.\n")


async def test_a_replay_after_a_game_leads_back_to_the_table(capsys):
    await play(*MOVES, "replay", "2", "quit", "rematch", "hand", "quit")
    out = capsys.readouterr().out
    assert out.index("Move 2:") < out.rindex("You were dealt") < out.index("Your hand:")
