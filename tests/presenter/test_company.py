"""A table that fits whoever comes: its size, its teams, and who is away or waiting."""

import asyncio

import pytest
from msgspec.structs import replace

from p2p_sequence.presenter.viewer import OWNER, SHARED_SCREEN, phone
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.causes import CodeForPhones
from p2p_sequence.session.options import LEEWAY, Setup
from tests.presenter.evenings import NEARLY, settle
from tests.presenter.looking import (
    awake,
    do,
    form,
    names,
    refusal,
    seat_names,
    seated_phone,
    told,
    wins,
)


def teams(evening):
    table = evening.model(SHARED_SCREEN).table
    return [[it.name for it in table.seats if it.team == team.number] for team in table.teams]


def shape(evening):
    table = evening.model(SHARED_SCREEN).table
    return len(table.seats), len(table.teams), table.target


async def change_table(evening, **fields):
    await do(evening, OWNER, "change_table")
    for name, value in fields.items():
        evening.act(OWNER, "set", name, value)
    await do(evening, OWNER, "start")


async def test_the_table_grows_to_twelve_and_nothing_starts_until_the_host_begins(begin):
    evening, _ = await begin(guests=[], grows=True)
    shapes = []
    for number in range(2, 13):
        await seated_phone(evening, f"guest {number}")
        shapes.append(shape(evening)[:2])
        if number in (5, 7, 11):
            assert evening.model(OWNER).guidance.text == "A bot would make the teams equal."
            assert evening.model(OWNER).action("bots").label == "Add a bot"
    sizes = [(2, 2), (3, 3), (4, 2), *[(6, 2)] * 2, *[(8, 2)] * 2, (9, 3), (10, 2), *[(12, 2)] * 2]
    assert shapes == sizes
    assert "sit" not in names(evening, awake(evening, "one too many"))
    await asyncio.sleep(60)
    assert evening.stage(OWNER) == "lobby"
    await do(evening, OWNER, "begin")
    assert evening.stage(OWNER) == "game"


async def test_a_guests_phones_make_the_table_grow_and_it_shrinks_when_they_go(begin):
    evening, company = await begin(guests=["bob"], grows=True)
    phones = [await seated_phone(company["bob"], name) for name in ("bea", "bo")]
    assert seat_names(evening) == seat_names(company["bob"]) == ["ada", "bob", "bea", "bo"]
    for viewer in phones:
        await do(company["bob"], viewer, "stand")
    assert seat_names(evening) == ["ada", "bob"]


async def test_a_search_finds_room_at_a_full_table_that_can_grow(town):
    evening, _ = await town.begin(guests=["bob"], grows=True)
    cy = town.computer("join", name="cy", reader="program").start()
    await cy.reaches("lobby")
    assert seat_names(evening) == ["ada", "bob", "cy"]


@pytest.mark.parametrize(("chosen", "target"), [({}, 2), ({"target": 1}, 1), ({"target": 3}, 3)])
async def test_what_it_takes_to_win_follows_the_size_only_until_it_is_chosen(begin, chosen, target):
    evening, _ = await begin(guests=["bob", "cy", "di"], grows=True, **chosen)
    assert shape(evening) == (4, 2, target)


async def test_a_new_size_or_new_rules_in_the_form_keep_what_was_chosen_to_win(begin):
    evening, _ = await begin(players=4, guests=[])
    await change_table(evening, target="1", players="2/2", rules="official")
    await change_table(evening, players="6/2")
    assert shape(evening) == (6, 2, 1)


async def test_stand_ins_go_off_when_a_table_grows_into_three_teams(begin):
    evening, _ = await begin(guests=["bob", "cy"], grows=True)
    await do(evening, OWNER, "change_table")
    assert (form(evening)["players"], form(evening)["stand_ins"]) == ("any", "no")


async def test_the_menu_offers_a_table_that_grows_even_after_a_solo_game(begin):
    evening, _ = await begin("solo")
    await evening.interrupt()
    evening = evening.again("menu").start()
    await evening.do("host")
    assert form(evening)["players"] == "any"


async def test_a_person_must_be_ready_again_for_a_table_that_has_grown(begin):
    evening, company = await begin(guests=[], grows=True)
    bob = await company.arrive("bob", reader="person")
    await company.arrive("cy")
    await do(evening, OWNER, "begin")
    assert evening.model(OWNER).status.text == "Waiting for bob to be ready."
    assert evening.model(OWNER).table.seats[1].state == "unready"
    await company.arrive("di")
    await bob.do("ready")
    assert bob.model(OWNER).status.text == "Waiting for the host to begin."
    await do(evening, OWNER, "begin")
    await bob.reaches("game")


async def test_a_table_still_grows_after_a_crash_and_under_the_next_host(begin):
    evening, company = await begin(guests=[], grows=True, **NEARLY)
    bob = await company.arrive("bob", reader="person")
    await evening.crash()
    evening = company.mine = company.host = evening.again(eager=False).start()
    await evening.do("begin")
    await company.play_out()
    await do(evening, OWNER, "leave")
    await asyncio.sleep(5)
    for name in ("cy", "di"):
        await seated_phone(bob, name)
    await bob.do("lobby")
    assert sorted(seat_names(bob)) == ["bob", "cy", "di"]


async def test_people_at_one_laptop_start_on_one_team_as_soon_as_they_fit(begin):
    evening, company = await begin(guests=[], grows=True)
    await seated_phone(evening, "al")
    bob = await company.arrive("bob")
    await seated_phone(bob, "bea")
    assert teams(evening) == [["ada", "al"], ["bob", "bea"]]


async def test_teams_that_somebody_chose_outlast_a_new_size(begin):
    evening, company = await begin(guests=[], grows=True)
    await seated_phone(evening, "al")
    await company.arrive("bob", seats=2)
    await do(evening, OWNER, "swap", "3", seat=2)
    chosen = teams(evening)
    await company.arrive("cy")
    assert [team[:2] for team in teams(evening)] == chosen == [["ada", "bob 2"], ["bob", "al"]]


async def test_a_program_that_hosts_seats_everyone_in_the_order_of_arrival(begin):
    evening, company = await begin(players=4, guests=[], reader="program")
    await company.arrive("bob", seats=2)
    assert seat_names(evening) == ["ada", "bob", "bob 2", ""]


async def test_at_a_full_table_two_people_swap_when_both_have_asked(begin):
    evening, company = await begin(players=4, guests=["bob"])
    cy, di = await company.arrive("cy", reader="person"), await company.arrive("di")
    await di.do("team")
    assert teams(evening) == [["ada", "cy"], ["bob", "di"]]
    assert "di would like to swap" in told(cy) and cy.model(OWNER).table.seats[3].state == "swap?"
    await di.do("keep_team")
    assert cy.model(OWNER).action("team").label == "Change team"
    await di.do("team")
    assert cy.model(OWNER).action("team").label == "Swap with di"
    await cy.do("team")
    assert teams(evening) == [["ada", "di"], ["bob", "cy"]]
    assert "di is now on Blue. cy is now on Green." in told(cy)
    assert not told(cy, kind="not_ready") and "keep_team" not in names(di)


async def test_the_host_can_swap_too_and_keeps_the_first_seat(begin):
    evening, company = await begin(players=4)
    await company["bob"].do("team")
    await do(evening, OWNER, "team")
    assert teams(evening) == [["ada", "di"], ["cy", "bob"]]
    assert not any(seat.state for seat in evening.model(OWNER).table.seats)


async def test_every_shuffle_gives_other_partners(begin):
    evening, _ = await begin(players=4)
    for _ in range(8):
        partner = seat_names(evening)[2]
        await do(evening, OWNER, "shuffle_teams")
        assert seat_names(evening)[0] == "ada" and seat_names(evening)[2] != partner
    two, _ = await begin(guests=[])
    assert "shuffle_teams" not in names(two)


async def test_a_table_on_one_computer_ends_its_game_and_the_phones_are_told_why(begin):
    evening, _ = await begin(guests=[])
    cy = await seated_phone(evening, "cy")
    assert evening.model(OWNER).action("resign").label == "End this game"
    await do(evening, OWNER, "resign")
    assert (evening.stage(cy), seat_names(evening)) == ("lobby", ["ada", "cy"])
    assert "ada has ended the game." in [news.text for news in evening.model(cy).feed]


async def test_a_rematch_asks_first_when_a_phone_has_gone(begin):
    evening, company = await begin(guests=[], **NEARLY)
    cy = phone("secret")
    close_the_page = evening.attach(cy, lambda: None)
    await do(evening, cy, "sit", "cy")
    await company.play_out()
    assert evening.model(OWNER).action("rematch").confirm is None
    close_the_page()
    assert evening.model(SHARED_SCREEN).guidance.text == "Away: cy."
    assert "wait for cy" in str(refusal(evening, OWNER, "rematch"))


async def test_a_latecomer_waits_for_the_next_game_which_the_host_must_then_begin(begin):
    evening, company = await begin(guests=["bob"], grows=True, **NEARLY)
    await do(evening, OWNER, "begin")
    eve = awake(evening, "eve")
    await do(evening, eve, "queue", "eve")
    assert evening.model(SHARED_SCREEN).table.queue == "Waiting for a seat: eve."
    await company.play_out()
    await company.others_ready()
    await do(evening, OWNER, "rematch")
    assert (evening.stage(OWNER), seat_names(evening)) == ("lobby", ["ada", "bob", "eve"])
    await do(evening, OWNER, "begin")
    assert evening.model(eve).hand and not evening.model(eve).table.queue


async def test_the_host_is_asked_before_a_game_begins_without_one_who_waits(begin):
    evening, _ = await begin(eager=False)
    eve = awake(evening, "eve")
    await do(evening, eve, "queue", "eve")
    assert "no seat for eve" in str(refusal(evening, OWNER, "begin"))
    await change_table(evening, players="any")
    assert seat_names(evening) == ["ada", "bob", "eve"]


@pytest.mark.parametrize("when", ["in the game", "after it"])
async def test_a_seat_moves_to_a_spare_phone_with_its_wins(begin, when):
    script = {"chips": ("", "b1 c1 d1"), "hands": {1: ["5S"]}, "dealer": 0}
    evening, company = await begin(guests=[], **script)
    cy, spare = await seated_phone(evening, "cy"), awake(evening, "spare")
    await company.play_out()
    if when == "in the game":
        await do(evening, OWNER, "rematch")
    await do(evening, spare, "take_seat", "cy", seat=1)
    await do(evening, OWNER, "approve")
    assert "moved to another phone" in evening.model(cy).prompts[0].text
    if when == "after it":
        await do(evening, OWNER, "rematch")
    await company.play_out()
    assert wins(evening) == {"ada": 0, "cy": 2}


async def test_in_a_lobby_a_bots_seat_comes_first_and_needs_nobodys_leave(begin):
    evening, _ = await begin(players=4, guests=["bob"], bots=1)
    await seated_phone(evening, "cy")
    eve = awake(evening, "eve")
    assert [each.seat for each in evening.actions(eve) if each.name == "take_seat"] == [3, 2]
    await do(evening, eve, "take_seat", "eve", seat=3)
    assert seat_names(evening) == ["ada", "bob", "cy", "eve"]


async def test_a_latecomer_at_a_laptop_is_told_how_to_take_a_bots_seat(begin):
    _, company = await begin(players=3, bots=1)
    eve = await company.arrive("eve", "watch")
    await settle()
    advice = eve.model(OWNER).guidance.text
    assert "the bot Cog, ask ada" in advice and "browser" in advice and advice in told(eve)


async def test_the_score_goes_by_team_until_the_teams_change(begin):
    evening, company = await begin(players=4, target=1, **NEARLY)
    await do(evening, OWNER, "begin")
    await company.play_out()
    assert wins(evening) == {"Blue": 1, "Green": 0}
    await do(evening, OWNER, "lobby")
    await do(evening, OWNER, "swap", "2", seat=1)
    assert wins(evening) == {"ada and cy": 1}


def test_a_table_that_keeps_its_size_keeps_its_terms_whatever_was_left_open():
    setup = replace(Setup.usual(Settings.choose(6, target=1)), leeway=LEEWAY)
    assert setup.fitting(5) == setup


async def test_a_guest_knows_whether_the_table_grows_across_a_broken_link(begin):
    evening, company = await begin(guests=["bob"], grows=True)
    bob = company["bob"]
    for size, has_room in ((None, True), ("2/2", False)):
        bob.go_offline()
        await asyncio.sleep(15)
        if size:
            await change_table(evening, players=size)
        bob.go_online()
        await asyncio.sleep(15)
        assert ("sit" in names(bob, awake(bob, "eve"))) == has_room


async def test_a_removed_phone_that_waits_for_a_seat_still_needs_approval(begin):
    evening, company = await begin(players=3, guests=["bob"], target=1, **NEARLY)
    cy = await seated_phone(evening, "cy")
    await do(evening, OWNER, "unseat", seat=2)
    await do(evening, cy, "queue", "cy")
    await company.play_out()
    assert "whose phone you removed" in evening.model(OWNER).prompts[0].text
    assert evening.model(cy).me is None


async def test_only_so_many_wait_for_a_seat(begin):
    evening, _ = await begin()
    for number in range(12):
        await do(evening, awake(evening, number), "queue", "eve")
    assert "Too many" in str(refusal(evening, awake(evening, "last"), "queue", value="eve"))


async def test_the_owner_is_shown_the_way_on_when_the_movers_phone_has_gone(begin):
    evening, company = await begin(guests=[])
    cy = phone("secret")
    close_the_page = evening.attach(cy, lambda: None)
    await do(evening, cy, "sit", "cy")
    await company.advance()
    close_the_page()
    model = evening.model(OWNER)
    assert "the menu can remove them" in model.guidance.text
    assert model.action("unseat").place == "menu" and not model.action("nudge")


async def test_the_phones_code_is_not_dialled_as_an_address(town):
    bob = town.computer("join", where="681 823").start()
    await asyncio.wait([bob.task])
    assert isinstance(bob.task.exception(), CodeForPhones)
