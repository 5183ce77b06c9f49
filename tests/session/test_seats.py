"""Who plays the seats of one computer, and how that changes in a game."""

import pytest
from msgspec.structs import replace

from p2p_sequence.rules.moves import IllegalMove
from p2p_sequence.session import causes
from p2p_sequence.session.commands import (
    Begin,
    ChangeTeam,
    Nudge,
    Rename,
    Resign,
    Rest,
    Sit,
    Stand,
    TakeSeat,
    Undo,
)
from p2p_sequence.session.people import LocalPlayer
from p2p_sequence.storage.records import audit_file
from p2p_sequence.table import events
from p2p_sequence.table.causes import NotAllowed
from p2p_sequence.table.events import Turn
from p2p_sequence.table.log.charter import SHORTEST_CLOCK
from tests.session.company import NEVER, people, play, play_out, until

PHONE = LocalPlayer("phone", "pat", "phone")


def shown(person):
    return [(player.name, player.kind) for player in person.table.players]


async def turn_of(person, others):
    """Play the others' moves until this person must move."""

    def reached():
        for other in others:
            if other.table.view:
                other.move()
        return person.table.view

    return await until(reached)


async def test_phones_sit_down_at_the_host_and_at_a_guest_whose_owner_has_no_seat(company):
    host = await company.host(4, players=())
    [bob] = await company.seat(host, "bob")
    bob.do(Sit(LocalPlayer("b1", "bea", "phone")))
    bob.do(Sit(LocalPlayer("b2", "BEA", "phone")))
    bob.do(Stand("owner"))
    await host.sees(None, None, "bea", "BEA 2")
    bob.do(Rename("b2", "bo"))
    host.do(Sit(LocalPlayer("a1", "al", "phone")))
    await bob.sees("al", None, "bea", "bo")
    assert [seat and seat.player for seat in bob.lobby.seats] == [None, None, "b1", "b2"]
    host.do(Sit(LocalPlayer("a2", "amy", "phone")))
    with pytest.raises(causes.TooFewSeats):
        host.do(Sit(LocalPlayer("a3", "abe", "phone")))
    await play([host, bob], 8)
    assert shown(bob) == [(name, "phone") for name in ("al", "amy", "bea", "bo")]
    assert {turn.view.seat for turn in bob.heard(Turn)} == bob.table.hands.keys() == {2, 3}


async def test_a_bot_plays_for_me_until_i_take_the_seat_back(company):
    host = await company.host(target=4)
    bob = company.join(host)
    await play([host, bob], 0)
    await turn_of(bob, [host])
    bob.do(Rest("owner", True))
    told = len(bob.heard(Turn))
    await play([host, bob], 6)
    assert (shown(host)[1], len(bob.heard(Turn))) == (("bob", "bot"), told)
    bob.do(Rest("owner", False))
    await turn_of(bob, [host])
    await host.until(lambda: shown(host)[1] == ("bob", "keyboard"))
    await bob.until(lambda: len(bob.heard(Turn)) > told)


async def test_a_phone_takes_over_a_bots_seat_and_has_it_again_after_resume(company):
    host = await company.host(3, bots=1, target=4)
    bob = company.join(host)
    await play([host, bob], 1)
    for seat, player, cause in (
        (1, PHONE, causes.NotMySeat),
        (-1, PHONE, causes.NotMySeat),
        (2, replace(PHONE, id="owner"), causes.AlreadySeated),
    ):
        with pytest.raises(cause):
            host.do(TakeSeat(seat, player))
    host.do(TakeSeat(2, replace(PHONE, name="BOB")))
    assert host.view.seated[2].name == "BOB 2"
    with pytest.raises(causes.WrongStage):
        host.do(Rename("phone", "pat"))
    host.do(Stand("phone"))
    host.do(TakeSeat(2, PHONE))
    host.do(Stand("owner"))
    await bob.until(lambda: shown(bob) == [("Nib", "bot"), ("bob", "keyboard"), ("pat", "phone")])
    await host.crash()
    host = company.resume("ada")
    await play([host, bob], 7)
    assert (host.view.seated, shown(host)) == ({2: PHONE}, shown(bob))
    assert {turn.view.seat for turn in host.heard(Turn)} == {2}


async def test_a_bot_stands_in_for_a_leaver_and_then_a_person_does(company):
    host = await company.host(3, target=4, terms={"stand_ins": True}, wait=NEVER)
    bob, cy = await company.seat(host, "bob", "cy", wait=NEVER)
    await play([host, bob, cy], 1)
    bob.do(Resign())
    await play([host, cy], 7)
    assert (shown(host)[1], host.table.players[1].computer) == (("Bolt", "bot"), 2)
    assert 1 in {moved.seat for moved in host.table.moves[-4:]}
    cy.do(TakeSeat(1, PHONE))
    await host.until(lambda: shown(host)[1] == ("pat", "phone"))


async def test_when_the_clock_runs_out_my_computer_moves_and_says_so(company):
    host = await company.host(terms={"clock": SHORTEST_CLOCK})
    bob = company.join(host)
    await play([host, bob], 0)
    await turn_of(bob, [host])
    await host.until(lambda: events.ClockMoved(1) in host.events, SHORTEST_CLOCK + 1)
    await host.until(lambda: 1 in {moved.seat for moved in host.table.moves})


async def test_the_table_is_told_of_a_hint_a_nudge_and_a_stop_for_the_night(company):
    host = await company.host(attended=True)
    bob = company.join(host, attended=True)
    await play([host, bob], 0)
    view = await turn_of(bob, [host])
    with pytest.raises(IllegalMove):
        await bob.session.hint(0)
    assert (await bob.session.hint(1))[0] in view.legal
    assert await host.hears(events.HintTaken) == events.HintTaken(1)
    host.do(Nudge("owner"))
    assert await bob.hears(events.Nudged) == events.Nudged(1, by=0)
    await bob.quit()
    assert await host.hears(events.Stopped) == events.Stopped(1)
    await host.quit()
    bob = company.resume("bob", attended=True)
    await bob.until(lambda: bob.table and bob.table.paused == (0,))
    assert not (bob.table.cut_off or bob.table.droppable)


async def test_no_hint_is_given_where_the_terms_forbid_it(company):
    alone = company.solo(terms={"hints": False})
    view = await alone.until(lambda: alone.table and alone.table.view)
    with pytest.raises(NotAllowed):
        await alone.session.hint(view.seat)


async def test_undo_takes_back_my_last_turn_and_is_noted(company):
    alone = company.solo(attended=True)
    before = (await alone.hears(Turn)).view
    assert not alone.session.allows(Undo())
    made = len(alone.table.moves)
    alone.move()
    await alone.until(lambda: len(alone.heard(Turn)) == 2)
    alone.do(Undo())
    await alone.until(lambda: len(alone.heard(Turn)) == 3)
    assert alone.heard(Turn)[2].view == before
    assert (await alone.hears(events.TakenBack)).moves == made
    [ended] = await play_out([alone])
    assert not alone.session.allows(Undo())
    assert audit_file(ended.record).verdict == ended.verdict
    assert alone.store.games()[0].notes.undone


async def test_people_who_share_a_solo_table_may_choose_their_teams_first(company):
    pair = company.solo(4, players=people("ada", "al"), begins_by_hand=True, attended=True)
    await pair.sees("ada", "al", "Cog", "Dot")
    pair.do(ChangeTeam("al"))
    pair.do(Begin())
    await play([pair], 4)
    assert pair.view.seated.keys() == {0, 2}
    pair.do(Resign())
    assert await pair.until(lambda: pair.lobby and not pair.lobby.ready)
