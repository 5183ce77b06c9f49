"""Watching a game: the feed that a peer gives, and the follower that checks it.

A watcher has no key share, vote or seat. The feed is a cursor into the peer's own log, read at the
watcher's pace, so a slow watcher costs the table nothing.
"""

from collections.abc import Sequence
from typing import TypeAlias

from msgspec.structs import replace

from p2p_sequence.rules.game import Result
from p2p_sequence.table.causes import BadLog
from p2p_sequence.table.chronicle import Chronicle
from p2p_sequence.table.company import Company
from p2p_sequence.table.events import (
    Caught,
    Decided,
    Moved,
    Player,
    Snapshot,
    TableEvent,
    TakenBack,
    Verdict,
)
from p2p_sequence.table.gossip.intake import read
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.log.deck import Unplayable
from p2p_sequence.table.log.state import State
from p2p_sequence.table.snapshot import snapshot_of
from p2p_sequence.table.turn_clock import TurnClock
from p2p_sequence.wire.record import Aside, Record, Step
from p2p_sequence.wire.rows import Rewound
from p2p_sequence.wire.signed import AnyCharter, Chat, Entry, Note, Signed, Status

Fed: TypeAlias = Signed | Step | Aside | Rewound
"""Entries come one by one, since a whole step of them may not fit in a frame."""
MESSAGES: tuple[type[Fed], ...] = (Signed, Step, Aside, Rewound)


class Feed:
    def __init__(self, chain: Chain, company: Company, step: int, head: bytes) -> None:
        """`step` and `head` are the follower's, so that one that comes back gets only the rest."""
        self._chain = chain
        self._company = company
        self._lost = step > 0 and not chain.has(step, head)
        self._heads = [state.head for state in chain.states[: 1 if self._lost else step + 1]]
        self._sent: set[Fed] = {note.item for note in company.notes}
        self._seen: object = None
        self._with_chat = False

    def add_chat(self) -> None:
        """From now on. Until then the feed leaves it out."""
        if not self._with_chat:
            self._sent.update(it.item for it in self._company.notes if Company.is_chat(it.item))
            self._with_chat = True

    def take(self, limit: int) -> list[Fed]:
        """The next messages, and none when it is up to date. A step may take it past the limit."""
        chain, heads = self._chain, self._heads
        while not chain.has(len(heads) - 1, heads[-1]):
            heads.pop()
            self._lost = True
        messages: list[Fed] = [Rewound(len(heads) - 1)] if self._lost else []
        self._lost = False
        while (step := len(heads) - 1) < chain.state.step:
            if len(messages) >= limit:
                return messages
            messages += [chain.steps[step]] if step in chain.drops else chain.steps[step].items
            heads.append(chain.states[step + 1].head)
        return messages + self._loose_ends()

    def _loose_ends(self) -> list[Fed]:
        chain, company = self._chain, self._company
        if self._seen == (revision := (chain.revision, company.heard)):
            return []
        every: list[Fed] = [
            *(chain.written.values() if chain.state.phase == "show" else ()),
            *(Aside(vote.votes) for vote in chain.asides),
            *chain.evidence,
            *(item for item in company.missed() if self._with_chat or not company.is_chat(item)),
        ]
        new = [message for message in every if message not in self._sent]
        self._seen, self._sent = revision, set(every)
        return new


class Follower:
    """Its chain mirrors that of whoever feeds it, but its events tell nothing twice.

    A feed that does not know the follower's head starts again from step 0. Mostly that computer is
    only a little behind, so nothing is taken back until its log parts from the one that was told.
    """

    def __init__(self, charter: AnyCharter) -> None:
        """Raises `BadCharter`."""
        self._chain = Chain(charter)
        self._chronicle = Chronicle(self._chain, None, {})
        self._clock = TurnClock(self._chain)
        self.lineup = self._chain.lineup
        self._events: list[TableEvent] = []
        self._told_heads = [self.head]
        """By step. After a rewind it runs on beyond the chain."""
        self._told_result: Result | None = None
        self._told_cheats: set[int] = set()

    @property
    def step(self) -> int:
        return self._chain.state.step

    @property
    def head(self) -> bytes:
        return self._chain.state.head

    @property
    def moves(self) -> Sequence[Moved]:
        return self._chronicle.moves

    @property
    def players(self) -> tuple[Player, ...]:
        return self._chronicle.company.players

    @property
    def done(self) -> bool:
        """Nothing more can come. A game may also stop short of this, after its result."""
        chain = self._chain
        ended = chain.accusation or chain.disputed or chain.outvoted_by
        return chain.state.phase == "done" or bool(ended)

    @property
    def revision(self) -> object:
        """Changes whenever the snapshot does."""
        return self._chain.revision, self._chronicle.company.heard

    def receive(self, message: Fed, now: float) -> None:
        """Raises `Malformed` or `BadLog` for what no honest peer would send."""
        chain, before = self._chain, self._chain.state
        try:
            match message:
                case Signed():
                    self._take(message, now)
                case Step():
                    self._chronicle.load(message)
                case Aside() if all(vote.votes != message.items for vote in chain.asides):
                    chain.load_aside(message)
                case Rewound(step=step):
                    self._rewind(step)
        except Unplayable:
            raise BadLog("unplayable") from None
        self._clock.run(now, paused=bool(self._chronicle.company.stopped))
        self._chronicle.rows.clear()
        self._chronicle.announce_result()
        events = self._chronicle.events.copy()
        self._chronicle.events.clear()
        if self.step > before.step:
            if self._told_heads[self.step : self.step + 1] == [self.head]:
                return
            if self.step < len(self._told_heads):
                self._take_back(before)
            self._told_heads.append(self.head)
        for event in events:
            self._tell(event)

    def events(self) -> list[TableEvent]:
        """Those since the last call."""
        events, self._events = self._events, []
        return events

    def snapshot(self) -> Snapshot:
        return replace(snapshot_of(self._chain, self._chronicle), turn_ends=self._clock.ends)

    def verdict(self) -> Verdict:
        return self._chain.verdict()

    def record(self) -> Record:
        return self._chain.record()

    @property
    def _can_undo(self) -> bool:
        """Only a table of one computer has undo, and it has no votes."""
        return len(self.lineup.computers) == 1

    def _rewind(self, step: int) -> None:
        chain = self._chain
        if step > self.step:
            raise BadLog("order", step)
        undone = self._can_undo and step < self.step
        # Step 0 says only that the feed does not know my head.
        void = step > 0 and (undone or step in chain.drops or chain.disputed)
        self._chronicle.rewind(step)
        # The chronicle takes every rewind for a real one, so its `TakenBack` is not passed on.
        self._chronicle.events.clear()
        if void:
            self._take_back(chain.state)

    def _take_back(self, last: State) -> None:
        """Tell that all that came after this state is void."""
        del self._told_heads[last.step + 1 :]
        self._told_result = None
        self._events.append(TakenBack(last.moves, "undo" if self._can_undo else "claim gave way"))

    def _tell(self, event: TableEvent) -> None:
        """Evidence and votes aside are sent again too, and have no head to be known by."""
        match event:
            case Decided(verdict=verdict):
                if verdict.result == self._told_result:
                    return
                self._told_result = verdict.result
            case Caught(computer=computer):
                if computer in self._told_cheats:
                    return
                self._told_cheats.add(computer)
        self._events.append(event)

    def _take(self, item: Signed, now: float) -> None:
        said, company = read(item, self.lineup.version), self._chronicle.company
        if said and not self._chain.is_authentic(item, said):
            raise BadLog("signature", self.step)
        if isinstance(said, Entry):
            self._chronicle.offer(item, said)
        elif isinstance(said, Chat | Note | Status) and company.is_news(said):
            company.hear(item, said, now)
