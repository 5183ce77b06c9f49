"""A person's computer signs only the terms and the team that they were ready for."""

import asyncio
from unittest.mock import patch

import pytest
from msgspec.structs import replace

from p2p_sequence.presenter.viewer import OWNER
from p2p_sequence.session.causes import UntrustedCharter
from p2p_sequence.session.commands import Ready, Stand
from p2p_sequence.session.lobby.consent import MOST_PEOPLE, Consent
from p2p_sequence.session.lobby.guest import GuestLobby
from p2p_sequence.session.lobby.guest_list import GuestList
from p2p_sequence.session.lobby.host import HostLobby
from p2p_sequence.wire.lobby import Start2, Unsettled
from tests.evening.test_returning import change_table, told


@pytest.fixture
def deaf_host():
    """A changed host, to which every guest is ready whatever it says."""
    accept = GuestList.accept

    def accept_as_ready(self, guest, *arguments):
        accept(self, guest, *arguments)
        guest.ready = True

    with patch.object(GuestList, "accept", accept_as_ready):
        yield


async def table_of_four(town):
    ada, company = await town.begin("host", 4, guests=[])
    people = [await company.arrive(name, reader="person") for name in ("bob", "cy", "di")]
    return ada, *people


CHANGES = {
    "rules": lambda ada: change_table(ada, rules="official"),
    "clock": lambda ada: change_table(ada, clock="15"),
    "my team": lambda ada: ada.do("swap", "2", seat=1),
    "my partner": lambda ada: ada.do("swap", "3", seat=2),
}


@pytest.mark.parametrize("change", CHANGES)
async def test_a_change_must_be_agreed_to_again(town, change):
    ada, *guests = await table_of_four(town)
    await CHANGES[change](ada)
    await ada.do("begin")
    await asyncio.sleep(5)
    assert (guests[0].stage(OWNER), len(told(guests[0], "not_ready"))) == ("lobby", 1)
    for guest in guests:
        await guest.do("ready")
    await guests[0].reaches("game")


@pytest.mark.parametrize("change", [*CHANGES, "unready"])
async def test_a_host_that_starts_regardless_gets_no_signature(town, deaf_host, change):
    ada, bob, *_ = await table_of_four(town)
    await (bob.do("unready") if change == "unready" else CHANGES[change](ada))
    await ada.do("begin")
    await asyncio.sleep(3)
    assert ada.store.games()
    assert (type(bob.task.exception()), bob.store.games()) == (UntrustedCharter, [])


@pytest.mark.parametrize("second_thought", ["unready", "stand"])
async def test_a_start_that_crosses_a_second_thought_reopens_the_lobby(town, second_thought):
    ada, bob, cy, _ = await table_of_four(town)
    receive = GuestLobby.receive

    def think_again_first(self, key, message):
        if isinstance(message, Start2) and self.saved.ready and self._state.name == "bob":
            self.do(Ready(False) if second_thought == "unready" else Stand("owner"))
        receive(self, key, message)

    with patch.object(GuestLobby, "receive", think_again_first):
        await ada.do("begin")
        await asyncio.sleep(3)
    assert [each.stage(OWNER) for each in (ada, bob, cy)] == ["lobby"] * 3
    assert (bob.store.games(), len(told(ada, "reopened"))) == ([], 1)


async def test_arrivals_new_names_and_my_own_change_of_team_need_no_asking(town):
    ada, company = await town.begin("host", 4, guests=[])
    bob = await company.arrive("bob", reader="person")
    await bob.do("team")
    await bob.do("rename", "Robert")
    await company.arrive("cy")
    await ada.do("bots")
    await ada.do("begin")
    await bob.reaches("game")
    assert (bob.model(OWNER).me.team, told(bob, "not_ready")) == (0, [])


@pytest.fixture
async def consent(town):
    """Bob's, with the plan that he was ready for. He is in seat 1, and di is his partner."""
    _, bob, *_ = await table_of_four(town)
    plan = bob._context.scene._sitting.session.machine.stage.saved.plan
    return Consent(plan.seats[1].computer, plan), plan


def reseated(plan, *order):
    return replace(plan, seats=tuple(None if n is None else plan.seats[n] for n in order))


async def test_partners_cannot_be_changed_behind_a_plan_that_leaves_me_out(consent):
    bobs, plan = consent
    assert not bobs.covers(reseated(plan, 0, None, 3, 2))


@pytest.mark.parametrize("disguise", [{"number": 99}, {"name": "somebody else"}])
async def test_a_partner_who_is_moved_is_known_by_either_name_or_number(consent, disguise):
    bobs, plan = consent
    ada, bob, _, di = plan.seats
    assert not bobs.covers(replace(plan, seats=(ada, bob, replace(di, **disguise), None)))


async def test_asking_for_another_team_agrees_to_one_move(consent):
    bobs, plan = consent
    bobs.moving.add(plan.seats[1].number)
    assert bobs.covers(reseated(plan, 0, None, 1, 3))
    assert not bobs.covers(reseated(plan, 0, 1, None, 3))


@pytest.mark.parametrize("ended_by", ["taking it back", "a crash of the host", "the host's word"])
async def test_a_wish_that_has_ended_agrees_to_nothing(town, ended_by):
    ada, bob, *_ = await table_of_four(town)
    await bob.do("team")
    if ended_by == "taking it back":
        await bob.do("keep_team")
    elif ended_by == "a crash of the host":
        await ada.crash()
        ada = ada.again(eager=False).start()
        await asyncio.sleep(10)
    else:
        ada._context.scene._sitting.session.machine.stage._seating.change_team(1, wanted=False)
        await asyncio.sleep(3)
    await ada.do("swap", "2", seat=1)
    assert len(told(bob, "not_ready")) == 1


async def test_a_wish_can_be_taken_back_though_the_host_never_owns_to_it(town):
    send = HostLobby._send

    def hide_wishes(self, key, *messages):
        send(self, key, *(it for it in messages if not isinstance(it, Unsettled)))

    ada, bob, *_ = await table_of_four(town)
    with patch.object(HostLobby, "_send", hide_wishes):
        await bob.do("team")
        await bob.do("keep_team")
        await ada.do("swap", "2", seat=1)
    assert len(told(bob, "not_ready")) == 1


async def test_a_wish_outlasts_saying_ready(town):
    _, bob, cy, _ = await table_of_four(town)
    for action in ("team", "unready", "ready"):
        await bob.do(action)
    await cy.do("team")
    assert (bob.model(OWNER).me.team, told(bob, "not_ready")) == (0, [])


async def test_a_host_whose_partner_is_swapped_after_it_began_must_begin_again(town):
    ada, bob, cy, di = await table_of_four(town)
    await bob.do("unready")
    await ada.do("begin")
    for guest in (bob, cy):
        await guest.do("team")
    for guest in (bob, di):
        await guest.do("ready")
    await asyncio.sleep(5)
    assert (ada.stage(OWNER), len(told(ada, "not_ready"))) == ("lobby", 1)
    await ada.do("begin")
    await ada.reaches("game")


async def test_a_swap_is_not_agreed_to_for_one_of_mine_who_stays_behind(consent):
    _, plan = consent
    ada, bob, cy, di = plan.seats
    plan = replace(plan, seats=(ada, bob, cy, replace(di, computer=bob.computer, number=99)))
    assert not Consent(bob.computer, plan, [bob.number]).covers(reseated(plan, 0, 2, 1, 3))


@pytest.mark.parametrize(("order", "covered"), [((0, 2, 1, 3), True), ((3, 2, 1, 0), False)])
async def test_asking_for_another_team_agrees_to_a_swap_and_to_no_more(consent, order, covered):
    bobs, plan = consent
    bobs.moving.add(plan.seats[1].number)
    assert bobs.covers(reseated(plan, *order)) == covered


async def test_a_host_that_shows_people_without_end_is_asked_about_again(consent):
    bobs, plan = consent
    *others, last = plan.seats
    strangers = (replace(last, number=100 + n, name=f"guest {n}") for n in range(MOST_PEOPLE))
    covered = [bobs.covers(replace(plan, seats=(*others, each))) for each in strangers]
    assert (covered[0], covered[-1]) == (True, False)


async def test_a_pipe_stays_ready(town):
    ada, company = await town.begin("host", 4)
    await change_table(ada, rules="official")
    await ada.do("begin")
    await company["bob"].reaches("game")
    assert company["bob"].events("start")[0]["rules"] == "official"
