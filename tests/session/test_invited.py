"""The checks on `invited` and `table code`, and who is sent them."""

import pytest

from p2p_sequence.network.invitation import PUBLIC_RELAY, Invitation
from p2p_sequence.wire.codec import Malformed
from p2p_sequence.wire.link import Refuse
from p2p_sequence.wire.lobby import Invited, TableCode
from tests.session.room import Room, caller, key_of, party

ADA = key_of("ada")
FIRST = str(Invitation.make(b"first", PUBLIC_RELAY))
SECOND = str(Invitation.make(b"second", ("elsewhere.example", 80)))


def test_a_guest_keeps_an_invitation_and_does_not_go_online_by_it():
    bob = caller("bob")
    bob.receive(ADA, Invited(FIRST))
    assert (bob.state.invitation, bob.output.berth) == (FIRST, None)


def test_a_new_invitation_replaces_mine_but_takes_me_to_no_other_relay():
    bob = caller("bob", online=True, invitation=str(Invitation.make(b"mine", PUBLIC_RELAY)))
    bob.receive(ADA, Invited(FIRST))
    assert str(bob.output.berth.invitation) == FIRST
    bob.receive(ADA, Invited(SECOND))
    assert (bob.state.invitation, bob.output.berth) == (SECOND, None)


def test_a_flood_of_invitations_is_ignored():
    bob, flood = caller("bob"), [str(Invitation.make(bytes([n]), PUBLIC_RELAY)) for n in range(9)]
    bob.receive(ADA, *map(Invited, flood))
    assert bob.state.invitation == flood[2]


def test_in_a_game_only_the_one_who_lets_people_in_is_heeded():
    room = Room(2)
    bob = room.join("bob")
    room.deal()
    room.host.receive(bob.key, Invited(FIRST))
    bob.receive(ADA, Invited(FIRST))
    assert (room.host.state.invitation, bob.state.invitation) == (None, FIRST)


@pytest.mark.parametrize("text", ["nonsense", FIRST.upper(), FIRST.partition("-")[2]])
def test_what_is_no_invitation_closes_the_link(text):
    with pytest.raises(Malformed):
        caller("bob").receive(ADA, Invited(text))


def test_one_who_only_watches_is_not_told_the_invitation():
    room = Room(online=True)
    bob, eve = room.join("bob"), room.join("eve", players=())
    assert (bob.state.invitation, eve.state.invitation) == (room.host.state.invitation, None)
    assert bob.state.invitation


@pytest.mark.parametrize(("remote", "kept"), [("", "new"), ("192.0.2.1", "old")])
def test_a_code_is_taken_only_through_a_relay(remote, kept):
    bob = caller("bob", code="old")
    bob.link_up(ADA, remote)
    bob.receive(ADA, TableCode("new"))
    assert bob.state.code == kept


def test_the_code_is_told_only_to_one_who_is_invited_and_admitted():
    machine = Room(online=True, code="sesame", barred=[key_of("eve")]).host.machine

    def answer(name, invited):
        return list(machine.answer(key_of(name), party(name), vouched=False, invited=invited).reply)

    assert answer("bob", invited=False) == [Refuse("locked")]
    assert answer("eve", invited=True) == [Refuse("removed")]
    assert answer("bob", invited=True) == [TableCode("sesame")]


def test_a_far_guest_keeps_the_invitation_that_it_came_by():
    bob = caller("bob", online=True, invitation=FIRST)
    bob.link_up(ADA, "")
    bob.receive(ADA, Invited(SECOND))
    assert str(bob.output.berth.invitation) == FIRST


def test_in_a_game_nobody_can_lead_a_computer_away_from_the_others():
    room = Room(2)
    bob = room.join("bob")
    room.deal()
    bob.receive(ADA, Invited(FIRST), Invited(SECOND))
    assert bob.state.invitation == FIRST
