"""What each kind of caller is told, in a lobby, in a game and after it."""

import pytest

from p2p_sequence.network import handshake
from p2p_sequence.network.link import SILENCE
from p2p_sequence.session.commands import Resign
from p2p_sequence.session.events import TurnedAway
from p2p_sequence.session.game.watching import FOLLOWING
from p2p_sequence.session.reception import Answer
from p2p_sequence.table.log.charter import table_id
from p2p_sequence.wire.link import Attend, Going, Ping, Refuse, Want
from p2p_sequence.wire.lobby import Follow, Leave, Plan, Recall, Referral, Start2
from p2p_sequence.wire.signed import Signed
from tests.session.company import HERE, NEVER, hear, last_words, play
from tests.session.test_evening import after_a_game
from tests.session.test_healing import called_to_start
from tests.session.test_watching import in_mid_game


async def answer(puppet, person, *messages):
    """All that is said on a link that is not kept."""
    return await last_words(await puppet.dial(person.port, *messages))


def going(person):
    return Going(person.game.lineup.table)


async def test_only_the_keeper_of_the_watchers_offers_a_game_to_a_knock(company):
    host, bob = await in_mid_game(company, "bob")
    at_host, at_bob = [await handshake.ask([(HERE, it.port)]) for it in (host, bob)]
    assert (at_host.going, at_host.offer.name) == (going(host), "ada")
    assert (at_bob.going, at_bob.offer) == (going(host), None)


async def test_a_game_is_attended_only_by_its_own_computers_and_under_its_own_id(company):
    host, bob = await in_mid_game(company, "bob")
    await bob.crash()
    attend, as_bob = Attend(host.game.lineup.table), company.puppet(bob.key)
    assert await answer(company.puppet(), host, attend) == [Refuse("unknown")]
    assert await answer(as_bob, host, Attend(bytes(32))) == [Refuse("unknown")]
    assert await hear(await as_bob.dial(host.port, attend), Attend, Refuse) == attend


@pytest.mark.parametrize("reply", [Attend(bytes(32)), Refuse("unknown")], ids=["other", "refused"])
async def test_a_call_that_is_not_answered_in_kind_is_hung_up(company, reply):
    host, bob = await in_mid_game(company, "bob")
    await bob.crash()
    link = await company.puppet(bob.key, bob.port).caller()
    link.send([reply])
    assert await last_words(link) == [Attend(host.game.lineup.table)]
    assert not host.game.linked


async def test_what_comes_before_the_answer_to_a_call_is_passed_over(company):
    host, bob = await in_mid_game(company, "bob")
    await bob.crash()
    link = await company.puppet(bob.key, bob.port).caller()
    link.send([Want(0, ()), await hear(link, Attend)])
    assert await host.until(lambda: list(host.game.linked)) == [bob.key.public]


async def test_the_start_is_sent_again_only_by_the_host_and_only_to_its_guests(company):
    host = await company.host(3, attended=True)
    [bob] = await company.seat(host, "bob", attended=True)
    puppet, party = await called_to_start(company, host)
    await bob.until(lambda: bob.table)
    assert await answer(company.puppet(), host, party) == [going(host)]
    assert await answer(puppet, bob, party) == [going(host)]
    assert await answer(puppet, bob, puppet.party()) == [going(host)]
    assert host.view.stage == bob.view.stage == "playing"
    assert host.heard(TurnedAway) + bob.heard(TurnedAway) == [TurnedAway("mal", "started")]


async def test_the_start_is_not_sent_again_once_the_game_has_begun(company):
    host, bob = await in_mid_game(company, "bob")
    puppet, nonce = company.puppet(bob.key), host.game.seating.charter.computers[1].nonce
    assert await answer(puppet, host, puppet.party("bob", nonce=nonce)) == [going(host)]
    assert host.heard(TurnedAway) == []


async def test_a_program_does_not_give_up_its_game_for_a_guest_who_starts_afresh(company):
    host = await company.host()
    puppet, _ = await called_to_start(company, host)
    assert await answer(puppet, host, puppet.party()) == [going(host)]
    assert (host.view.stage, host.task.done()) == ("playing", False)


async def test_a_stranger_who_comes_late_is_sent_neither_the_game_nor_the_way_to_it(company):
    host, bob = await in_mid_game(company, "bob")
    puppet = company.puppet()
    for person in (host, bob):
        assert await answer(puppet, person, puppet.party()) == [going(host)]
    assert bob.heard(TurnedAway) == []


async def test_one_who_has_seen_the_end_is_not_shown_into_the_game_again(company):
    host, bob = await in_mid_game(company, "bob")
    puppet = company.puppet()
    party = puppet.party(seats=0, after=host.game.lineup.table)
    for person in (host, bob):
        assert await answer(puppet, person, party) == [going(host)]


async def test_one_who_has_resigned_may_watch_with_no_code_and_may_attend_again(company):
    host, bob, _ = await in_mid_game(company, "bob", "cy", code="fox", wait=NEVER)
    bob.do(Resign())
    await bob.failure()
    await bob.quit()
    await host.until(lambda: 1 not in host.game.peer.others)
    puppet = company.puppet(bob.key)
    link = await puppet.dial(host.port, puppet.party("bob", seats=0))
    assert isinstance(await hear(link, Start2, Refuse, Going), Start2)
    assert host.table.watchers == ("bob",)
    await hear(await puppet.dial(host.port, Attend(host.game.lineup.table)), Attend)
    assert host.table.watchers == ()


async def test_those_of_the_last_game_need_no_code_for_the_next(company):
    host, bob = await after_a_game(company, "bob", code="fox")
    await bob.crash()
    puppet = company.puppet(bob.key)
    assert isinstance(await hear(await puppet.dial(host.port, puppet.party()), Plan, Refuse), Plan)


async def test_a_guest_tells_the_way_to_a_watcher_and_to_one_who_knows_the_last_game(company):
    host, bob = await after_a_game(company, "bob")
    puppet, table = company.puppet(), host.game.lineup.table
    way = Referral(host.key.public, (HERE,), host.port)
    assert await answer(puppet, bob, puppet.party(seats=0)) == [way, going(host)]
    assert await answer(puppet, bob, puppet.party(after=table)) == [way, going(host)]
    assert await answer(puppet, bob, Recall(table, False)) == [way]
    assert await answer(puppet, bob, puppet.party(after=bytes(32))) == [going(host)]
    assert await answer(puppet, bob, Recall(bytes(32), False)) == []


async def test_the_end_of_the_last_game_is_served_only_by_the_host_and_only_if_asked_for(company):
    host, bob = await after_a_game(company, "bob")
    puppet, newcomer = company.puppet(), company.puppet()
    following = puppet.party(seats=0, nonce=FOLLOWING)
    assert [type(it) for it in await answer(puppet, bob, following)] == [Referral, Going]
    link = await puppet.dial(host.port, following, Follow(0, b""))
    assert table_id((await hear(link, Start2, Plan)).charter) == host.game.lineup.table
    await hear(link, Signed)
    link = await newcomer.dial(host.port, newcomer.party(seats=0))
    assert isinstance(await hear(link, Start2, Plan), Plan)


async def test_a_watcher_can_say_nothing_to_the_game(company):
    host, bob = await in_mid_game(company, "bob")
    puppet = company.puppet()
    link = await puppet.dial(host.port, puppet.party(seats=0), Want(0, ()), Leave(), Ping())
    await hear(link, Start2)
    assert set(await last_words(link, within=SILENCE + 2)) == {Ping()}
    assert host.session.machine._succession.gone == set()
    await play([host, bob], 3)


async def test_a_guests_lobby_takes_no_link_but_its_hosts(company):
    host = await company.host(3)
    [bob] = await company.seat(host, "bob")
    reception, recall = bob.session.machine.reception, Recall(None, has_guests=True)
    assert (
        reception.answer(company.puppet().key.public, recall, vouched=False, invited=False).round
        is None
    )
    assert (
        reception.answer(host.key.public, recall, vouched=False, invited=False).round
        == bob.stage.round
    )


async def test_an_evening_that_has_ended_lets_nobody_in(company):
    host, puppet = await company.host(3), company.puppet()
    machine = host.session.machine
    machine.leave()
    assert machine.answer(puppet.key.public, puppet.party(), vouched=False) == Answer()
