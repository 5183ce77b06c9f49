"""The stage of a computer that holds seats in a game: its peer, and that peer's links."""

import math
from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from p2p_sequence.network.handshake import OtherVersion
from p2p_sequence.network.routes import Call
from p2p_sequence.session import commands
from p2p_sequence.session.events import TurnedAway
from p2p_sequence.session.game.audience import Audience
from p2p_sequence.session.game.common import GameStage
from p2p_sequence.session.game.seats import MySeats
from p2p_sequence.session.internet import hear_of_invitation
from p2p_sequence.session.stage import Here
from p2p_sequence.storage.journal import Contents
from p2p_sequence.storage.store import game_id
from p2p_sequence.table.events import ClockMoved, Credits, Ending, Moved, Snapshot, TableEvent
from p2p_sequence.table.heartbeat import HEARTBEAT
from p2p_sequence.table.peer import MESSAGES, Peer, PeerMessage
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.link import Attend, Refuse, Whereabouts
from p2p_sequence.wire.lobby import Invited, Leave, Recall, Start2
from p2p_sequence.wire.rows import Row
from p2p_sequence.wire.signed import Charter2
from p2p_sequence.wire.txt import Place

LINKING = 3.0
"""Seconds for a game that has just begun or been resumed to make its links. Until they have all
been made once, or this has passed, a missing link is no cause for alarm and is not shown."""


class Playing(GameStage):
    def __init__(self, here: Here, round_: int, journal: Contents) -> None:
        """Saved rows are judged again, so damage raises `BadLog`."""
        options, (seating, notes, rows) = here.options, journal
        peer = self.peer = Peer(
            seating,
            options.patience,
            here.now,
            give_up_after=options.wait,
            votes_alone=options.votes_alone,
        )
        super().__init__(here, round_, peer.lineup, Credits(peer.lineup.players, notes.handovers))
        self.id = game_id(self.lineup.table, peer.computer)
        self.seating = seating
        self.notes = notes
        self._unsaved: list[Row] = []
        self.seats = MySeats(here, peer)
        self.audience = Audience(here, round_, peer)
        self.ending: Ending | None = None
        self.was_over = options.attended and notes.verdict is not None and not notes.left
        """It had ended here before a person resumed it, so the table may have moved since."""
        self._computers = {
            self.lineup.keys[n]: n for n in self.lineup.computers if n != peer.computer
        }
        self._remotes: dict[bytes, str] = {}
        """Where each link to a computer of this game leads."""
        self._unanswered: dict[bytes, str] = {}
        """The same, for my calls that have yet to be answered."""
        self._told_invitation: set[bytes] = set()
        """On their present links."""
        self._from_lobby: set[bytes] = set()
        self._progress: tuple[object, float] = peer.progress, here.now
        self._linking_until = here.now + LINKING
        self._next_exchange = here.now
        # A program that resumes a decided game does so to hand over its ending or to fetch one.
        settling = notes.verdict and not options.attended
        self._settle_by = here.now + options.wait if settling else -math.inf
        self._seen: tuple[object, Snapshot] | None = None
        peer.addresses, peer.port = here.addresses, here.port
        if rows is not None:
            peer.restore(rows)
            peer.company.recall_notes(self._state.notes_heard)
        self.seats.announce(self.credits)
        if notes.left and peer.ending is None:
            self.give_up()
        self._players = peer.players
        """As they were when I last looked."""

    def take_over(self, links: Mapping[bytes, str]) -> None:
        """The lobby's links, each with its computer's name."""
        for key, name in links.items():
            if key in self._computers:
                self._from_lobby.add(key)
                self._attend(key, "")
            else:
                self.audience.admit(key, name)

    # What the evening may ask.

    @property
    def linked(self) -> Collection[bytes]:
        return self._remotes.keys()

    @property
    def keeper(self) -> bytes | None:
        """Who lets the watchers in: the host, and after it the lowest computer that stays."""
        if self.lineup.version == 1 or self._state.port is None:
            return None
        return self.lineup.keys[min([self.peer.computer, *self.peer.others])]

    @property
    def place(self) -> Place | None:
        """What to announce, once there is time for it."""
        quiet = self._from_lobby or self.peer.ending
        return None if quiet else Place(self.lineup.table, self.peer.computer)

    def take_unsaved(self) -> Contents:
        rows, self._unsaved = self._unsaved, []
        return Contents(self.seating, self.notes, rows)

    def is_with(self, key: bytes) -> bool:
        """Whether this is another computer of the charter."""
        return key in self._computers

    def still_plays(self, key: bytes) -> bool:
        return key == self._key or self._computers.get(key) in self.peer.others

    def start_message(self) -> Start2 | None:
        """None for a version 1 game, whose start no link carries."""
        if not isinstance(charter := self.seating.charter, Charter2):
            return None
        known = ((n, *self._here.whereabouts(key)) for n, key in enumerate(self.lineup.keys))
        return Start2(charter, tuple(Whereabouts(*each) for each in known), self._state.best_of)

    def snapshot(self) -> Snapshot:
        linking = self._here.now < self._linking_until
        revision = self.peer.revision, linking
        if self._seen is None or self._seen[0] != revision:
            table = self.peer.snapshot()
            if linking and not (table.droppable or table.paused):
                table = replace(table, unreachable=(), cut_off=False)
            self._seen = revision, table
        return self._seen[1]

    def give_up(self, absent: tuple[int, ...] = ()) -> None:
        """End a game that nobody is past the start of. It must write nothing more."""
        self.ending, self.notes.left = Ending("never began", self.peer.verdict(), absent), True
        if self.peer.computer == 0:
            # On the links that there are, since a cheat could keep a new call from getting through.
            for key in self._remotes:
                self._send(key, Recall(self.lineup.table, has_guests=False))

    def do(self, command: commands.Command) -> None:
        peer, seats, now = self.peer, self.seats, self._here.now
        players = self._state.players
        match command:
            case commands.Play(seat, move):
                peer.play(seat, move)
            case commands.Say(player, text):
                peer.say(seats.seat_of(player), text, now)
            case commands.TakeHint(seat):
                peer.take_hint(seat, now)
            case commands.Nudge(player):
                peer.nudge(seats.seat_of(player), now)
            case commands.Stand(player, removed):
                seats.give(seats.seat_of(player), None, self.credits)
                players[player] = replace(players[player], removed=removed, resting=False)
            case commands.Rest(player, resting):
                rested = replace(players[player], resting=resting)
                seats.give(seats.seat_of(player), rested, self.credits)
            case commands.TakeSeat(seat, player):
                seats.give(seat, player, self.credits)
            case commands.Vote(willing):
                peer.consent(willing)
            case commands.Resign():
                peer.resign()
            case commands.Undo():
                mine = (it.seat for it in reversed(peer.moves) if it.seat in self._state.seated)
                peer.undo(next(mine))
                self.notes.undone = True
            case commands.SendAway(name):
                self.audience.send_away(name)
            case commands.LetIn(name):
                self.audience.let_in(name)
        self._collect()

    # The links.

    def links(self) -> Mapping[bytes, Call | None]:
        links: dict[bytes, Call | None] = dict.fromkeys((*self._computers, *self.audience.names))
        for key, computer in () if self._from_lobby else self._computers.items():
            if self.peer.seeks(computer) and key not in self.audience.names:
                # One that has finished this game may be announcing its next lobby instead.
                places = None, Place(self.lineup.table, computer)
                yields, at_door = self.yields_to(key), key == self.keeper
                links[key] = self._call(key, places, yields=yields, at_door=at_door)
        return links

    def yields_to(self, key: bytes) -> bool:
        return self._computers[key] > self.peer.computer

    def kinds(self, key: bytes) -> Sequence[type[Message]]:
        if key in self.audience.names:
            return self.audience.kinds(key)
        return (Attend, Refuse) if key in self._unanswered else (*MESSAGES, Leave, Recall, Invited)

    def link_up(self, key: bytes, remote: str, *, dialled: bool) -> None:
        self._drop(key)
        if dialled:
            self.audience.link_down(key)
            self._unanswered[key] = remote
            self._send(key, Attend(self.lineup.table))
        elif key not in self.audience.names:
            self._attend(key, remote)

    def link_down(self, key: bytes) -> None:
        self.audience.link_down(key)
        self._drop(key)

    def call_failed(self, key: bytes, error: Exception) -> None:
        if isinstance(error, OtherVersion):
            name = self.lineup.computers[self._computers[key]]
            self._here.events.append(TurnedAway(name, "version"))

    def receive(self, key: bytes, message: Message) -> None:
        if key in self.audience.names:
            self.audience.receive(key, message)
        elif key in self._unanswered and message == Attend(self.lineup.table):
            self._attend(key, self._unanswered.pop(key))
        elif key in self._unanswered:
            self._hang_up(key)
        elif isinstance(message, PeerMessage) and key in self._remotes:
            self.peer.receive(self._computers[key], message, self._here.now)
        elif isinstance(message, Recall) and self._computers.get(key) == 0:
            self.obey_recall()
        # With a second one, a cheat could cut me off from the rest and have them vote me out.
        elif isinstance(message, Invited) and key == self.keeper and self._lacks_an_invitation:
            hear_of_invitation(self._here, message.invitation)

    @property
    def _lacks_an_invitation(self) -> bool:
        return not (self.ended or self._state.invitation)

    def obey_recall(self) -> None:
        """The host calls me back to its lobby, which it may do only until the first commit."""
        if self.peer.can_be_given_up and self.ending is None:
            self.give_up()

    def work(self) -> bool:
        now = self._here.now
        self._collect()
        busy = self.peer.work(now)
        self._collect()
        if not busy:
            self.audience.work()
            self._tend_links()
            self._share_invitation()
        self._conclude(busy)
        linking = self._linking_until if now < self._linking_until else math.inf
        self.deadline = min(self.peer.deadline, self.audience.deadline, linking)
        return busy

    def leave(self) -> None:
        if self._here.options.attended:
            self.peer.stop_for_now()
        self._collect()
        self.audience.leave()
        for key in self._remotes if self.ended else ():
            self._send(key, Leave())

    def _attend(self, key: bytes, remote: str) -> None:
        self._remotes[key] = remote
        self.peer.link_up(self._computers[key], self._here.now)

    def _drop(self, key: bytes) -> None:
        self._unanswered.pop(key, None)
        self._told_invitation.discard(key)
        if self._remotes.pop(key, None) is not None:
            self._from_lobby.clear()
            self.peer.link_down(self._computers[key])

    def _tend_links(self) -> None:
        peer, now = self.peer, self._here.now
        if self._progress[0] != peer.progress:
            self._progress = peer.progress, now
        # Handshakes and mDNS would slow the first deal, which the host relays meanwhile.
        if peer.dealt or now - self._progress[1] > HEARTBEAT:
            self._from_lobby.clear()
        if self._from_lobby:
            self._linking_until = now + LINKING
        elif len(self._remotes) == len(self._computers) and not peer.holdup.unreachable:
            self._linking_until = -math.inf
        peer.addresses = self._here.addresses
        if now >= self._next_exchange:
            self._next_exchange = now + HEARTBEAT
            for key, computer in self._computers.items():
                if whereabouts := peer.whereabouts(computer):
                    hosts, port = whereabouts
                    self._state.learn(key, (self._remotes.get(key, ""), *hosts), port)

    def _share_invitation(self) -> None:
        """A table may get one only now, if it is resumed with `--internet`."""
        if (invitation := self._state.invitation) and self.keeper == self._key:
            for key in filter(self.still_plays, self._remotes.keys() - self._told_invitation):
                self._told_invitation.add(key)
                self._send(key, Invited(invitation))

    # What the peer has decided.

    def _collect(self) -> None:
        peer, notes = self.peer, self.notes
        self.credits = self.credits.following(peer.players, len(peer.moves))
        while any(output := peer.output()):
            self._unsaved += output.rows
            for computer, message in output.messages:
                self._send(self.lineup.keys[computer], message)
            told = [event for event in output.events if self.seats.hear(event, self.credits)]
            self._tell(told, peer.players)
            self._note_bot_moves(output.events)
        self._players = peer.players
        self._state.notes_heard = peer.company.notes_heard
        notes.moves, notes.handovers = len(peer.moves), self.credits.handovers
        if notes.verdict and not notes.left and self._state.port is not None:
            notes.heard_by_all = notes.heard_by_all or peer.heard_by_all

    def _note_bot_moves(self, events: Sequence[TableEvent]) -> None:
        """Word that a seat has been taken back can overtake the bot's last move for it."""
        for event in events:
            if isinstance(event, Moved) and event.n > self.notes.moves:
                seat = event.seat
                by_bot = "bot" in (self._players[seat].kind, self.peer.players[seat].kind)
            elif isinstance(event, ClockMoved):
                seat, by_bot = event.seat, True
            else:
                continue
            people = (self.credits.first[seat], self.credits.last[seat])
            if by_bot and any(each.kind != "bot" for each in people):
                self.notes.assisted = tuple(sorted({*self.notes.assisted, seat}))

    def _conclude(self, busy: bool) -> None:
        peer, notes, ending = self.peer, self.notes, self.peer.ending
        if self.was_over and not (ending or self.ending or busy):
            # It has lingered for the others once already, and goes on serving them from the lobby.
            ending = Ending("finished", peer.verdict())
        if self._here.now < self._settle_by and any(map(peer.seeks, self._computers.values())):
            return
        if ending is None or ending == self.ending:
            return
        if ending.kind == "never began":
            self.give_up(ending.seats)
            return
        self.ending, verdict = ending, ending.verdict
        notes.left, notes.resigned = ending.kind != "finished", ending.kind == "resigned"
        notes.verdict = verdict if verdict.result or verdict.ousted_by else None
        if notes.left:
            self._here.records[self.id] = peer.record()
        else:
            self._end(self.id, peer.record(), verdict, self._state.people_seated())
        self._collect()
