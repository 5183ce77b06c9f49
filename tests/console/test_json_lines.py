import asyncio
import json

import pytest

from p2p_sequence.console.attachment import InputEnded
from p2p_sequence.console.json import front_end as json_lines
from p2p_sequence.table.events import Left, Replaced, Resigned, Turn, Waiting
from tests.console.typists import Keyboard, piped
from tests.presenter.fake_launcher import fake_evening, first_legal_moves, played_out, settle

MOVES = first_legal_moves()


def program(*arguments, **script):
    return fake_evening(*arguments, **{"reader": "program", "others_move": True, **script})


def printed(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


@pytest.fixture
async def start():
    games = []

    async def started(*arguments, **script):
        (evening, launcher), keyboard = program(*arguments, **script), Keyboard()
        games.append(asyncio.ensure_future(json_lines.play(evening, keyboard)))
        await settle()
        return launcher.session, keyboard, games[-1]

    yield started
    for game in games:
        game.cancel()
    await asyncio.gather(*games, return_exceptions=True)


async def test_lines_typed_ahead_wait_for_their_turns(capsys):
    (evening, launcher), expected = program(), await played_out()
    await json_lines.play(evening, piped(*MOVES))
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
    assert launcher.session.closed


async def test_each_bad_line_is_rejected_once_and_costs_nothing(capsys):
    evening, launcher = program()
    await json_lines.play(evening, piped("", "\x1b[2J", "a1", "x" * 99_999, *MOVES))
    kinds = [event["event"] for event in printed(capsys)]
    assert kinds[3:9] == ["turn", *["rejected"] * 4, "move"]
    assert tuple(launcher.session.moves) == (await played_out()).moves


async def test_input_that_ends_while_a_move_is_due_is_a_failure():
    evening, launcher = program()
    with pytest.raises(InputEnded):
        await json_lines.play(evening, piped(*MOVES[:2]))
    assert (len(launcher.session.moves), launcher.session.closed) == (4, True)


async def test_an_unanswered_turn_is_not_asked_twice(start, capsys):
    session, keyboard, game = await start()
    session.tell(Waiting((1,)))
    session.tell(Turn(session.open.view))
    for move in MOVES:
        keyboard.send(move)
    await game
    assert [event["event"] for event in printed(capsys)][3:6] == ["turn", "waiting", "move"]


async def test_a_closed_pipe_stops_the_session(monkeypatch):
    def closed(_):
        raise BrokenPipeError

    monkeypatch.setattr(json_lines, "emit", closed)
    evening, launcher = program()
    with pytest.raises(BrokenPipeError):
        await json_lines.play(evening, None)
    assert launcher.session.closed


async def test_a_program_answers_for_each_of_its_seats(capsys):
    (evening, _), expected = program(seats=2), await played_out()
    await json_lines.play(evening, piped(*(str(moved.move) for moved in expected.moves)))
    events = printed(capsys)
    (start,) = [event for event in events if event["event"] == "start"]
    assert (start["seats"], start["computers"], start["protocol"]) == ([0, 1], [0, 0], 2)
    assert (start["seat"], start["hand"], start["clock"]) == (0, start["hands"][0], None)
    turns = [event["seat"] for event in events if event["event"] == "turn"]
    assert turns == [moved.seat for moved in expected.moves]


async def test_a_watcher_is_given_every_move_and_no_hand(capsys):
    evening, _ = program("watch", guests=["bob", "cy"])
    await json_lines.play(evening, piped())
    events = printed(capsys)
    (start,) = [event for event in events if event["event"] == "start"]
    assert (start["seat"], start["seats"], start.get("hand")) == (None, [], None)
    assert {event["event"] for event in events} == {"listening", "start", "move", "end"}


async def test_a_resignation_and_what_follows_it_are_reported(start, capsys):
    session, *_ = await start(players=4)
    capsys.readouterr()
    for event in (Resigned(1), Replaced((1,), session.table.players), Left((2,))):
        session.tell(event)
    await settle()
    assert printed(capsys) == [
        {"event": "resigned", "seats": [1]},
        {"event": "replaced", "seats": [1], "computers": [0, 1, 2, 3]},
        {"event": "left", "seats": [2]},
    ]


async def test_an_answer_that_the_clock_has_overtaken_is_not_played_later(start, capsys):
    session, keyboard, _ = await start(others_move=False)
    session.advance()
    keyboard.send(MOVES[1])
    await settle()
    session.advance()
    await settle()
    kinds = [event["event"] for event in printed(capsys)]
    assert (kinds[3:], len(session.moves)) == (["turn", "move", "rejected", "move", "turn"], 2)
