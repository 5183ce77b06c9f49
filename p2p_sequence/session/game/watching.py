"""Follows a game with no seat: checks its log as it comes, and calls again if the link breaks."""

from collections import deque
from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from p2p_sequence.errors import Failure
from p2p_sequence.network.causes import NotAdmitted
from p2p_sequence.network.routes import Call
from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.session.causes import FalseFeed
from p2p_sequence.session.commands import Command, Say
from p2p_sequence.session.events import LetIn
from p2p_sequence.session.game.audience import HELPING
from p2p_sequence.session.game.common import GameStage
from p2p_sequence.session.game.playing import Playing
from p2p_sequence.session.lobby.checks import check_played
from p2p_sequence.session.people import bot_id
from p2p_sequence.session.score import MOST_GAMES
from p2p_sequence.session.stage import Here
from p2p_sequence.table.causes import BadLog, NotAllowed
from p2p_sequence.table.company import WATCHERS_LINE
from p2p_sequence.table.events import Credits, Snapshot
from p2p_sequence.table.follower import MESSAGES, Follower
from p2p_sequence.table.voice import PACES
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.link import Going, Ping, Refuse
from p2p_sequence.wire.lobby import Follow, Party, Plan, Played, Referral, Remark, Start2, Welcome
from p2p_sequence.wire.signed import Charter2
from p2p_sequence.wire.text import check_text
from p2p_sequence.wire.txt import Place

PING = 2.0
LAST_WORDS = 6.0
"""Seconds after the result for which I wait for the hands to be shown."""
FOLLOWING = bytes(32)
"""The nonce of a watcher who wants the rest of a game, and no place in a lobby."""


class Watching(GameStage):
    def __init__(self, here: Here, round_: int, charter: Charter2) -> None:
        follower = self._follower = Follower(charter)
        super().__init__(here, round_, follower.lineup, Credits(follower.lineup.players))
        self.failure: Failure | None = None
        self.lost_sight = False
        self.may_chat = self._was_let_in = False
        self._chat_rate = RateLimit(*PACES["watcher"])
        self._charter = charter
        self._source: bytes | None = None
        """The computer that feeds me."""
        self._locked = {self.lineup.keys[0]}
        """Those to show the code to. The others can tell me the way without it."""
        self._decided_at: float | None = None
        self._linked_at = self._pinged = here.now
        self._moved_on = False
        self._hearsay: deque[Played] = deque(maxlen=MOST_GAMES)
        self._takes_hearsay = self._key not in self.lineup.keys
        """I may have missed games, and take those on the word of the first to feed me."""
        self._seen: tuple[object, Snapshot] | None = None

    @property
    def linked(self) -> Collection[bytes]:
        return [self._source] if self._source else []

    @property
    def begun(self) -> bool:
        """It is past the point at which it could have been given up."""
        return self._follower.step > 1

    def follow(self, key: bytes) -> None:
        """That computer has sent the start on its link."""
        self._source = key
        self._send(key, Follow(self._follower.step, self._follower.head))

    def take_up(self, game: Playing) -> None:
        """Begin from the log of a game that I have resigned from, which has been told already."""
        feed = game.peer.feed()
        while messages := feed.take(HELPING):
            for message in messages:
                self._follower.receive(message, self._here.now)
        self._follower.events()
        self.credits = game.credits

    def do(self, command: Command) -> None:
        """My line comes back in the feed, as the table hears it."""
        if isinstance(command, Say) and self._source:
            text = check_text(command.text, "message", WATCHERS_LINE)
            if not self._chat_rate.spend(self._here.now):
                raise NotAllowed("too fast")
            self._send(self._source, Remark(0, None, text))

    def snapshot(self) -> Snapshot:
        cut_off = not (self._source or self.ended) and self._here.now - self._linked_at >= PING
        revision = self._follower.revision, cut_off
        if self._seen is None or self._seen[0] != revision:
            self._seen = revision, replace(self._follower.snapshot(), cut_off=cut_off)
        return self._seen[1]

    def links(self) -> Mapping[bytes, Call | None]:
        """One of the computers keeps the watchers, and which one changes if the host leaves."""
        if self.ended:
            return dict.fromkeys(self.linked)
        keeper = next(iter(self.stayers()), None)
        return {
            key: self._call(
                key,
                (None, Place(self.lineup.table, computer)),
                code=self._state.code if key in self._locked else None,
                at_door=key == keeper,
            )
            for computer, key in enumerate(self.lineup.keys)
            if self._source in (None, key) and key != self._key
        }

    def kinds(self, key: bytes) -> Sequence[type[Message]]:
        if key == self._source:
            return *MESSAGES, Refuse, Welcome, Played
        return Start2, Plan, Going, Refuse, Referral

    def link_up(self, key: bytes, remote: str, *, dialled: bool) -> None:
        where = self._here.whereabouts(self._key)
        self._send(key, Party(self._state.name, FOLLOWING, None, (), False, *where))

    def link_down(self, key: bytes) -> None:
        if key == self._source:
            self._source, self.may_chat = None, False

    def receive(self, key: bytes, message: Message) -> None:
        if key != self._source:
            self._hear_answer(key, message)
        elif isinstance(message, Refuse):
            self.failure = NotAdmitted(message.reason)
        elif isinstance(message, Welcome):
            if not (self._was_let_in or self._state.code or self._key in self.lineup.keys):
                self._here.events.append(LetIn())
            self.may_chat = self._was_let_in = True
        elif isinstance(message, Played):
            check_played(message)
            if self._takes_hearsay and message.table != self.lineup.table:
                self._hearsay.append(message)
        elif isinstance(message, MESSAGES):
            self._take_hearsay()
            try:
                self._follower.receive(message, self._here.now)
            except BadLog as error:
                self.failure = FalseFeed(self.lineup.computers[self.lineup.keys.index(key)], error)
            players = self._follower.players
            self.credits = self.credits.following(players, len(self._follower.moves))
            self._tell(self._follower.events(), players)

    def work(self) -> bool:
        now, options = self._here.now, self._here.options
        if self._source:
            self._linked_at = now
        if now >= self._pinged + PING:
            self._pinged = now
            for key in self.linked:
                self._send(key, Ping())
        self.deadline = self._pinged + PING
        if (verdict := self.snapshot().verdict) is None:
            self._decided_at = None
            waited = not options.attended and now - self._linked_at > options.wait
            self.lost_sight = self._source is None and (self._moved_on or waited)
            return False
        self._decided_at = self._decided_at or now
        over = self._follower.done or not self._source or now > self._decided_at + LAST_WORDS
        if over and not (self.ended and self.ended.verdict == verdict):
            name = f"{self.lineup.table.hex()[:12]}-watched"
            self._end(name, self._follower.record(), verdict, {})
        return False

    def _take_hearsay(self) -> None:
        state, told, self._takes_hearsay = self._state, self._hearsay, False
        if not all(state.score.has(game.table) for game in told):
            bots = {bot_id(it.name): it.name for it in self.lineup.players if it.kind == "bot"}
            state.score = state.score.with_company(state.score.names | bots).with_hearsay(*told)
            state.people.miss_lobby(self._charter.seats, state.score.names)
        told.clear()

    def _hear_answer(self, key: bytes, message: Message) -> None:
        match message:
            case Start2(charter) if charter == self._charter:
                if self._source is None:
                    self.follow(key)
                    return
            case Start2() | Plan():
                self._moved_on = True
            case Referral(host, addresses, port) if host in self.lineup.keys:
                self._state.learn(host, addresses, port)
            case Refuse("removed"):
                self.failure = NotAdmitted("removed")
            case Refuse("locked"):
                self._locked.add(key)
            case Going():
                self._locked.discard(key)
        self._hang_up(key)
