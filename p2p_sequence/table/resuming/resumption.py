"""My wait after resuming, in which I take back what a later run of mine may have signed.

I wait for each computer that stays until it has answered this run's nonce, and my chain has reached
the last thing of mine on its chain. Meanwhile I write no entry, and I vote only against all of
those for whom I wait. Whatever I take back bears my own signature, so nobody can plant anything.
"""

import math
from collections.abc import Collection, Sequence
from contextlib import suppress

from p2p_sequence.table.chronicle import Chronicle
from p2p_sequence.table.events import OldCopy
from p2p_sequence.table.gossip.courier import Courier
from p2p_sequence.table.gossip.inbox import Inbox
from p2p_sequence.table.heartbeat import HEARTBEAT, Heartbeat
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.resuming.accounts import last_by
from p2p_sequence.table.resuming.inquiries import Inquiries
from p2p_sequence.table.voice import Voice
from p2p_sequence.table.voting.vote import Ballot
from p2p_sequence.table.voting.voter import Voter
from p2p_sequence.wire.codec import Malformed
from p2p_sequence.wire.inquiry import UNSIGNED, Account, Inquiry
from p2p_sequence.wire.link import Want
from p2p_sequence.wire.rows import Boot, Row, Voted
from p2p_sequence.wire.signed import (
    Chat,
    Drop,
    Entry,
    Note,
    Presence,
    Resign,
    Signed,
    Statement,
    Status,
)


class Resumption:
    def __init__(
        self,
        chain: Chain,
        chronicle: Chronicle,
        inbox: Inbox,
        courier: Courier,
        voter: Voter,
        heartbeat: Heartbeat,
        voice: Voice,
        inquiries: Inquiries,
    ) -> None:
        self.unheard: tuple[int, ...] = ()
        """The computers for which I wait."""
        self.deadline = math.inf
        self._me = voter.me
        self._writers = chain.lineup.writers_of([voter.me])
        self._chain = chain
        self._chronicle = chronicle
        self._inbox = inbox
        self._courier = courier
        self._voter = voter
        self._heartbeat = heartbeat
        self._voice = voice
        self._inquiries = inquiries
        self._nonce: bytes | None = None
        self._line = 0
        self._saved_step = 0
        self._saved_entries: set[int] = set()
        """My writers that the journal has in its open step."""
        self._ballots: set[tuple[bytes, int]] = set()
        """The parent and number of each that I know that I have signed."""
        self._lasts: dict[int, Entry | Drop | None] = {}
        """For each computer that has answered."""
        self._entries: dict[bytes, dict[Entry, Signed]] = {}
        """Mine from a later run, by parent."""
        self._presences: list[Presence] = []
        """Likewise."""
        self._passed: bytes | None = None
        self._told = False

    def begin(self, rows: Sequence[Row]) -> None:
        """Once the chain is as these rows left it."""
        chain = self._chain
        self._saved_step = chain.state.step
        self._saved_entries = chain.written.keys() & self._writers
        voted = (row for row in rows if isinstance(row, Voted))
        self._ballots = {(row.parent, number) for row in voted for number in row.stance.signed}
        self._wait_for(self._voter.others)

    def inquire(self, nonce: bytes) -> None:
        self._nonce = nonce
        self.hasten()

    def hasten(self) -> None:
        if self.unheard and self._nonce:
            self.deadline = -math.inf

    @property
    def may_write(self) -> bool:
        return not self.unheard and self._chain.state.head not in self._entries

    @property
    def ahead(self) -> set[int]:
        """The computers that hold something of mine from a later step than I have reached."""
        step = self._chain.state.step
        return {it for it in self.unheard if (last := self._lasts.get(it)) and last.step > step}

    def debtors(self, asker: int, away: Collection[int], now: float) -> Collection[int]:
        """The computers whose fault it is that this one, which may be mine, is still waiting."""
        return self.unheard if asker == self._me else self._inquiries.debtors(asker, away, now)

    def answerable(self, missing: Collection[int], away: Collection[int], now: float) -> list[int]:
        """These writers, with each that waits for accounts replaced by those who owe them."""
        lineup, writers = self._chain.lineup, set[int]()
        for writer in missing:
            owing = self.debtors(lineup.computer_of[writer], away, now)
            writers.update(lineup.writers_of(owing) if owing else [writer])
        return sorted(writers)

    def hear(self, message: Inquiry | Account, source: int, now: float) -> None:
        if not self._inquiries.is_authentic(message):
            return
        inquiry = message if isinstance(message, Inquiry) else message.inquiry
        if inquiry.writer != self._me:
            self._inquiries.hear(message, source, now)
        elif not self.unheard:
            return
        elif inquiry.nonce != self._nonce:
            self._outrank(inquiry.boot, inquiry.line, self._line, now)
        elif isinstance(message, Account) and message.writer not in self._lasts:
            last = self._take(message.last, now) if message.last else None
            self._lasts[message.writer] = last if isinstance(last, Entry | Drop) else None
            for item in message.held:
                self._take(item, now)

    def review(self) -> bool:
        """Take back what fits my chain now. True if that changed what can be done."""
        return (bool(self.unheard) and self._review_wait()) or self._take_entries()

    def ask_if_due(self, now: float) -> None:
        """The last inquiry names nobody, which tells the others that my wait is over."""
        if self._nonce and now >= self.deadline:
            self._line += 1
            stamp = self._chain.state.table, self._me, self._heartbeat.boot, self._line
            self._inquiries.ask(Inquiry(*stamp, self._nonce, self.unheard, UNSIGNED))
            self.deadline = now + HEARTBEAT if self.unheard else math.inf
            self._want_what_i_may_have_passed()

    def _want_what_i_may_have_passed(self) -> None:
        """Catching up asks from my open step, but my chain is certain only up to my last."""
        answered = [it for it in self.unheard if it in self._lasts]
        last = last_by(self._chain, self._writers) if answered else None
        if last and isinstance(said := last.read(), Entry | Drop):
            for computer in answered:
                self._courier.send(computer, [Want(said.step, ())])

    def _take_entries(self) -> bool:
        head = self._chain.state.head
        if head not in self._entries or self._voter.frozen:
            return False
        for entry, item in self._entries.pop(head).items():
            if self._chronicle.offer(item, entry):
                self._tell()
        return True

    def _review_wait(self) -> bool:
        self._ballots.update((self._voter.vote.parent, it.number) for it in self._voter.vote.signed)
        if self._has_later_entries():
            self._tell()
        if not self._chain.decided and (self._follow_drop() or self._recall_vote()):
            return True
        before = self.unheard
        self._wait_for([it for it in before if it in self._voter.others and not self._has_all(it)])
        return self.unheard != before

    def _wait_for(self, computers: Sequence[int]) -> None:
        """After the result there is nothing left to write that takes a decision."""
        waited = bool(self.unheard)
        self.unheard = self._voter.unheard = () if self._chain.decided else tuple(computers)
        if waited and not self.unheard and self._nonce:
            self.deadline = -math.inf

    def _has_all(self, computer: int) -> bool:
        if computer not in self._lasts:
            return False
        chain, last = self._chain, self._lasts[computer]
        if last is None or last.step < self._saved_step:
            return True
        if isinstance(last, Entry):
            return chain.has(last.step, last.parent)
        return last.step in chain.drops or not self._is_forgotten(last)

    def _take(self, item: Signed, now: float) -> Statement | None:
        """None unless I signed it."""
        chain, said = self._chain, None
        with suppress(Malformed):
            said = item.read(chain.lineup.version)
        if not (said and said.writer in self._writers and chain.is_authentic(item, said)):
            return None
        match said:
            case Entry() if said.step >= self._saved_step and not chain.is_known(item, said):
                self._entries.setdefault(said.parent, {})[said] = item
            case Drop():
                self._inbox.hold_drop(item, said)
            case Resign():
                self._inbox.resignations[said.writer] = item
            case Presence():
                self._presences.append(said)
                self._outrank(said.boot, said.beat, self._heartbeat.beats, now)
            case Chat() | Note() | Status():
                self._outrank(said.boot, said.line, self._voice.line, now)
                if isinstance(said, Status):
                    self._voice.overrule(said, now)
        return said

    def _outrank(self, boot: int, count: int, mine: int, now: float) -> None:
        """The others ignore what I say until its boot and count are above all that they hold."""
        if (boot, count) > (self._heartbeat.boot, mine):
            self._chronicle.rows += [Boot()] * (boot + 1 - self._heartbeat.boot)
            self._heartbeat.boot = boot + 1
            self._heartbeat.hasten()
            self._voice.restart(boot + 1, now)
            self.hasten()

    def _follow_drop(self) -> bool:
        """Take a Drop that a later run completed, even if a leaver's entry has led me past it."""
        chain = self._chain
        reached = max((last.step for it in self.ahead if (last := self._lasts[it])), default=0)
        drops = [
            drop
            for drop in self._inbox.complete
            if self._me in drop.stayers and chain.can_place(drop)
            if drop.step not in chain.drops and not chain.went_on(self._me, drop.step)
            if drop.step < reached or self._is_forgotten(drop)
        ]
        if not drops:
            return False
        drop = min(drops, key=lambda each: (each.step, -each.ballot))
        self._chronicle.rewind(drop.step)
        self._chronicle.complete_drop(self._inbox.carried(drop))
        self._tell()
        return True

    def _recall_vote(self) -> bool:
        """Stand where a later run stood at this head, or leave a vote that it has gone past."""
        vote = self._voter.vote
        before = vote.status
        if not self.ahead:
            self._recall_ballots()
        elif self._passed != vote.parent:
            self._passed, vote.signed = vote.parent, []
        if vote.status != before:
            self._chronicle.rows.append(vote.saved())
        return vote.status != before

    def _recall_ballots(self) -> None:
        """One that has died since comes back as live, and dies again on the same evidence."""
        vote = self._voter.vote
        held = (item.read() for item in self._inbox.drops_from(self._chain.state.step))
        mine = (it for it in held if isinstance(it, Drop) and it.writer == self._me)
        for drop in sorted(mine, key=lambda each: each.ballot):
            here = drop.parent == vote.parent and drop.ballot >= vote.current.number
            if here and self._is_forgotten(drop):
                self._ballots.add((drop.parent, drop.ballot))
                vote.current = Ballot(drop.ballot, drop.leavers)
                smaller = (it for it in vote.signed if set(it.leavers) < set(drop.leavers))
                vote.signed = [*smaller, vote.current]
                self._tell()
        for stance in (it.stance for it in self._presences if it.parent == vote.parent):
            # To show its ballot without those that it had signed would tell the others they died.
            whole = all((vote.parent, number) in self._ballots for number in stance.signed)
            if whole and stance.ballot > vote.current.number:
                vote.current = Ballot(stance.ballot, stance.leavers)
                vote.signed = [it for it in vote.signed if it.number in stance.signed]

    def _is_forgotten(self, drop: Drop) -> bool:
        return (drop.parent, drop.ballot) not in self._ballots

    def _has_later_entries(self) -> bool:
        """I write none while I wait, so any that the journal lacks is a later run's."""
        chain, first = self._chain, self._saved_step
        return not self._told and any(
            writer in chain.entries(step) and (step > first or writer not in self._saved_entries)
            for step in range(first, chain.state.step + 1)
            for writer in self._writers
        )

    def _tell(self) -> None:
        if not self._told:
            self._told = True
            self._chronicle.events.append(OldCopy())
