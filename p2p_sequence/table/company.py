"""What the computers say beside the log: who plays each seat, who watches, chat and other notes.

None of it can change the game. A computer is believed only about the seats that it holds.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.table.events import (
    ClockMoved,
    HintTaken,
    Nudged,
    Player,
    PlayerChanged,
    Returned,
    Said,
    Stopped,
    TableEvent,
    WatcherSaid,
    WatchersChanged,
)
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.log.charter import kind_of
from p2p_sequence.wire.rows import Kept, Row
from p2p_sequence.wire.signed import Chat, Note, Signed, Status
from p2p_sequence.wire.text import CHAT_LENGTH, NAME_LENGTH, name_key, numbered

REMEMBERED = 40
"""Notes from each computer, for a neighbour that has missed them. It takes so many in a burst."""
MOST_SAVED = 200
"""Statuses from one other computer, so that it cannot fill my disk. A new link brings its last."""
SAYS = ": "
"""What stands between a watcher's name and their words, in the text of a note."""
WATCHERS_LINE = CHAT_LENGTH - NAME_LENGTH - len(SAYS)
NUDGES = (0.2, 2)
"""Those heeded from one seat: a second, and in a burst. It is above what an honest one sends."""


class Spoken(NamedTuple):
    item: Signed
    writer: int
    at: float


class Company:
    def __init__(
        self, chain: Chain, me: int | None, rows: list[Row], events: list[TableEvent]
    ) -> None:
        self.players = chain.lineup.players
        self.statuses: dict[int, tuple[Signed, Status]] = {}
        self.notes: list[Spoken] = []
        self.heard = 0
        """How many notes and statuses there have been."""
        self._chain = chain
        self._me = me
        self._rows = rows
        self._events = events
        self._latest: dict[tuple[str, int], tuple[int, int]] = {}
        self._saved: Counter[int] = Counter()
        self._nudges: dict[int, RateLimit] = defaultdict(lambda: RateLimit(*NUDGES))

    @property
    def watchers(self) -> tuple[str, ...]:
        present = (self.status(writer) for writer in self._chain.state.writers)
        return tuple(name for status in present if status for name in status.watchers)

    @property
    def stopped(self) -> list[int]:
        return list(filter(self.has_stopped, self._chain.state.writers))

    @property
    def notes_heard(self) -> dict[int, tuple[int, int]]:
        """By writer, the boot and line of its last note. Nothing earlier is news."""
        return {writer: last for (tag, writer), last in self._latest.items() if tag != Status.tag}

    def recall_notes(self, heard: Mapping[int, tuple[int, int]]) -> None:
        tag = Note.tag if self._chain.lineup.version > 1 else Chat.tag
        self._latest |= {(tag, writer): last for writer, last in heard.items()}

    def status(self, computer: int) -> Status | None:
        return self.statuses[computer][1] if computer in self.statuses else None

    def has_stopped(self, computer: int) -> bool:
        return computer in self.statuses and self.statuses[computer][1].stopped

    def has_voice(self, writer: int) -> bool:
        """Leavers have none, and nor have the bots of version 1."""
        return writer in self._chain.lineup.computers and writer in self._chain.state.writers

    def is_news(self, said: Chat | Note | Status) -> bool:
        later = (said.boot, said.line) > self._latest.get((said.tag, said.writer), (-1, -1))
        return later and self.has_voice(said.writer)

    def hear(self, item: Signed, said: Chat | Note | Status, now: float) -> None:
        """Take an authentic statement that is news, whether it is another computer's or mine."""
        if isinstance(said, Status):
            if self._is_worth_saving(said):
                self._rows.append(Kept(item))
                self._saved[said.writer] += 1
            self._events += self._changes(item, said)
        else:
            self._remember(Spoken(item, said.writer, now))
            self._events += self._meaning(said, now)
        self._latest[said.tag, said.writer] = said.boot, said.line
        self.heard += 1

    def recall(self, item: Signed, status: Status) -> None:
        """Take a saved status, which is no longer an event."""
        self.statuses[status.writer] = item, status
        self._latest[status.tag, status.writer] = status.boot, status.line
        self.seat_players()

    @staticmethod
    def is_chat(item: Signed) -> bool:
        said = item.read()
        return isinstance(said, Note | Chat) and said.text is not None

    def missed(self, peer: int | None = None, since: float = float("-inf")) -> list[Signed]:
        """Every status, and the notes from that time on, but for those that this peer wrote."""
        told = self.statuses if self._chain.lineup.version > 1 else {}
        statuses = (item for writer, (item, _) in told.items() if writer != peer)
        notes = (note.item for note in self.notes if note.at >= since and note.writer != peer)
        return [*statuses, *notes]

    def seat_players(self) -> None:
        """Work out `players` again, as is needed when a seat passes to another computer."""
        first = self._chain.lineup.players
        players = [self._player(seat) for seat in range(len(first))]
        renamed = [seat for seat, player in enumerate(players) if player.name != first[seat].name]
        taken = {name_key(each.name) for seat, each in enumerate(players) if seat not in renamed}
        # Nobody may pass for another player by taking their name: whoever has it keeps it.
        for seat in sorted(renamed, key=lambda seat: players[seat].name != self.players[seat].name):
            names = (numbered(players[seat].name, number) for number in count(1))
            name = next(each for each in names if name_key(each) not in taken)
            players[seat] = replace(players[seat], name=name)
            taken.add(name_key(name))
        self.players = tuple(players)

    def _remember(self, note: Spoken) -> None:
        earlier = [each for each in self.notes if each.writer == note.writer]
        if len(earlier) == REMEMBERED:
            self.notes.remove(earlier[0])
        self.notes.append(note)

    def _is_worth_saving(self, status: Status) -> bool:
        """Watchers come and go too often. A journal of version 1 has no place for any of it."""
        last = self.status(status.writer)
        changes = last is None or (last.players, last.stopped) != (status.players, status.stopped)
        has_room = status.writer == self._me or self._saved[status.writer] < MOST_SAVED
        return changes and has_room and self._chain.lineup.version > 1

    def _player(self, seat: int) -> Player:
        lineup = self._chain.lineup
        computer, first = lineup.computer_of[self._chain.state.holders[seat]], lineup.players[seat]
        name, kind = first.name, first.kind if computer == first.computer else "bot"
        status = self.status(computer)
        for playing in status.players if status else ():
            if playing.seat == seat:
                name, kind = playing.name, kind_of(playing.kind)
        return Player(name, computer, kind)

    def _changes(self, item: Signed, status: Status) -> Iterator[TableEvent]:
        players, watchers, stopped = self.players, self.watchers, self.has_stopped(status.writer)
        self.recall(item, status)
        for seat, (before, after) in enumerate(zip(players, self.players, strict=True)):
            if before != after:
                yield PlayerChanged(seat, before, after)
        came = tuple(name for name in self.watchers if name not in watchers)
        went = tuple(name for name in watchers if name not in self.watchers)
        # The watchers of a computer that stops have not chosen to go, and wait for it.
        if (came or went) and not status.stopped:
            yield WatchersChanged(came, went)
        if status.stopped != stopped and status.writer != self._me:
            yield Stopped(status.writer) if status.stopped else Returned(status.writer)

    def _meaning(self, note: Chat | Note, now: float) -> Iterator[TableEvent]:
        """A kind of note that a later release has added means nothing here."""
        state = self._chain.state
        if isinstance(note, Chat):
            yield Said(note.seat, note.text)
            return
        if note.seat not in state.seats_of([note.writer]):
            return
        current = state.phase == "move" and note.moves == state.moves
        if note.kind == "chat" and note.text:
            yield Said(note.seat, note.text)
        elif note.kind == "watcher" and note.text and (status := self.status(note.writer)):
            for name in sorted(status.watchers, key=len, reverse=True):
                if (text := note.text.removeprefix(name + SAYS)) != note.text:
                    yield WatcherSaid(name, text)
                    break
        elif note.kind == "hint":
            yield HintTaken(note.seat)
        elif note.kind == "clock":
            yield ClockMoved(note.seat)
        elif note.kind == "nudge" and current and self._nudges[note.seat].spend(now):
            yield Nudged(state.game.mover, note.seat)
