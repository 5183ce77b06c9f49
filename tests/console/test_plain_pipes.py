"""Plain mode with a pipe, whose lines run ahead of the game."""

import asyncio

import pytest
from msgspec.structs import replace

from p2p_sequence.console.attachment import InputEnded
from p2p_sequence.console.plain import front_end as plain
from p2p_sequence.presenter.viewer import OWNER
from tests.console.typists import Pipe, piped
from tests.memory.deals import usual_moves
from tests.presenter.evenings import NEARLY, until
from tests.presenter.looking import told

MOVES = usual_moves(0)


@pytest.fixture
def play(town):
    async def run(*typed, command="host", **script):
        script = {"reader": "pipe", "others_move": True, **script}
        evening, company = await town.prepare(command, **script)
        await plain.play(evening, piped(*typed))
        return evening.parting, company

    return run


@pytest.fixture
def replay(town):
    async def run(audit, *typed):
        await plain.play(town.computer("replay", audit=audit, reader="pipe"), piped(*typed))

    return run


async def test_a_pipe_plays_a_game_and_its_rematch(play, capsys):
    parting, company = await play("e1", "rematch", "e1", command="solo", **NEARLY)
    out, verdict = capsys.readouterr().out, company.mine.audit().verdict
    assert (verdict.result.winner, parting.unfinished, company.mine.is_closed) == (0, None, True)
    assert out.count("wins with 1 sequence") == out.count("line runs from") == 2
    assert "Games won by ada: 2." in out
    assert out.isascii() and "\x1b" not in out and "\a" not in out


async def test_quitting_leaves_but_a_pipe_that_runs_dry_fails(play):
    parting, _ = await play("hand", "quit")
    assert parting.unfinished and not parting.record
    with pytest.raises(InputEnded):
        await play("hand")


async def test_moves_that_are_left_over_end_the_evening_quietly(play, capsys):
    parting, _ = await play(*MOVES, *["d6"] * 1000, "rematch")
    assert parting.record
    assert "The game is over" not in capsys.readouterr().out


async def test_a_pipe_that_stays_open_after_the_game_is_not_waited_for(town):
    evening, _ = await town.prepare(reader="pipe", others_move=True)
    await asyncio.wait_for(plain.play(evening, Pipe(*MOVES)), 60)
    assert evening.parting.record


async def test_resigning_needs_a_yes(play):
    parting, _ = await play("resign", "quit", command="solo")
    assert parting.unfinished
    parting, _ = await play("resign yes", command="solo")
    assert parting.unfinished is None


@pytest.mark.parametrize("players", [2, 4])
async def test_a_pipe_that_ends_on_resigning_stays_until_the_table_has_heard(play, players):
    parting, company = await play("resign yes", players=players)
    assert (company["bob"].events("resigned"), parting.unfinished) == ([{"seats": [0]}], None)


async def test_a_line_is_its_own_confirmation(town):
    evening, company = await town.prepare(players=4, guests=["bob"], reader="pipe")
    town.spawn(plain.play(evening, pipe := Pipe()))
    await company.gathered()
    pipe.send("remove 2")
    await until(lambda: evening.seat_names == ["ada", "", "", ""])

    evening, company = await town.prepare(reader="pipe", dealer=0)
    town.spawn(plain.play(evening, pipe := Pipe()))
    await company.gathered()
    await company.lose("bob")
    pipe.send("vote")
    await company.ended()
    assert evening.model(OWNER).ending.claimed


async def test_chat_waits_for_somebody_to_hear_it(town, capsys):
    evening, company = await town.prepare(players=3, guests=[], reader="pipe")
    game = town.spawn(plain.play(evening, piped("who", "say hello", "quit")))
    await until(lambda: "Seat 1" in capsys.readouterr().out)
    bob = await company.arrive("bob")
    await game
    out = capsys.readouterr().out
    assert out.index("bob has sat down") < out.index("ada says: hello")
    assert "ada says: hello" in told(bob)


async def test_a_pipe_plays_several_seats_with_no_enter_between_them(play):
    _, company = await play(*usual_moves(), command="solo", seats=2)
    assert company.moves == usual_moves()


async def test_a_watcher_with_no_input_follows_the_game_to_its_end(play, capsys):
    parting, _ = await play(command="watch", guests=["bob", "cy"])
    assert "wins with" in parting.result()
    assert "You were dealt" not in capsys.readouterr().out


async def test_a_replay_steps_both_ways_and_keeps_unshown_cards_unknown(town, replay, capsys):
    audit = await town.played_out()
    # As if bob had left without showing his hand.
    last = replace(audit.frames[-1], hands=(audit.frames[-1].hands[0], (None,) * 7))
    audit = replace(audit, frames=(*audit.frames[:-1], last))
    await replay(audit, "", "next", "back", "chips", "999", "hands", "q", "1")
    lines = capsys.readouterr().out.splitlines()
    visited = [line.split(":")[0] for line in lines if line.startswith("Move ")]
    assert visited[:4] == ["Move 1", "Move 2", "Move 1", f"Move {len(audit.moves)}"]
    assert f"Blue chips: {MOVES[0].split()[1]}." in lines
    assert "The costliest moves:" in lines
    assert lines[-1].startswith("bob holds ?, ?")


async def test_a_replay_says_what_the_hard_bot_would_play(town, replay, capsys):
    await replay(await town.played_out(), "3", "advise")
    assert "hard" in capsys.readouterr().out.splitlines()[-1].lower()


async def test_a_replay_with_no_input_tells_the_whole_game(town, replay, capsys):
    audit = await town.played_out()
    await replay(audit)
    out = capsys.readouterr().out
    assert out.count("\nMove ") == len(audit.moves)
    assert "A turning point." in out
    assert out.endswith("wins with 1 sequence.\n")


async def test_a_replay_after_a_game_leads_back_to_the_table(play, capsys):
    typed = (*usual_moves(), "replay", "2", "quit", "rematch", "", "hand", "quit")
    await play(*typed, command="solo", seats=2)
    out = capsys.readouterr().out
    assert out.index("Move 2:") < out.rindex("cut the lowest card") < out.index("Your hand:")
