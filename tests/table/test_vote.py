"""The vote at one peer, with the others' words made by hand; then races between real peers."""

import pytest
from msgspec.structs import replace

from p2p_sequence.table.log.referee import step_hash
from p2p_sequence.table.voting.vote import CLIMB, CLIMBS, Ballot
from p2p_sequence.wire import bodies
from p2p_sequence.wire.link import Want
from p2p_sequence.wire.signed import Drop, Entry, Presence, Resign, Stance
from tests.table.tables import Table, audited, drops_at, entry_at, presence_at, says, signed

pytestmark = pytest.mark.usefixtures("both_versions")

FIRST, LARGER = Ballot(1, (3,)), Ballot(2, (2, 3))


class Voting:
    """Seat 0 of four, which has heard seat 3 resign."""

    def __init__(self, table: Table | None = None) -> None:
        self.table = table or Table(4).pause(mover=1)
        self.state, self._beat = self.table.state, 10_000
        self.resigns(3)

    @property
    def peer(self):
        return self.table[0]

    @property
    def live(self) -> list[Ballot]:
        return self.peer.voter.vote.signed

    def resigns(self, seat: int) -> None:
        self.table.inject(seat, 0, signed(Resign(self.state.table, seat, 0)))

    def shows(self, seat: int, ballot=FIRST, has_signed=(), **changes) -> None:
        self._beat += 1
        stance = Stance(*ballot, has_signed)
        presence = presence_at(self.state, seat, self._beat, stance=stance, **changes)
        self.table.inject(seat, 0, signed(presence))

    def moves_on(self, seat: int, *drops: bytes) -> None:
        self.shows(seat, (0, ()), step=self.state.step + 1, parent=bytes(32), drops=drops)

    def votes(self, ballot: Ballot) -> list:
        return [signed(drop) for drop in drops_at(self.state, ballot.leavers, ballot.number)]

    def signs(self, *ballots: Ballot) -> "Voting":
        self.shows(1)
        self.shows(2)
        if LARGER in ballots:
            self.resigns(2)
            self.shows(1, LARGER, (1,))
        assert self.live == list(ballots)
        return self


def test_i_sign_only_once_every_stayer_backs_my_ballot():
    voting = Voting()
    voting.shows(1)
    assert voting.live == []
    for unlike in (Ballot(0, (3,)), Ballot(1, (1, 3))):
        voting.shows(2, unlike)
        assert voting.live == []
    voting.shows(2)
    assert voting.live == [FIRST]


@pytest.mark.parametrize("changes", [{"parent": bytes(32)}, {"done": True}], ids=str)
def test_a_stance_at_another_head_or_from_a_finished_peer_backs_nothing(changes):
    voting = Voting()
    voting.shows(1)
    voting.shows(2, **changes)
    assert voting.peer.voter.stances().keys() == {1, 3}
    assert voting.live == []


def test_a_stayer_who_signed_and_then_named_more_leavers_still_backs_it():
    voting = Voting()
    voting.shows(1)
    voting.shows(2, Ballot(2, (1, 3)), has_signed=(1,))
    assert voting.live == [FIRST]


@pytest.mark.parametrize(
    ("theirs", "mine"),
    [
        (Ballot(7, (3,)), 7),
        (Ballot(7, (2, 3)), 1),
        (Ballot(2**32 - 1, (3,)), 1 + CLIMB * CLIMBS[1]),
    ],
)
def test_i_follow_a_higher_ballot_for_the_same_leavers_within_reason(theirs, mine):
    voting = Voting()
    voting.shows(1, theirs)
    assert voting.peer.voter.vote.current == (mine, (3,))


def test_a_live_ballot_stops_the_chain_until_it_dies():
    voting = Voting().signs(FIRST)
    state, author = voting.state, voting.table[1].authors[1]
    move = author.play(state, state.game.legal_moves(author.hand(state))[0])
    voting.table.inject(1, 0, signed(entry_at(state, 1, move)))
    assert voting.peer.chain.state is state
    voting.shows(2, Ballot(2, ()))
    assert voting.peer.chain.state.step == state.step + 1


def test_a_live_ballot_survives_a_crash_and_keeps_me_from_writing():
    table = Table(4).reach("commit")
    voting = Voting(table).signs(FIRST)
    table.rows[0] = [row for row in table.rows[0] if row.tag != "kept"]
    table.kill(0)
    table.resume(0)
    sent = [message for _, message in table.inject(1, 0)]
    assert voting.live == [FIRST]
    assert voting.votes(FIRST)[0] in sent
    assert not any(says(message, Entry) for message in sent)


def test_a_vote_at_an_earlier_head_is_forgotten_on_a_restart():
    voting = Voting().signs(FIRST)
    voting.table.inject(1, 0, *voting.votes(FIRST))
    voting.table.kill(0)
    voting.table.resume(0)
    assert (voting.peer.chain.state.game.absent, voting.live) == ({3}, [])


DEATHS = {
    "passed over": lambda voting: voting.shows(2, Ballot(2, ())),
    "completed the step": lambda voting: voting.moves_on(2),
    "saw a cheat": lambda voting: voting.shows(2, done=True),
}
NO_PROOF = {
    "signed it and went higher": lambda voting: voting.shows(2, Ballot(2, (1, 3)), (1,)),
    "is behind": lambda voting: voting.shows(2, (9, ()), step=1, parent=bytes(32), done=True),
    "completed it": lambda voting: voting.moves_on(2, step_hash(voting.votes(FIRST))),
    "is the leaver": lambda voting: voting.shows(3, Ballot(2, ())),
    "left me out, perhaps after signing": lambda voting: voting.moves_on(2, bytes(32)),
}


@pytest.mark.parametrize("name", [*DEATHS, *NO_PROOF])
def test_a_ballot_dies_only_on_proof_that_a_stayer_will_never_sign_it(name):
    voting = Voting().signs(FIRST)
    {**DEATHS, **NO_PROOF}[name](voting)
    assert (FIRST in voting.live) == (name in NO_PROOF)


def test_only_my_largest_ballot_completes():
    voting = Voting().signs(FIRST, LARGER)
    voting.table.inject(1, 0, *voting.votes(FIRST))
    assert voting.peer.chain.drops == {}
    voting.table.inject(1, 0, *voting.votes(LARGER))
    assert voting.peer.chain.state.game.absent == {2, 3}


def test_i_follow_a_stayer_who_completed_my_smaller_ballot():
    voting = Voting().signs(FIRST, LARGER)
    voting.table.inject(1, 0, *voting.votes(FIRST))
    voting.moves_on(1, step_hash(voting.votes(FIRST)))
    assert voting.peer.chain.state.game.absent == {3}


def test_a_larger_ballot_that_completes_does_not_disown_my_smaller_one():
    """Those who lack a signature for the smaller would take that as proof that I never gave it."""
    voting = Voting().signs(FIRST, LARGER)
    voting.moves_on(1, step_hash(voting.votes(LARGER)))
    assert voting.live == [FIRST, LARGER]


def test_i_cannot_withdraw_what_i_have_signed():
    table = Table(3).pause(mover=2)
    table.kill(2)
    table.tamper = lambda source, _, message: None if says(message, Drop) else message
    table.wait(5)
    for seat in (0, 1):
        table[seat].consent(True)
    table.wait(1)[0].consent(False)
    assert table.wait(1)[0].voter.vote.current == (1, (2,))


def test_a_vote_that_i_never_signed_is_not_completed_for_me():
    table = Table(4).pause()
    table.inject(1, 0, *map(signed, drops_at(table.state, [3])[1:]))
    assert (table[0].chain.drops, table[0].voter.frozen) == ({}, False)


def test_a_resignation_before_everyone_has_agreed_starts_no_vote():
    table = Table(2)
    table.inject(1, 0, signed(Resign(table.state.table, 1, 0)))
    assert (table[0].chain.drops, table[0].voter.vote.current.leavers) == ({}, ())


def test_my_own_resignation_never_makes_me_a_leaver_in_my_own_vote():
    voting = Voting()
    voting.table.inject(1, 0, signed(Resign(voting.state.table, 0, 0)))
    assert voting.peer.voter.vote.current == FIRST


@pytest.mark.parametrize("wait", [2, 10])
def test_a_stayer_is_not_blamed_for_a_signature_that_waits_on_someone_who_has_gone(wait):
    table = Table(4, wait=wait).pause(mover=3)
    table.kill(3)
    table.tamper = lambda source, target, message: (
        None
        if source == 2 and (says(message, Drop) or (target, _is_willing(message)) == (1, True))
        else message
    )
    table.run(lambda: table[0].voter.frozen)
    # Seat 1 never saw that seat 2 was willing, and is the last to notice that it has gone.
    table.tamper = lambda source, target, message: None if 2 in (source, target) else message
    table[1].link_up(2, table.now + 3)
    del table.peers[2]
    table.finish()
    assert table[0].chain.state.game.absent == table[1].chain.state.game.absent == {2, 3}


def _is_willing(message) -> bool:
    return says(message, Presence) and bool(message.read().stance.leavers)


def test_a_peer_who_never_heard_of_a_deserter_joins_the_movers_vote():
    """Otherwise the mover waits for a vote, and the other waits for the move."""
    table = Table(4, wait=10).pause(mover=0)
    [alone] = drops_at(table[0].chain.states[-2], [0, 1, 2])
    table.kill(3)
    table.cut(0, 1)
    table.cut(1, 2)
    table.inject(2, 0, signed(alone))
    table.wait(1).link(0, 1)
    table.link(1, 2)
    assert table.finish().state.game.absent == {3}


def test_a_drop_voids_the_entries_of_the_step_that_it_replaces():
    table = Table(4).reach("commit")
    voting = Voting(table).signs(FIRST)
    first = signed(entry_at(voting.state, 0, bodies.Commit(bytes(32))))
    table.inject(1, 0, *voting.votes(FIRST))
    table.inject(1, 0, first, signed(replace(first.read(), seat=1)))
    assert table[0].chain.accusation is None
    assert table[0].chain.written.keys() == {0}


def test_a_resignation_from_a_later_step_leaves_the_drop_a_claim():
    table = Table(2).pause()
    table.inject(1, 0, signed(Resign(table.state.table, 1, table.state.step + 1)))
    assert audited(table[0]).verdict.claimed_by == (0,)


def test_a_live_ballot_makes_me_ask_for_the_votes_that_i_lack():
    voting = Voting().signs(FIRST)
    presence = presence_at(voting.state, 1, 20_000, stance=Stance(*FIRST, (1,)))
    assert (1, Want(voting.state.step, ())) in voting.table.inject(1, 0, signed(presence))


def test_a_liar_who_splits_a_vote_and_falls_silent_holds_nobody_up_for_ever():
    table = Table(4, wait=5).pause(mover=0)
    state = table.state
    table.kill(0, 3)
    backing = signed(presence_at(state, 0, stance=Stance(1, (3,), ())))
    for seat in (1, 2):
        table.inject(0, seat, signed(Resign(state.table, 3, 0)), backing)
    table.run(lambda: table[1].voter.frozen and table[2].voter.frozen).wait(0.25)
    table.inject(0, 2, signed(presence_at(state, 0, 10_001, stance=Stance(2, (), ()))))
    table.inject(0, 1, signed(drops_at(state, [3])[0]))
    assert table[1].chain.drops and not table[2].chain.drops
    table.moving = True
    table.finish()
    assert all(table[n].verdict().is_claim or table[n].chain.disputed for n in (1, 2))


@pytest.mark.parametrize("strayed", [False, True])
def test_a_stayer_who_lacks_my_drop_is_away_only_if_it_went_on_without_it(strayed):
    voting = Voting().signs(FIRST)
    voting.table.inject(1, 0, *voting.votes(FIRST))
    if strayed:
        voting.moves_on(2)
    assert voting.peer.snapshot().unreachable == ((2,) if strayed else ())
