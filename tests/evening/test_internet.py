"""Friends in other homes, who reach the table only through a relay with 300 ms of delay."""

import asyncio
import random
from collections import Counter
from unittest.mock import patch

import pytest

from p2p_sequence.network import transit
from p2p_sequence.network.causes import NobodyAtTheDoor, RelayUnreachable
from p2p_sequence.network.invitation import PUBLIC_RELAY, Invitation, Mistyped
from p2p_sequence.presenter.actions import Refused
from p2p_sequence.presenter.model import to_json
from p2p_sequence.presenter.viewer import OWNER, OWNER_IN_LINES, SHARED_SCREEN, phone
from p2p_sequence.session.causes import CodeCannotTravel
from tests.presenter.evenings import until


@pytest.fixture
def relay(town):
    town.world.relay.lag = 0.3
    return town.world.relay


def invitation_of(computer):
    return computer.model(OWNER).sheet("invitation").sections[0].lines[0]


def far_away(town, name, invitation, command="join", **asked):
    asked = {"machine": town.world.lan.new_machine(home=name), "reader": "pipe", **asked}
    return town.computer(command, name=name, where=invitation, **asked).start()


async def invite(town, company, name, command="join"):
    friend = company.add(far_away(town, name, invitation_of(company.host), command))
    await until(lambda: friend.stage(OWNER) != "connecting")
    return friend


async def table_of_four(town, **asked):
    """Ada and bob are in one room, and cy and di each in another."""
    ada, company = await town.begin("host", 4, guests=[], internet=True, target=1, **asked)
    await company.arrive("bob", internet=True)
    for name in ("cy", "di"):
        await invite(town, company, name)
    await ada.do("begin")
    await until(lambda: all(each.table_stage == "game" for each in company.computers))
    return ada, company


async def all_linked(company, within):
    await asyncio.sleep(within)
    for each in company.computers:
        assert (each.name, each.snapshot.unreachable) == (each.name, ())
    await company.advance()


def failure_of(computer):
    return computer.task.exception()


async def test_a_table_that_was_not_asked_to_contacts_no_relay(town, relay):
    ada, company = await town.begin("host", 2, target=1)
    await company.play_out()
    await company.depart("bob")
    assert (relay.tries, ada.model(OWNER).sheet("invitation")) == ([], None)
    assert "invitation" not in ada.events("listening")[0]


async def test_a_guest_in_the_room_is_told_of_the_relay_and_uses_it_only_if_asked(town, relay):
    ada, company = await town.begin("host", 4, guests=["bob"])
    bob = company["bob"]
    with pytest.raises(Refused, match="The host can invite"):
        bob.act(OWNER, "internet")
    await ada.do("internet")
    await asyncio.sleep(60)
    assert {line.machine for line in relay.tries} == {ada.machine}
    assert "Go online too" in bob.model(OWNER).feed[-1].text
    await bob.do("internet")
    await asyncio.sleep(5)
    assert invitation_of(bob) == invitation_of(ada)
    assert [line.side for line in relay.tries if line.machine is bob.machine] == ["listener"]


async def test_only_the_owner_is_shown_the_invitation(town, relay):
    ada, _ = await town.begin("host", 4, guests=[], internet=True)
    invitation = ada.events("listening")[0]["invitation"]
    assert ada.model(OWNER).far_away.lines == (invitation,)
    assert any(invitation in each.text for each in ada.news(OWNER_IN_LINES))
    for viewer in (phone("grace"), SHARED_SCREEN):
        assert invitation not in to_json(ada.model(viewer)) + to_json(ada.news(viewer))


async def test_each_computer_keeps_one_connection_waiting_and_none_once_it_has_left(town, relay):
    _, company = await table_of_four(town)
    await asyncio.sleep(30)
    before = len(relay.tries)
    await asyncio.sleep(91)
    assert Counter(line.side for line in relay.tries[before:]) == {"listener": 4 * 3}
    assert set(Counter(line.machine for line in relay.listeners).values()) == {1}
    for each in company.computers:
        await each.interrupt()
    before = len(relay.tries)
    await asyncio.sleep(60)
    assert (relay.listeners, len(relay.tries)) == ([], before)


async def test_a_relay_that_is_down_is_tried_ever_more_slowly_and_the_owner_is_told(town, relay):
    ada, company = await table_of_four(town)
    relay.restart(after=200)
    before = len(relay.tries)
    await asyncio.sleep(199)
    assert max(Counter(line.machine for line in relay.tries[before:]).values()) < 30
    assert "does not answer" in ada.events("warning")[-1]["message"]
    await all_linked(company, within=20)


@pytest.mark.slow
async def test_a_friend_who_stays_away_is_called_ever_more_slowly(town, relay):
    ada, company = await table_of_four(town)
    await company["di"].interrupt()
    await asyncio.sleep(120)
    before = len(relay.tries)
    await asyncio.sleep(180)
    calls = [it for it in relay.tries[before:] if (it.machine, it.side) == (ada.machine, "caller")]
    assert 0 < len(calls) <= 6


async def test_connections_that_die_in_silence_are_made_again(town, relay):
    _, company = await table_of_four(town)
    await asyncio.sleep(10)
    relay.fall_silent()
    await all_linked(company, within=30)


async def test_a_waiting_connection_that_died_in_silence_is_replaced(town, relay):
    _, company = await town.begin("host", 4, guests=[], internet=True)
    await asyncio.sleep(5)
    relay.fall_silent()
    assert (await invite(town, company, "cy")).stage(OWNER) == "lobby"


async def test_a_new_address_brings_a_new_waiting_connection(town, relay):
    ada, _ = await town.begin("host", 4, guests=[], internet=True)
    await asyncio.sleep(5)
    ada.machine.address = "192.0.2.200"
    await asyncio.sleep(3)
    assert len(relay.tries) == 2


@pytest.mark.parametrize(("says", "most"), [("ok", 24 + 120), ("goodbye", 16)])
async def test_a_relay_that_misbehaves_is_not_hammered(town, relay, says, most):
    async def misbehave(*_):
        if says == "goodbye":
            await asyncio.sleep(1.5)
            raise EOFError

    town.stand_in(patch.object(transit, "pair", misbehave))
    ada, _ = await town.begin("host", 4, guests=[], internet=True)
    await asyncio.sleep(119)
    assert len(relay.tries) <= most
    assert len(ada.events("warning")) == (says == "goodbye")


async def test_a_game_that_began_offline_gets_an_invitation_on_resuming(town, relay):
    ada, company = await town.begin("host", 2)
    for each in (ada, company["bob"]):
        await each.interrupt()
    bob = company["bob"].again(internet=True).start()
    await bob.reaches("game")
    assert any("has no invitation" in each.text for each in bob.model(OWNER).feed)
    ada = ada.again(internet=True).start()
    await asyncio.sleep(10)
    assert invitation_of(bob) == invitation_of(ada)


@pytest.mark.parametrize("name", ["ada", "cy"])
async def test_either_side_comes_back_from_a_crash_with_no_flag(town, relay, name):
    ada, company = await table_of_four(town)
    await company.advance()
    gone = ada if name == "ada" else company[name]
    await gone.crash()
    await asyncio.sleep(100)
    back = company.add(gone.again(reader="pipe").start())
    company.mine = back
    await all_linked(company, within=15)
    assert invitation_of(back) == invitation_of(company["di"])


async def test_after_a_night_one_from_the_room_resumes_from_their_own_home(town, relay):
    ada, company = await town.begin("host", 2, internet=True)
    await company.advance()
    for each in (ada, company["bob"]):
        await each.interrupt()
    await asyncio.sleep(12 * 3600)
    company.mine = ada.again().start()
    await asyncio.sleep(200)
    home = town.world.lan.new_machine(home="bob's")
    company.add(company["bob"].again(machine=home, internet=True, reader="pipe").start())
    await all_linked(company, within=15)


@pytest.mark.parametrize("how", ["leaves", pytest.param("crashes", marks=pytest.mark.slow)])
async def test_far_friends_play_on_without_the_host_and_its_invitation_still_works(
    town, relay, how
):
    ada, company = await town.begin("host", 3, guests=[], internet=True, target=1, code="sesame")
    invitation = invitation_of(ada)
    cy, di = [await invite(town, company, name) for name in ("cy", "di")]
    await until(lambda: di.table_stage == "game")
    await company.play_out()
    await (ada.do("leave") if how == "leaves" else ada.crash())
    await asyncio.sleep(8 if how == "leaves" else 40)
    await cy.do("lobby")
    if how == "crashes":
        await cy.do("remove", seat=cy.seat_names.index("ada"))
    assert ("sesame",) in [section.lines for section in cy.model(OWNER).joining]
    eve = company.add(far_away(town, "eve", invitation))
    await until(lambda: set(cy.seat_names) == {"cy", "di", "eve"})
    company.mine = eve
    await company.others_ready()
    await eve.reaches("game")
    await company.play_out()
    assert eve.audit().verdict.claimed_by == ()


async def test_a_watcher_comes_in_the_middle_and_outlasts_a_restart(town, relay):
    ada, company = await town.begin("host", 2, internet=True, code="sesame")
    await company.advance()
    eve = await invite(town, company, "eve", "watch")
    relay.restart(after=5)
    await company.advance()
    await asyncio.sleep(20)
    assert len(eve.events("move")) == len(ada.events("move")) == 2


async def test_one_in_the_room_may_use_the_invitation_at_a_locked_table(town, relay):
    ada, _ = await town.begin("host", 4, guests=[], internet=True, code="sesame")
    bob = town.computer("join", name="bob", where=invitation_of(ada), reader="pipe").start()
    await bob.reaches("lobby")
    relay.restart(after=1000)
    await asyncio.sleep(15)
    await bob.do("say", "still here")
    assert ada.model(OWNER).feed[-1].text == "bob says: still here"


async def test_a_slip_a_closed_table_and_a_dead_relay_are_told_apart(town, relay):
    invitation = str(Invitation.make(b"closed", PUBLIC_RELAY))
    slip = far_away(town, "bob", "-".join(reversed(invitation.split("-"))))
    await until(slip.task.done)
    assert isinstance(failure_of(slip), Mistyped) and relay.tries == []
    late = far_away(town, "cy", invitation)
    await until(late.task.done, patience=20)
    assert isinstance(failure_of(late), NobodyAtTheDoor)
    relay.restart(after=100)
    cut_off = far_away(town, "di", invitation)
    await until(cut_off.task.done, patience=5)
    assert isinstance(failure_of(cut_off), RelayUnreachable)


async def test_the_menu_takes_an_invitation_and_refuses_a_slip_at_once(town, relay):
    ada, _ = await town.begin("host", 4, guests=[], internet=True)
    bob = far_away(town, "bob", None, "menu", reader="person")
    await bob.reaches("menu")
    with pytest.raises(Refused, match="it has 7 words"):
        bob.act(OWNER, "address", value=invitation_of(ada).partition("-")[2])
    await bob.do("address", f"“{invitation_of(ada).upper()}”.")
    await bob.reaches("lobby")
    assert bob.model(OWNER).joining == () and bob.store.addresses() == []


async def test_one_who_crashed_and_joins_again_is_offered_their_game(town, relay):
    ada, company = await town.begin("host", 2, guests=[], internet=True)
    bob = await invite(town, company, "bob")
    await bob.reaches("game")
    await bob.crash()
    await bob.again("join", where=invitation_of(ada)).start().reaches("question")


async def test_a_code_that_no_message_could_carry_is_refused(town, relay):
    ada = town.computer("host", internet=True, code="x" * 201).start()
    await until(ada.task.done)
    assert isinstance(failure_of(ada), CodeCannotTravel)


async def test_eleven_friends_who_all_call_at_once_are_all_seated(town, relay):
    ada, _ = await town.begin("host", 12, guests=[], internet=True)
    friends = [
        far_away(town, f"friend {n}", invitation_of(ada), reader="person") for n in range(11)
    ]
    await until(lambda: all(ada.seat_names) or any(each.has_ended for each in friends), 60)
    assert all(ada.seat_names)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
async def test_a_game_and_a_rematch_are_finished_whatever_befalls_them(town, relay, seed):
    rng = random.Random(seed)
    town.world.lan.rng.seed(seed)
    ada, company = await table_of_four(town)
    company.mine = company["di"]
    company.add(ada)

    async def crash():
        gone = company[rng.choice(["ada", "bob", "cy"])]
        await gone.crash()
        await asyncio.sleep(rng.uniform(0, 40))
        company.add(gone.again(reader="pipe").start())

    for game in range(2):
        for _ in range(4):
            await company.advance()
            await asyncio.sleep(rng.uniform(0, 1))
            match rng.randrange(3):
                case 0:
                    relay.restart(after=rng.uniform(0, 40))
                case 1:
                    relay.fall_silent()
                case 2:
                    await crash()
        await company.play_out()
        assert company.mine.audit().verdict.claimed_by == ()
        if game == 0:
            relay.restart(after=rng.uniform(0, 40))
            await asyncio.sleep(90)
            for each in set(company.computers):
                await each.do("rematch")
            await until(lambda: all(each.table_stage == "game" for each in company.computers))
