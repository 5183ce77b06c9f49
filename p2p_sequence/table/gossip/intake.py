"""Checks each statement from a link, files it, and passes it on."""

from collections import defaultdict

from p2p_sequence.table.gossip.courier import Courier
from p2p_sequence.table.gossip.inbox import Inbox
from p2p_sequence.table.gossip.presence import Heard, Presences
from p2p_sequence.table.gossip.rate_limit import RateLimit
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.log.charter import peers_of
from p2p_sequence.wire.signed import Chat, Drop, Entry, Presence, Resign, Signed, Statement

RATES = {"presence": (15, 60), "drop": (2, 48), "chat": (2, 10)}
"""For each author: so many a second, and in a burst. A flood stops at the first honest peer."""


class Intake:
    def __init__(
        self, me: int, chain: Chain, inbox: Inbox, presences: Presences, courier: Courier
    ) -> None:
        self._me = me
        self._chain = chain
        self._inbox = inbox
        self._presences = presences
        self._courier = courier
        self._peer_of = peers_of(chain.charter)
        self._last_chat: dict[int, tuple[int, int]] = {}
        self._rates: dict[str, dict[int, RateLimit]] = defaultdict(dict)

    def admit(self, item: Signed, source: int, now: float) -> Statement | None:
        """The statement, if it is new and authentic. Raises `Malformed` if it is not one."""
        said = item.read()
        # The cheap test goes first, as most of what a relay brings is known already.
        if not (self._is_new(item, said) and self._chain.is_authentic(item, said)):
            return None
        if said.tag in RATES:
            rate = self._rates[said.tag].setdefault(said.writer, RateLimit(*RATES[said.tag]))
            if not rate.spend(now):
                return None
        match said:
            case Entry():
                self._inbox.hold(item, said)
            case Drop():
                if self._inbox.hold_drop(item, said):
                    self._courier.broadcast(item, but=source)
            case Resign():
                self._inbox.resignations[said.seat] = item
                self._courier.broadcast(item, but=source)
            case Presence():
                self._presences.heard[said.seat] = Heard(item, said, now)
                self._courier.relay(item, said.seat, but=source)
            case Chat():
                self._last_chat[said.seat] = said.boot, said.line
                self._courier.relay(item, said.seat, but=source)
        return said

    def _is_new(self, item: Signed, said: Statement) -> bool:
        match said:
            case Entry():
                known = self._chain.is_known(item, said)
                return not known and self._inbox.has_room(said, self._chain.state.step)
            case Drop():
                return not self._inbox.has_drop(said)
            case Resign():
                return said.seat not in self._inbox.resignations
            case Presence():
                return self._has_voice(said.seat) and self._presences.is_news(said)
            case Chat():
                later = (said.boot, said.line) > self._last_chat.get(said.seat, (-1, -1))
                return self._has_voice(said.seat) and later
        return False

    def _has_voice(self, seat: int) -> bool:
        """Bots and leavers have none, and my own is not news."""
        return seat != self._me and seat in self._peer_of and seat in self._chain.state.seats
