"""A whole table in one object, from one seed, with no network: for vectors and benchmarks."""

import copy

from msgspec.structs import replace

from p2p_sequence.crypto.hashing import Stream, digest
from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.rules.cards import JACKS, ONE_EYED
from p2p_sequence.table.log.author import Author
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.log.charter import draft, draft2
from p2p_sequence.wire.codec import encode
from p2p_sequence.wire.record import Step, write_record
from p2p_sequence.wire.signed import (
    VERSION_1_CUSTOMS,
    Computer,
    Drop,
    Entry,
    Resign,
    Seat,
    Seat2,
    Signed,
)


def eager(game, move):
    """Prefers the spaces beside its own chips, which ends a game soon."""
    if move.space is None or move.card in ONE_EYED:
        return 0
    near = (move.space + step for step in (-20, -11, -10, -9, -2, -1, 1, 2, 9, 10, 11, 20))
    return 1 + sum(0 <= space < 100 and game.chips.owner(space) == game.team for space in near)


def dawdling(game, move):
    """Removes what it can, scores as little as it can, and so fills the board slowly."""
    if move.space is None:
        return -1
    if move.card in ONE_EYED:
        return 1
    return -2 * (move.card in JACKS) - 3 * game.chips.place(move.space, game.team)[1]


class Scripted:
    def __init__(self, settings, seed, taste=eager, bots=(), holders=None, **customs):
        """`holders` gives each seat's computer at version 2. Without it the table is version 1."""
        self._entropy = Stream(digest("scripted", seed.encode()))
        self._taste = taste
        block, writers = self._entropy.block, range(len(set(holders or range(settings.players))))
        self.keys = [SigningKey(block()) for _ in writers]
        self.seeds = [block() for _ in writers]
        self.authors = [Author(self.seeds[writer], writer) for writer in writers]
        if holders is None:
            runners = [0 if seat in bots else None for seat in writers]
            people = (Seat(f"seat {n}", self.keys[n].public, block(), runners[n]) for n in writers)
            self.chain = Chain(draft(settings, people))
            return
        computers = (Computer(f"computer {n}", self.keys[n].public, block()) for n in writers)
        kinds = ["bot" if seat in bots else "keyboard" for seat in range(settings.players)]
        seats = (Seat2(f"seat {n}", holder, kinds[n]) for n, holder in enumerate(holders))
        customs = replace(VERSION_1_CUSTOMS, **customs)
        self.chain = Chain(draft2(settings, customs, computers, seats))

    @property
    def state(self):
        return self.chain.state

    @property
    def record(self):
        return write_record(self.chain.record())

    def branch(self):
        """A copy that can be played on without changing this one."""
        other = copy.copy(self)
        shared = (self.chain.charter, self.chain.lineup, *self.chain.states, *self.chain.steps)
        memo = {id(each): each for each in shared}
        other.chain, other._entropy = copy.deepcopy((self.chain, self._entropy), memo)
        return other

    def legal(self):
        state = self.state
        return state.game.legal_moves(self.authors[state.due[0]].hand(state, state.game.mover))

    def body(self, writer):
        state = self.state
        if state.phase != "move":
            return self.authors[writer].write(state)
        moves = self._entropy.shuffled(self.legal())
        return self.authors[writer].play(
            state, max(moves, key=lambda m: self._taste(state.game, m))
        )

    def entry(self, writer, body=None):
        state = self.state
        data = body if isinstance(body, bytes) else encode(body or self.body(writer))
        return Entry(state.table, writer, state.step, state.head, data)

    def sign(self, statement):
        return Signed.by(self.keys[statement.writer], statement)

    def write(self, writer):
        entry = self.entry(writer)
        if not self.chain.offer(self.sign(entry), entry, just_made=True):
            raise RuntimeError(f"an honest entry was refused: {self.chain.accusation}")

    def until(self, condition):
        """Play until the phase of that name, or until the function is true of this table."""
        while not (condition(self) if callable(condition) else self.state.phase == condition):
            self.write(self.chain.missing[0])
        return self

    def after_moves(self, count):
        return self.until(lambda _: self.state.last_move and self.state.last_move.n == count)

    def votes(self, leavers):
        state = self.state
        stayers = tuple(writer for writer in state.writers if writer not in leavers)
        return [Drop(state.table, n, state.step, state.head, 1, leavers, stayers) for n in stayers]

    def drop(self, *leavers, resigned=()):
        resignations = [Resign(self.state.table, writer, self.state.step) for writer in resigned]
        self.chain.load(Step(tuple(map(self.sign, [*self.votes(leavers), *resignations]))))
        return self
