"""Who may do what in the lobby."""

import pytest

from p2p_sequence.presenter.viewer import OWNER, SHARED_SCREEN
from tests.presenter.evenings import settle, until
from tests.presenter.looking import (
    do,
    form,
    heard,
    names,
    refusal,
    seat_names,
    seated_phone,
    told,
)

HOSTS = {"bots", "swap", "remove", "change_table"}


async def test_a_full_table_of_teams_waits_for_its_host_to_arrange_it(begin):
    evening, _ = await begin(players=4)
    assert "Everyone is here." in told(evening)
    await do(evening, OWNER, "swap", "2", seat=1)
    await do(evening, OWNER, "begin")
    assert (evening.stage(OWNER), seat_names(evening)) == ("game", ["ada", "cy", "bob", "di"])


async def test_a_pipe_does_not_wait(begin):
    evening, _ = await begin(players=4, reader="pipe")
    assert evening.stage(OWNER) == "game"


async def test_only_the_hosts_owner_arranges_the_table(begin):
    evening, _ = await begin(players=6, guests=["bob"])
    cy = await seated_phone(evening, "cy")
    assert names(evening) >= HOSTS and not names(evening, SHARED_SCREEN)
    assert names(evening, cy) == {"team", "rename", "stand", "say"}
    assert "Only the owner" in str(refusal(evening, cy, "bots", confirmed=True))

    evening, _ = await begin("join", players=4, guests=["bob"])
    assert not names(evening) & HOSTS and evening.model(OWNER).title == "bob's table"
    assert str(refusal(evening, OWNER, "swap")) == "Only the host can do that."
    await do(evening, OWNER, "team")
    assert evening.model(OWNER).me.team == 0


@pytest.mark.parametrize("other", ["0", "1", "-4", "9", "one", ""])
async def test_no_swap_moves_the_host_or_names_a_seat_that_is_not_there(begin, other):
    evening, _ = await begin(players=4, guests=["bob"])
    subject = evening.model(OWNER).action("swap", 1).subject
    assert "not one of" in str(refusal(evening, OWNER, "swap", subject, other))
    assert evening.model(OWNER).action("swap", 0) is None
    assert [option.value for option in evening.model(OWNER).action("swap", 2).options] == ["1"]
    assert seat_names(evening) == ["ada", "bob", "", ""]


async def test_a_removal_is_confirmed_and_follows_the_person_and_not_the_seat(begin):
    evening, company = await begin(players=4, guests=["bob", "cy"])
    remove = evening.model(OWNER).action("remove", 1)
    assert "bob cannot come back" in remove.confirm.text
    assert refusal(evening, OWNER, "remove", remove.subject).grounds == "unconfirmed"
    assert "which" in str(refusal(evening, OWNER, "remove", confirmed=True))
    await do(evening, OWNER, "swap", "2", seat=1)
    evening.act(OWNER, "remove", remove.subject, confirmed=True)
    await settle()
    assert seat_names(evening) == ["ada", "cy", "", ""]
    await company.arrive("di")
    assert refusal(evening, OWNER, "remove", remove.subject, confirmed=True).grounds == "not_now"


async def test_bots_are_confirmed_only_if_the_game_then_starts_at_once(begin):
    two, _ = await begin(guests=[], reader="pipe")
    assert "starts at once" in two.model(OWNER).action("bots").confirm.text
    four, _ = await begin(players=4, guests=["bob"])
    assert four.model(OWNER).action("bots").confirm is None


async def test_chat_is_cleaned_and_not_refused(begin):
    evening, _ = await begin(guests=[])
    flag = "🏴\U000e0067\U000e0062\U000e007f"
    await do(evening, OWNER, "say", f"สวัสดี\u200bครับ \u200fשלום {flag}\n\x1b!")
    assert evening.events("chat") == [{"seat": 0, "name": "ada", "text": "สวัสดีครับ שלום 🏴 !"}]
    assert "at most 200" in str(refusal(evening, OWNER, "say", value="x" * 201))
    assert "far too long" in str(refusal(evening, OWNER, "say", value="x" * 10**6))


async def test_the_owner_can_take_no_seat_and_add_people_to_the_keyboard(begin):
    evening, _ = await begin(players=4, guests=[])
    await do(evening, OWNER, "stand")
    assert evening.model(OWNER).me is None and {"sit", "say", "bots"} <= names(evening)
    await do(evening, OWNER, "sit", "ada")
    await do(evening, OWNER, "add_player", "cy")
    await do(evening, OWNER, "rename", "di", seat=2)
    seats = evening.model(OWNER).table.seats
    assert seats[2].description == "Seat 3, Blue: di (you), on ada's computer"
    assert [seat.computer for seat in seats] == ["ada", "", "ada", ""]


async def test_the_host_changes_the_table_and_a_refused_change_leaves_the_form_open(begin):
    evening, _ = await begin(players=4, guests=["bob", "cy"])
    await do(evening, OWNER, "change_table")
    assert (evening.stage(OWNER), evening.stage(SHARED_SCREEN)) == ("setup", "lobby")
    before = form(evening)
    evening.act(OWNER, "set", "players", "2/2")
    refusal(evening, OWNER, "start")
    evening.act(OWNER, "set", "players", "6/3")
    evening.act(OWNER, "start")
    await settle()
    assert evening.stage(OWNER) == "lobby" and "A table of 6 players in 3 teams" in told(evening)
    await do(evening, OWNER, "change_table")
    assert form(evening) == {**before, "players": "6/3", "stand_ins": "no"}
    assert before["stand_ins"] == "yes"


async def test_the_lobby_says_who_is_away_and_how_the_rules_differ(begin):
    evening, company = await begin(players=4)
    company["bob"].go_offline()
    await until(lambda: heard(evening, "away"))
    model = evening.model(OWNER)
    assert model.status.text == "Waiting for bob to come back."
    assert [seat.state for seat in model.table.seats] == ["", "away", "", ""]
    assert "Unlike the boxed game: draw first" in " ".join(note.text for note in model.table.notes)
    assert [each.text for each in model.feed if each.kind != "arrived"] == [
        "bob is away. Their seat is kept."
    ]


async def test_a_guest_who_is_cut_off_keeps_the_seat_and_is_offered_nothing_that_needs_an_answer(
    begin,
):
    evening, _ = await begin("join", players=4, guests=["bob"])
    evening.go_offline()
    await until(lambda: "You are cut off from bob. Your seat is kept." in told(evening))
    assert names(evening) == {"leave", "say", "unready"}


async def test_the_tables_code_and_who_was_turned_away_are_for_the_owner(begin):
    evening, company = await begin(players=4, guests=[], code="")
    cy = await seated_phone(evening, "cy")
    await company.arrive("eve", code="a wrong one")
    assert "turned away" in told(evening) and evening.code in repr(evening.model(OWNER))
    for viewer in (cy, SHARED_SCREEN):
        seen = repr(evening.model(viewer)) + told(evening, viewer)
        assert evening.code not in seen and "turned away" not in seen


async def test_a_guest_who_has_yet_to_be_asked_the_code_is_not_said_to_have_got_it_wrong(begin):
    evening, company = await begin(guests=[], code="")
    cy = await company.arrive("cy", code=None, reader="person")
    await cy.do("answer", "a wrong one")
    assert told(evening, kind="turned_away").splitlines() == [
        "cy would like to join, and needs the table's code.",
        "Someone was turned away for giving a wrong code.",
    ]


async def test_a_phone_changes_team_and_name_and_a_latecomer_takes_a_bots_place(begin):
    evening, _ = await begin(players=4, guests=[])
    cy = await seated_phone(evening, "cy")
    for action, value in (("team", ""), ("rename", "di"), ("say", "hello")):
        await do(evening, cy, action, value)
    await do(evening, OWNER, "bots")
    assert seat_names(evening) == ["ada", "di", "Cog", "Dot"]
    assert evening.events("chat") == [{"seat": 1, "name": "di", "text": "hello"}]
    await seated_phone(evening, "eve")
    assert "Cog" in heard(evening, "arrived")[-1].text
    await do(evening, OWNER, "begin")
    assert (evening.stage(OWNER), seat_names(evening)) == ("game", ["ada", "di", "eve", "Dot"])
