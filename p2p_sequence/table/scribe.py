"""All that this computer signs for the log, and the judging of what the others have signed."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.rules.moves import Move
from p2p_sequence.table.chronicle import Chronicle
from p2p_sequence.table.gossip.courier import Courier
from p2p_sequence.table.gossip.inbox import Inbox
from p2p_sequence.table.log.author import Author
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.voting.rivals import Rivals
from p2p_sequence.table.voting.voter import Voter
from p2p_sequence.wire.codec import Message, encode
from p2p_sequence.wire.rows import Kept
from p2p_sequence.wire.signed import Entry, Resign, Signed


class Scribe:
    def __init__(
        self,
        keys: Mapping[int, SigningKey],
        authors: Mapping[int, Author],
        chain: Chain,
        chronicle: Chronicle,
        inbox: Inbox,
        courier: Courier,
        voter: Voter,
        rivals: Rivals,
    ) -> None:
        """`keys` and `authors` are those of my writers."""
        self._keys = keys
        self._authors = authors
        self._chain = chain
        self._chronicle = chronicle
        self._inbox = inbox
        self._courier = courier
        self._voter = voter
        self._rivals = rivals

    @property
    def may_go_on(self) -> bool:
        """The chain stands still while I have a live ballot, and once a vote has ended my game."""
        chain = self._chain
        return not (self._voter.frozen or (chain.asides and (chain.disputed or chain.outvoted_by)))

    def write_due(self) -> bool:
        """Write one entry that needs no decision. False if none is due."""
        state = self._chain.state
        for writer, author in self._authors.items() if state.phase != "move" else ():
            if writer not in self._chain.written and writer in self._chain.awaited:
                self._write(writer, author.write(state))
                return True
        return False

    def write_move(self, move: Move) -> None:
        state = self._chain.state
        writer = state.due[0]
        self._write(writer, self._authors[writer].play(state, move))

    def judge_next(self) -> bool:
        """Judge one writer's waiting entries. False if there are none."""
        versions = self._inbox.take(self._chain.state.step)
        for entry, brought in versions.items():
            if self._offer(brought.item, entry):
                self._courier.relay(brought.item, self._chain.lineup.computer_of[entry.writer])
            else:
                self._rivals.keep_stray(entry, brought)
        return bool(versions)

    def vote(self, consent: Collection[int], spared: int | None, now: float) -> bool:
        """Move the vote along, and take any Drop that has carried. False if nothing changed."""
        vote = self._voter.vote
        before = vote.status
        self._voter.review(consent, now, spared)
        if vote.status != before:
            self._chronicle.rows.append(vote.saved())
            self.sign_drops()
        if carried := self._voter.carried():
            self._chronicle.complete_drop(carried)
            self._courier.tell_leavers(carried.drop.leavers)
        return carried is not None or vote.status != before

    def sign_drops(self) -> None:
        self._inbox.await_signatures(map(self._voter.drop, self._voter.vote.signed))
        for ballot in self._voter.vote.signed:
            for writer, key in self._keys.items():
                drop = replace(self._voter.drop(ballot), seat=writer)
                if not self._inbox.has_drop(drop):
                    item = Signed.by(key, drop)
                    self._inbox.hold_drop(item, drop)
                    self._courier.broadcast(item)

    def resign(self) -> None:
        state = self._chain.state
        for writer, key in self._keys.items():
            item = Signed.by(key, Resign(state.table, writer, state.step))
            self._inbox.resignations[writer] = item
            self._chronicle.rows.append(Kept(item))
            self._courier.broadcast(item)

    def _write(self, writer: int, body: Message) -> None:
        state = self._chain.state
        entry = Entry(state.table, writer, state.step, state.head, encode(body))
        item = Signed.by(self._keys[writer], entry)
        self._courier.broadcast(item)
        if self._offer(item, entry, just_made=True) and self._chain.state is state:
            self._chronicle.rows.append(Kept(item))

    def _offer(self, item: Signed, entry: Entry, *, just_made: bool = False) -> bool:
        known = self._chain.cheats
        accepted = self._chronicle.offer(item, entry, just_made=just_made)
        for cheat in () if accepted else self._chain.cheats:
            for proof in () if cheat in known else cheat.evidence:
                self._courier.broadcast(proof)
        return accepted
