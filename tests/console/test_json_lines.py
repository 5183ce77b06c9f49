import asyncio
import json

import pytest

from p2p_sequence.console.driver import InputEnded
from p2p_sequence.console.json import front_end as json_lines
from p2p_sequence.table.events import Turn, Waiting
from tests.console.fake_session import FakeSession, Keyboard, my_moves, piped, played_out


def printed(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


async def test_lines_typed_ahead_wait_for_their_turns(capsys):
    session, expected = FakeSession(), played_out()
    await json_lines.play(session, piped(*my_moves()))
    events = printed(capsys)
    kinds = [event["event"] for event in events]
    assert kinds[:4] == ["listening", "seated", "start", "turn"]
    assert events[0] == {"event": "listening", "port": 4000}
    assert events[2]["names"] == ["ada", "bob"]
    assert [event for event in events if event["event"] == "move"] == [
        {"event": "move", "n": moved.n, "seat": moved.seat, "move": str(moved.move)}
        for moved in expected.moves
    ]
    assert kinds.index("end") == len(kinds) - 1
    assert events[-1]["winner"] == expected.verdict.result.winner
    assert (events[-1]["record"], events[-1]["cheater"]) == ("fake.record", None)
    assert session.closed


async def test_each_bad_line_is_rejected_once_and_costs_nothing(capsys):
    session = FakeSession()
    await json_lines.play(session, piped("", "\x1b[2J", "a1", "x" * 99_999, *my_moves()))
    kinds = [event["event"] for event in printed(capsys)]
    assert kinds[3:9] == ["turn", *["rejected"] * 4, "move"]
    assert tuple(session.moves) == played_out().moves


async def test_input_that_ends_while_a_move_is_due_is_a_failure():
    session = FakeSession()
    with pytest.raises(InputEnded):
        await json_lines.play(session, piped(*my_moves()[:2]))
    assert (len(session.moves), session.closed) == (4, True)


async def test_an_unanswered_turn_is_not_asked_twice(capsys):
    session, keyboard = FakeSession(), Keyboard()
    game = asyncio.ensure_future(json_lines.play(session, keyboard))
    await keyboard.type()
    session.tell(Waiting((1,)))
    session.tell(Turn(session.open.view))
    for move in my_moves():
        keyboard.send(move)
    await game
    assert [event["event"] for event in printed(capsys)][3:6] == ["turn", "waiting", "move"]


async def test_a_closed_pipe_stops_the_session(monkeypatch):
    def closed(_):
        raise BrokenPipeError

    monkeypatch.setattr(json_lines, "emit", closed)
    session = FakeSession()
    with pytest.raises(BrokenPipeError):
        await json_lines.play(session, None)
    assert session.closed
