"""An audit accepts what was played, and nothing else."""

from functools import cache
from random import Random

import pytest
from msgspec.structs import replace

from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.presenter.wording.reports import describe_audit
from p2p_sequence.table.causes import BadLog
from p2p_sequence.table.log.audit import audit
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.wire import bodies
from p2p_sequence.wire.record import Record, Step, write_record
from p2p_sequence.wire.signed import Resign, Signed
from tests.table.tables import Table, audited, drops_at, entry_at, signed

pytestmark = pytest.mark.usefixtures("both_versions")


def game() -> Table:
    return _game(Table.version)


@cache
def _game(version: int) -> Table:
    """Seat 3 resigns after two moves."""
    table = Table(4, version=version).pause(moves=2)
    table.resign(3)
    return table.finish()


class Draft:
    """The game's record as far as the first step of some phase, for a test to finish badly."""

    def __init__(self, phase: str) -> None:
        self.whole = game()[0].chain.record()
        chain = Chain(self.whole.charter)
        while chain.state.phase != phase:
            chain.load(self.whole.steps[chain.state.step])
        self.state, self._steps = chain.state, chain.steps
        self.next = self.whole.steps[chain.state.step].items if phase != "done" else ()

    def audit(self, *steps, evidence=()):
        steps = [*self._steps, *(Step(tuple(items)) for items in steps)]
        return audit(write_record(Record(self.whole.charter, steps, tuple(evidence))))

    def rejection(self, *steps, evidence=()) -> str:
        with pytest.raises(BadLog) as caught:
            self.audit(*steps, evidence=evidence)
        return caught.value.code

    def votes(self, leavers=(3,), **changes):
        return [signed(drop) for drop in drops_at(self.state, leavers, **changes)]

    def commit(self, seat, fill=0, **changes):
        entry = entry_at(self.state, seat, bodies.Commit(bytes([fill]) * 32))
        return signed(replace(entry, **changes))

    def resignation(self, seat):
        return signed(Resign(self.state.table, seat, 0))


def test_changing_any_byte_makes_a_record_invalid():
    draft = Draft("done")
    fork = Draft("commit")
    evidence = fork.commit(1, 0), fork.commit(1, 1)
    data = write_record(replace(draft.whole, evidence=evidence))
    assert audit(data).verdict.cheater == 1
    rng = Random(0)
    # Proofs are most of a record, so the ends and the vote get samples of their own.
    vote = data.index(draft.whole.steps[min(game()[0].chain.drops)].items[0].payload)
    spans = [
        (0, 40),
        (0, 1200),
        (vote - 20, vote + 700),
        (len(data) - 450, len(data)),
        (0, len(data)),
    ]
    for place in (place for span in spans for place in rng.sample(range(*span), 40)):
        damaged = bytearray(data)
        damaged[place] ^= 1 << rng.randrange(8)
        with pytest.raises(BadLog):
            audit(bytes(damaged))


def test_a_replay_opens_what_was_shown_and_nothing_else():
    table = game()
    replay = audited(table[0])
    assert replay.moves == tuple(table[0].moves)
    assert [frame.move for frame in replay.frames] == [*replay.moves, None]
    for frame in replay.frames[:-1]:
        assert frame.move.move.card in frame.hands[frame.move.seat]
        assert tuple(map(len, frame.hands)) == frame.game.held
        assert all(None not in hand for hand in frame.hands[:3])
    played = [moved.move.card for moved in replay.moves if moved.seat == 3]
    assert [card for card in replay.frames[0].hands[3] if card] == played
    assert None in replay.frames[0].hands[3]
    last = tuple(table[seat].authors[seat].hand(table.state) for seat in range(3))
    assert replay.frames[-1].hands == (*last, ())


def test_one_seat_may_show_its_last_hand_without_the_others():
    draft = Draft("show")
    hands = draft.audit(draft.next[1:2]).frames[-1].hands
    assert [None in hand for hand in hands[:3]] == [True, False, True]
    assert draft.rejection(draft.next[:1], draft.next[1:]) == "order"


def test_the_start_of_a_game_is_a_valid_unfinished_record():
    assert Draft("move").audit().verdict.result is None


def test_a_charter_that_nobody_signed_is_no_record():
    assert Draft("agree").rejection() == "incomplete"


def test_an_unusable_charter():
    record = game()[0].chain.record()
    with pytest.raises(BadLog) as caught:
        audit(write_record(replace(record, charter=replace(record.charter, board=bytes(32)))))
    assert explain(caught.value).cause.endswith("its charter is unusable: it is for another board.")


STEPS = {
    "seats out of order": ("order", lambda d: d.next[::-1]),
    "an entry twice": ("order", lambda d: (d.next[0], *d.next)),
    "a seat missing": ("incomplete", lambda d: d.next[1:]),
    "unreadable": ("encoding", lambda d: [Signed(b"junk", bytes(64))]),
    "unsigned": ("signature", lambda d: [replace(d.next[0], signature=bytes(64)), *d.next[1:]]),
    "another table": ("signature", lambda d: [d.commit(0, table=bytes(32)), *d.next[1:]]),
    "no such seat": ("signature", lambda d: [*d.next, d.commit(4)]),
    "another parent": ("not due", lambda d: [d.commit(0, parent=bytes(32)), *d.next[1:]]),
    "a later step": ("not due", lambda d: [d.commit(0, step=9), *d.next[1:]]),
    "not an entry": ("not due", lambda d: [*d.next[:3], d.resignation(3)]),
    "a foul": ("malformed", lambda d: [d.commit(0, body=b""), *d.next[1:]]),
    "a vote missing": ("vote", lambda d: d.votes()[:-1]),
    "votes out of order": ("vote", lambda d: d.votes()[::-1]),
    "two ballots": ("vote", lambda d: [*d.votes()[:2], d.votes(ballot=2)[2]]),
    "a forged vote": ("signature", lambda d: [signed(v.read(), by=0) for v in d.votes()]),
    "a vote on another parent": ("vote", lambda d: d.votes(parent=bytes(32))),
    "a vote on another step": ("vote", lambda d: d.votes(step=0)),
    "nobody leaves": ("vote", lambda d: d.votes(leavers=())),
    "a stayer is not asked": ("vote", lambda d: d.votes(stayers=(0, 1))),
    "a leaver also stays": ("vote", lambda d: d.votes(stayers=(0, 1, 2, 3))),
    "a stayer's resignation": ("vote", lambda d: [*d.votes(), d.resignation(2)]),
    "a resignation twice": ("vote", lambda d: [*d.votes(), *[d.resignation(3)] * 2]),
}


@pytest.mark.parametrize("name", STEPS)
def test_a_bad_step_is_rejected(name):
    draft, (code, step) = Draft("commit"), STEPS[name]
    assert draft.rejection(step(draft)) == code


def test_two_steps_cannot_share_a_frame():
    draft = Draft("shuffle")
    following = draft.whole.steps[draft.state.step + 1].items
    assert draft.rejection([*draft.next, *following]) == "not due"


def test_a_seat_that_is_not_due_cannot_be_in_a_step():
    draft = Draft("shuffle")
    assert draft.rejection([signed(replace(draft.next[0].read(), seat=1))]) == "not due"


@pytest.mark.parametrize("phase", ["agree", "close"])
def test_nobody_is_dropped_before_the_charter_is_signed_or_after_the_result(phase):
    draft = Draft(phase)
    assert draft.rejection(draft.votes(leavers=(1,))) == "vote"


def test_a_drop_is_a_claim_unless_every_leaver_resigned():
    draft = Draft("commit")
    votes, both = draft.votes(leavers=(2, 3)), [draft.resignation(2), draft.resignation(3)]
    claims = [draft.audit([*votes, *both[:count]]).verdict.claimed_by for count in range(3)]
    assert claims == [(0, 1), (0, 1), ()]


FRAMINGS = {
    "a valid entry": lambda d: [d.next[1]],
    "one entry twice": lambda d: [d.next[1], d.next[1]],
    "two seats": lambda d: [d.commit(1, 0), d.commit(2, 1)],
    "two parents": lambda d: [d.commit(1, 0), d.commit(1, 1, parent=bytes(32))],
    "two steps": lambda d: [d.commit(1, 0), d.commit(1, 1, step=0)],
    "a fork off the chain": lambda d: [d.commit(1, n, parent=bytes(32)) for n in (0, 1)],
    "a foul off the chain": lambda d: [d.commit(1, body=b"", parent=bytes(32))],
    "half of a fork": lambda d: [d.commit(1, step=0, parent=d.state.table)],
    "a foul and something else": lambda d: [d.commit(1, body=b""), d.resignation(1)],
    "two votes": lambda d: [d.votes()[0], d.votes(leavers=(2,))[0]],
}


@pytest.mark.parametrize("name", FRAMINGS)
def test_evidence_that_proves_nothing_frames_nobody(name):
    draft = Draft("commit")
    assert draft.rejection(evidence=FRAMINGS[name](draft)) == "no proof"


def test_evidence_must_be_signed_by_the_accused():
    draft = Draft("commit")
    foul = draft.commit(1, body=b"")
    assert draft.audit(evidence=[foul]).verdict.cheater == 1
    assert draft.rejection(evidence=[signed(foul.read(), by=0)]) == "signature"


def test_a_foul_in_the_very_first_step_makes_a_record():
    draft = Draft("agree")
    assert draft.audit(evidence=[draft.commit(1)]).verdict.cheater == 1


def test_the_first_cheat_to_be_proved_ends_the_chain():
    draft = Draft("agree")
    chain = Chain(draft.whole.charter)
    for item in (draft.commit(1), draft.commit(2), draft.next[0]):
        assert not chain.offer(item, item.read())
    assert (chain.accusation.writer, chain.written) == (1, {})


@pytest.mark.parametrize("items", [(), (Signed(b"junk", bytes(64)),)], ids=["empty", "unreadable"])
def test_a_damaged_step_in_a_journal_is_a_bad_log(items):
    with pytest.raises(BadLog):
        Chain(game().charter).load(Step(items))


def test_a_record_may_stop_in_any_phase():
    phases = ("commit", "reveal", "shuffle", "prove", "draw", "recast", "blind", "tag", "close")
    assert [Draft(phase).audit().verdict.cheater for phase in phases] == [None] * len(phases)


def test_a_charter_that_only_a_cheat_signed_is_not_put_in_the_others_mouths():
    draft = Draft("agree")
    alone = describe_audit(draft.audit(evidence=[draft.commit(1)]))
    assert alone[-1].startswith("Only the cheat signed anything.")
    assert describe_audit(draft.audit(draft.next))[-1].startswith("It proves that these players'")
