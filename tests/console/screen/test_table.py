"""What the table shows, at every size and in every kind of terminal."""

import re

import pytest

from p2p_sequence.console.columns import columns
from p2p_sequence.console.screen.layout import Layout
from p2p_sequence.console.screen.toolkit.canvas import Area, wrapped
from tests.console.screen.driver import ENTER, ESCAPE, TAB, YES

LONG_NAMES = [f"Wolfeschlegelstein{n:02}" for n in range(11)] + ["山田太郎山田太郎山田"]


def named(names):
    return {"name": names[0], "guests": names[1:]}


@pytest.mark.slow
async def test_twelve_long_names_and_their_last_moves_fit_the_smallest_screen(at_table):
    async with at_table(12, **named(LONG_NAMES)) as (terminal, company):
        await terminal.shows("cut the lowest card (2♣)")
        for _ in LONG_NAMES:
            await company.advance()
        await terminal.shows("Discards 12", f"Pile {company.mine.snapshot.game.pile}", "YOUR TURN")
        for name, move in zip(LONG_NAMES, company.moves, strict=True):
            space = move.split()[1]
            assert any(re.search(f"{name}[ ×]+{space}$", line) for line in terminal.lines), name
        assert all(columns(line) == 80 for line in terminal.lines)


def test_the_parts_never_overlap_or_leave_the_screen():
    for width in range(80, 260, 3):
        for height in range(24, 70):
            layout = Layout.fitting(width, height)
            screen = Area(0, 0, width, height - 1)
            assert layout.board.x >= 0
            assert layout.board.right < layout.panel.x
            assert layout.panel.width >= 27
            assert layout.panel.right <= screen.right
            assert layout.board.bottom <= layout.hand.y
            assert layout.hand.bottom <= layout.footer.y
            assert layout.footer.bottom == screen.bottom


async def test_a_resize_keeps_the_aim_and_a_small_window_takes_no_move(at_table):
    async with at_table(6) as (terminal, company):
        terminal.type("d6")
        await terminal.shows("to play 7♥ on d6")
        terminal.resize(60, 20)
        await terminal.shows("too small: 60x20", "80x24")
        terminal.type(ENTER, "\x0c")
        await terminal.until(lambda: terminal.written.getvalue().count("small:") > 1)
        terminal.resize(160, 50)
        await terminal.shows("to play 7♥ on d6", "▂▂▂")
        assert company.played() == []
        terminal.click_space("d6")
        await terminal.shows("You played 7♥ on d6")


@pytest.mark.parametrize(("rules", "side"), [("house", 1), ("official", -1)])
async def test_the_next_player_sits_on_the_side_that_play_passes_to(at_table, rules, side):
    async with at_table(4, (160, 50), rules=rules) as (terminal, _):
        await terminal.shows("● you")
        me, bob = ([line for line in terminal.lines if n in line][-1] for n in ("● you", "▲ bob"))
        assert (bob.index("▲ bob") - me.index("● you")) * side > 0


@pytest.mark.parametrize("size", [(80, 24), (160, 50)])
async def test_ascii_is_nothing_but_ascii(at_table, size):
    script = {**named(["Zoë", "山田", "x" * 20]), "chips": ("b2 c2 d2 e2 f2", "b3", "b4")}
    async with at_table(3, size, True, **script) as (terminal, _):
        terminal.type(TAB)
        await terminal.shows("Zoe", "to play 7H on i5")
        assert "O" in terminal.space("b2") and "=" in terminal.space("b2")
        assert "X" in terminal.space("b3") and "#" in terminal.space("b4")
        terminal.type("?")
        await terminal.shows("Two-eyed jacks (JD, JC)")
    assert terminal.written.getvalue().isascii()


@pytest.mark.parametrize("no_color", [True, False])
async def test_no_color_is_honoured(at_table, monkeypatch, no_color):
    monkeypatch.setenv("NO_COLOR", "1" * no_color)
    async with at_table() as (terminal, _):
        await terminal.shows("YOUR TURN")
    assert (re.search(r"\x1b\[[0-9;]*[34]8;5;", terminal.written.getvalue()) is None) == no_color


async def test_chat_goes_both_ways_and_stays_text(at_table):
    async with at_table() as (terminal, company):
        terminal.type("/d6? good luck!", ENTER)
        await terminal.shows("ada says: d6? good luck!")
        await company["bob"].say_unchecked("\x1b[2J<b>\u202e你好")
        await terminal.shows("bob says: ?[2J<b>?你好")
        terminal.type("/\x1b[200~", "สวัสดี\u200bครับ\u200f!", "\x1b[201~", ENTER)
        await terminal.shows("ada says: สวัสดีครับ!")
        terminal.type("/\x1b[200~", "x" * 201, "\x1b[201~", ENTER)
        await terminal.shows("at most 200 characters", "x" * 51)
    assert company.played() == []


@pytest.mark.parametrize("size", [(80, 24), (110, 32)])
async def test_a_key_shows_the_cards_under_the_chips(at_table, size):
    async with at_table(2, size, chips=("d6", "e10")) as (terminal, _):
        assert "7♥" not in terminal.space("d6") and "* under chips" in terminal.lines[-1]
        terminal.type("*")
        await terminal.until(lambda: "●7♥" in terminal.space("d6"))
        assert "▲10♦" in terminal.space("e10")
        terminal.type("*")
        await terminal.until(lambda: "7♥" not in terminal.space("d6"))


async def test_chat_does_not_push_the_words_to_compare_off_the_screen(at_table):
    async with at_table() as (terminal, company):
        for number in range(5):
            await company["bob"].do("say", f"hello {number}")
        await terminal.shows("hello 4", "Words to compare", company.mine.snapshot.words[-1])


def test_wrapping_counts_columns():
    assert wrapped("ab 山田太郎山田 c", 5) == ["ab", "山田", "太郎", "山田", "c"]


async def test_help_and_discards_open_and_close(at_table):
    async with at_table(rules="official") as (terminal, company):
        terminal.type("d6", ENTER)
        await terminal.shows("Discards 1")
        terminal.click_text("? help")
        await terminal.shows("first team to make 2 sequences", "Mouse")
        terminal.type(" ")
        await terminal.shows(", ".join(company.mine.snapshot.words), "The cut: ada K♥, bob 2♣")
        terminal.type(ESCAPE)
        await terminal.shows("Discards 1")
        terminal.click_text("Discards 1")
        await terminal.shows("♥   ·   ·   ·   ·   ·   1")


async def test_being_cut_off_and_voting_to_go_on(at_table):
    async with at_table(3) as (terminal, company):
        for name in ("bob", "cy"):
            await company[name].crash()
        await terminal.shows("You are cut off", "It is your turn")
        terminal.type("d6", ENTER)
        await terminal.shows("You played 7♥")
        await terminal.shows("You are cut off", "bob and cy", "Press v")
        company.add(company["cy"].again().start())
        await terminal.shows("bob, who cannot be reached", "Press v", "away")
        terminal.type("v")
        await terminal.shows("Keep waiting")
        assert company.mine.snapshot.willing == ()
        terminal.type(YES)
        await terminal.shows("1 of 2 agree")
        await terminal.from_the_menu("v")
        await terminal.shows("Press v to vote")
        assert company.mine.snapshot.willing == ()


async def test_i_am_told_when_the_turn_is_an_absent_teammates(at_table):
    async with at_table(4, stand_ins=False, dealer=1) as (terminal, company):
        await company["cy"].do("resign")
        await terminal.shows("YOUR TURN, in place of cy")


@pytest.mark.parametrize(
    ("players", "missing", "offer", "consequence"),
    [
        (2, (1,), "claim the win by forfeit", ["Claim the win?", "kept as a claim"]),
        (4, (1, 3), "claim the win by forfeit", ["Claim the win?", "If everyone else agrees"]),
        (
            3,
            (1,),
            "go on without them",
            ["Go on?", "leaves bob out", "Their cards", "Green is out"],
        ),
        (4, (1,), "go on without them", ["Go on?", "leaves bob out", "Their cards", "teammate"]),
    ],
)
async def test_the_vote_says_what_it_would_do(at_table, players, missing, offer, consequence):
    async with at_table(players, stand_ins=False, dealer=0) as (terminal, company):
        await company.lose(*(company.mine.seat_names[seat] for seat in missing))
        await terminal.shows(offer, "Press v")
        terminal.type("v")
        await terminal.shows(*consequence)


async def test_resigning_says_that_the_cards_are_mine(at_table):
    async with at_table(4) as (terminal, _):
        terminal.type("resign", ENTER)
        await terminal.shows("It is a loss.", "next game. Your ", "cards go back")


async def test_the_order_of_play_and_the_way_to_swap_a_dead_card_are_told(at_table):
    async with at_table(3) as (terminal, _):
        await terminal.shows("Turns go down this list")
        terminal.type("?")
        await terminal.shows(
            "swap one each turn", "Choose a dead card and press Enter", "nine as two"
        )
