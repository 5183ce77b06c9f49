"""The log: complete steps, the entries of the open one, and what is kept beside them.

Beside the steps a chain keeps any proof of a cheat, and the complete votes that it did not follow
because they left its keeper out. The result is worked out from all three, and from nothing else.
"""

from collections.abc import Mapping, Sequence
from copy import copy
from itertools import filterfalse
from typing import NamedTuple

from msgspec.structs import replace

from p2p_sequence.rules.game import Result
from p2p_sequence.table.causes import BadLog
from p2p_sequence.table.events import Departure, Verdict
from p2p_sequence.table.log import referee
from p2p_sequence.table.log.charter import lineup_of
from p2p_sequence.table.log.departures import CarriedVote, fits
from p2p_sequence.table.log.state import Foul
from p2p_sequence.wire.bodies import DeckPosition
from p2p_sequence.wire.codec import Malformed
from p2p_sequence.wire.record import Aside, Record, Step
from p2p_sequence.wire.signed import AnyCharter, Drop, Entry, Signed, Statement


class Accusation(NamedTuple):
    writer: int
    foul: Foul
    evidence: tuple[Signed, ...]


class Chain:
    def __init__(self, charter: AnyCharter) -> None:
        self.charter = charter
        self.lineup = lineup_of(charter)
        self.state = referee.opening(self.lineup)
        self.states = [self.state]
        """By step, the open one included."""
        self.steps: list[Step] = []
        self.drops: dict[int, CarriedVote] = {}
        """The steps that are Drops."""
        self.asides: list[CarriedVote] = []
        """The votes that left this chain's keeper out, and that still stand."""
        self.accusation: Accusation | None = None
        self.forks: dict[int, Accusation] = {}
        """By writers that had left, and so could not stop the game."""
        self.result: Result | None = None
        self._entries: list[dict[int, Signed]] = [{}]
        self._judged: dict[int, object] = {}

    @property
    def written(self) -> Mapping[int, Signed]:
        """The open step's entries so far."""
        return self._entries[-1]

    def entries(self, step: int) -> Mapping[int, Signed]:
        return self._entries[step]

    @property
    def missing(self) -> tuple[int, ...]:
        return tuple(filterfalse(self.written.__contains__, self.state.due))

    @property
    def awaited(self) -> tuple[int, ...]:
        """Those of the missing who have nothing to wait for.

        The host writes its first commit last. Until then it may give the game up, and so nobody
        must be able to go on without it knowing.
        """
        missing, state = self.missing, self.state
        host_waits = state.version > 1 and state.step == 1 and len(missing) > 1
        return tuple(writer for writer in missing if writer) if host_waits else missing

    @property
    def drop_hashes(self) -> tuple[bytes, ...]:
        return tuple(self.states[step + 1].head for step in self.drops)

    @property
    def claims(self) -> list[int]:
        """The steps at which someone was dropped who had not resigned."""
        return [step for step, vote in self.drops.items() if vote.is_claim]

    @property
    def shown(self) -> Mapping[DeckPosition, int]:
        """The cards that have been shown after the result."""
        if self.state.phase != "show":
            return self.state.opened if self.state.phase == "done" else {}
        hands = (hand for hand in self._judged.values() if isinstance(hand, dict))
        return {position: number for hand in hands for position, number in hand.items()}

    @property
    def cheats(self) -> list[Accusation]:
        return [*([self.accusation] if self.accusation else ()), *self.forks.values()]

    @property
    def evidence(self) -> list[Signed]:
        """With any that ends the game last, as nothing is taken after it."""
        return [item for cheat in reversed(self.cheats) for item in cheat.evidence]

    @property
    def revision(self) -> object:
        """Changes whenever the chain does."""
        return self.state.head, len(self.written), len(self.asides), len(self.cheats), self.result

    @property
    def decided(self) -> bool:
        return self.result is not None

    @property
    def played_out(self) -> bool:
        return self.state.game.result is not None and self.state.game.result.reason != "forfeit"

    @property
    def disputed(self) -> bool:
        return self.result is not None and self.result.reason == "disputed"

    @property
    def forfeit_claimed(self) -> CarriedVote | None:
        """The last step's vote, if the game ended with it and on its signers' word alone."""
        last = self.drops[max(self.drops)] if self.drops and self.state.game.result else None
        return last if last and last.is_claim and not self.played_out else None

    @property
    def outvoted_by(self) -> CarriedVote | None:
        """A majority's vote that puts this chain's keeper out of the game."""
        majorities = (vote for vote in self.asides if vote.is_by_majority(self.lineup))
        return None if self.decided else next(majorities, None)

    @property
    def may_drop(self) -> bool:
        return self.state.phase != "agree" and not self.decided

    def has(self, step: int, head: bytes) -> bool:
        """Whether this is the parent of that step here."""
        return step < len(self.states) and self.states[step].head == head

    def went_on(self, writer: int, step: int) -> bool:
        """Whether this writer has signed, on this chain, something that comes after that step."""
        later = range(step + 1, len(self._entries))
        return any(writer in self._entries[each] for each in later) or any(
            number >= step and writer in vote.drop.stayers for number, vote in self.drops.items()
        )

    def is_authentic(self, item: Signed, statement: Statement) -> bool:
        keys = self.lineup.keys
        return (
            statement.table == self.state.table
            and statement.writer < len(keys)
            and item.is_by(keys[statement.writer], statement)
        )

    def is_known(self, item: Signed, entry: Entry) -> bool:
        known = self._version(entry)
        return known is not None and known.payload == item.payload

    def offer(self, item: Signed, entry: Entry, *, just_made: bool = False) -> bool:
        """Take an authentic entry if it is due. One that proves a cheat is kept as evidence."""
        if self.accusation or not self.has(entry.step, entry.parent):
            return False
        state, writer = self.state, entry.writer
        if known := self._entries[entry.step].get(writer):
            if known.payload != item.payload:
                self._accuse(Accusation(writer, Foul("fork"), (known, item)))
            return False
        if entry.step != state.step or writer not in state.due:
            return False
        try:
            judged = referee.judge(state, writer, entry.body, just_made=just_made)
        except Foul as foul:
            self._accuse(Accusation(writer, foul, (item,)))
            return False
        self._entries[-1][writer], self._judged[writer] = item, judged
        if len(self._judged) == len(state.due):
            items = self._in_order()
            self.state = referee.advance(state, self._judged, items)
            self._close_step(items)
        elif self.asides:
            self._settle()
        return True

    def complete_drop(self, vote: CarriedVote) -> None:
        self.state = referee.drop(self.state, vote.drop.leavers, vote.votes)
        self.drops[vote.drop.step] = vote
        self._entries[-1] = {}
        self._close_step((*vote.votes, *vote.resignations))

    def can_place(self, drop: Drop) -> bool:
        return drop.step < len(self.states) and fits(drop, self.states[drop.step])

    def set_aside(self, vote: CarriedVote) -> bool:
        """Keep a vote that leaves this chain's keeper out, if it stands and says something new."""
        if not self.can_place(vote.drop) or not self._stands(vote):
            return False
        majority = vote.is_by_majority(self.lineup)
        alike = [each for each in self.asides if each.is_by_majority(self.lineup) == majority]
        if set(vote.drop.stayers) <= {writer for each in alike for writer in each.drop.stayers}:
            return False
        self.asides.append(vote)
        self._settle()
        return True

    def rewind(self, step: int) -> None:
        """Forget this step and all that follows."""
        self.state = self.states[step]
        self.states, self.steps = self.states[: step + 1], self.steps[:step]
        self.drops = {number: vote for number, vote in self.drops.items() if number < step}
        self.asides = [vote for vote in self.asides if vote.drop.step <= step]
        self.forks = {
            writer: fork for writer, fork in self.forks.items() if writer not in self.state.writers
        }
        self.accusation, self._entries, self._judged = None, [*self._entries[:step], {}], {}
        self._settle()

    def branch(self, step: int) -> "Chain":
        """A separate chain that has only the steps before this one."""
        other = copy(self)
        other.rewind(step)
        return other

    def load(self, step: Step) -> None:
        """Take a saved step, of which every byte must count. Only Show may be incomplete."""
        number = self.state.step
        statements = [self._load_item(item) for item in step.items]
        if statements and isinstance(statements[0], Drop):
            vote = CarriedVote.read(step.items, statements)
            if vote is None or self.accusation or not fits(vote.drop, self.state):
                raise BadLog("vote", number)
            self.complete_drop(vote)
            return
        writers = [statement.writer for statement in statements]
        if self.written or writers != sorted(set(writers)):
            raise BadLog("order", number)
        for item, entry in zip(step.items, statements, strict=True):
            if not (isinstance(entry, Entry) and entry.step == number and self.offer(item, entry)):
                if self.accusation:
                    writer, foul, _ = self.accusation
                    raise BadLog(foul.code, number, foul.offence, self.lineup.first_seat(writer))
                raise BadLog("not due", number)
        if self.state.step == number and self.state.phase != "show":
            raise BadLog("incomplete", number)

    def load_aside(self, aside: Aside) -> None:
        said = [self._load_item(item) for item in aside.items]
        if fork := self._fork(aside.items, said):
            if fork.writer in self.state.writers or fork.writer in self.forks:
                raise BadLog("aside")
            self._accuse(fork)
            return
        vote = CarriedVote.read(aside.items, said) if said else None
        if vote is None or vote.resignations or not self.set_aside(vote):
            raise BadLog("aside")

    def load_evidence(self, evidence: Sequence[Signed]) -> None:
        said = [self._load_item(item) for item in evidence]
        if len(said) == 1 and isinstance(said[0], Entry) and self._version(said[0]) is None:
            self.offer(evidence[0], said[0])
        elif (fork := self._fork(evidence, said)) and self._can_end_game(fork.writer):
            self._accuse(fork)
        if evidence and not self.accusation:
            raise BadLog("no proof")

    def record(self) -> Record:
        shown = [Step(self._in_order())] if self.state.phase == "show" and self.written else []
        steps, evidence = [*self.steps, *shown], self.accusation.evidence if self.accusation else ()
        if self.lineup.version > 1:
            forks = (fork.evidence for fork in self.forks.values())
            asides = map(Aside, (*(vote.votes for vote in self.asides), *forks))
            return Record(self.charter, steps, evidence, list(asides))
        # Format 1 has nothing aside, so a vote that ended my game takes the place of its step.
        if last := self.outvoted_by or (self.disputed and self.asides[-1]):
            return Record(self.charter, [*steps[: last.drop.step], Step(last.votes)])
        return Record(self.charter, steps, evidence)

    def departures(self) -> list[Departure]:
        return [
            vote.describe(self.lineup, self.states[vote.drop.step], followed=followed)
            for followed, votes in ((True, self.drops.values()), (False, self.asides))
            for vote in votes
        ]

    def verdict(self) -> Verdict:
        state = self.state
        cheat = next(iter(self.cheats), None)
        departures = self.departures()
        claims = [each for each in departures if not each.resigned]
        aside = [each for each in claims if not each.followed]
        shown = len(self.written) if state.phase == "show" else 0
        return Verdict(
            result=self.result,
            scores=state.game.scores,
            cheater=self.lineup.first_seat(cheat.writer) if cheat else None,
            offence=cheat.foul.offence if cheat else None,
            claimed_by=_signers([each for each in claims if each.followed]),
            moves=state.moves,
            shuffles=state.proofs,
            signatures=sum(len(step.items) for step in self.steps) + shown,
            ousted_by=_signers([each for each in aside if each.majority]),
            disputed_by=_signers([each for each in aside if not each.majority]),
            put_out=tuple(sorted(seat for it in claims if it.followed for seat in it.leavers)),
            resigned=tuple(sorted(seat for it in departures if it.resigned for seat in it.leavers)),
        )

    def _settle(self) -> None:
        """Work the result out again, after any change that could bear on it."""
        result = self.state.game.result
        self.asides = list(filter(self._stands, self.asides))
        last = self.forfeit_claimed
        # A vote against me outweighs only a game that is still open, or a forfeit that I claim.
        if self.asides and (result is None or last):
            signers = {writer for vote in self.asides for writer in vote.drop.stayers}
            if any(vote.is_by_majority(self.lineup) for vote in self.asides):
                result = None
            elif last:
                result = result if last.is_by_majority(self.lineup) else Result(None, "disputed")
            elif not self.state.game.survives(self.state.seats_of(signers)):
                result = Result(None, "disputed")
        self.result = result or (Result(None, "cheat") if self.accusation else None)

    def _stands(self, vote: CarriedVote) -> bool:
        """A vote is void once a signer has resigned here, or has played on here after it.

        A cheat can hold its own signature back until the others have given the ballot up. One
        computer alone has no such excuse, since its vote carried at the moment that it signed.
        """
        signers = vote.drop.stayers
        resigned = (
            item.read().writer for each in self.drops.values() for item in each.resignations
        )
        if any(writer in signers for writer in resigned):
            return False
        alone = len(self.lineup.computers_of(signers)) == 1
        return alone or not any(self.went_on(writer, vote.drop.step) for writer in signers)

    def _can_end_game(self, writer: int) -> bool:
        """A leaver's fork can show it no card, but version 1 stops for it all the same."""
        return self.lineup.version == 1 or writer in self.state.writers

    def _accuse(self, accusation: Accusation) -> None:
        if self._can_end_game(accusation.writer):
            self.accusation = accusation
            self._settle()
        else:
            self.forks.setdefault(accusation.writer, accusation)

    def _fork(self, items: Sequence[Signed], said: Sequence[Statement]) -> Accusation | None:
        match said:
            case [Entry() as first, Entry() as second] if self.has(first.step, first.parent):
                if first.body != second.body and replace(first, body=second.body) == second:
                    return Accusation(first.writer, Foul("fork"), tuple(items))
        return None

    def _version(self, entry: Entry) -> Signed | None:
        on_chain = self.has(entry.step, entry.parent)
        return self._entries[entry.step].get(entry.writer) if on_chain else None

    def _in_order(self) -> tuple[Signed, ...]:
        return tuple(self.written[writer] for writer in sorted(self.written))

    def _close_step(self, items: tuple[Signed, ...]) -> None:
        self.steps.append(Step(items))
        self.states.append(self.state)
        self._entries.append({})
        self._judged = {}
        self._settle()

    def _load_item(self, item: Signed) -> Statement:
        try:
            statement = item.read(self.lineup.version)
        except Malformed:
            raise BadLog("encoding", self.state.step) from None
        if not self.is_authentic(item, statement):
            raise BadLog("signature", self.state.step)
        return statement


def _signers(departures: Sequence[Departure]) -> tuple[int, ...]:
    return tuple(sorted({seat for each in departures for seat in each.signers}))
