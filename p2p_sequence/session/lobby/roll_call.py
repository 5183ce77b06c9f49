"""The host's pings, which show who is away and who has seen the final plan."""

from collections.abc import Callable, Iterable, Sequence

from p2p_sequence.session.lobby.guests import Guest
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.link import Ping

PING = 2.0


class RollCall:
    def __init__(self, send: Callable[[bytes, Message], None], now: float) -> None:
        self.next_ping = now + PING
        self._send = send
        self._called = False

    def keep_in_touch(self, guests: Iterable[Guest], now: float) -> None:
        if now >= self.next_ping:
            self.next_ping = now + PING
            self._ping(guests)

    def cancel(self) -> None:
        """The answers so far no longer count."""
        self._called = False

    def is_answered_by(self, seated: Sequence[Guest]) -> bool:
        """Call the roll, unless that has been done, and say whether everyone has answered.

        So one that has gone offline unnoticed is waited for here, where its seat can be given up.
        """
        asked = [guest for guest in seated if guest.protocol > 1]
        if not self._called or any(guest.must_answer is None for guest in asked):
            self._called = True
            self._ping(asked)
            for guest in asked:
                guest.must_answer = guest.pinged
        return all(guest.answered >= (guest.must_answer or 0) for guest in asked)

    def _ping(self, guests: Iterable[Guest]) -> None:
        for guest in guests:
            if guest.present:
                guest.pinged += 1
                self._send(guest.key, Ping())
