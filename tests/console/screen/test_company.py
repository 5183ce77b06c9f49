"""Other people: at my keyboard, on phones, slow, asleep or gone."""

import asyncio
import webbrowser

import pytest
import segno

from p2p_sequence.presenter.serving import CannotServe, Links
from p2p_sequence.presenter.viewer import OWNER, phone
from p2p_sequence.presenter.wording.phrases import with_glyphs
from tests.console.screen.driver import DOWN, ENTER, ESCAPE, RIGHT, running
from tests.presenter.evenings import settle, until
from tests.presenter.looking import seated_phone

JOIN = "http://192.168.100.200:8052/#j=" + "k" * 22
QR = tuple("".join(map(str, row)) for row in segno.make(JOIN, "l", micro=False).matrix)
MINE = "http://192.0.2.7:8052/#owners-secret"
PAT = phone("pat")


class Pages:
    """Stands in for the server."""

    @property
    def kept(self):
        return {}

    def links(self, address):
        return Links(JOIN, "http://192.0.2.7:8052/board", "192.0.2.7:8052", "426 227", QR, False)

    def owner_link(self, address):
        return MINE

    async def close(self):
        pass


async def serve(evening, kept):
    return Pages()


def modules_shown(terminal):
    """The rows of whatever is drawn on white, read back from the half blocks."""
    screen, rows = terminal.app.renderer.last_rendered_screen.data_buffer, []
    for y in range(terminal.size.rows):
        cells = [screen[y][x] for x in range(terminal.size.columns)]
        if line := [cell.char for cell in cells if "class:qr" in cell.style]:
            rows += ["".join("01"[char in dark] for char in line) for dark in ("▀█", "▄█")]
    return rows


def with_its_border(rows):
    light = "0" * (len(rows) + 8)
    return [*[light] * 4, *(f"0000{row}0000" for row in rows), *[light] * 5]


@pytest.mark.parametrize(
    ("command", "sign"), [("menu", "Host a table"), ("host", "empty seat"), ("solo", "Pile")]
)
async def test_one_key_shows_a_whole_qr_code_on_the_smallest_screen(town, command, sign):
    async with running(town.computer(command, serve=serve)) as terminal:
        await terminal.shows(sign)
        for _ in ("starts serving", "is only shown"):
            terminal.type("+")
            await terminal.shows("Scan it", "192.0.2.7:8052", "426 227")
            assert modules_shown(terminal) == with_its_border(QR)
            look = terminal.app.style.get_attrs_for_style_str("class:qr")
            assert (look.reverse, look.color, look.bgcolor) == (True, "ffffff", "000000")
            terminal.type(ESCAPE)
            await terminal.shows(sign)
        await terminal.typed("+")
        terminal.type("?")
        await terminal.shows("knows the hands")
    assert "owners-secret" not in terminal.written.getvalue()


async def test_the_qr_code_shows_who_has_come_and_makes_way_for_the_game(in_lobby):
    async with in_lobby(3, guests=[], web=True, serve=serve) as (terminal, company):
        await terminal.shows("Scan it", "Waiting for 2 more")
        terminal.evening.act(PAT, "sit", value="Pat")
        await terminal.shows("At the table: ada, Pat")
        await company.arrive("bob")
        await terminal.shows("YOUR TURN", "Pile", "phone, via you")


async def test_one_who_comes_to_watch_a_game_is_shown_the_qr_code(town):
    bob, _ = await town.begin(name="bob", guests=["cy"])
    evening = town.computer("watch", where=bob.address, web=True, serve=serve)
    async with running(evening) as terminal:
        await terminal.shows("Scan it", "Waiting for bob to move")
        terminal.type(ESCAPE)
        await terminal.shows("You are watching")


async def test_a_wide_lobby_keeps_the_qr_code_beside_the_seats(in_lobby):
    async with in_lobby(4, (160, 50), guests=[], web=True, serve=serve) as (terminal, _):
        await terminal.choose("Back")
        await terminal.shows("empty seat", "426 227")
        assert modules_shown(terminal) == with_its_border(QR)


async def test_in_ascii_a_small_window_gets_the_link_instead(in_lobby):
    async with in_lobby(2, (80, 24), True, guests=[], web=True, serve=serve) as (terminal, _):
        await terminal.shows("needs a window of", JOIN, "426 227")
        terminal.resize(160, 50)
        await terminal.shows("Scan it")
    assert terminal.written.getvalue().isascii()


@pytest.mark.parametrize("opens", [True, False])
async def test_my_own_link_is_shown_only_if_no_browser_takes_it(in_lobby, monkeypatch, opens):
    opened = []
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(webbrowser, "open", lambda link: opened.append(link) or opens)
    async with in_lobby(guests=[], web=True, serve=serve) as (terminal, _):
        await terminal.choose("Play my seat in a browser")
        await terminal.until(lambda: opened == [MINE])
        await terminal.typed(DOWN)
        await terminal.until(lambda: ("owners-secret" in terminal.text) != opens)


async def test_pages_that_cannot_be_served_are_explained_in_the_menu(town):
    async def refuse(evening, kept):
        raise CannotServe(8052, 13, "Permission denied")

    async with running(town.computer("menu", serve=refuse)) as terminal:
        await terminal.choose("Invite phones")
        await terminal.shows("8052", "Host a table")


@pytest.mark.parametrize(("answer", "player"), [("Let Pat have it", "Pat"), ("Refuse", "Bolt")])
async def test_a_phone_that_asks_for_a_seat_takes_no_keys_until_i_answer(at_table, answer, player):
    async with at_table(command="solo") as (terminal, company):
        terminal.type("d")
        subject = terminal.evening.model(PAT).action("take_seat", 1).subject
        terminal.evening.act(PAT, "take_seat", subject, "Pat")
        await terminal.shows("Esc to answer: Pat")
        terminal.type("6", ENTER)
        await terminal.shows("You played 7♥ on d6")
        terminal.type(ESCAPE)
        await terminal.choose(answer)
        await terminal.shows("Esc menu")
        assert company.mine.seat_names[1] == player


async def test_at_a_shared_keyboard_a_hand_is_covered_until_its_player_asks(town):
    evening, _ = await town.prepare("solo", seats=2, hand=("7H", "2S"))
    async with running(evening) as terminal:
        await terminal.shows("person 2")
        terminal.type("bea", ENTER)
        await terminal.shows("YOUR TURN, ada", "Pass the keyboard to ada", "▒▒▒")
        assert (terminal.space("d6"), terminal.lines[14].count("♥")) == ("7♥", 0)
        terminal.type(ENTER)
        await terminal.until(lambda: terminal.space("d6") == "·7♥")
        # A doubled Enter makes the move, and shows nobody the next hand.
        terminal.type("d6", ENTER, ENTER)
        await terminal.shows("YOUR TURN, bea", "bea is ▲ Green", "ada played 7♥ on d6", "▒▒▒")
        assert (terminal.space("d6"), terminal.space("b1")) == ("(●)", "2♠")
        assert "·" not in "".join(line[:52] for line in terminal.lines[:12])
        terminal.click_text("▒")
        await terminal.shows(with_glyphs(evening.hand(1)[0]), "Move ▸")
        assert "▒" not in terminal.text


async def test_a_bot_plays_for_me_until_i_press_enter(at_table):
    async with at_table() as (terminal, company):
        terminal.type(ESCAPE)
        await terminal.choose("Play for me")
        await terminal.shows("A bot is playing your seat", "bot for you")
        assert company.mine.model(OWNER).me.bot_plays
        terminal.type(ENTER)
        await terminal.shows("YOUR TURN")
        assert not company.mine.model(OWNER).me.bot_plays


async def test_the_clock_counts_down_by_itself_and_warns(at_table):
    async with at_table(clock=65) as (terminal, _):
        await terminal.until(lambda: " 1:" in terminal.lines[0])
        first = terminal.lines[0]
        await terminal.until(lambda: terminal.lines[0] != first)
        assert "time is up" not in terminal.text
        await asyncio.sleep(terminal.evening.model(OWNER).clock.left - 9)
        await terminal.shows(" 0:0", "When the time is up")


async def test_a_warning_to_move_is_not_hidden_by_the_aim(at_table):
    async with at_table() as (terminal, company):
        terminal.type("d6")
        await terminal.shows("to play 7♥")
        await company["bob"].do("vote")
        await terminal.shows("Unless you move in time", " 0:", "to play 7♥")


async def test_a_nudge_goes_out_and_one_that_comes_rings_the_bell(at_table):
    async with at_table(dealer=0) as (terminal, company):
        terminal.type("nudge", ENTER)
        await terminal.shows("ada nudges bob")
        await company.advance()
        await terminal.shows("YOUR TURN")
        rung = terminal.written.getvalue().count("\a")
        await company["bob"].do("nudge")
        await terminal.shows("bob nudges you")
        assert terminal.written.getvalue().count("\a") == rung + 1


async def test_a_paused_game_says_so_and_that_a_vote_is_possible(at_table):
    async with at_table(dealer=0) as (terminal, company):
        await company.depart("bob")
        await until(lambda: company.mine.snapshot.droppable)
        await settle()
        await terminal.shows("The game is paused. Waiting for bob.")
        await terminal.shows("It goes on by itself", "Press v to vote")


async def test_undo_takes_my_chip_off_the_board(at_table):
    async with at_table(command="solo") as (terminal, _):
        terminal.type("d6", ENTER)
        await terminal.shows("Discards 2")
        terminal.type(ESCAPE)
        await terminal.choose("Undo")
        await terminal.shows("Discards 0")
        assert terminal.space("d6") == "·7♥"


async def test_a_chosen_card_is_let_go_when_another_takes_its_place(at_table):
    async with at_table(command="solo") as (terminal, company):
        terminal.type("d6", ENTER)
        await terminal.shows("Discards 2", "YOUR TURN")
        terminal.type(RIGHT)
        await terminal.shows("press ↑ to aim")
        await company.mine.do("undo")
        await terminal.shows("Discards 0")
        assert "press ↑ to aim" not in terminal.text


async def test_a_watcher_who_begins_to_chat_is_told_why_nobody_would_hear(town):
    bob, _ = await town.begin(name="bob", guests=["cy"])
    async with running(town.computer("watch", where=bob.address)) as terminal:
        await terminal.shows("You are watching")
        terminal.type("/")
        await terminal.shows("once the host has let them in")


async def test_the_panel_says_which_computer_holds_a_seat_and_who_watches(in_lobby):
    async with in_lobby(guests=["Wolfeschlegel"]) as (terminal, company):
        guest = company["Wolfeschlegel"]
        _, di = [await seated_phone(guest, name) for name in ("cy", "di")]
        await company.mine.do("begin")
        await guest.do("give_up_seat", viewer=di)
        await company.arrive("zed", "watch")
        await terminal.shows("Watching: zed", "phone, via Wolfe", "Wolfeschlegel's bot")


async def test_so_does_a_panel_that_twelve_seats_fill(in_lobby):
    async with in_lobby(12, guests=["bob"], bots=9) as (terminal, company):
        await seated_phone(company["bob"], "Pat")
        await company.mine.do("begin")
        await terminal.shows("Turns go down", "Pat @bob")
