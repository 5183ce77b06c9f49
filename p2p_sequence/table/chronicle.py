"""Every change to a chain goes through here, and comes out as rows to save and events to tell."""

from collections.abc import Iterator, Mapping

from p2p_sequence.rules.cards import Card
from p2p_sequence.rules.cut import Cut
from p2p_sequence.rules.game import Result
from p2p_sequence.table.company import Company
from p2p_sequence.table.events import (
    Caught,
    Decided,
    Drew,
    Left,
    Moved,
    Replaced,
    Started,
    TableEvent,
    TakenBack,
    VotedAgainst,
)
from p2p_sequence.table.log.author import Author
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.log.departures import CarriedVote
from p2p_sequence.table.log.state import State
from p2p_sequence.wire.record import End, Step
from p2p_sequence.wire.rows import Kept, Rewound, Row
from p2p_sequence.wire.signed import Entry, Signed


class Chronicle:
    def __init__(self, chain: Chain, me: int | None, authors: Mapping[int, Author]) -> None:
        """A watcher is no computer of the charter, and has no authors."""
        self.rows: list[Row] = []
        self.events: list[TableEvent] = []
        self.moves: list[Moved] = []
        self.company = Company(chain, me, self.rows, self.events)
        self._chain = chain
        self._authors = authors
        self._announced: Result | None = None

    def hands(self) -> dict[int, tuple[Card, ...]]:
        """For each seat that this computer holds."""
        state = self._chain.state
        return {
            seat: self._authors[writer].hand(state, seat)
            for seat, writer in enumerate(state.holders)
            if writer in self._authors
        }

    def offer(self, item: Signed, entry: Entry, *, just_made: bool = False) -> bool:
        chain = self._chain
        before, accused, forks = chain.state, chain.accusation, len(chain.forks)
        accepted = chain.offer(item, entry, just_made=just_made)
        if chain.state is not before:
            self._stepped(before)
        elif chain.accusation and not accused:
            self.rows.append(End(chain.accusation.evidence))
        elif len(chain.forks) > forks:
            self.rows.append(Kept(item))
            self.events.append(Caught(entry.writer))
        return accepted

    def load(self, step: Step) -> None:
        before = self._chain.state
        self._chain.load(step)
        if self._chain.state is not before:
            self._stepped(before)

    def complete_drop(self, vote: CarriedVote) -> None:
        before = self._chain.state
        self._chain.complete_drop(vote)
        self._stepped(before)

    def set_aside(self, vote: CarriedVote) -> bool:
        chain = self._chain
        if not chain.set_aside(vote):
            return False
        self.rows += map(Kept, vote.votes)
        if not (chain.decided or chain.outvoted_by):
            self.events.append(VotedAgainst(chain.state.seats_of(vote.drop.stayers)))
        return True

    def rewind(self, step: int) -> None:
        chain = self._chain
        whole_steps, claim = step < chain.state.step, step in chain.drops or chain.disputed
        chain.rewind(step)
        if whole_steps:
            self.rows.append(Rewound(step))
        if whole_steps or claim:
            del self.moves[chain.state.moves :]
            self.company.seat_players()
            self._announced = None
            self.events.append(TakenBack(chain.state.moves, "claim gave way" if claim else "undo"))

    def announce_result(self) -> bool:
        """True if it is another than the last that was told."""
        if self._chain.result == self._announced:
            return False
        self._announced = self._chain.result
        if self._announced:
            self.events.append(Decided(self._chain.verdict()))
        return True

    def _stepped(self, before: State) -> None:
        after = self._chain.state
        self.rows.append(self._chain.steps[-1])
        if leavers := after.game.absent - before.game.absent:
            self.events.append(Left(tuple(sorted(leavers))))
        if after.holders != before.holders:
            self.company.seat_players()
            seats = (seat for seat in after.seats if after.holders[seat] != before.holders[seat])
            self.events.append(Replaced(tuple(seats), self.company.players))
        if after.last_move and after.moves > before.moves:
            self.moves.append(after.last_move)
            self.events.append(after.last_move)
        if after.cut and after.dealt and not before.dealt:
            self.events.append(self._started(after, after.cut))
        if after.hands is not before.hands:
            self.events += self._draws(before, after)

    def _started(self, state: State, cut: Cut) -> Started:
        lineup, size = self._chain.lineup, self._chain.lineup.settings.hand_size
        return Started(
            table=state.table,
            players=self.company.players,
            settings=lineup.settings,
            cut=cut,
            hands={seat: hand[:size] for seat, hand in self.hands().items()},
            protocol=lineup.version,
            customs=lineup.customs,
            words=state.words,
        )

    def _draws(self, before: State, after: State) -> Iterator[Drew]:
        # Under house rules the first player's draw comes in one batch with the deal.
        dealt = 0 if before.dealt else after.game.settings.hand_size
        for seat, cards in after.hands.items():
            author = self._authors.get(after.holders[seat])
            if author and cards is not before.hands.get(seat):
                known = {card.ciphertext for card in (*before.hand(seat), *cards[:dealt])}
                held = zip(cards, author.hand(after, seat), strict=True)
                yield from (Drew(face, seat) for card, face in held if card.ciphertext not in known)
