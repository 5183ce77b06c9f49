"""What the lobby says, and that words typed on any page command nothing grave."""

import asyncio

import pytest

from p2p_sequence.console.screen.toolkit import shell
from p2p_sequence.presenter.viewer import OWNER
from tests.console.screen.driver import DELETE, DOWN, ENTER, ESCAPE, RIGHT, TAB, YES
from tests.presenter.evenings import NEARLY, until

TALK = ["/be right back", "skal vi begynne", "b", "xy", "takk", "question", " hei"]
LOCKED = {"code": "red-fox"}


def names(company):
    return [name or None for name in company.mine.seat_names]


async def test_the_host_arranges_the_lobby_and_sees_the_shuffle(town, in_lobby):
    # Ada has played with a cy before, and the one who comes tonight is another.
    earlier, company = await town.begin(guests=["cy"], **NEARLY)
    await company.play_out()
    await earlier.interrupt()
    script = {"guests": ["bob"], "bots": 1, "folder": earlier.folder, "machine": earlier.machine}
    async with in_lobby(**script, **LOCKED) as (terminal, company):
        await terminal.shows("192.0.2.7", "red-fox", "1 more player")
        terminal.type(RIGHT)
        await terminal.choose("Swap")
        await terminal.choose("the empty Blue seat")
        await terminal.until(lambda: names(company) == ["ada", None, "bob", "Dot"])
        terminal.type(DOWN, DELETE, YES)
        await terminal.until(lambda: names(company) == ["ada", None, None, "Dot"])
        cy = await company.arrive("cy")
        terminal.type(ENTER)
        await terminal.until(lambda: all(names(company)))
        await terminal.shows("Press Enter to begin", "cy has a different key")
        cy.go_offline_when(
            lambda: cy.stage(OWNER) == "shuffling" and cy.model(OWNER).progress >= 0.06
        )
        terminal.click_text("Enter begin")
        await terminal.shows("Shuffling", "Waiting for cy to shuffle")
        await terminal.shows(f"{company.mine.snapshot.progress:.0%}")


async def test_a_guest_changes_team_and_has_none_of_the_hosts_powers(in_lobby):
    async with in_lobby(command="join", guests=["bob"], table={"bots": 1}) as (terminal, company):
        await terminal.shows("bob's table", "bob's bot")
        await terminal.typed(DELETE, ENTER, TAB)
        assert names(company) == ["bob", None, "ada", "Dot"]
        await terminal.quit()
        await terminal.result()
    assert terminal.evening.parting.unfinished is None
    assert company.mine.is_closed


@pytest.mark.parametrize("guests", [["Di"], ["Di", "cy", "ed"]], ids=["open", "full"])
@pytest.mark.parametrize("words", TALK)
async def test_words_neither_fill_nor_begin_nor_remove_nor_leave(in_lobby, guests, words):
    async with in_lobby(guests=guests) as (terminal, company):
        before = company.mine.model(OWNER).table
        await terminal.shows("Your table")
        await terminal.typed(words, ENTER)
        assert company.mine.model(OWNER).table == before
        assert "Your table" in terminal.text and f"ada says: {words.strip('/ ')}" in terminal.text
        assert not company.mine.is_closed


async def test_the_lobby_has_chat_and_a_line_begun_there_goes_on_in_the_game(in_lobby):
    async with in_lobby() as (terminal, company):
        await company["bob"].do("say", "hello")
        terminal.type("hi all", ENTER, "/be ")
        await terminal.shows("bob says: hello", "ada says: hi all", "Say ▸ be")
        di = company["di"]
        di.go_offline_when(lambda: di.stage(OWNER) == "shuffling")
        await company.mine.do("begin")
        await terminal.shows("Shuffling", "Enter send")
        terminal.type("quick", ENTER)
        await terminal.shows("ada says: be quick")


async def test_a_line_typed_while_cut_off_is_sent_when_the_link_is_back(in_lobby):
    async with in_lobby(command="join", guests=["bob"]) as (terminal, company):
        company.mine.go_offline()
        await terminal.shows("Your seat is kept")
        terminal.type("/hello", ENTER)
        await terminal.shows("ada says: hello", "Your seat is kept")
        company.mine.go_online()
        assert await until(lambda: company["bob"].events("chat")) == [
            {"seat": 1, "name": "ada", "text": "hello"}
        ]


async def test_escape_closes_the_line_and_not_the_table(in_lobby):
    async with in_lobby(guests=["Di"]) as (terminal, _):
        terminal.type("/")
        await terminal.shows("Say ▸")
        terminal.type(ESCAPE)
        await terminal.shows("Enter add bots")


@pytest.mark.parametrize("words", ["very sorry", "vy", f"resign{ENTER}sorry", "good luck!"])
async def test_words_at_the_table_neither_vote_nor_resign_nor_play(at_table, words):
    async with at_table(3, dealer=0) as (terminal, company):
        await company.lose("bob")
        await terminal.shows("Press v")
        await terminal.typed(words)
        assert "Hint" not in terminal.text and "Thinking" not in terminal.text
        await terminal.typed(ENTER)
        assert (company.mine.snapshot.willing, company.played(), company.mine.is_closed) == (
            (),
            [],
            False,
        )


@pytest.mark.parametrize("words", ["well played", "quite a game", "rats"])
async def test_words_on_the_closing_page_are_chat(at_table, words):
    async with at_table(chips=("e6 f6 g6 h6", "")) as (terminal, company):
        terminal.type("d6", ENTER)
        await terminal.shows("YOU WIN")
        await company.ended()
        terminal.type(words, ENTER)
        await terminal.shows("YOU WIN", f"ada says: {words}", "Enter rematch")


async def test_a_doubled_enter_neither_begins_nor_asks_for_a_rematch(in_lobby, monkeypatch):
    monkeypatch.setattr(shell, "DOUBLE_PRESS", 0.4)
    async with in_lobby(2, guests=[], eager=False, chips=("e6 f6 g6 h6", "")) as (
        terminal,
        company,
    ):
        for keys in ((ENTER, ENTER), ("hello", ENTER, ENTER)):
            await terminal.typed(*keys)
            await asyncio.sleep(1)
            await terminal.shows("Bolt", "Press Enter to begin")
        terminal.type(ENTER)
        await terminal.shows("YOUR TURN")
        await terminal.typed("d6", ENTER)
        await terminal.typed(ENTER)
        await asyncio.sleep(5)
        assert "YOU WIN" in terminal.text and company.mine.stage(OWNER) == "closing"


async def test_a_double_click_does_not_answer_the_question_that_it_opens(in_lobby, monkeypatch):
    monkeypatch.setattr(shell, "DOUBLE_PRESS", 0.4)
    async with in_lobby(guests=["Di"]) as (terminal, company):
        await terminal.typed(DELETE)
        row = next(y for y, line in enumerate(terminal.lines) if "  Remove Di " in line)
        await terminal.typed(ESCAPE)
        await terminal.typed(RIGHT)
        terminal.click_text("Remove Di")
        await terminal.shows("Remove Di?")
        terminal.click(20, row)
        await asyncio.sleep(1)
        assert "Di" in names(company)
        terminal.click(20, row)
        await terminal.until(lambda: "Di" not in names(company))


async def test_two_people_at_one_keyboard_have_a_key_each_in_the_menu(at_table):
    async with at_table(guests=[], seats=2, reader="pipe") as (terminal, company):
        await terminal.from_the_menu("p")
        assert "1 Play for ada" in terminal.text and "2 Play for ada 2" in terminal.text
        await terminal.typed("2")
        assert [seat.kind for seat in company.mine.model(OWNER).table.seats] == ["keyboard", "bot"]


async def test_a_removal_asks_first_and_falls_on_nobody_else(in_lobby):
    async with in_lobby(guests=["Di", "cy"]) as (terminal, company):
        terminal.type(DELETE)
        await terminal.shows("Remove Di?", "Di cannot come back to this table")
        await company.mine.do("swap", "2", seat=1)
        terminal.type(YES)
        await terminal.until(lambda: names(company) == ["ada", "cy", None, None])
        terminal.type(DELETE)
        await terminal.shows("Remove cy?")
        await company.depart("cy")
        await company.arrive("ed")
        terminal.type(YES)
        await terminal.until(lambda: "Remove cy?" not in terminal.text)
        assert names(company) == ["ada", "ed", None, None]


@pytest.mark.parametrize("unnamed", [True, False])
async def test_the_fullest_lobby_has_room_for_the_code_the_chat_and_the_advice(in_lobby, unnamed):
    name = None if unnamed else "ada"
    async with in_lobby(12, guests=["Di"], name=name, **LOCKED) as (terminal, company):
        await company["Di"].do("say", "There is another key. " * 6 + "Beware.")
        await terminal.shows("Beware.", "red-fox")
        assert ("--name NAME" in terminal.text) == unnamed


async def test_somebody_who_is_away_is_shown_and_waited_for(in_lobby):
    async with in_lobby(guests=["bob", "cy", "di"]) as (terminal, company):
        company["di"].go_offline()
        await terminal.shows("di away", "Waiting for di to come back")


async def test_the_host_needs_no_letter_to_add_a_person_remove_another_and_change_the_table(
    in_lobby,
):
    async with in_lobby(guests=["bob"]) as (terminal, company):
        terminal.type(ESCAPE)
        await terminal.choose("Add a person at this keyboard")
        terminal.type("Жанна", ENTER)
        await terminal.shows("Жанна (here)")
        terminal.type(RIGHT)
        await terminal.choose("Remove bob")
        terminal.type(YES)
        await terminal.until(lambda: names(company) == ["ada", None, "Жанна", None])
        terminal.type(ESCAPE)
        await terminal.choose("Change the table")
        await terminal.shows("Enter apply")
        terminal.type(DOWN, RIGHT, ENTER)
        await terminal.shows("6 players in 2 teams")
        assert (
            company.mine.model(OWNER).table.description
            == "6 players in 2 teams, house rules, 2 sequences to win."
        )
