"""Making moves by keys, mouse and typing."""

import pytest

from p2p_sequence.console.screen import move_entry
from p2p_sequence.console.screen.controls import Controls
from p2p_sequence.console.screen.toolkit.shell import Shell
from p2p_sequence.presenter.wording import refusals
from tests.console.screen.driver import DOWN, ENTER, ESCAPE, LEFT, RIGHT, TAB, UP, YES
from tests.presenter.evenings import HINTED


@pytest.mark.parametrize(
    ("keys", "move"),
    [
        ("7h d6", "7H d6"),
        ("D6", "7H d6"),
        ("play e10, T♦", "10D e10"),
        ("jd e5", "JD e5"),
        ("e5 jd", "JD e5"),
        ("j e5", "JD e5"),
        ("7h d7\x7f6", "7H d6"),
        (f"7h{ENTER}d6", "7H d6"),
        (f"q{TAB}", "QC a7"),
        (f"q{TAB}{TAB}", "QC d8"),
        (TAB, "7H i5"),
        (RIGHT + UP, "7H d6"),
        (RIGHT + ENTER + DOWN, "7H i5"),
        (LEFT + UP, "5C d4"),
        (UP + DOWN + LEFT, "7H d6"),
        (RIGHT * 3 + UP + RIGHT, "JD f5"),
        (UP + "j", "JD e5"),
        (UP + "J", "JD e5"),
        ("\x1bOwh d\x1bOv", "7H d6"),
        ("seven of hearts to d6.", "7H d6"),
    ],
)
async def test_keys_make_a_move(at_table, keys, move):
    async with at_table() as (terminal, company):
        await terminal.shows("YOUR TURN")
        terminal.type(keys, ENTER)
        await terminal.shows("Waiting for bob to move")
    assert company.played() == [move]


async def test_a_card_lights_its_spaces_and_only_a_second_click_plays(at_table):
    async with at_table() as (terminal, company):
        await terminal.shows("YOUR TURN")
        assert (terminal.space("d6"), terminal.space("e5")) == ("·7♥", "5♥")
        terminal.click_text("7♥", below=12)
        await terminal.shows("7♥ goes on i5 or d6")
        assert terminal.space("d6") == terminal.space("i5") == "[7♥]"
        terminal.click_space("d6")
        await terminal.shows("to play 7♥ on d6")
        assert company.played() == []
        terminal.click_space("d6")
        await terminal.shows("You played 7♥ on d6")
        assert terminal.space("d6") == "●"


async def test_a_space_never_spends_a_jack_unasked(at_table):
    async with at_table(chips=("", "f5")) as (terminal, company):
        await terminal.shows("YOUR TURN")
        for space, offer in (("e5", "use your J♦"), ("f5", "use your J♠")):
            terminal.click_space(space)
            terminal.click_space(space)
            terminal.type(ENTER)
            await terminal.shows(offer)
        assert company.played() == []
        terminal.type("j")
        await terminal.shows("spend J♠ to clear the chip on f5")
        terminal.click_space("f5")
        await terminal.shows("You removed the chip on f5")


async def test_a_wrong_move_is_explained_and_costs_nothing(at_table):
    async with at_table() as (terminal, company):
        for keys, reason in (
            ("", "Choose a move first"),
            ("e5", "e5 shows 5♥, which you don't hold"),
            ("zzz", "That is not a move"),
            ("7h", "7♥ on i5 or d6?"),
        ):
            terminal.type(keys, ENTER)
            await terminal.shows(reason, "YOUR TURN")
    assert company.played() == []


async def test_a_pasted_line_break_sends_nothing(at_table):
    async with at_table() as (terminal, company):
        terminal.type("\x1b[200~\ufeff7h d6\r\n\x1b[201~")
        await terminal.shows("to play 7♥ on d6")
    assert company.played() == []


async def test_a_move_aimed_out_of_turn_waits_for_enter_and_the_bell_rings_once_a_turn(at_table):
    async with at_table(hands={1: ["5H"]}) as (terminal, company):
        terminal.type("d6", ENTER, "b1", ENTER)
        await terminal.shows("You cannot move yet")
        await company.advance("5H e5")
        await terminal.shows("YOUR TURN", "bob played 5♥ on e5", "new")
        assert terminal.space("e5") == "(▲)"
        assert company.played() == ["7H d6"]
        assert terminal.written.getvalue().count("\a") == 2
        terminal.type(ENTER)
        await terminal.shows("You played 2♠ on b1")


async def test_a_dead_card_is_marked_and_swapped(at_table):
    async with at_table(chips=("d6", "i5")) as (terminal, _):
        await terminal.shows("A card is dead")
        assert terminal.lines[16].split() == ["dead", "wild", "clear"]
        terminal.type(RIGHT)
        await terminal.shows("swap 7♥ for a new card")
        terminal.type(ENTER)
        await terminal.shows("You exchanged the dead card 7♥", "YOUR TURN")
        assert terminal.written.getvalue().count("\a") == 1


@pytest.mark.slow
async def test_a_forced_pass(at_table):
    async with at_table(players=12, hand=("JS", "JH", "JS", "JH")) as (terminal, company):
        await terminal.shows("You have no move")
        terminal.type(RIGHT, RIGHT, ENTER)
        await terminal.shows("discarded J♥")
    assert company.played() == ["pass JH"]


@pytest.mark.parametrize("keys", ["!", f"hint{ENTER}"])
async def test_a_hint_aims_but_does_not_play(at_table, keys):
    async with at_table(**HINTED) as (terminal, company):
        terminal.type(keys)
        await terminal.shows("Everyone at the table is told")
        terminal.type(YES)
        await terminal.shows("Hint: Play 7♥ on i5. It completes a sequence.")
        assert terminal.space("i5") == ">7♥<"
        terminal.type(ESCAPE)
        await terminal.until(lambda: terminal.space("i5") == "[7♥]")
    assert company.played() == []


async def test_a_hint_from_the_menu_is_shown_and_enter_plays_it(at_table):
    async with at_table(**HINTED) as (terminal, company):
        terminal.type(ESCAPE)
        await terminal.choose("Hint")
        terminal.type(YES)
        await terminal.shows("Hint: Play 7♥ on i5", "Enter does it")
        terminal.type(ENTER)
        await terminal.shows("You played")
    assert company.played() == ["7H i5"]


async def test_a_late_hint_does_not_move_the_players_own_aim(town, at_table):
    async with at_table(**HINTED) as (terminal, company):
        thought = town.slow_hints()
        terminal.type("!", YES)
        await terminal.shows("Thinking")
        terminal.type("b1")
        await terminal.shows("to play 2♠ on b1")
        thought.set()
        terminal.type(ENTER)
        await terminal.shows("You played")
    assert company.played() == ["2S b1"]


async def test_enter_neither_loses_a_hint_nor_plays_it_unread(town, at_table, monkeypatch):
    monkeypatch.setattr(move_entry, "ENTER_PAUSE", 3600)
    async with at_table(**HINTED) as (terminal, company):
        thought = town.slow_hints()
        terminal.type("!", YES, ENTER)
        await terminal.shows("Thinking")
        thought.set()
        await terminal.shows("Hint: Play 7♥ on i5")
        terminal.type(ENTER, "/")
        await terminal.shows("Say")
        assert company.played() == []
        monkeypatch.setattr(move_entry, "ENTER_PAUSE", 0)
        terminal.type(ENTER, ENTER)
        await terminal.shows("You played 7♥ on i5")


async def test_a_hint_that_has_come_but_is_not_yet_painted_is_not_played(at_table):
    async with at_table(**HINTED) as (terminal, company):
        controls = Controls(Shell(ascii_only=False), terminal.evening)
        entry = move_entry.MoveEntry(controls)
        entry.ask_hint()
        for key in ("down", "enter"):
            controls.shell.dialog.press(key)
        await terminal.until(lambda: controls.model.hint.move)
        entry.press("enter", controls.model.view)
        assert company.played() == []


async def test_a_space_typed_backwards_is_asked_about_if_it_could_be_a_card(at_table):
    async with at_table() as (terminal, company):
        terminal.type("6d", ENTER)
        await terminal.shows("do you mean the space d6?", "Enter says yes")
        assert company.played() == []
        terminal.type(ENTER)
        await terminal.shows("You played 7♥ on d6")


async def test_at_a_table_without_hints_none_is_offered_and_asking_says_why(at_table):
    async with at_table(hints=False) as (terminal, _):
        assert "hint" not in terminal.lines[-1]
        terminal.type("!")
        await terminal.shows(refusals.NO_HINTS())
        terminal.type("d6", ENTER)
        await terminal.shows("You played")


async def test_keys_that_mean_nothing_do_nothing(at_table):
    async with at_table() as (terminal, company):
        terminal.type("d", "\x1b[13;2u", "\x1bl", "\x1b[1;3B", "6")
        await terminal.shows("to play 7♥ on d6")
        assert (company.played(), company.mine.is_closed) == ([], False)


async def test_a_long_paste_without_brackets_is_only_text(at_table):
    async with at_table() as (terminal, company):
        terminal.type(f"7h d6{ENTER}" * 17_000)
        await terminal.shows("Move ▸ 7h d6 7h d6")
        assert company.played() == []
