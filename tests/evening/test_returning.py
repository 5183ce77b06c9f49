"""After kill -9 at any moment, `resume` brings the whole evening back."""

import asyncio
import secrets

import pytest

from p2p_sequence.presenter.serving import Links
from p2p_sequence.presenter.viewer import OWNER, OWNER_IN_LINES, phone
from p2p_sequence.storage.causes import Damaged, NoSuchGame
from tests.presenter.evenings import NEARLY, settle, until

GRACE, HEDY, IDA = map(phone, "ghi")


class Pages:
    """In place of the web server: it has a token, which is new unless one was kept."""

    def __init__(self, kept):
        self.kept = {"token": kept.get("token") or secrets.token_bytes(4).hex()}

    def links(self, address):
        return Links(self.kept["token"], "", address, "", (), False)

    def owner_link(self, address):
        return ""

    async def close(self):
        pass


async def serve(evening, kept):
    return Pages(kept)


async def sit(computer, viewer, name):
    computer.attach(viewer, lambda: None)
    await computer.do("sit", name, viewer=viewer)


async def resumed(computer, command="resume", **asked):
    await computer.crash()
    await asyncio.sleep(5)
    again = computer.again(command, serve=serve, **asked).start()
    await until(lambda: again.stage(OWNER) != "connecting" or again.has_ended)
    await asyncio.sleep(5)
    return again


def link(computer):
    return computer.model(OWNER).invitation.join


def chat(computer):
    return [each.text for each in computer.model(OWNER).feed if each.kind == "chat"]


def told(computer, kind):
    return [each.text for each in computer.news(OWNER_IN_LINES) if each.kind == kind]


async def change_table(computer, **fields):
    await computer.do("change_table")
    for name, value in fields.items():
        computer.act(OWNER, "set", name, value)
    await computer.do("start")


async def test_a_first_lobby_comes_back_with_its_phones_links_port_code_and_chat(town):
    ada, company = await town.begin("host", 6, guests=["bob"], serve=serve, web=True, code="")
    await sit(ada, GRACE, "Grace")
    await sit(ada, HEDY, "Hedy")
    await company["bob"].do("say", "hello")
    await ada.do("say", "welcome")
    before = link(ada), ada.address, ada.code, ada.seat_names

    ada = await resumed(ada)

    assert (link(ada), ada.address, ada.code, ada.seat_names) == before
    assert (ada.model(GRACE).me.name, ada.model(HEDY).me.name) == ("Grace", "Hedy")
    assert chat(ada) == chat(company["bob"]) == ["bob says: hello", "ada says: welcome"]
    await ada.do("bots")
    await ada.do("begin")
    await company["bob"].reaches("game")


async def test_a_first_lobby_comes_before_an_older_unfinished_game(town):
    solo, _ = await town.begin("solo")
    await solo.interrupt()
    ada = solo.again("host", players=4, serve=serve, web=True).start()
    await sit(ada, GRACE, "Grace")
    assert (await resumed(ada)).seat_names == ["ada", "", "Grace", ""]


@pytest.mark.parametrize("command", ["join", "watch"])
async def test_a_guests_first_lobby_comes_back_with_its_phones_in_their_seats(town, command):
    ada, company = await town.begin(command, 6, guests=["bob"], serve=serve, web=True)
    await sit(ada, GRACE, "Grace")
    await ada.do("team", viewer=GRACE)
    await company.arrive("cy")
    before = link(ada), ada.seat_names

    ada = await resumed(ada)

    assert (link(ada), ada.seat_names) == before
    assert ada.model(GRACE).me.name == "Grace"
    assert [seat.state for seat in company["bob"].model(OWNER).table.seats] == [""] * 6


async def test_changes_after_a_game_come_back_and_so_does_a_removal(town):
    ada, company = await town.begin("host", 6, guests=[], bots=4, serve=serve, web=True, target=1)
    await sit(ada, GRACE, "Grace")
    await ada.do("begin")
    await company.play_out()
    await ada.do("lobby")
    await change_table(ada, players="9/3", rules="official", clock="30")
    await sit(ada, HEDY, "Hedy")
    await sit(ada, IDA, "Ida")
    await ada.do("remove", seat=ada.seat_names.index("Grace"))
    before = ada.model(OWNER).table

    ada = await resumed(ada)
    await ada.do("lobby")

    table = ada.model(OWNER).table
    assert "9 players" in table.description
    assert (table.description, table.notes) == (before.description, before.notes)
    assert (table.score, ada.seat_names) == (before.score, [seat.name for seat in before.seats])
    await sit(ada, GRACE, "Grace")
    assert "Grace" not in ada.seat_names
    assert "whose phone you removed" in ada.model(OWNER).prompts[0].text


async def test_a_computer_that_was_removed_stays_out_after_a_crash(town):
    ada, company = await town.begin("host", 4, guests=["bob", "cy"])
    await ada.do("remove", seat=1)
    ada = await resumed(ada)
    bob = company["bob"].again("join", where=ada.address).start()
    await until(lambda: bob.has_ended)
    assert bob.task.exception().reason == "removed"


async def test_chat_from_a_game_comes_back_once(town):
    ada, company = await town.begin()
    await company["bob"].do("say", "your move")
    ada = await resumed(ada)
    await company["bob"].do("say", "your move")
    assert chat(ada) == ["bob says: your move"] * 2


async def test_returning_to_a_game_from_a_search_takes_up_the_saved_links(town):
    ada, _ = await town.begin("join", serve=serve, web=True)
    before = link(ada)
    ada = await resumed(ada, "join", web=True)
    assert link(ada) != before
    assert ada.model(OWNER).action("table").label == "Return to your game"
    await ada.do("table")
    await ada.reaches("game")
    assert link(ada) == before


@pytest.mark.parametrize("guests", [["bob"], ["bob", "cy"]], ids=["lobby", "game"])
async def test_hosting_again_after_a_crash_offers_the_saved_table(town, guests):
    ada, _ = await town.begin("host", 3, guests=guests, serve=serve, web=True)
    before = ada.stage(OWNER), link(ada), ada.seat_names
    ada = await resumed(ada, "host", players=3, web=True)
    assert " bob" in ada.model(OWNER).guidance.text
    await ada.do("answer", "return")
    assert (ada.stage(OWNER), link(ada), ada.seat_names) == before


async def test_the_offer_can_be_declined_and_a_pipe_is_only_warned(town):
    ada, _ = await town.begin()
    ada = await resumed(ada, "host", players=4)
    await ada.do("answer", "new")
    assert ada.seat_names == ["ada", "", "", ""]
    await ada.interrupt()
    piped = ada.again("host", reader="pipe").start()
    await piped.reaches("lobby")
    assert "resume" in told(piped, "warning")[0]


async def test_a_first_lobby_that_was_left_on_purpose_is_forgotten(town):
    ada, _ = await town.begin("host", 4, guests=["bob"])
    await ada.interrupt()
    with pytest.raises(NoSuchGame):
        await ada.again().run()
    assert list((ada.folder / "evenings").glob("table-*")) == []


async def test_the_menu_offers_a_saved_lobby(town):
    ada, _ = await town.begin("host", 4, guests=["bob"])
    ada = await resumed(ada, "menu")
    [option] = ada.model(OWNER).action("resume").options
    assert option.label.endswith("as ada, with bob: in the lobby")
    await ada.do("resume", option.value)
    assert ada.seat_names == ["ada", "bob", "", ""]


async def test_a_damaged_evening_is_reported_and_never_costs_its_game(town):
    in_lobby, _ = await town.begin("host", 4, guests=["bob"])
    in_game, _ = await town.begin()
    for computer in (in_lobby, in_game):
        await computer.crash()
        [path] = (computer.folder / "evenings").glob("*.evening")
        path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(Damaged):
        await in_lobby.again().run()
    again = in_game.again().start()
    await again.do("move", str(in_game.snapshot.view.legal[0]))
    assert len(again.events("move")) == 1


async def test_when_the_host_goes_nobody_gets_another_partner(town):
    ada, company = await town.begin("host", 4, target=1)
    await ada.do("begin")
    await company.play_out()
    await ada.do("leave")
    for name in ("bob", "cy", "di"):
        await company[name].do("lobby")
        assert company[name].seat_names == ["bob", "cy", "di", ""]
    assert told(company["di"], "host")[0].endswith("The teams are the same, in other colours.")


async def test_a_host_that_crashes_between_games_finds_its_seat_and_its_changes_kept(town):
    ada, company = await town.begin("host", 3, target=1)
    await company.play_out()
    await ada.do("lobby")
    await change_table(ada, rules="official")
    ada = await resumed(ada)
    for computer in (ada, *company.others.values()):
        await computer.do("lobby")
        assert computer.seat_names == ["bob", "cy", "ada"]
        assert "official" in computer.model(OWNER).table.description


async def test_a_watcher_gets_the_claim_that_ends_a_game_whose_host_has_gone(town):
    ada, company = await town.begin()
    wendy = await company.arrive("wendy", "watch")
    await ada.crash()
    wendy.go_offline()
    await company["bob"].do("vote")
    await company["bob"].reaches("closing")
    await asyncio.sleep(20)
    wendy.go_online()
    await until(lambda: wendy.events("end"))
    assert (wendy.events("end")[0]["claimed_by"], told(wendy, "reopened")) == ([1], [])


async def test_a_watcher_gets_the_ending_from_a_host_whose_address_has_changed(town):
    ada, company = await town.begin(**NEARLY, discovery=False)
    wendy = await company.arrive("wendy", "watch", discovery=False)
    ada.machine.address = "192.0.2.200"
    await asyncio.sleep(1)
    await ada.do("move", "e1")
    await until(lambda: wendy.events("end"))
    assert (wendy.events("end")[0]["winner"], len(wendy.events("move"))) == (0, 1)


@pytest.mark.parametrize("code", [None, "sesame"])
async def test_watching_at_a_guests_address_leads_to_the_game(town, code):
    _, company = await town.begin(code=code, discovery=False)
    wendy = await company.arrive("wendy", "watch", where=company["bob"].address, discovery=False)
    assert wendy.events("start")[0]["names"] == ["ada", "bob"]


async def test_a_watching_program_is_told_nothing_twice_after_the_host_crashes(town):
    ada, company = await town.begin()
    wendy = await company.arrive("wendy", "watch", reader="program")
    for _ in range(4):
        await company.advance()
    ada = company.mine = await resumed(ada)
    await company.advance()
    await until(lambda: len(wendy.events("move")) >= 5)
    await settle()
    assert len(wendy.events("start")) == 1
    assert [move["n"] for move in wendy.events("move")] == [1, 2, 3, 4, 5]


async def test_a_watcher_that_crashes_returns_to_the_game(town):
    ada, company = await town.begin("watch", serve=serve, web=True)
    await company.advance()
    before = link(ada)
    ada = await resumed(ada)
    assert (ada.stage(OWNER), link(ada), len(ada.events("move"))) == ("game", before, 1)
