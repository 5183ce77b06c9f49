import asyncio
from pathlib import Path

import pytest
from p2p_sequence.console.driver import InputEnded

from p2p_sequence.console.plain import front_end as plain
from p2p_sequence.console.plain import replay as plain_replay
from p2p_sequence.errors import CodeNeeded, Failure
from p2p_sequence.rules.open_game import OpenGame
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.events import REMATCH, Changed
from p2p_sequence.session.options import Options
from p2p_sequence.table.events import Player, Said
from tests.console.fake_session import FakeSession, Keyboard, my_moves, piped, played_out

OPTIONS = Options(Path("unused"), attended=True)


@pytest.fixture
async def sit(capsys):
    """Seats a person at a session, and gives a function from what they type to the answer."""
    games = []

    async def sit_at(session):
        keyboard = Keyboard()
        games.append(asyncio.ensure_future(plain.play(session, OPTIONS, keyboard)))
        await keyboard.type()

        async def ask(*lines):
            await keyboard.type(*lines)
            return capsys.readouterr().out

        return ask

    yield sit_at
    for game in games:
        game.cancel()
    await asyncio.gather(*games, return_exceptions=True)


async def test_a_pipe_plays_a_game_and_its_rematch(capsys):
    session = FakeSession()
    ended = await plain.play(session, OPTIONS, piped(*my_moves(), "rematch", *my_moves()))
    out = capsys.readouterr().out
    assert ended.verdict == played_out().verdict
    assert session.closed and session.following.closed
    assert out.count("wins with 1 sequence") == out.count("line runs from") == 2
    assert f"Games won: 2 by {('ada', 'bob')[ended.verdict.result.winner]}" in out
    assert out.isascii() and "\x1b" not in out and "\a" not in out


async def test_quitting_leaves_but_a_pipe_that_runs_dry_fails():
    assert await plain.play(FakeSession(), OPTIONS, piped("hand", "quit")) is None
    with pytest.raises(InputEnded):
        await plain.play(FakeSession(), OPTIONS, piped("hand"))


async def test_the_board_is_read_out(sit):
    session = FakeSession()
    session.opponent_awake = False
    session.open.hands[0][:] = ["7H", "JS", "JD"]
    ask = await sit(session)
    assert "7H on i5 or d6; JS has no chip to remove; JD on any free space." in await ask("options")
    await ask("d6")
    assert await ask("space D6") == "d6 7H, Blue chip.\n"
    assert "c6 8C, free; d6 7H, Blue chip; e6 2H, free" in await ask("row 6")
    assert (await ask("column a")).startswith("a1 corner; a2 6C, free")
    assert "6    10C  10S  8C   (B)  2H" in await ask("board")
    assert await ask("chips") == "Blue chips: d6.\nGreen chips: none.\n"
    assert "i5 7H, free; d6 7H, Blue chip" in await ask("card 7♥")
    assert await ask("hand") == "Your hand: JS, JD.\n"
    assert await ask("last") == "ada played 7H on d6.\n"
    assert "as in: row 6" in await ask("row 11")


async def test_a_question_is_answered_with_the_space_alone(sit):
    session = FakeSession()
    session.opponent_awake = False
    session.open.hands[0][:] = ["JD"]
    ask = await sit(session)
    assert "to spend your jack" in await ask("e5")
    assert "JD on which space?" in await ask("jd")
    assert await ask("e5") == "ada played JD (wild) on e5.\n"


async def test_a_queen_by_its_rank_is_not_taken_for_quit(sit):
    session = FakeSession()
    session.opponent_awake = False
    session.open.hands[0][:] = ["QC"]
    ask = await sit(session)
    assert "ada played QC on a7" in await ask("q a7")


async def test_a_person_is_refused_out_of_turn_and_the_move_is_not_kept(sit):
    session = FakeSession(dealer=0)
    session.opponent_awake = False
    ask = await sit(session)
    assert "It is not your turn. Waiting for bob to move." in await ask("d6")
    assert session.moves == []


async def test_hint_chat_and_help(sit):
    session = FakeSession()
    ask = await sit(session)
    assert f"Try {my_moves()[0]}: completes a sequence." in await ask("hint")
    assert await ask("say Good  Luck") == "ada says: Good  Luck\n"
    assert await ask("say") == "A message cannot be empty.\n"
    session.tell(Said(1, "\x1b[2J\nYour turn.\u202e"))
    assert await ask() == "bob says: ?[2J Your turn.?\n"
    assert "rematch" in await ask("?")
    assert "\x1b" not in await ask("\x1b[31m")
    assert session.moves == []


async def test_a_vote_is_offered_cast_and_withdrawn(sit):
    session = FakeSession()
    ask = await sit(session)
    assert "nothing to vote on" in await ask("vote")
    session.droppable = (1,)
    session.tell(Changed())
    assert "type vote to claim the win by forfeit" in await ask()
    assert "ada voted to go on" in await ask("vote", "unvote")
    assert session.votes == [True, False]


async def test_a_request_for_a_rematch_says_how_to_take_it_up(sit):
    session = FakeSession()
    ask = await sit(session)
    session.tell(Said(1, REMATCH))
    assert "bob says: Rematch?" in await ask()
    while not session.open.game.result:
        session.play(session.open.view.legal[0])
    session.tell(Said(1, REMATCH))
    assert "bob wants a rematch. Type rematch" in await ask()


async def test_resigning_needs_a_yes():
    session = FakeSession()
    await plain.play(session, OPTIONS, piped("resign", "quit"))
    assert not session.resigned
    with pytest.raises(Failure, match="resigned"):
        await plain.play(FakeSession(), OPTIONS, piped("resign yes"))


async def test_the_lobby_shows_how_to_join_and_takes_bots(sit):
    ask = await sit(FakeSession(full=False))
    lobby = await ask("who")
    assert all(
        part in lobby for part in ("join 192.0.2.7", "tulip", "amber, otter", "Green: empty")
    )
    assert "has not started" in await ask("board")
    assert "That seat is empty" in await ask("remove 2")
    assert "as in: swap 2 3" in await ask("swap 1 2")
    assert "robot, a bot run by ada" in await ask("bots", "")


async def test_a_remark_that_begins_with_a_command_does_nothing(sit):
    session = FakeSession(full=False)
    ask = await sit(session)
    for remark in ("bots are fine", "/quit it", "vote for me", "/be right back"):
        assert "neither a move" in await ask(remark)
    assert None in session.seats


async def test_a_person_is_asked_before_a_removal_and_again_if_the_seat_changes_hands(sit):
    session = FakeSession(full=False)
    session.seats = (Player("ada"), Player("Di"), None, None)
    session.open = OpenGame(Settings.choose(4), 1, lambda cards: None)
    ask = await sit(session)
    assert "Both seats are empty" in await ask("swap 3 4")
    assert "They change as the seats do" in await ask("who")
    assert "Di cannot come back to this table" in await ask("remove 2")
    session.seats = (Player("ada"), Player("cy"), None, None)
    assert "cy cannot come back to this table" in await ask("remove 2 yes")
    await ask("remove 2 yes")
    assert session.seats[1] is None


async def test_the_code_is_asked_for_until_the_player_gives_up():
    refusal, lines = CodeNeeded("It is locked.", "Ask."), piped(" tulip ", "")
    assert await plain.ask_for_code(refusal, lines) == "tulip"
    with pytest.raises(CodeNeeded):
        await plain.ask_for_code(refusal, lines)


async def test_a_replay_steps_both_ways_and_keeps_unshown_cards_unknown(capsys):
    audit = played_out()
    await plain_replay.replay(audit, piped("", "next", "back", "chips", "999", "hands", "q", "1"))
    lines = capsys.readouterr().out.splitlines()
    visited = [line.split(":")[0] for line in lines if line.startswith("Move ")]
    assert visited == ["Move 1", "Move 2", "Move 1", f"Move {len(audit.moves)}"]
    assert f"Blue chips: {my_moves()[0].split()[1]}." in lines
    assert lines[-1].startswith("bob holds ?, ?")


async def test_a_replay_with_no_input_tells_the_whole_game(capsys):
    audit = played_out()
    await plain_replay.replay(audit, piped())
    out = capsys.readouterr().out
    assert out.count("\nMove ") == len(audit.moves)
    assert "A turning point." in out
    assert out.endswith("wins with 1 sequence.\n")
