from p2p_sequence.presenter.viewer import OWNER
from tests.console.screen.driver import ENTER, ESCAPE, running

F2 = "\x1bOQ"
MOUSE_ON, MOUSE_OFF = "\x1b[?1000h", "\x1b[?1000l"


def has_the_mouse(terminal):
    written = terminal.written.getvalue()
    return written.rfind(MOUSE_ON) > written.rfind(MOUSE_OFF)


async def test_one_key_shows_an_invitation_that_the_mouse_can_select(in_lobby):
    async with in_lobby(12, guests=[]) as (terminal, company):
        await terminal.shows("F2 internet")
        await terminal.typed(F2)
        [invitation] = company.mine.model(OWNER).far_away.lines
        await terminal.shows(invitation, "Anyone who has it")
        assert not has_the_mouse(terminal)
        await terminal.typed(ESCAPE)
        await terminal.shows(invitation, "empty seat")
        assert has_the_mouse(terminal)


async def test_a_message_that_is_pasted_into_the_menu_leads_to_its_table(town):
    invitation = (await town.host("bob", 4, internet=True)).events("listening")[0]["invitation"]
    ada = town.computer("menu", machine=town.world.lan.new_machine(home="ada's"))
    async with running(ada) as terminal:
        await terminal.typed(
            f"\x1b[200~Come and play! {invitation[:20]}\r{invitation[20:]}.\x1b[201~"
        )
        await terminal.typed(ENTER)
        await terminal.shows("bob's table")
