"""From the last move to the closing page and the replay, and every way out."""

import pytest
from msgspec.structs import replace

from p2p_sequence.bots.reasons import Reason
from p2p_sequence.bots.review import Opinion
from p2p_sequence.presenter import replay as replaying
from p2p_sequence.presenter.wording import review
from p2p_sequence.rules.moves import Move
from tests.console.screen.driver import (
    CTRL_C,
    END,
    ENTER,
    ESCAPE,
    INTERRUPTED,
    LEFT,
    RIGHT,
    TAB,
    YES,
    running,
)
from tests.presenter.evenings import HAND

ONE_SHORT = ("e6 f6 g6 h6", "b2 c2 d2 e2")


async def test_the_closing_page_and_a_rematch_with_a_running_score(at_table):
    async with at_table(chips=ONE_SHORT, hands={1: ["AH"]}) as (terminal, company):
        terminal.type("d6", ENTER)
        await terminal.shows("YOU WIN", "Blue (ada) wins")
        await company.ended()
        assert [terminal.space(f"{column}6") for column in "defgh"] == ["*●*"] * 5
        terminal.type("/gg, quick rematch?", ENTER)
        await terminal.shows("ada says: gg")
        terminal.type(ENTER)
        await terminal.shows("Waiting for bob to ask for a rematch")
        await company.others_ready()
        await terminal.shows("YOUR TURN")
        assert not company.mine.is_closed
        await company.advance("2S b1")
        await company.advance("AH f2")
        await terminal.shows("Green (bob) wins", "Games won", "1 ● ada", "1 ▲ bob")
        await company.ended()
        await terminal.quit()
        await terminal.result()
    assert "Green (bob) wins" in terminal.evening.parting.result()
    assert company.mine.is_closed


@pytest.mark.parametrize("size", [(80, 24), (110, 32), (160, 50)])
async def test_the_closing_page_has_the_score_and_chat_and_the_checks_behind_a_key(at_table, size):
    async with at_table(2, size, chips=ONE_SHORT) as (terminal, company):
        terminal.type("d6", ENTER)
        await terminal.shows("YOU WIN")
        await company.ended()
        terminal.type("gg", ENTER)
        await terminal.shows("0 ▲ bob", "ada says: gg")
        assert "checked" not in terminal.text
        terminal.type("?")
        await terminal.shows("signatures checked", "2 shuffles proved")


async def test_a_request_for_a_rematch_is_in_the_banner(at_table):
    async with at_table(guests=["W" * 20], chips=ONE_SHORT) as (terminal, company):
        terminal.type("d6", ENTER)
        await terminal.shows("YOU WIN")
        await company.ended()
        terminal.type("?")
        await terminal.shows("Moves, latest first", ".record")
        terminal.type(ENTER)
        await company.others_ready()
        await terminal.shows("YOU WIN", "Enter accept the rematch", f"{'W' * 20} wants")
        assert "Press Enter to accept the rematch." in terminal.lines[0]


@pytest.mark.parametrize("begun", [True, False])
async def test_leaving_a_rematch_is_unfinished_only_once_it_has_begun(at_table, begun):
    async with at_table(chips=ONE_SHORT) as (terminal, company):
        terminal.type("d6", ENTER)
        await terminal.shows("YOU WIN")
        await company.ended()
        await (company.others_ready() if begun else company.depart("bob"))
        terminal.type(ENTER)
        await terminal.shows("YOUR TURN" if begun else "Your table")
        assert begun or " 1 ada" in terminal.text
        await terminal.quit()
        await terminal.result()
    assert bool(terminal.evening.parting.unfinished) == begun


async def test_between_games_the_lobby_shows_who_is_ready_and_no_letter_is_needed(at_table):
    async with at_table(chips=ONE_SHORT) as (terminal, company):
        terminal.type("d6", ENTER)
        await terminal.shows("YOU WIN")
        await company.ended()
        terminal.type(ESCAPE)
        await terminal.choose("To the lobby")
        await company.others_ready()
        await terminal.shows("bob ready", "Press Enter to begin")
        terminal.type(ENTER)
        await terminal.shows("YOUR TURN")


async def test_with_a_bot_in_my_seat_keys_make_no_move_and_the_screen_leaves_by_itself(at_table):
    script = {"chips": ONE_SHORT, "dealer": 0, "hands": {1: ["AH"]}, "auto": "easy"}
    async with at_table(**script) as (terminal, company):
        terminal.type("b1", ENTER)
        await terminal.shows("A bot is playing your seat")
        assert "to play" not in terminal.text and "Move ▸" not in terminal.text
        terminal.type("/")
        await terminal.shows("Say")
        await company.advance("AH f2")
        await terminal.result()
    assert "Green (bob) wins" in terminal.evening.parting.result()
    assert company.played() == []
    assert "\a" not in terminal.written.getvalue()


async def test_ctrl_c_closes_the_session_and_gives_the_terminal_back(at_table):
    async with at_table() as (terminal, company):
        terminal.type(CTRL_C)
        assert await terminal.result() == INTERRUPTED
    assert company.mine.is_closed
    assert "\x1b[?1049l" in terminal.written.getvalue()


async def test_resigning_asks_first_and_leads_to_the_next_game(at_table):
    async with at_table() as (terminal, company):
        terminal.type(ESCAPE)
        await terminal.shows("Leave for now")
        terminal.type("r", ENTER, "d6", ENTER)
        await terminal.shows("You played")
        terminal.type("resign", ENTER, YES)
        await terminal.shows("Green", "rematch")
        assert not company.mine.is_closed


def replay_of(town, audit):
    return running(town.computer("replay", audit=audit))


@pytest.fixture
def opinions(monkeypatch):
    """What the bots think is tested with them, and takes long."""
    better = Opinion(Move.read("2S b1"), Reason("score"), cost=0.25, whole_hand=True)
    monkeypatch.setattr(replaying, "second_opinion", lambda decision: better)
    monkeypatch.setattr(replaying, "costliest", lambda decisions: {0: better})


async def test_a_replay_steps_both_ways_and_keeps_unshown_cards_unknown(town, at_table, opinions):
    async with at_table(chips=("f6 g6 h6", ""), hands={1: ["5H"]}, pile=["3C", "2H"]) as (
        _,
        company,
    ):
        for move in ("7H d6", "5H e5", "2H e6"):
            await company.advance(move)
        await company.ended()
    audit = company.mine.audit()
    frames = [replace(f, hands=(f.hands[0], ("KC", None))) for f in audit.frames]
    async with replay_of(town, replace(audit, frames=tuple(frames))) as terminal:
        await terminal.shows("move 0 of 3", "7♥ 2♠ J♦", "K♣ ??")
        terminal.type("!")
        await terminal.shows("advice to ada: Play 2♠ on b1")
        assert terminal.space("b1") == "[2♠]"
        terminal.type(LEFT, RIGHT)
        await terminal.shows("move 1 of 3", "ada played 7♥ on d6")
        terminal.type(END, RIGHT)
        await terminal.shows("move 3 of 3", "Blue (ada) wins", review.COSTLIEST(), "ada, move 1")
        terminal.type(LEFT)
        await terminal.shows("move 2 of 3")
        assert terminal.space("e6") == "2♥"
        terminal.type("q")
        assert await terminal.result() is None


@pytest.mark.parametrize("key", ["n", TAB])
async def test_a_replay_of_twelve_shows_every_hand_and_the_turning_points(town, key):
    names = [f"Wolfeschlegelstein{n:02}" for n in range(12)]
    evening, company = await town.begin("host", 12, name=names[0], guests=[], hand=HAND, target=1)
    for name in names[1:]:
        await evening.do("add_player", name)
    await evening.do("begin")
    await company.play_out()
    async with replay_of(town, evening.audit()) as terminal:
        await terminal.shows(*names, "7♥ 2♠ J♦ J♠")
        terminal.type(key)
        await terminal.shows("A turning point")
