"""A false host or a stranger can spoil no honest computer's evening."""

import asyncio
import secrets
import shutil
from unittest.mock import patch

import pytest
from msgspec.structs import replace

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.network import handshake
from p2p_sequence.network.code import show_code
from p2p_sequence.network.credentials import Credentials
from p2p_sequence.presenter.viewer import OWNER
from p2p_sequence.session.game.playing import Playing
from p2p_sequence.session.lobby.guest_list import Guest
from p2p_sequence.storage.evenings import EveningFile
from p2p_sequence.wire.link import Ping
from p2p_sequence.wire.lobby import Leave, Overheard, Party, Played, Referral
from tests.memory.crash import kill
from tests.presenter.evenings import until


def session_of(computer):
    return computer._context.scene._sitting.session


def machine_of(computer):
    return session_of(computer).machine


def key_of(computer):
    return machine_of(computer).here.key.public


def forge(sender, receiver, *messages):
    session_of(sender)._input().stage._send(key_of(receiver), *messages)


async def as_a_stranger(town, computer, say):
    async def call():
        me = Credentials(SigningKey(secrets.token_bytes(32)))
        address = computer.machine.address, machine_of(computer).state.port
        link = await handshake.dial([address], me, None)
        await say(link, me.public)
        await asyncio.sleep(0.5)
        link.abort()

    await asyncio.create_task(call(), context=town.world.lan.new_machine().context())


async def after_a_game(town, players=3):
    ada, company = await town.begin("host", players, target=1, reader="pipe")
    await company.play_out()
    await asyncio.sleep(3)
    return ada, *company.others.values()


async def test_a_host_that_does_not_know_the_code_cannot_call_a_guest_in(town):
    mal = await town.host("mal")
    session_of(mal)._check_code = lambda *_: asyncio.sleep(60)
    bob = town.computer("join", name="bob", where=mal.address, code="sesame", reader="pipe").start()
    await asyncio.sleep(1)
    machine, key = session_of(mal)._input(), key_of(bob)
    machine.state.learn(key, [bob.machine.address], machine_of(bob).state.port)
    machine.stage._guests[key] = Guest(key, "bob", machine.here.now)
    machine.stage._seating.seat(key, machine_of(bob).state.applicants())
    await asyncio.sleep(20)
    assert (bob.has_ended, bob.events("seated")) == (True, [])


async def test_a_seated_guest_outlasts_the_wrong_codes_of_strangers(town):
    ada, company = await town.begin("host", 4, guests=["bob"], code="sesame")
    guesses = (as_a_stranger(town, ada, lambda it, me: show_code(it, "no", me)) for _ in range(21))
    await asyncio.gather(*guesses)
    for link in session_of(company["bob"])._mesh.links.values():
        link.abort()
    await asyncio.sleep(30)
    await company["bob"].do("say", "still here")
    assert ada.events("chat")[-1]["text"] == "still here"


async def test_two_guests_that_are_sent_to_each_other_find_a_host(town):
    ada, bob, cy = await after_a_game(town)
    forge(ada, cy, Leave())
    forge(ada, bob, Referral(key_of(cy), (), 0))
    await asyncio.sleep(0.01)
    kill(session_of(ada))
    await ada.crash()
    await asyncio.sleep(30)
    assert sorted(session_of(each).view.stage for each in (bob, cy)) == ["hosting", "joining"]


async def test_a_stranger_cannot_send_the_table_to_a_host_that_went_home(town):
    ada, bob, _ = await after_a_game(town)
    first, table = key_of(ada), machine_of(ada).state.last.table
    await ada.do("leave")
    lobby = await until(lambda: session_of(bob).view.stage == "hosting" and machine_of(bob).stage)

    async def refer(link, _):
        link.send([Party("mal", b"n" * 32, table, (), False, (), 0), Referral(first, (), 0)])

    await as_a_stranger(town, bob, refer)
    assert machine_of(bob).stage is lobby


@pytest.mark.parametrize("flaw", ["one person twice", "clock too short"])
async def test_a_plan_that_i_could_not_host_from_is_refused(town, flaw):
    ada, bob, *_ = await after_a_game(town, 4)
    plan = machine_of(ada).state.stage.plan
    if flaw == "clock too short":
        plan = replace(plan, customs=replace(plan.customs, clock=1))
    else:
        seats = (*plan.seats[:3], replace(plan.seats[2], name="twin"))
        plan = replace(plan, seats=seats, members=plan.members[:3])
    forge(ada, bob, plan)
    await until(bob.task.done)
    assert bob.task.exception().fault.flaw == flaw


async def test_a_score_that_is_told_again_and_again_does_not_grow(town):
    ada, company = await town.begin("host", 4, guests=["bob"])
    for game in range(50):
        names = tuple(f"{game} {seat}" for seat in range(12))
        forge(ada, company["bob"], Played(bytes(32), (names[:6], names[6:]), None, False), Ping())
        await asyncio.sleep(0.01)
    await asyncio.sleep(3)
    assert set(session_of(company["bob"]).view.score.names.values()) == {*names, "ada", "bob"}


async def test_a_flood_of_chat_is_no_flood_of_writes_and_its_end_is_saved(town):
    ada, company = await town.begin("host", 4, guests=["bob"])
    with patch.object(EveningFile, "write", autospec=True, side_effect=EveningFile.write) as write:
        for line in range(1, 501):
            forge(ada, company["bob"], Overheard(line, key_of(ada), "ada", f"line {line}"))
            await asyncio.sleep(0.003)
        await asyncio.sleep(2)
    assert write.call_count < 60
    assert b"line 500" in write.call_args.args[1]


async def test_a_crash_while_a_game_is_being_given_up_leads_back_to_the_lobby(town):
    ada, _ = await town.begin("host", 2, guests=[], wait=5)
    folder, write = town.new_folder(), EveningFile.write

    def copy_and_then_write(self, data):
        if ada.folder in self.path.parents and b'"played":false' in data and not folder.exists():
            shutil.copytree(ada.folder, folder, ignore=shutil.ignore_patterns("*.lock"))
        write(self, data)

    with patch.object(EveningFile, "write", copy_and_then_write), patch.object(Playing, "receive"):
        town.computer("join", name="bob", reader="pipe", where=ada.address).start()
        await until(folder.exists)
        await ada.crash()
    ada = ada.again(folder=folder).start()
    await ada.reaches("lobby")
    assert ada.model(OWNER).table.seats[1].name == "bob"
