"""What the lobby says, and that words typed on any page command nothing grave."""

import pytest

from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.events import KeyChanged, Remarked
from p2p_sequence.session.options import Setup
from p2p_sequence.session.views import ComputerView, SeatView
from tests.console.screen.driver import DOWN, ENTER, ESCAPE, RIGHT, YES, at_table, in_lobby

TALK = ["/be right back", "be ready", "by", "xy", "next, bobby", "sorry", "question", "hang on"]
LOCKED = {"code": "red-fox"}


def names(session):
    return [seat and seat.name for seat in session.lobby.seats]


async def test_the_host_arranges_the_lobby_and_sees_the_shuffle():
    async with in_lobby(guests=["bob"], bots=1, options=LOCKED) as (terminal, session):
        session.lobby_overrides = {"words": ("otter", "maple", "violin")}
        session.tell()
        await terminal.shows("192.0.2.7", "red-fox", "otter, maple, violin", "1 more player")
        terminal.type(ENTER, "s", DOWN, ENTER)
        await terminal.until(lambda: names(session) == ["ada", None, "bob", "Bolt"])
        terminal.type("x", YES)
        await terminal.until(lambda: names(session) == ["ada", None, None, "Bolt"])
        session.arrive("cy")
        terminal.type("b", YES)
        await terminal.until(lambda: all(names(session)))
        session.tell(KeyChanged("bob"))
        await terminal.shows("Press Enter to begin", "bob has a different key")
        terminal.click_text("Enter begin")
        await terminal.until(lambda: session.table)
        session.tell(dealt=False, view=None, activity="shuffling", progress=0.25, awaited=(1,))
        await terminal.shows("25%", "Waiting for cy to shuffle")


async def test_a_guest_changes_team_and_has_none_of_the_hosts_powers():
    async with in_lobby(command="join", where="bob", guests=["bob"]) as (terminal, session):
        session.lobby_overrides = {"seats": (*session.lobby.seats[:3], SeatView("Bolt", "bot", 0))}
        session.tell()
        await terminal.shows("bob's table", "bob's bot")
        session.lobby_overrides = {}
        session.tell()
        await terminal.typed("bx", "\x15", ENTER, "T")
        assert names(session) == ["bob", None, "ada", None]
        terminal.type("Q", YES)
        await terminal.result()
    assert terminal.evening.parting.unfinished is None
    assert session.closed


@pytest.mark.parametrize("guests", [["Di"], ["Di", "cy", "ed"]], ids=["open", "full"])
@pytest.mark.parametrize("words", TALK)
async def test_words_neither_fill_nor_begin_nor_remove_nor_leave(guests, words):
    async with in_lobby(guests=guests) as (terminal, session):
        before = session.lobby
        await terminal.shows("Your table")
        await terminal.typed(words, ENTER)
        assert session.lobby == before
        assert "Your table" in terminal.text
        assert not session.closed


async def test_the_lobby_has_chat_and_a_line_begun_there_goes_on_in_the_game():
    async with in_lobby() as (terminal, session):
        session.tell(Remarked("bob", "hello", mine=False))
        terminal.type("hi all", ENTER, "/be ")
        await terminal.shows("bob says: hello", "ada says: hi all", "Say ▸ be")
        session.begin()
        session.tell(dealt=False, view=None, activity="shuffling")
        await terminal.shows("Shuffling", "Enter send")
        terminal.type("quick", ENTER)
        await terminal.shows("ada says: be quick")


async def test_a_line_typed_while_cut_off_is_kept_until_it_can_be_sent():
    async with in_lobby(command="join", where="bob", guests=["bob"]) as (terminal, session):
        session.lobby_overrides = {"connected": False}
        session.tell()
        terminal.type("/hello", ENTER)
        await terminal.shows("Nobody can hear you", "Say ▸ hello", "Your seat is kept")
        session.lobby_overrides = {}
        session.tell()
        terminal.type(ENTER)
        await terminal.shows("ada says: hello")


async def test_escape_closes_the_line_and_not_the_table():
    async with in_lobby(guests=["Di"]) as (terminal, _):
        terminal.type("/")
        await terminal.shows("Say ▸")
        terminal.type(ESCAPE)
        await terminal.shows("b add bots")


@pytest.mark.parametrize("words", ["very sorry", "vy", f"resign{ENTER}sorry", "good luck!"])
async def test_words_at_the_table_neither_vote_nor_resign_nor_play(words):
    async with at_table() as (terminal, session):
        session.tell(droppable=(1,))
        await terminal.shows("Press v")
        await terminal.typed(words)
        assert "Hint" not in terminal.text and "Thinking" not in terminal.text
        await terminal.typed(ENTER)
        assert (session.table.willing, session.played, session.closed) == ((), [], False)


async def test_words_on_the_closing_page_are_chat():
    async with at_table(chips=("e6 f6 g6 h6", "")) as (terminal, _):
        terminal.type("d6", ENTER)
        await terminal.shows("YOU WIN")
        terminal.type("great, wow, quick", ENTER)
        await terminal.shows("YOU WIN", "ada says: great, wow,", "quick")


@pytest.mark.parametrize(("players", "told"), [(3, "starts at once"), (4, "can still change")])
async def test_adding_bots_says_what_follows(players, told):
    async with in_lobby(players, guests=["Di"] * (players - 3)) as (terminal, session):
        terminal.type("b")
        await terminal.shows("2 empty seats", told)
        terminal.type(YES)
        await terminal.shows("Bolt", "Cog")
        assert (session.table is None) == (told == "can still change")


async def test_a_removal_asks_first_and_falls_on_nobody_else():
    async with in_lobby(guests=["Di", "cy"]) as (terminal, session):
        terminal.type("x")
        await terminal.shows("Remove Di?", "Di cannot come back to this table")
        session.swap_seats(1, 2)
        terminal.type(YES)
        await terminal.until(lambda: names(session) == ["ada", "cy", None, None])
        terminal.type("x")
        await terminal.shows("Remove cy?")
        session.depart("cy")
        session.arrive("ed")
        terminal.type(YES)
        await terminal.until(lambda: "Remove cy?" not in terminal.text)
        assert names(session) == ["ada", "ed", None, None]


async def test_a_swap_names_its_first_seat_and_refuses_two_empty_ones():
    async with in_lobby(guests=["Di"]) as (terminal, session):
        terminal.type("s")
        await terminal.shows("Swap Di with which seat?")
        terminal.type("s", DOWN, "s")
        await terminal.shows("Swap the empty Blue seat with which seat?")
        terminal.type(DOWN, ENTER)
        await terminal.shows("cannot be swapped")
        assert names(session) == ["ada", "Di", None, None]


@pytest.mark.parametrize("unnamed", [True, False])
async def test_the_fullest_lobby_has_room_for_the_words_and_their_advice(unnamed):
    words = ("hedgehog", "elephant", "squirrel", "umbrella", "hedgehog")
    async with in_lobby(12, guests=[], options=LOCKED) as (terminal, session):
        session.lobby_overrides = {"words": words, "unnamed": unnamed}
        session.tell(Remarked("Di", "There is another key. " * 6 + "Beware.", mine=False))
        await terminal.shows(f"Words to compare aloud: {', '.join(words)}", "Beware.")
        await terminal.shows("They change as the seats do", "leave and join again", "red-fox")
        assert ("--name NAME" in terminal.text) == unnamed


async def test_somebody_who_is_away_is_shown_and_waited_for():
    async with in_lobby(guests=["bob", "cy", "di"]) as (terminal, session):
        computers = [*session.lobby.computers[:3], ComputerView("di", away=True)]
        session.lobby_overrides = {"computers": tuple(computers)}
        session.tell()
        await terminal.shows("di away", "Waiting for di to come back")


async def test_the_host_needs_no_letter_to_add_a_person_remove_another_and_change_the_table():
    async with in_lobby(guests=["bob"]) as (terminal, session):
        terminal.type(ESCAPE)
        await terminal.choose("Add a person at this keyboard")
        terminal.type("Жанна", ENTER)
        await terminal.shows("Жанна (here)")
        terminal.type(RIGHT)
        await terminal.choose("Remove bob")
        terminal.type(YES)
        await terminal.until(lambda: names(session) == ["ada", None, "Жанна", None])
        terminal.type(ESCAPE)
        await terminal.choose("Change the table")
        await terminal.shows("Enter apply")
        terminal.type(DOWN, RIGHT, ENTER)
        await terminal.shows("6 players in 2 teams")
        assert session.setup == Setup(Settings.choose(6))
