"""What the host tells each guest: the score, the plan and the chat, once on each link."""

from collections import deque
from collections.abc import Callable

from p2p_sequence.session.lobby.charters import roster_of
from p2p_sequence.session.lobby.common import CHAT_BACKLOG
from p2p_sequence.session.lobby.guests import Guest, GuestList
from p2p_sequence.session.views import MOST_GAMES, Score
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.lobby import Overheard, Plan, Played


class Bulletin:
    def __init__(self, guests: GuestList, send: Callable[[bytes, Message], None]) -> None:
        self._guests = guests
        self._send = send
        self._chat: deque[Overheard] = deque(maxlen=CHAT_BACKLOG)

    def publish(self, plan: Plan, score: Score) -> None:
        for guest in self._guests.values():
            for message in self._news_for(guest, plan, score) if guest.present else ():
                self._send(guest.key, message)

    def pass_on(self, key: bytes, name: str, text: str) -> None:
        self._chat.append(Overheard(self._chat[-1].line + 1 if self._chat else 1, key, name, text))
        for guest in self._guests.values():
            if guest.told and guest.protocol > 1:
                self._send(guest.key, self._chat[-1])

    def _news_for(self, guest: Guest, plan: Plan, score: Score) -> list[Message]:
        told, told_score = guest.told, guest.told_score
        guest.told, guest.told_score = plan, score
        if guest.protocol == 1:
            return [] if told == plan else [roster_of(plan)]
        news: list[Message] = [
            Played(bytes.fromhex(game.table), game.teams, game.winner, game.claimed)
            for game in (() if told_score == score else score.games[-MOST_GAMES:])
        ]
        if told != plan:
            news.append(plan)
        return [*news, *self._chat] if told is None else news
