import asyncio
import json

import pytest

from p2p_sequence.console.attachment import InputEnded
from p2p_sequence.console.json import front_end as json_lines
from tests.console.typists import Keyboard, piped
from tests.memory.deals import usual_moves
from tests.presenter.evenings import settle, until
from tests.presenter.looking import heard

MOVES = usual_moves(0)


@pytest.fixture
def program(town):
    async def prepare(*arguments, **script):
        return await town.prepare(
            *arguments, **{"reader": "program", "others_move": True, **script}
        )

    return prepare


def printed(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


@pytest.fixture
def start(town, program):
    async def started(*arguments, **script):
        (evening, company), keyboard = await program(*arguments, **script), Keyboard()
        game = town.spawn(json_lines.play(evening, keyboard))
        await company.gathered()
        return company, keyboard, game

    return started


async def test_lines_typed_ahead_wait_for_their_turns(town, program, capsys):
    expected = await town.played_out()
    evening, _ = await program()
    await json_lines.play(evening, piped(*MOVES))
    events = printed(capsys)
    kinds = [event["event"] for event in events]
    assert kinds[:4] == ["listening", "seated", "start", "turn"]
    assert events[0] == {"event": "listening", "port": 47474}
    assert events[2]["names"] == ["ada", "bob"]
    assert [event for event in events if event["event"] == "move"] == [
        {"event": "move", "n": moved.n, "seat": moved.seat, "move": str(moved.move)}
        for moved in expected.moves
    ]
    assert kinds.index("end") == len(kinds) - 1
    assert events[-1]["winner"] == expected.verdict.result.winner
    assert (events[-1]["record"], events[-1]["cheater"]) == (str(evening.parting.record), None)
    assert evening.is_closed


async def test_each_bad_line_is_rejected_once_and_costs_nothing(program, capsys):
    evening, company = await program()
    await json_lines.play(evening, piped("", "\x1b[2J", "a1", "x" * 99_999, *MOVES))
    kinds = [event["event"] for event in printed(capsys)]
    assert kinds[3:9] == ["turn", *["rejected"] * 4, "move"]
    assert company.moves == usual_moves()


async def test_input_that_ends_while_a_move_is_due_is_a_failure(program):
    evening, company = await program()
    with pytest.raises(InputEnded):
        await json_lines.play(evening, piped(*MOVES[:2]))
    assert (len(company.moves), evening.is_closed) == (4, True)


async def test_an_unanswered_turn_is_not_asked_twice(start, capsys):
    company, keyboard, game = await start(players=3, stand_ins=True)
    # The vote takes the turn away, and it is given back as it was.
    await company["bob"].do("resign")
    await until(lambda: len(heard(company.mine, "turn")) == 2)
    first, again = heard(company.mine, "turn")
    assert first.view == again.view
    keyboard.send(str(first.view.legal[0]))
    await settle()
    kinds = [event["event"] for event in printed(capsys)]
    assert kinds[3:7] == ["turn", "resigned", "replaced", "move"] and not game.done()


async def test_a_closed_pipe_stops_the_session(program, monkeypatch):
    def closed(_):
        raise BrokenPipeError

    monkeypatch.setattr(json_lines, "emit", closed)
    evening, _ = await program()
    with pytest.raises(BrokenPipeError):
        await json_lines.play(evening, None)
    assert evening.is_closed


async def test_a_program_answers_for_each_of_its_seats(town, program, capsys):
    (evening, _), expected = await program(seats=2), await town.played_out()
    await json_lines.play(evening, piped(*(str(moved.move) for moved in expected.moves)))
    events = printed(capsys)
    (start,) = [event for event in events if event["event"] == "start"]
    assert (start["seats"], start["computers"], start["protocol"]) == ([0, 1], [0, 0], 2)
    assert (start["seat"], start["hand"], start["clock"]) == (0, start["hands"][0], None)
    turns = [event["seat"] for event in events if event["event"] == "turn"]
    assert turns == [moved.seat for moved in expected.moves]


async def test_a_watcher_is_given_every_move_and_no_hand(program, capsys):
    evening, _ = await program("watch", guests=["bob", "cy"])
    await json_lines.play(evening, piped())
    events = printed(capsys)
    (start,) = [event for event in events if event["event"] == "start"]
    assert (start["seat"], start["seats"], start.get("hand")) == (None, [], None)
    assert {event["event"] for event in events} == {"listening", "start", "move", "end"}


@pytest.mark.parametrize("stand_ins", [True, False])
async def test_a_resignation_and_what_follows_it_are_reported(start, capsys, stand_ins):
    company, *_ = await start(players=4, stand_ins=stand_ins)
    capsys.readouterr()
    await company["bob"].do("resign")
    await asyncio.sleep(5)
    replaced = {"event": "replaced", "seats": [1], "computers": [0, 3, 2, 3]}
    assert [event for event in printed(capsys) if event["event"] != "turn"] == [
        {"event": "resigned", "seats": [1]},
        replaced if stand_ins else {"event": "left", "seats": [1]},
    ]


async def test_an_answer_that_the_clock_has_overtaken_is_not_played_later(start, capsys):
    company, keyboard, _ = await start(others_move=False, clock=15)
    await until(lambda: company.moves)
    keyboard.send(MOVES[1])
    await settle()
    await company.advance()
    kinds = [event["event"] for event in printed(capsys)]
    assert (kinds[3:], len(company.moves)) == (["turn", "move", "rejected", "move", "turn"], 2)
