"""Who decides the moves of the seats that this computer holds: a local player, or else a bot."""

from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from p2p_sequence.rules.moves import IllegalMove, Move
from p2p_sequence.rules.view import View
from p2p_sequence.session.people import LocalPlayer, tidy_name, unused_name
from p2p_sequence.session.seating import bot_name
from p2p_sequence.session.stage import Here
from p2p_sequence.table.events import Credits, Replaced, TableEvent, TakenBack, TimeUp, Turn
from p2p_sequence.table.peer import Peer
from p2p_sequence.wire.text import check_name

CLOCK_LEVEL = "normal"
"""The bot that moves when the clock runs out. It answers at once."""


class BotTurn(NamedTuple):
    """A move that the driver is to get from a bot."""

    view: View
    level: str
    by_clock: bool = False


class MySeats:
    def __init__(self, here: Here, peer: Peer) -> None:
        self.bot_turn: BotTurn | None = None
        self._here = here
        self._state = here.state
        self._peer = peer

    def seat_of(self, player: str | None) -> int:
        return next(seat for seat, each in self._state.seated.items() if each == player)

    def hear(self, event: TableEvent, credits_: Credits) -> bool:
        """False if the event is only for a bot."""
        match event:
            case Turn(view):
                return self._prompt(view)
            case TimeUp(view):
                self.bot_turn = BotTurn(view, CLOCK_LEVEL, by_clock=True)
                return False
            case TakenBack():
                self.bot_turn = None
            case Replaced():
                self.announce(credits_)
        return True

    def play_for_bot(self, turn: BotTurn, move: Move) -> None:
        if turn is not self.bot_turn:
            return
        self.bot_turn = None
        # If a vote has taken the turn away, the peer asks again when it is over.
        with suppress(IllegalMove):
            if self._peer.view in (turn.view, None):
                self._peer.play(turn.view.seat, move, by_clock=turn.by_clock)

    def give(self, seat: int, player: LocalPlayer | None, credits_: Credits) -> None:
        """To this player as they now are, or with None to a bot."""
        state = self._state
        if player:
            others = (it.name for n, it in enumerate(self._peer.players) if n != seat)
            name = unused_name(check_name(player.name or state.name), others)
            state.hand_over(state.seated.get(seat), replace(player, name=name))
            state.seated[seat] = player.id
        else:
            del state.seated[seat]
        self.announce(credits_)
        if (view := self._peer.view) and view.seat == seat and self._prompt(view):
            self._here.events.append(Turn(view))

    def announce(self, credits_: Credits) -> None:
        """Tell the table who plays each of my seats, where that is not what it believes."""
        for seat in () if self._peer.ousted else self._peer.seats:
            if player := self._player(seat):
                self._peer.set_player(seat, player.name, "bot" if player.resting else player.kind)
            else:
                self._peer.set_player(seat, self._bot_name(seat, credits_), "bot")

    def _player(self, seat: int) -> LocalPlayer | None:
        return self._state.players.get(self._state.seated.get(seat, ""))

    def _bot_name(self, seat: int, credits_: Credits) -> str:
        """Never that of a person who had the seat, or it would seem to be playing for them."""
        first = credits_.first[seat]
        had = (first, *(each.player for each in credits_.handovers if each.seat == seat))
        people = [it.name for it in had if it.kind != "bot"]
        taken = [*people, *(it.name for n, it in enumerate(self._peer.players) if n != seat)]
        usual = bot_name(seat, taken)
        return unused_name(tidy_name(first.name, usual), taken) if first.kind == "bot" else usual

    def _prompt(self, view: View) -> bool:
        """True if a person or a program is to hear of this turn."""
        player, auto = self._player(view.seat), self._here.options.auto
        if player is None or player.resting:
            self.bot_turn = BotTurn(view, self._state.level)
            return False
        self.bot_turn = BotTurn(view, auto) if auto and player.kind != "phone" else None
        return True
