"""What the lobby says, and that words typed on any page command nothing grave."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from p2p_sequence.console.screen.app import show as play
from p2p_sequence.presenter.wording.phrases import describe_wins
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.events import LobbyView, Notice
from p2p_sequence.session.options import Options
from p2p_sequence.table.events import Player
from tests.console.screen.driver import DOWN, ENTER, ESCAPE, YES, running
from tests.console.screen.fakes import WORDS, FakeSession

ADA, DI, CY = Player("ada"), Player("Di"), Player("cy")
LOBBY = LobbyView(Settings.choose(4), (ADA, DI, None, None), 0, WORDS, ("192.0.2.7",), "red-fox")
FULL = replace(LOBBY, seats=(ADA, DI, CY, Player("ed")), waits_for_host=True)
TALK = ["/be right back", "be ready", "by", "xy", "next, bobby", "sorry", "question", "hang on"]


def at(session):
    return running(play(session, Options(Path("unused"), attended=True), False))


async def typed(terminal, *keys):
    """Returns once the keys have been taken, whether or not they changed the screen."""
    painted = terminal.session.app.render_counter
    terminal.type(*keys)
    await terminal.until(lambda: terminal.session.app.render_counter > painted)


@pytest.mark.parametrize("lobby", [LOBBY, FULL], ids=["open", "full"])
@pytest.mark.parametrize("words", TALK)
async def test_words_neither_fill_nor_begin_nor_remove_nor_leave(lobby, words):
    session = FakeSession(4, lobby=lobby)
    async with at(session) as terminal:
        await typed(terminal, words, ENTER)
        assert session.calls == []
        assert "Your table" in terminal.text
        assert not session.closed


async def test_a_line_begun_in_the_lobby_waits_for_the_game():
    session = FakeSession(4, lobby=LOBBY)
    async with at(session) as terminal:
        terminal.type("/be ", ENTER)
        await terminal.shows("Chat opens when the game starts", "Say ▸ be")
        session.seated = True
        session.tell(dealt=False, view=None, activity="shuffling")
        await terminal.shows("Shuffling", "Enter send")
        terminal.type("quick", ENTER)
        await terminal.shows("ada: be quick")


async def test_escape_closes_the_line_and_not_the_table():
    async with at(FakeSession(4, lobby=LOBBY)) as terminal:
        terminal.type("/")
        await terminal.shows("Chat opens")
        terminal.type(ESCAPE)
        await terminal.shows("b add bots")


@pytest.mark.parametrize("words", ["very sorry", "vy", f"resign{ENTER}sorry", "good luck!"])
async def test_words_at_the_table_neither_vote_nor_resign_nor_play(words):
    session = FakeSession()
    session.overrides = {"droppable": (1,)}
    async with at(session) as terminal:
        await typed(terminal, words)
        assert "Hint" not in terminal.text and "Thinking" not in terminal.text
        await typed(terminal, ENTER)
        assert (session.table.willing, session.played, session.closed) == ((), [], False)


async def test_words_on_the_closing_page_are_chat():
    async with at(FakeSession(chips=("e6 f6 g6 h6", ""))) as terminal:
        terminal.type("d6", ENTER)
        await terminal.shows("YOU WIN")
        terminal.type("great, wow, quick", ENTER)
        await terminal.shows("YOU WIN", "ada: great, wow, quick")


@pytest.mark.parametrize(("waits", "told"), [(False, "starts at once"), (True, "can still change")])
async def test_adding_bots_says_what_follows(waits, told):
    session = FakeSession(4, lobby=replace(LOBBY, waits_for_host=waits))
    async with at(session) as terminal:
        terminal.type("b")
        await terminal.shows("2 empty seats", told)
        terminal.type(YES)
        await terminal.until(lambda: session.calls == [("fill_with_bots",)])


@pytest.mark.parametrize(
    ("seats", "calls"), [((ADA, CY, DI, None), [("remove", 2)]), ((ADA, CY, None, None), [])]
)
async def test_a_removal_asks_first_and_falls_on_nobody_else(seats, calls):
    session = FakeSession(4, lobby=LOBBY)
    async with at(session) as terminal:
        terminal.type("x")
        await terminal.shows("Remove Di?", "Di cannot come back to this table")
        session.lobby = replace(LOBBY, seats=seats)
        terminal.type(YES)
        await terminal.until(lambda: "Remove Di?" not in terminal.text)
        assert session.calls == calls


async def test_a_swap_names_its_first_seat_and_refuses_two_empty_ones():
    session = FakeSession(4, lobby=LOBBY)
    async with at(session) as terminal:
        terminal.type("s")
        await terminal.shows("Swap Di with which seat?")
        terminal.type("s", DOWN, "s")
        await terminal.shows("Swap the empty Blue seat with which seat?")
        terminal.type(DOWN, ENTER)
        await terminal.shows("Both seats are empty")
        assert session.calls == []


@pytest.mark.parametrize("unnamed", [True, False])
async def test_the_fullest_lobby_has_room_for_the_words_and_their_advice(unnamed):
    words = ("hedgehog", "elephant", "squirrel", "umbrella", "hedgehog")
    addresses = ("192.0.2.7", "192.0.2.8")
    lobby = LobbyView(Settings.choose(12), (ADA, *[None] * 11), 0, words, addresses, "red-fox")
    session = FakeSession(12, lobby=replace(lobby, unnamed=unnamed))
    async with at(session) as terminal:
        session.tell(Notice("Di has another key. " * 7 + "Beware.", warning=True))
        await terminal.shows(f"Words to compare aloud: {', '.join(words)}", "Beware.")
        await terminal.shows("They change as the seats do", "leave and join again", "red-fox")
        assert ("--name NAME" in terminal.text) == unnamed


def test_a_name_that_ends_in_a_number_is_not_read_as_a_score():
    assert describe_wins(Counter({"root": 0, "root 2": 1})) == "Games won: 1 by root 2, 0 by root."
