"""Gathering what I hold that another computer has signed."""

from collections.abc import Collection, Iterator
from itertools import islice

from p2p_sequence.table.company import Company
from p2p_sequence.table.gossip.inbox import Inbox
from p2p_sequence.table.gossip.presence import Presences
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.wire.inquiry import MOST_HELD, UNSIGNED, Account, Inquiry
from p2p_sequence.wire.signed import Signed

ROOM = 12 * 1024
"""Bytes of payload in `held`, so that an account with the largest `last` fits in a frame."""
LARGEST_MOVE = 2 * 1024
"""Bytes. A larger entry took no decision, so its writer would make the same one again."""


def last_by(chain: Chain, writers: Collection[int]) -> Signed | None:
    """The latest entry or Drop on this chain by any of these."""
    for step in range(chain.state.step, -1, -1):
        items = chain.drops[step].votes if step in chain.drops else chain.entries(step).values()
        for item in items:
            if item.read().writer in writers:
                return item
    return None


class Accounts:
    def __init__(
        self, me: int, chain: Chain, inbox: Inbox, presences: Presences, company: Company
    ) -> None:
        self._me = me
        self._chain = chain
        self._inbox = inbox
        self._presences = presences
        self._company = company
        self._earlier: dict[int, Signed] = {}

    def note_start(self, computer: int) -> None:
        """Keep the presence of its last run, which that of its new run is about to replace."""
        if heard := self._presences.heard.get(computer):
            self._earlier[computer] = heard.item

    def answer(self, inquiry: Inquiry) -> Account:
        writers = self._chain.lineup.writers_of([inquiry.writer])
        held, room = [], ROOM
        for item in islice(self._beside_the_chain(inquiry.writer, writers), MOST_HELD):
            if len(item.payload) <= room:
                held.append(item)
                room -= len(item.payload)
        return Account(self._me, inquiry, last_by(self._chain, writers), tuple(held), UNSIGNED)

    def _beside_the_chain(self, computer: int, writers: Collection[int]) -> Iterator[Signed]:
        """What matters most comes first."""
        inbox, company = self._inbox, self._company
        if computer in inbox.resignations:
            yield inbox.resignations[computer]
        yield from (item for item in inbox.entries_by(writers) if len(item.payload) <= LARGEST_MOVE)
        if computer in self._earlier:
            yield self._earlier[computer]
        if computer in company.statuses:
            yield company.statuses[computer][0]
        yield from [note.item for note in company.notes if note.writer == computer][-1:]
        drops = reversed(inbox.drops_from(self._chain.state.step))
        yield from (item for item in drops if item.read().writer == computer)
