"""From the lobby to the closing page, and every way out."""

from dataclasses import replace
from pathlib import Path

import pytest

from p2p_sequence.console.screen.app import show as play
from p2p_sequence.console.screen.pages.replay import replay
from p2p_sequence.errors import Failure
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.events import REMATCH, LobbyView, Notice
from p2p_sequence.session.options import Options
from p2p_sequence.table.events import Player, Said
from tests.console.screen.driver import (
    CTRL_C,
    DOWN,
    END,
    ENTER,
    ESCAPE,
    INTERRUPTED,
    LEFT,
    RIGHT,
    YES,
    running,
)
from tests.console.screen.fakes import WORDS, FakeSession

OPTIONS = Options(Path("unused"), attended=True)
ONE_SHORT = ("e6 f6 g6 h6", "")
LOBBY = LobbyView(
    Settings.choose(4),
    (Player("ada"), Player("bob"), Player("Robo", runner=0), None),
    0,
    WORDS,
    ("192.0.2.7",),
    "red-fox",
)


async def test_the_host_arranges_the_lobby_and_sees_the_shuffle():
    session = FakeSession(4, lobby=LOBBY)
    async with running(play(session, OPTIONS, False)) as terminal:
        await terminal.shows("192.0.2.7", "red-fox", "otter, maple, violin", "1 more player")
        terminal.type(ENTER, "s", DOWN, ENTER, "x", YES, "b", YES)
        await terminal.until(lambda: len(session.calls) == 3)
        session.lobby = replace(LOBBY, seats=session.players)
        session.tell(Notice("bob has a new key.", warning=True))
        await terminal.shows("Press Enter to begin", "bob has a new key.")
        terminal.click_text("Enter begin")
        await terminal.until(lambda: len(session.calls) == 4)
        assert session.calls == [
            ("swap_seats", 1, 2),
            ("remove", 2),
            ("fill_with_bots",),
            ("begin",),
        ]
        session.seated = True
        session.tell(dealt=False, view=None, activity="shuffling", progress=0.25, awaited=(1,))
        await terminal.shows("25%", "Waiting for bob to shuffle")


async def test_a_guest_changes_team_and_has_none_of_the_hosts_powers():
    session = FakeSession(4, lobby=replace(LOBBY, seat=1))
    async with running(play(session, OPTIONS, False)) as terminal:
        await terminal.shows("ada's table", "host's bot")
        terminal.type("bx", "\x15", ENTER, "t", "q", YES)
        assert await terminal.result() is None
    assert session.calls == [("change_team",)]
    assert session.closed


async def test_the_closing_page_and_a_rematch_with_a_running_score():
    first = FakeSession(chips=ONE_SHORT)
    second = first.next = FakeSession(chips=("", "b2 c2 d2 e2"))
    async with running(play(first, OPTIONS, False)) as terminal:
        terminal.type("d6", ENTER)
        await terminal.shows("YOU WIN", "2 shuffles proved", "Blue (ada) wins")
        assert [terminal.space(f"{column}6") for column in "defgh"] == ["*●*"] * 5
        terminal.type("/gg, quick rematch?", ENTER)
        await terminal.shows("ada: gg")
        assert not first.closed
        terminal.type("r")
        await terminal.shows("YOUR TURN")
        assert first.closed
        second.advance()
        second.advance("AH f2")
        await terminal.shows("Green (bob) wins", "Games won: 1 by ada, 1 by bob")
        terminal.type("q")
        assert (await terminal.result()).verdict.result.winner == 1
    assert second.closed


async def test_a_request_for_a_rematch_is_in_the_banner_and_empty_details_are_left_out():
    session = FakeSession(names=["ada", "W" * 20], chips=ONE_SHORT)
    async with running(play(session, OPTIONS, False)) as terminal:
        terminal.type("d6", ENTER)
        await terminal.shows("YOU WIN")
        terminal.type("?")
        await terminal.shows("Moves, latest first")
        assert "Chat and news" not in terminal.text
        terminal.type(ENTER)
        session.tell(Said(1, REMATCH))
        await terminal.shows("YOU WIN", "rematch: accept", "q quit")
        assert f"{'W' * 20} wants a rematch: press r." in terminal.lines[0]


@pytest.mark.parametrize("begun", [True, False])
async def test_leaving_a_rematch_is_unfinished_only_once_it_has_begun(begun):
    first = FakeSession(chips=ONE_SHORT)
    first.next = FakeSession(lobby=None if begun else replace(LOBBY, seats=(Player("ada"), None)))
    async with running(play(first, OPTIONS, False)) as terminal:
        terminal.type("d6", ENTER)
        await terminal.shows("YOU WIN")
        terminal.type("r")
        await terminal.shows("YOUR TURN" if begun else "Games won: 1 by ada, 0 by bob")
        terminal.type(f"quit{ENTER}l" if begun else "q")
        assert (await terminal.result() is None) == begun


async def test_with_a_bot_in_my_seat_keys_make_no_move_and_the_screen_leaves_by_itself():
    session = FakeSession(chips=ONE_SHORT)
    async with running(play(session, replace(OPTIONS, auto="easy"), False)) as terminal:
        terminal.type("b1", ENTER, "/")
        await terminal.shows("Say")
        session.advance("7H d6")
        assert (await terminal.result()).verdict.result.winner == 0
    assert "\a" not in terminal.written.getvalue()


async def test_ctrl_c_closes_the_session_and_gives_the_terminal_back():
    session = FakeSession()
    async with running(play(session, OPTIONS, False)) as terminal:
        await terminal.shows("YOUR TURN")
        terminal.type(CTRL_C)
        assert await terminal.result() == INTERRUPTED
    assert session.closed
    assert "\x1b[?1049l" in terminal.written.getvalue()


async def test_resigning_asks_first_and_lets_the_failure_out():
    session = FakeSession()
    async with running(play(session, OPTIONS, False)) as terminal:
        terminal.type(ESCAPE)
        await terminal.shows("Leave for now")
        terminal.type("r", ENTER, "d6", ENTER)
        await terminal.shows("You played")
        terminal.type("resign", ENTER, YES)
        with pytest.raises(Failure, match="You resigned"):
            await terminal.result()
    assert session.closed


async def test_a_replay_steps_both_ways_and_keeps_unshown_cards_unknown():
    session = FakeSession(chips=("f6 g6 h6", ""))
    for move in ("7H d6", "5H e5", "2H e6"):
        session.advance(move)
    frames = [replace(f, hands=(f.hands[0], ("KC", None))) for f in session.audit.frames]
    async with running(replay(replace(session.audit, frames=tuple(frames)), False)) as terminal:
        await terminal.shows("move 0 of 3", "7♥ 2♠ J♦", "K♣ ??")
        terminal.type(LEFT, RIGHT)
        await terminal.shows("move 1 of 3", "ada played 7♥ on d6")
        terminal.type(END, RIGHT)
        await terminal.shows("move 3 of 3", "Blue (ada) wins")
        terminal.type(LEFT)
        await terminal.shows("move 2 of 3")
        assert terminal.space("e6") == "2♥"
        terminal.type("q")
        assert await terminal.result() is None


async def test_a_replay_of_twelve_shows_every_hand_and_the_turning_points():
    names = [f"Wolfeschlegelstein{n:02}" for n in range(12)]
    session = FakeSession(12, names)
    while not session.open.game.result:
        session.advance()
    async with running(replay(session.audit, False)) as terminal:
        await terminal.shows(*names, "7♥ 2♠ J♦ J♠")
        terminal.type("n")
        await terminal.shows("A turning point")
