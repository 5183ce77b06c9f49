"""One computer at a table, as a state machine. It is all that the shell talks to.

Messages and the time go in; rows to save, messages to send and events come out. The caller calls
`work` until it has nothing to do, and must sync each output's rows before it sends anything.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.rules.moves import IllegalMove, Move
from p2p_sequence.rules.view import View
from p2p_sequence.table.aftermath import Aftermath
from p2p_sequence.table.causes import NotAllowed
from p2p_sequence.table.chronicle import Chronicle
from p2p_sequence.table.company import SAYS, WATCHERS_LINE
from p2p_sequence.table.events import (
    Ending,
    Left,
    Moved,
    OldCopy,
    Player,
    PlayerKind,
    Resigned,
    Snapshot,
    TableEvent,
    TimeUp,
    Turn,
    Verdict,
)
from p2p_sequence.table.follower import Feed
from p2p_sequence.table.gossip.courier import Courier, Gossip
from p2p_sequence.table.gossip.inbox import Inbox
from p2p_sequence.table.gossip.intake import Intake
from p2p_sequence.table.gossip.presence import QUIET, Presences
from p2p_sequence.table.heartbeat import HEARTBEAT, Heartbeat
from p2p_sequence.table.log.author import Author
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.log.state import State
from p2p_sequence.table.recovery import recover, stopped_on_purpose
from p2p_sequence.table.resuming.accounts import Accounts
from p2p_sequence.table.resuming.inquiries import Inquiries
from p2p_sequence.table.resuming.resumption import Resumption
from p2p_sequence.table.scribe import Scribe
from p2p_sequence.table.snapshot import snapshot_of, with_waits
from p2p_sequence.table.voice import Voice
from p2p_sequence.table.voting.patience import Patience
from p2p_sequence.table.voting.rivals import Rivals
from p2p_sequence.table.voting.voter import Voter
from p2p_sequence.wire.fields import MOST_WATCHERS
from p2p_sequence.wire.inquiry import Account, Inquiry
from p2p_sequence.wire.link import Want
from p2p_sequence.wire.record import Aside, Record
from p2p_sequence.wire.rows import AnySeating, Boot, Kept, Ousted, Row, Voted
from p2p_sequence.wire.signed import Entry, Playing, Presence, Resign, Signed
from p2p_sequence.wire.text import CHAT_LENGTH, check_name, check_text

UNNOTICED = 15.0
"""Seconds for which a link may have carried nothing one way while it still seemed to work."""

PeerMessage: TypeAlias = Gossip | Inquiry | Account
MESSAGES: tuple[type[PeerMessage], ...] = (Signed, Want, Aside, Inquiry, Account)


class Output(NamedTuple):
    rows: list[Row]
    messages: list[tuple[int, PeerMessage]]
    """Each with the computer that it is for."""
    events: list[TableEvent]


class Peer:
    def __init__(
        self,
        seating: AnySeating,
        wait: float | None,
        now: float,
        *,
        give_up_after: float = 60.0,
        votes_alone: bool = True,
    ) -> None:
        """With a `wait` in seconds I vote by myself; with None, `consent` does.

        Unless it `votes_alone`, a timer votes only where those who stay would be a majority.

        A game that someone has not agreed to within `give_up_after` seconds never began.
        """
        me = self.computer = seating.computer
        chain = self.chain = Chain(seating.charter)
        self.lineup = chain.lineup
        self.addresses: tuple[str, ...] = ()
        self.port = 0
        self.has_signed_a_drop = False
        """Even one that seems dead, since a liar among its stayers could still complete it."""
        writers = self.lineup.writers_of([me])
        self.authors = {writer: Author(seating.seed, writer) for writer in writers}
        keys = dict(zip(writers, map(SigningKey, seating.keys), strict=True))
        self._key = keys[me]

        presences = self.presences = Presences()
        inbox = self._inbox = Inbox()
        chronicle = self._chronicle = Chronicle(chain, me, self.authors)
        company = self.company = chronicle.company
        courier = self._courier = Courier(chain, inbox, presences)
        voter = self.voter = Voter(me, chain, inbox, presences)
        self._intake = Intake(me, chain, inbox, presences, courier, company, voter.witness)
        self._voice = Voice(me, self._key, chain, company, courier)
        rivals = self._rivals = Rivals(me, chain, chronicle, inbox, courier, voter)
        self._scribe = Scribe(keys, self.authors, chain, chronicle, inbox, courier, voter, rivals)
        self._aftermath = Aftermath(chain, presences, voter)
        self._heartbeat = Heartbeat(me, chain, presences, voter, now)
        accounts = Accounts(me, chain, inbox, presences, company)
        inquiries = self._inquiries = Inquiries(me, self._key, chain, presences, accounts)
        resumption = self._resumption = Resumption(
            chain, chronicle, inbox, courier, voter, self._heartbeat, self._voice, inquiries
        )
        self._patience = Patience(me, chain, presences, voter, company, resumption, wait, now)
        self.holdup = self._patience.holdup

        chronicle.rows.append(Boot())
        self._now = now
        self._give_up_after = give_up_after
        self._needs_majority = wait is not None and not votes_alone
        self.waits_in_vain: tuple[int, ...] = ()
        """The computers that I have waited out, and that too few are left to vote against."""
        self._gone: Ending | None = None
        self._head = chain.state.head
        self._told: set[type[Turn | TimeUp]] = set()
        self._lost_at: dict[int, float] = {}
        self._viewed: tuple[State, View] | None = None

    def restore(self, rows: Sequence[Row]) -> None:
        """Take up a saved game. Its steps are judged again, so damage raises `BadLog`.

        The rows may be an old copy, so I write nothing until the others have answered `inquire`.
        """
        unsaved = recover(rows, self.chain, self._chronicle, self._inbox, self.voter)
        self._heartbeat.boot = sum(isinstance(row, Boot) for row in rows)
        self._chronicle.rows[:] = [Boot(), *unsaved]
        self._patience.resume(i_stopped=stopped_on_purpose(rows, self.computer))
        self._voice.resume(self._heartbeat.boot, self._now)
        self._scribe.sign_drops()
        self.has_signed_a_drop = any(isinstance(row, Voted) and row.leavers for row in rows)
        for row in rows:
            if isinstance(row, Ousted):
                self._go(row.seats)
        if not self._gone:
            self._resumption.begin(rows)

    def inquire(self, nonce: bytes) -> None:
        """Ask the others what they hold of mine. The 32 bytes must never have been used before."""
        self._resumption.inquire(nonce)

    # What the network tells me.

    def link_up(self, peer: int, now: float) -> None:
        self._set_clock(now)
        self.link_down(peer)
        self.presences.links[peer] = now
        self._heartbeat.hasten()
        self._resumption.hasten()
        since = self._lost_at.get(peer, float("-inf")) - UNNOTICED
        self._courier.greet(peer, self.company.missed(peer, since))

    def link_down(self, peer: int) -> None:
        self._patience.stir()
        if peer in self.presences.links:
            self._lost_at[peer] = self.presences.links.pop(peer)

    def receive(self, peer: int, message: PeerMessage, now: float) -> None:
        """Raises `Malformed` if the link should be closed."""
        self._set_clock(now)
        self.presences.links[peer] = now
        if isinstance(message, Want):
            self._courier.answer(peer, message, now)
            return
        if isinstance(message, Aside):
            self._intake.admit_vote(message, peer, now)
            self._patience.stir()
            return
        if isinstance(message, Inquiry | Account):
            self._patience.stir()
            self._resumption.hear(message, peer, now)
            return
        said = self._intake.admit(message, peer, now)
        if isinstance(said, Entry):
            return
        self._patience.stir()
        match said:
            case Presence() if said.writer == peer and not self.chain.accusation:
                self._courier.compare(said, self.voter.frozen, now)
                if self.chain.state.phase == "move":
                    self._heartbeat.fall_in(now)
            case Resign():
                self._chronicle.rows.append(Kept(message))
                if said.writer in self.others and not self.chain.decided:
                    seats = self.chain.state.seats_of([said.writer])
                    self._chronicle.events += (Resigned(n, self.company.players[n]) for n in seats)

    def woke(self, now: float) -> None:
        """This computer has slept, though the clock that it gives me may not show it."""
        self._patience.restart(now)

    # The loop.

    def work(self, now: float) -> bool:
        """Do at most one costly thing. False when there is nothing to do until `deadline`."""
        self._set_clock(now)
        if self._gone:
            return False
        busy = self._take_back() or self._extend_chain() or self._review()
        self._notice_changes()
        if not busy:
            self._announce_turn()
        self._resumption.ask_if_due(now)
        self._inquiries.send_due(now)
        self._send_presence()
        return busy

    def output(self) -> Output:
        chronicle = self._chronicle
        # An inquiry goes first, or my new presence would replace the one that it asks for.
        messages = [*self._inquiries.outbox, *self._courier.outbox]
        output = Output(chronicle.rows.copy(), messages, chronicle.events.copy())
        self._inquiries.outbox, self._courier.outbox = [], []
        chronicle.rows.clear()
        chronicle.events.clear()
        return output

    @property
    def deadline(self) -> float:
        """When to call `work` again if nothing arrives."""
        if self._gone:
            return self._now + HEARTBEAT
        beat = self._heartbeat.deadline(self._now, self.addresses)
        asking = max(self._now, min(self._resumption.deadline, self._inquiries.deadline))
        return min([beat, asking, *self._patience.deadlines(self._now)])

    # What the players at this computer do.

    def play(self, seat: int, move: Move, *, by_clock: bool = False) -> None:
        state, view = self.chain.state, self.view
        if view is None or view.seat != seat:
            # Whoever answered a turn that a vote then interrupted must be asked again.
            self._told = set() if view is None else self._told
            raise IllegalMove("game over" if self.chain.decided else "not your turn")
        # The rules raise for an illegal move, which once signed would prove me a cheat.
        state.game.play(move, view.hand)
        if by_clock:
            self._voice.note("clock", seat, self._now)
        self._scribe.write_move(move)

    def say(self, seat: int, text: str, now: float) -> None:
        self._check_mine(seat)
        self._voice.note("chat", seat, now, check_text(text, "message", CHAT_LENGTH))

    def say_for_watcher(self, name: str, text: str, now: float) -> None:
        self._check_mine(seat := min(self.seats))
        line = name + SAYS + check_text(text, "message", WATCHERS_LINE)
        self._voice.note("watcher", seat, now, line)

    def take_hint(self, seat: int, now: float) -> None:
        """Tell the table, once for each move. A table of version 1 cannot be told."""
        self._check_mine(seat)
        if not self.lineup.customs.hints:
            raise NotAllowed("no hints")
        self._voice.note_once("hint", seat, now)

    def nudge(self, seat: int, now: float) -> None:
        """Remind the mover, in the name of this seat of mine."""
        self._check_mine(seat)
        state = self.chain.state
        if state.version == 1:
            raise NotAllowed("needs version 2")
        if state.phase != "move" or state.game.mover == seat or self.chain.decided:
            raise NotAllowed("nobody to nudge")
        self._voice.note("nudge", seat, now)

    def set_player(self, seat: int, name: str, kind: PlayerKind) -> None:
        self._check_mine(seat)
        name = check_name(name)
        if (name, kind) != (self.players[seat].name, self.players[seat].kind):
            self._voice.seat_player(Playing(seat, name, kind), self._now)

    def set_watchers(self, names: Iterable[str]) -> None:
        self._voice.update(self._now, watchers=tuple(map(check_name, names))[:MOST_WATCHERS])

    def stop_for_now(self) -> None:
        """Tell the others that I leave on purpose and mean to resume."""
        if not (self._gone or self.chain.decided):
            self._voice.update(self._now, stopped=True, watchers=())

    def consent(self, willing: bool) -> None:
        self.holdup.consent = self.holdup.droppable if willing else frozenset()

    def resign(self) -> None:
        if not (self.chain.decided or self._gone):
            self._scribe.resign()
            self._leave(self.seats)

    def undo(self, seat: int) -> None:
        """Go back to the start of this seat's last turn."""
        step = self._last_turns().get(seat)
        if step is None:
            raise NotAllowed("nothing to undo")
        self._chronicle.rewind(step)
        self._patience.restart(self._now)
        self._told = set()

    # What the shell may ask.

    @property
    def seats(self) -> tuple[int, ...]:
        """Those that this computer holds."""
        return self.chain.state.seats_of(self.authors)

    @property
    def players(self) -> tuple[Player, ...]:
        return self.company.players

    @property
    def moves(self) -> Sequence[Moved]:
        return self._chronicle.moves

    @property
    def view(self) -> View | None:
        """Set when one of my seats must move."""
        state = self.chain.state
        if state.phase != "move" or state.due[0] not in self.authors:
            return None
        over = self._gone or self.chain.decided or self.chain.outvoted_by
        if over or self.voter.vote.current.leavers or not self._resumption.may_write:
            return None
        # It is asked for several times in a turn, and a jack has a hundred moves to list.
        if self._viewed is None or self._viewed[0] is not state:
            hand = self.authors[state.due[0]].hand(state, state.game.mover)
            self._viewed = state, View.of(state.game, hand)
        return self._viewed[1]

    @property
    def begun(self) -> bool:
        """Every computer has signed the charter."""
        return self.chain.state.step > 0

    @property
    def can_be_given_up(self) -> bool:
        """I have revealed nothing, so nobody can know the cut or choose it by starting again.

        One who missed the last signature may give the game up, and then it never writes its commit.
        """
        return self.chain.state.step <= 1 and not self.chain.decided

    @property
    def dealt(self) -> bool:
        return self.chain.state.dealt

    @property
    def mid_step(self) -> bool:
        """Some of the open step's entries have come, and not all."""
        return bool(self.chain.written)

    @property
    def progress(self) -> object:
        """Changes whenever the log does."""
        return self.chain.revision

    @property
    def revision(self) -> object:
        """Changes whenever the snapshot does, so that an idle screen can be left alone."""
        patience, voter = self._patience, self.voter
        waits = list(self.holdup.unreachable), self.holdup.droppable, patience.paused
        clocks = patience.clock.ends, patience.warning.given, patience.warning.ends
        votes = voter.vote.status, voter.stances(), voter.frozen and voter.unsigned(), voter.unheard
        log = self.chain.revision, self.company.heard, self.done, self.ousted
        return log, waits, clocks, votes

    @property
    def others(self) -> Sequence[int]:
        """The other computers that stay."""
        return self.voter.others

    @property
    def cheat(self) -> int | None:
        """The computer that has been proved to have cheated."""
        return self._aftermath.cheat

    @property
    def ousted(self) -> bool:
        """The table goes on without me."""
        return self._gone is not None and self._gone.kind in ("resigned", "ousted")

    @property
    def done(self) -> bool:
        """I will write nothing more."""
        return self._aftermath.is_done(self._now)

    @property
    def finished(self) -> bool:
        """The game is over, and nobody needs me any longer."""
        return self._aftermath.is_finished(self._now)

    @property
    def ending(self) -> Ending | None:
        return self._gone or (Ending("finished", self.verdict()) if self.finished else None)

    @property
    def heard_by_all(self) -> bool:
        """Whether every other computer that stays is known to have the result."""
        return self.chain.decided and all(map(self._aftermath.has_result, self.others))

    def seeks(self, computer: int) -> bool:
        """Whether a link to this computer is worth making."""
        return not self._gone and self._aftermath.seeks(computer, self._now)

    def whereabouts(self, computer: int) -> tuple[tuple[str, ...], int] | None:
        """The addresses and the port at which it last said that it listens."""
        presence = self.presences.presence(computer)
        return (presence.addresses, presence.port) if presence else None

    def verdict(self) -> Verdict:
        return self.chain.verdict()

    def record(self) -> Record:
        return self.chain.record()

    def feed(self, step: int = 0, head: bytes = b"") -> Feed:
        """For a follower that has reached this step and head."""
        return Feed(self.chain, self.company, step, head)

    def snapshot(self) -> Snapshot:
        seen = snapshot_of(self.chain, self._chronicle)
        seen = with_waits(seen, self.chain, self.voter, self._patience)
        return replace(seen, view=self.view, can_undo=tuple(sorted(self._last_turns())))

    # The parts of `work`, and other helpers.

    def _take_back(self) -> bool:
        """Whatever a later run of mine has signed still binds me."""
        if self.computer in self._inbox.resignations and not self.chain.decided:
            self._chronicle.events.append(OldCopy())
            self._leave(self.seats)
            return True
        if not self._resumption.review():
            return False
        self._patience.stir()
        self._scribe.sign_drops()
        self.has_signed_a_drop |= self.voter.frozen
        return True

    def _extend_chain(self) -> bool:
        scribe, writes = self._scribe, self._resumption.may_write and not self.done
        return scribe.may_go_on and ((writes and scribe.write_due()) or scribe.judge_next())

    def _review(self) -> bool:
        """See who is missing and move the vote along. True if that changed what can be done."""
        self._notice_changes()
        if self._rivals.review(self._now):
            return True
        if self._patience.is_calm(self._now):
            return False
        self._chronicle.events += self._patience.review(self._now)
        if vote := self.chain.outvoted_by:
            self._leave(self.chain.states[vote.drop.step].seats_of(vote.drop.leavers))
        elif not self.begun and self.holdup.stalling:
            if self._now - self.holdup.since >= self._give_up_after:
                absent = self.chain.state.seats_of(self.holdup.stalling)
                self._gone = Ending("never began", self.verdict(), absent)
        elif not self.chain.decided:
            return self._vote()
        return False

    def _vote(self) -> bool:
        vote = self.voter.vote
        live, consent = list(vote.signed), self.holdup.consent
        late = self.lineup.computers_of(consent - set(self.voter.quitters))
        staying = (
            {self.computer, *self.others} - self.lineup.computers_of(self.voter.quitters) - late
        )
        self.waits_in_vain = ()
        if self._needs_majority and late and 2 * len(staying) <= 1 + len(self.others):
            self.waits_in_vain, consent = tuple(sorted(late)), frozenset()
        moved = self._scribe.vote(consent, self._patience.spared, self._now)
        if vote.signed and vote.signed != live:
            self.holdup.since, self.has_signed_a_drop = self._now, True
        return moved

    def _notice_changes(self) -> None:
        if self._head != self.chain.state.head:
            self._head, self._told = self.chain.state.head, set()
            self.holdup.since = self._now
        if self._chronicle.announce_result():
            self._aftermath.since = self._now if self.chain.decided else None

    def _announce_turn(self) -> None:
        ends = self._patience.clock.ends
        for event in (Turn, TimeUp) if ends and self._now >= ends else (Turn,):
            if event not in self._told and (view := self.view):
                self._told.add(event)
                self._chronicle.events.append(event(view))

    def _send_presence(self) -> None:
        presence = self._heartbeat.beat(self._now, self.done, self.addresses, self.port)
        # Saying `done` would tell the others that a ballot which I have signed is dead.
        if presence and self.presences.links and not (self._gone or self.chain.disputed):
            self._courier.broadcast(Signed.by(self._key, presence))
            self._voice.repeat(self._now)

    def _set_clock(self, now: float) -> None:
        if now - self._now > QUIET:
            self.woke(now)
        self._now = now

    def _check_mine(self, seat: int) -> None:
        if self._gone:
            raise NotAllowed("out of the game")
        if seat not in self.seats:
            raise NotAllowed("not my seat")

    def _last_turns(self) -> dict[int, int]:
        """By seat, the step at which its last turn began, if that can be taken back.

        Anywhere else a second move on one parent would be a fork that someone could prove.
        """
        if len(self.lineup.computers) > 1 or self.lineup.version == 1 or self._gone:
            return {}
        begun = (each for each in self.chain.states[:-1] if each.phase == "move")
        return {state.game.mover: state.step for state in begun if not state.game.exchanged}

    def _leave(self, seats: Iterable[int]) -> None:
        self._chronicle.rows.append(row := Ousted(tuple(sorted(seats))))
        self._go(row.seats)

    def _go(self, seats: tuple[int, ...]) -> None:
        resigned = self.computer in self._inbox.resignations
        self._gone = Ending("resigned" if resigned else "ousted", self.verdict(), seats)
        self._chronicle.events.append(Left(seats))
