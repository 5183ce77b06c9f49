"""What this computer says beside the log: its notes, and its status."""

from collections import defaultdict
from typing import Any

from msgspec.structs import replace

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.table.causes import NotAllowed
from p2p_sequence.table.company import Company
from p2p_sequence.table.gossip.courier import Courier
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.wire.signed import Chat, Note, Playing, Signed, Status

REPEAT = 10.0
"""Seconds between two sendings of my status, in case a limit or a dying link lost one."""
PACES = {"chat": (1, 5), "watcher": (1, 5), "nudge": (0.1, 1)}
"""For each seat: so many a second, and in a burst."""
PACE_IN_ALL = {1: (1, 5), 2: (3, 30)}
"""For all of my seats together, by version. It is below what the others accept."""


class Voice:
    def __init__(
        self, me: int, key: SigningKey, chain: Chain, company: Company, courier: Courier
    ) -> None:
        self._boot = 0
        self._me = me
        self._key = key
        self._chain = chain
        self._company = company
        self._courier = courier
        self.line = 0
        self._last_once: object = None
        self._status_sent_at = 0.0
        self._pace = RateLimit(*PACE_IN_ALL[chain.lineup.version])
        self._paces: dict[str, dict[int, RateLimit]] = defaultdict(dict)

    def resume(self, boot: int, now: float) -> None:
        """The others may have a later status of mine than the last that was worth saving."""
        self._boot = boot
        if self._me in self._company.statuses:
            self._publish(replace(self._status(), stopped=False, watchers=()), now)

    def restart(self, boot: int, now: float) -> None:
        """Speak under a higher boot, since what I have said so far may have been ignored."""
        self._boot = boot
        if self._me in self._company.statuses:
            self._publish(self._status(), now)

    def overrule(self, held: Status, now: float) -> None:
        """Replace a status of mine that the others hold, if my journal never had it."""
        mine = self._status()
        if held != mine and (held.boot, held.line) >= (mine.boot, mine.line):
            self._publish(mine, now)

    def note(self, kind: str, seat: int, now: float, text: str | None = None) -> None:
        """Raises `NotAllowed` if chat or nudges come too fast. Version 1 carries only chat."""
        if kind in PACES:
            pace = self._paces[kind].setdefault(seat, RateLimit(*PACES[kind]))
            if not (pace.spend(now) and self._pace.spend(now)):
                raise NotAllowed("too fast")
        state = self._chain.state
        self.line += 1
        stamp = state.table, self._me, self._boot, self.line
        if state.version > 1:
            self._say(Note(*stamp, kind, seat, state.moves, text), now)
        elif text:
            self._say(Chat(*stamp, text), now)

    def note_once(self, kind: str, seat: int, now: float) -> None:
        """At most once for each step."""
        if self._last_once != (occasion := (kind, seat, self._chain.state.head)):
            self._last_once = occasion
            self.note(kind, seat, now)

    def seat_player(self, playing: Playing, now: float) -> None:
        others = (each for each in self._status().players if each.seat != playing.seat)
        self.update(now, players=tuple(sorted((*others, playing), key=lambda each: each.seat)))

    def update(self, now: float, **changes: Any) -> None:
        """Change my status. At version 1 only this computer hears of it."""
        if (status := replace(self._status(), **changes)) != self._status():
            self._publish(status, now)

    def repeat(self, now: float) -> None:
        if self._me in self._company.statuses and now - self._status_sent_at >= REPEAT:
            self._status_sent_at = now
            self._send(*self._company.statuses[self._me])

    def _status(self) -> Status:
        table = self._chain.state.table
        return self._company.status(self._me) or Status(table, self._me, 0, 0, (), False, ())

    def _publish(self, status: Status, now: float) -> None:
        self.line += 1
        self._status_sent_at = now
        self._say(replace(status, boot=self._boot, line=self.line), now)

    def _say(self, said: Chat | Note | Status, now: float) -> None:
        item = Signed.by(self._key, said)
        self._company.hear(item, said, now)
        self._send(item, said)

    def _send(self, item: Signed, said: Chat | Note | Status) -> None:
        if self._chain.lineup.version > 1 or isinstance(said, Chat):
            self._courier.broadcast(item)
