"""Lines of play other than mine: votes that leave me out, and endings that I missed.

A complete vote that leaves me out counts only once it is placed on steps that I have checked. Then
the chain decides what it means, and no timer or link has a say. Usually those steps are my own. But
my chain stands still while I have a live ballot or the game is disputed, and has turned aside
wherever I made a claim. From each such point I check the others' steps on a separate branch, in
which I never write. A game that was played out there replaces my claim or dispute.
"""

from p2p_sequence.table.chronicle import Chronicle
from p2p_sequence.table.gossip.courier import Courier
from p2p_sequence.table.gossip.inbox import WINDOW, Brought, Inbox
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.log.departures import CarriedVote, fits
from p2p_sequence.table.voting.voter import Voter
from p2p_sequence.wire.signed import Drop, Entry


class Rivals:
    def __init__(
        self,
        me: int,
        chain: Chain,
        chronicle: Chronicle,
        inbox: Inbox,
        courier: Courier,
        voter: Voter,
    ) -> None:
        self._me = me
        self._chain = chain
        self._chronicle = chronicle
        self._inbox = inbox
        self._courier = courier
        self._voter = voter
        self._strays = Inbox()
        self._branches: dict[int, Chain] = {}
        """By the step at which each leaves my chain."""

    def keep_stray(self, entry: Entry, brought: Brought) -> None:
        """An entry that my chain has no place for may belong on a branch."""
        near = any(0 <= entry.step - start < WINDOW for start in self._chain.claims)
        if near and self._strays.has_room(entry, brought.source, entry.step):
            self._strays.hold(entry, brought)

    def review(self, now: float) -> bool:
        """Do at most one costly thing. True if there may be more to do."""
        chain = self._chain
        if chain.accusation or not (self._inbox.complete or chain.drops):
            return False
        against = [drop for drop in self._inbox.complete if self._me in drop.leavers]
        beyond_dispute = chain.state.game.result and not chain.claims
        for drop in against:
            placed = chain.can_place(drop) and not beyond_dispute
            if placed and self._chronicle.set_aside(vote := self._votes(drop)):
                self._courier.broadcast_vote(vote)
            if chain.played_out:
                self._courier.hand_over_ending(drop.stayers, now)
        unplaced = [drop for drop in against if not chain.can_place(drop)]
        self._open_branches(ahead=chain.disputed or (bool(unplaced) and self._voter.frozen))
        busy = any(self._follow(start, unplaced) for start in list(self._branches))
        for line in () if busy else (chain, *self._branches.values()):
            for drop in unplaced:
                if drop.step > line.state.step:
                    self._courier.ask_once(drop.stayers, line.state.step)
        if chain.disputed and not busy:
            # I send no more presence, so nobody would notice that I lack the winning move.
            self._courier.ask_once(chain.lineup.computers, min(self._branches))
        asides = (vote for line in (chain, *self._branches.values()) for vote in line.asides)
        self._voter.deserters = {writer for vote in asides for writer in vote.drop.stayers}
        return busy

    def _votes(self, drop: Drop) -> CarriedVote:
        return self._inbox.carried(drop)._replace(resignations=())

    def _open_branches(self, *, ahead: bool) -> None:
        chain = self._chain
        starts = [*chain.claims, *([chain.state.step] if ahead else ())]
        self._branches = {
            start: self._branches.get(start) or chain.branch(start) for start in starts
        }

    def _follow(self, start: int, unplaced: list[Drop]) -> bool:
        chain, branch = self._chain, self._branches[start]
        # It rests on no later claim: after a Drop, play could not have gone on without my entries.
        if branch.played_out and (start in chain.drops or chain.disputed):
            self._adopt(start, branch)
            return True
        for drop in unplaced:
            # Whoever has played on with me since the branch began is not to be found on it.
            if not branch.can_place(drop) or any(chain.went_on(w, start) for w in drop.stayers):
                continue
            if branch.set_aside(self._votes(drop)) and self._ends_my_game(branch):
                self._adopt(start, branch)
                return True
        return self._extend(start, branch)

    def _ends_my_game(self, branch: Chain) -> bool:
        chain = self._chain
        if not chain.decided:
            return bool(branch.outvoted_by) or branch.disputed
        if not (claim := chain.forfeit_claimed):
            return False
        return bool(branch.outvoted_by) or (
            branch.disputed and not claim.is_by_majority(chain.lineup)
        )

    def _extend(self, start: int, branch: Chain) -> bool:
        state = branch.state
        if state.game.result or branch.accusation:
            return False
        held = (*self._strays.peek(state.step), *self._inbox.peek(state.step))
        # What is in my own open step is known already, and so never reaches the inbox again.
        for item in (*held, *self._chain.written.values()):
            entry = item.read()
            if isinstance(entry, Entry) and _is_missing(entry, branch):
                branch.offer(item, entry)
                return True
        mine = self._chain.drops.get(start)
        for drop in self._inbox.complete:
            if fits(drop, state) and self._me in drop.stayers:
                vote = self._inbox.carried(drop)
                if mine is None or vote.votes != mine.votes:
                    branch.complete_drop(vote)
                    return True
        return False

    def _adopt(self, start: int, branch: Chain) -> None:
        self._chronicle.rewind(start)
        for step in branch.steps[start:]:
            self._chronicle.load(step)
        for vote in branch.asides:
            self._chronicle.set_aside(vote)
        self._branches = {}


def _is_missing(entry: Entry, chain: Chain) -> bool:
    here = (entry.step, entry.parent) == (chain.state.step, chain.state.head)
    return here and entry.writer in chain.missing
