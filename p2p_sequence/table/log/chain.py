"""The log: complete steps, the entries of the open one, and any proof of a cheat."""

from collections.abc import Mapping, Sequence
from itertools import filterfalse
from typing import Any, NamedTuple

from p2p_sequence.rules.game import Result
from p2p_sequence.table.causes import BadLog as BadLog
from p2p_sequence.table.events import Verdict
from p2p_sequence.table.log import referee
from p2p_sequence.table.log.charter import lineup_of
from p2p_sequence.table.log.state import Foul
from p2p_sequence.wire.codec import Malformed, changed
from p2p_sequence.wire.record import Record, Step
from p2p_sequence.wire.signed import AnyCharter, Drop, Entry, Resign, Signed, Statement


class Accusation(NamedTuple):
    seat: int
    foul: Foul
    evidence: tuple[Signed, ...]


def confirms(said: Statement, drop: Drop) -> bool:
    """Whether this is a resignation that had been made by the time of this Drop."""
    return isinstance(said, Resign) and said.step <= drop.step


def _fork() -> Foul:
    return Foul("fork")


class Chain:
    def __init__(self, charter: AnyCharter) -> None:
        self.charter: Any = charter
        self.state = referee.opening(charter)
        self._keys = lineup_of(charter).keys
        self.steps: list[Step] = []
        self.parents = [self.state.head]
        """By step, the open one included."""
        self.drops: dict[int, bytes] = {}
        """The hash of each step that is a Drop."""
        self.accusation: Accusation | None = None
        self._entries: list[dict[int, Signed]] = [{}]
        self._judged: dict[int, object] = {}
        self._claimed_by: set[int] = set()
        self._last_signed: dict[int, int] = {}

    @property
    def written(self) -> Mapping[int, Signed]:
        """The open step's entries so far."""
        return self._entries[-1]

    def entries(self, step: int) -> Mapping[int, Signed]:
        return self._entries[step]

    def went_on(self, seat: int, step: int) -> bool:
        """Whether this seat has signed anything on this chain in a later step."""
        return self._last_signed.get(seat, -1) > step

    @property
    def missing(self) -> tuple[int, ...]:
        return tuple(filterfalse(self.written.__contains__, self.state.due))

    @property
    def judged(self) -> Mapping[int, object]:
        return self._judged

    @property
    def decided(self) -> bool:
        return bool(self.state.game.result or self.accusation)

    @property
    def may_drop(self) -> bool:
        """Nobody can be said to leave a table that they never agreed to, or a finished game."""
        return self.state.phase != "agree" and not self.decided

    def is_authentic(self, item: Signed, statement: Statement) -> bool:
        keys = self._keys
        return (
            statement.table == self.state.table
            and statement.writer < len(keys)
            and item.is_by(keys[statement.writer], statement)
        )

    def is_known(self, item: Signed, entry: Entry) -> bool:
        known = self._version(entry)
        return known is not None and known.payload == item.payload

    def offer(self, item: Signed, entry: Entry, *, just_made: bool = False) -> bool:
        """Take an authentic entry if it is due. One that proves a cheat sets `accusation`."""
        if self.accusation or not self._is_on_chain(entry):
            return False
        if known := self._version(entry):
            if known.payload != item.payload:
                self.accusation = Accusation(entry.seat, _fork(), (known, item))
            return False
        state = self.state
        if entry.step != state.step or entry.seat not in state.due:
            return False
        try:
            # A shuffle proof establishes nothing that its maker did not know, at a high cost.
            mine = just_made and state.phase == "prove"
            judged = None if mine else referee.judge(state, entry.seat, entry.body)
        except Foul as foul:
            self.accusation = Accusation(entry.seat, foul, (item,))
            return False
        self._entries[-1][entry.seat], self._judged[entry.seat] = item, judged
        self._last_signed[entry.seat] = entry.step
        if not self.missing:
            items = self._in_seat_order()
            self.state = referee.advance(state, self._judged, items)
            self._close_step(items)
        return True

    def fits(self, drop: Drop) -> bool:
        """Whether matching Drops from all of its stayers would replace the open step."""
        state = self.state
        return (
            self.may_drop
            and (drop.step, drop.parent) == (state.step, state.head)
            and bool(drop.leavers)
            and sorted(drop.leavers + drop.stayers) == list(state.seats)
        )

    def complete_drop(
        self, drop: Drop, votes: Sequence[Signed], resignations: Sequence[Signed]
    ) -> None:
        if len(resignations) < len(drop.leavers):
            self._claimed_by.update(drop.stayers)
        self.state = referee.drop(self.state, drop.leavers, votes)
        self.drops[drop.step] = self.state.head
        self._last_signed.update(dict.fromkeys(drop.stayers, drop.step))
        self._entries[-1] = {}
        self._close_step((*votes, *resignations))

    def load(self, step: Step) -> None:
        """Take a saved step, of which every byte must count. Only Show may be incomplete."""
        number = self.state.step
        statements = [self._load_item(item) for item in step.items]
        if statements and isinstance(statements[0], Drop):
            self._load_drop(statements[0], step.items, statements)
            return
        seats = [statement.writer for statement in statements]
        if self.written or seats != sorted(set(seats)):
            raise BadLog("order", number)
        for item, entry in zip(step.items, statements, strict=True):
            if not (isinstance(entry, Entry) and entry.step == number and self.offer(item, entry)):
                if self.accusation:
                    seat, foul, _ = self.accusation
                    raise BadLog(foul.code, number, foul.offence, seat)
                raise BadLog("not due", number)
        if self.state.step == number and self.state.phase != "show":
            raise BadLog("incomplete", number)

    def load_evidence(self, evidence: Sequence[Signed]) -> None:
        entries = [each for each in map(self._load_item, evidence) if isinstance(each, Entry)]
        if len(entries) == len(evidence) == 1 and self._version(entries[0]) is None:
            self.offer(evidence[0], entries[0])
        elif len(entries) == 2 and self._is_on_chain(entries[0]):
            first, second = entries
            if first.body != second.body and changed(first, body=second.body) == second:
                self.accusation = Accusation(first.seat, _fork(), tuple(evidence))
        if evidence and not self.accusation:
            raise BadLog("no proof")

    def record(self) -> Record:
        shown = [Step(self._in_seat_order())] if self.state.phase == "show" and self.written else []
        evidence = self.accusation.evidence if self.accusation else ()
        return Record(self.charter, [*self.steps, *shown], evidence)

    def verdict(self) -> Verdict:
        state, accusation = self.state, self.accusation
        return Verdict(
            result=state.game.result or (Result(None, "cheat") if accusation else None),
            scores=state.game.scores,
            cheater=accusation.seat if accusation else None,
            offence=accusation.foul.offence if accusation else None,
            claimed_by=tuple(sorted(self._claimed_by)),
            moves=state.last_move.n if state.last_move else 0,
            shuffles=state.proofs,
            signatures=sum(len(step.items) for step in self.record().steps),
        )

    def _is_on_chain(self, entry: Entry) -> bool:
        return entry.step < len(self.parents) and self.parents[entry.step] == entry.parent

    def _version(self, entry: Entry) -> Signed | None:
        return self._entries[entry.step].get(entry.seat) if self._is_on_chain(entry) else None

    def _in_seat_order(self) -> tuple[Signed, ...]:
        return tuple(self.written[seat] for seat in sorted(self.written))

    def _close_step(self, items: tuple[Signed, ...]) -> None:
        self.steps.append(Step(items))
        self.parents.append(self.state.head)
        self._entries.append({})
        self._judged = {}

    def _load_item(self, item: Signed) -> Statement:
        try:
            statement = item.read()
        except Malformed:
            raise BadLog("encoding", self.state.step) from None
        if not self.is_authentic(item, statement):
            raise BadLog("signature", self.state.step)
        return statement

    def _load_drop(self, drop: Drop, items: Sequence[Signed], said: Sequence[Statement]) -> None:
        count = len(drop.stayers)
        resigned = {each.writer: each for each in said[count:] if confirms(each, drop)}
        expected: list[Statement] = [changed(drop, seat=seat) for seat in drop.stayers]
        expected += [resigned[seat] for seat in drop.leavers if seat in resigned]
        if not self.fits(drop) or list(said) != expected:
            raise BadLog("vote", self.state.step)
        self.complete_drop(drop, items[:count], items[count:])
