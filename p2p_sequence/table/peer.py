"""One peer as a state machine. It speaks for its own seat and for any bots that it runs.

Messages and the time go in; rows to save, messages to send and events come out. The caller calls
`work` until it has nothing to do, and must sync each output's rows before it sends anything.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.rules.moves import IllegalMove, Move
from p2p_sequence.rules.view import View
from p2p_sequence.table.events import (
    Decided,
    Left,
    Moved,
    Resigned,
    Said,
    TableEvent,
    Turn,
    Waiting,
)
from p2p_sequence.table.gossip.courier import Courier
from p2p_sequence.table.gossip.heartbeat import Heartbeat
from p2p_sequence.table.gossip.inbox import Inbox
from p2p_sequence.table.gossip.intake import Intake
from p2p_sequence.table.gossip.presence import QUIET, Presences
from p2p_sequence.table.gossip.rate_limit import RateLimit
from p2p_sequence.table.log.author import Author
from p2p_sequence.table.log.chain import Chain, confirms
from p2p_sequence.table.log.charter import peers_of, players_of
from p2p_sequence.table.log.state import State
from p2p_sequence.table.step_events import narrate
from p2p_sequence.table.voting import holdup
from p2p_sequence.table.voting.voter import Voter
from p2p_sequence.wire.codec import Message, changed, encode
from p2p_sequence.wire.link import Want
from p2p_sequence.wire.record import End, Step
from p2p_sequence.wire.rows import Boot, Kept, Ousted, Row, Seating, Voted
from p2p_sequence.wire.signed import Chat, Drop, Entry, Presence, Resign, Signed
from p2p_sequence.wire.text import CHAT_LENGTH, check_text

CLOSE_TIMEOUT = 5.0
"""Seconds after the result for the optional Close and Show steps."""
LINGER = 8.0
"""Seconds after the result for which I stay for a peer who may not have seen it."""


class Output(NamedTuple):
    rows: list[Row]
    messages: list[tuple[int, Signed | Want]]
    events: list[TableEvent]


class Peer:
    def __init__(self, seating: Seating, wait: float | None, now: float) -> None:
        """With a `wait` in seconds I vote by myself; with None, `consent` does."""
        self.seat = seating.seat
        self.chain = Chain(seating.charter)
        self.players = players_of(seating.charter)
        self.peer_of = peers_of(seating.charter)
        mine = [seat for seat, peer in enumerate(self.peer_of) if peer == self.seat]
        self.authors = {seat: Author(seating.seed, seat) for seat in mine}
        self.moves: list[Moved] = []
        self.ousted = False
        self.addresses: tuple[str, ...] = ()
        self.port = 0

        self.presences = Presences()
        self.holdup = holdup.Holdup(wait, now)
        self._inbox = Inbox()
        self._courier = Courier(self.chain, self._inbox, self.presences)
        self._intake = Intake(self.seat, self.chain, self._inbox, self.presences, self._courier)
        self.voter = Voter(self.seat, self.chain, self._inbox, self.presences)
        self._heartbeat = Heartbeat(self.seat, self.chain, self.presences, self.voter, now)
        self._keys = dict(zip(mine, map(SigningKey, seating.keys), strict=True))

        self._rows: list[Row] = [Boot()]
        self._events: list[TableEvent] = []
        self._now = now
        self._line = 0
        self._turn_told = b""
        self._decided_at: float | None = None
        self._chat_rate = RateLimit(1, 5)

    def restore(self, rows: Sequence[Row]) -> None:
        """Take up a saved game. Its steps are judged again, so damage raises `BadLog`."""
        for step in (row for row in rows if isinstance(row, Step)):
            before = self.chain.state
            self.chain.load(step)
            self._narrate(before)
        for row in rows:
            match row:
                case Boot():
                    self._heartbeat.boot += 1
                case Kept(item=item):
                    if isinstance(said := item.read(), Entry):
                        self.chain.offer(item, said)
                    else:
                        self._inbox.resignations[said.writer] = item
                case Voted() if row.parent == self.chain.state.head:
                    self.voter.vote.restore(row)
                case Ousted():
                    self.ousted = True
                    self._events.append(Left(row.seats))
                case End():
                    self.chain.load_evidence(row.evidence)
        self._sign_drops()

    def link_up(self, peer: int, now: float) -> None:
        self._set_clock(now)
        self.presences.links[peer] = now
        self._heartbeat.hasten()
        self._courier.greet(peer)

    def link_down(self, peer: int) -> None:
        self.presences.links.pop(peer, None)

    def receive(self, peer: int, message: Signed | Want, now: float) -> None:
        """Raises `Malformed` if the link should be closed."""
        self._set_clock(now)
        self.presences.links[peer] = now
        if isinstance(message, Want):
            self._courier.answer(peer, message, now)
            return
        match said := self._intake.admit(message, peer, now):
            case Presence() if said.seat == peer and not self.chain.accusation:
                self._courier.compare(said, self.voter.frozen)
            case Resign():
                self._rows.append(Kept(message))
                if said.seat in self.voter.others and not self.chain.decided:
                    self._events.append(Resigned(said.seat))
            case Chat():
                self._events.append(Said(said.seat, said.text))

    def work(self, now: float) -> bool:
        """Do at most one costly thing. False when there is nothing to do until `deadline`."""
        self._set_clock(now)
        if self.ousted:
            return False
        busy = self._write_due() or self._judge_next() or self._review()
        if self.chain.decided and self._decided_at is None:
            self._decided_at = now
            self._events.append(Decided(self.chain.verdict()))
        if not busy:
            self._announce_turn()
        self._send_presence()
        return busy

    def output(self) -> Output:
        output = Output(self._rows, self._courier.outbox, self._events)
        self._rows, self._courier.outbox, self._events = [], [], []
        return output

    @property
    def deadline(self) -> float:
        """When to call `work` again if nothing arrives."""
        return self._heartbeat.deadline(self._now, self.addresses)

    @property
    def view(self) -> View | None:
        """Set when one of my seats must move."""
        state = self.chain.state
        if state.phase != "move" or state.due[0] not in self.authors:
            return None
        if self.ousted or self.chain.decided or self.voter.vote.current.leavers:
            return None
        return View.of(state.game, self.authors[state.due[0]].hand(state))

    @property
    def done(self) -> bool:
        """I will write nothing more."""
        ended = self.chain.state.phase == "done" or self.chain.accusation is not None
        return ended or self._has_been_over_for(CLOSE_TIMEOUT)

    @property
    def finished(self) -> bool:
        """Nobody needs me any longer."""
        if not self.done:
            return False
        cheat = self.chain.accusation and self.peer_of[self.chain.accusation.seat]
        others = (self.presences.presence(peer) for peer in self.voter.others if peer != cheat)
        return all(each and each.done for each in others) or self._has_been_over_for(LINGER)

    def play(self, seat: int, move: Move) -> None:
        state, view = self.chain.state, self.view
        if view is None or view.seat != seat:
            # Whoever answered a turn that a vote then interrupted must be asked again.
            self._turn_told = b"" if view is None else self._turn_told
            raise IllegalMove("game over" if self.chain.decided else "not your turn")
        state.game.play(move, view.hand)
        self._write(seat, self.authors[seat].play(state, move))

    def say(self, text: str, now: float) -> None:
        check_text(text, "message", CHAT_LENGTH)
        if not self._chat_rate.spend(now):
            raise ValueError("that is too many messages at once; wait a moment")
        self._line += 1
        chat = Chat(self.chain.state.table, self.seat, self._heartbeat.boot, self._line, text)
        self._courier.broadcast(Signed.by(self._keys[self.seat], chat))
        self._events.append(Said(self.seat, text))

    def consent(self, willing: bool) -> None:
        self.holdup.consent = self.holdup.droppable if willing else frozenset()

    def resign(self) -> None:
        if self.chain.decided or self.ousted:
            return
        state = self.chain.state
        for seat, key in self._keys.items():
            item = Signed.by(key, Resign(state.table, seat, state.step))
            self._inbox.resignations[seat] = item
            self._courier.broadcast(item)
        self._leave(self.authors)

    def _set_clock(self, now: float) -> None:
        if now - self._now > QUIET:
            self.holdup.restart(now)
        self._now = now

    def _has_been_over_for(self, seconds: float) -> bool:
        return self._decided_at is not None and self._now - self._decided_at >= seconds

    def _write_due(self) -> bool:
        state = self.chain.state
        if state.phase == "move" or self.voter.frozen or self.done:
            return False
        seat = next((seat for seat in self.chain.missing if seat in self.authors), None)
        if seat is not None:
            self._write(seat, self.authors[seat].write(state))
        return seat is not None

    def _write(self, seat: int, body: Message) -> None:
        state = self.chain.state
        entry = Entry(state.table, seat, state.step, state.head, encode(body))
        item = Signed.by(self._keys[seat], entry)
        self._courier.broadcast(item)
        if self._offer(item, entry, just_made=True) and self.chain.state is state:
            self._rows.append(Kept(item))

    def _judge_next(self) -> bool:
        if self.voter.frozen:
            return False
        versions = self._inbox.take(self.chain.state.step)
        for entry, item in versions.items():
            if self._offer(item, entry):
                self._courier.relay(item, self.peer_of[entry.seat])
        return bool(versions)

    def _offer(self, item: Signed, entry: Entry, *, just_made: bool = False) -> bool:
        before, accused = self.chain.state, self.chain.accusation
        accepted = self.chain.offer(item, entry, just_made=just_made)
        if self.chain.state is not before:
            self._stepped(before)
        if (accusation := self.chain.accusation) and not accused:
            self._rows.append(End(accusation.evidence))
            for proof in accusation.evidence:
                self._courier.broadcast(proof)
        return accepted

    def _stepped(self, before: State) -> None:
        self._rows.append(self.chain.steps[-1])
        self.holdup.since = self._now
        self._narrate(before)

    def _narrate(self, before: State) -> None:
        for event in narrate(before, self.chain.state, self.authors[self.seat], self.players):
            self._events.append(event)
            if isinstance(event, Moved):
                self.moves.append(event)

    def _review(self) -> bool:
        """See who is missing and move the vote along. True if that changed what can be done."""
        self._watch()
        if self.chain.decided:
            return False
        if drop := self.voter.ousting(self.holdup, self._now):
            self._leave(seat for seat in drop.leavers if seat in self.chain.state.seats)
            return False
        vote = self.voter.vote
        before = vote.status
        self.voter.review(self.holdup.consent, self._now)
        if vote.status != before:
            self._rows.append(vote.saved())
            if vote.status[1:] != before[1:]:
                self.holdup.since = self._now if vote.signed else self.holdup.since
                self._sign_drops()
        if drop := self.voter.carried():
            self._complete(drop)
        return drop is not None or vote.status != before

    def _watch(self) -> None:
        state, voter = self.chain.state, self.voter
        here = {self.seat, *self.presences.reachable(self._now, voter.others)}
        away = [seat for seat in state.seats if self.peer_of[seat] not in here]
        missing = voter.answerable(away) if voter.frozen else self.chain.missing
        missing = [] if self.chain.decided else [s for s in missing if s not in self.authors]
        patience: float | None = holdup.SHUFFLE_PATIENCE
        if voter.frozen:
            patience = holdup.VOTE_PATIENCE
        elif state.phase == "draw" and state.opened:
            patience = holdup.PATIENCE
        elif state.phase == "move":
            patience = None
        stalling = self.holdup.stalling
        voting = bool(away) and not self.chain.decided and voter.is_afoot(missing)
        self.holdup.review(self._now, missing, away, patience, voting)
        if self.holdup.stalling and self.holdup.stalling != stalling:
            self._events.append(Waiting(tuple(sorted(self.holdup.stalling))))

    def _sign_drops(self) -> None:
        for ballot in self.voter.vote.signed:
            for seat, key in self._keys.items():
                drop = changed(self.voter.drop(ballot), seat=seat)
                if not self._inbox.has_drop(drop):
                    item = Signed.by(key, drop)
                    self._inbox.hold_drop(item, drop)
                    self._courier.broadcast(item)

    def _complete(self, drop: Drop) -> None:
        before, signed = self.chain.state, self._inbox.resignations
        resigned = (signed[seat] for seat in drop.leavers if seat in signed)
        resignations = [item for item in resigned if confirms(item.read(), drop)]
        self.chain.complete_drop(drop, self._inbox.votes(drop), resignations)
        self._stepped(before)
        for peer in self.presences.links.keys() & set(drop.leavers):
            self._courier.tell_leaver(peer)

    def _leave(self, seats: Iterable[int]) -> None:
        self.ousted = True
        row = Ousted(tuple(sorted(seats)))
        self._rows.append(row)
        self._events.append(Left(row.seats))

    def _announce_turn(self) -> None:
        if self._turn_told != self.chain.state.head and (view := self.view):
            self._turn_told = self.chain.state.head
            self._events.append(Turn(view))

    def _send_presence(self) -> None:
        presence = self._heartbeat.beat(self._now, self.done, self.addresses, self.port)
        if presence and self.presences.links and not self.ousted:
            self._courier.broadcast(Signed.by(self._keys[self.seat], presence))
