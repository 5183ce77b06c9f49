"""Tells a game line by line, saying each thing once."""

from p2p_sequence.console.folding import say
from p2p_sequence.presenter.wording import phrases, readout
from p2p_sequence.presenter.wording.phrases import names_of
from p2p_sequence.rules.view import View
from p2p_sequence.session.events import REMATCH, Changed, Ended, Event, LobbyView, Notice
from p2p_sequence.session.session import Session
from p2p_sequence.table.events import (
    Drew,
    Left,
    Moved,
    Resigned,
    Said,
    Snapshot,
    Started,
    Turn,
    Waiting,
)


def describe_lobby(lobby: LobbyView) -> list[str]:
    lines = [f"A table of {phrases.describe_table(lobby.settings)}."]
    if lobby.addresses and None in lobby.seats:
        lines.append("Others can run `p2p-sequence join`. If that finds nothing, they can run:")
        lines += [f"  p2p-sequence join {address}" for address in lobby.addresses]
    if lobby.code:
        lines.append(f"The table's code is {lobby.code}")
    if lobby.unnamed:
        lines.append("To choose your name, start with --name NAME.")
    return lines + _seating(lobby)


def _seating(lobby: LobbyView) -> list[str]:
    lines = readout.describe_seats(lobby.seats, lobby.seat, lobby.settings)
    if empty := lobby.seats.count(None):
        lines.append(f"Waiting for {phrases.counted(empty, 'more player')}.")
    return lines


def describe_turn(view: View) -> list[str]:
    lines = [f"{'; '.join(readout.describe_options(view.hand, view.chips, view.team))}."]
    if view.legal[0].kind == "pass":
        lines.append(f"You have no move, so you must pass. Name a discard, as in: {view.legal[0]}")
    elif dead := [move for move in view.legal if move.kind == "dead"]:
        lines.append(f"To exchange a dead card first, type: {dead[0]}")
    return lines


class Narrator:
    def __init__(self, session: Session, attended: bool, bell: bool, rematch: bool) -> None:
        self._session = session
        self._attended = attended
        self._bell = bell
        self._rematch = rematch
        self._lobby: LobbyView | None = None
        self._begun = False
        self._absent: frozenset[int] = frozenset()
        self._shuffling = False
        self._cut_off = False
        self._droppable: tuple[int, ...] = ()
        self._willing: tuple[int, ...] = ()

    def hear(self, event: Event) -> None:
        table = self._session.table
        if isinstance(event, Notice):
            say(f"Warning: {event.text}" if event.warning else event.text)
        elif isinstance(event, Started):
            self._started(event, table)
        elif table is None:
            self._in_lobby(event, self._session.lobby)
        else:
            self._at_table(event, table)

    def ended(self, ended: Ended) -> None:
        if table := self._session.table:
            verdict = ended.verdict
            say(phrases.describe_result(verdict, table.players, table.game.settings))
            if verdict.result and verdict.result.winner is not None:
                say(*readout.describe_sequences(table.game.chips, verdict.result.winner))
            say(*phrases.what_was_verified(verdict, table.players))
        say(f"The record is in {ended.record}")

    def _in_lobby(self, event: Event, lobby: LobbyView | None) -> None:
        if lobby is None:
            return
        if isinstance(event, Said) and (speaker := lobby.seats[event.seat]):
            say(f"{speaker.name} says: {event.text}")
        before, self._lobby = self._lobby, lobby
        if None not in lobby.seats:  # The start of the game lists the seats.
            return
        if before is None and self._rematch:
            say("Waiting for the others to ask for a rematch too.")
        elif before is None:
            say(*describe_lobby(lobby))
            if self._attended:
                bots = "Type bots to fill the empty seats with bots, or help."
                say(bots if lobby.seat == 0 else "Type team to change teams, or help.")
        elif before.seats != lobby.seats:
            say(*_seating(lobby))

    def _started(self, event: Started, table: Snapshot | None) -> None:
        self._begun = True
        say(*readout.describe_seats(event.players, event.seat, event.settings))
        if table:
            say(f"{phrases.words_to_compare(table.words)}.")
            if sum(player.runner is None for player in event.players) > 1:
                say("If two screens differ, leave and join again.")
        say(f"{names_of([event.cut.dealer], event.players)} cut the lowest card and deals.")
        say(*phrases.rules_in_force(event.settings)[:2])
        say(f"You were dealt {', '.join(event.hand)}.")
        if self._attended:
            say("Move by typing a card and a space. Type board, hint, rules or help at any time.")

    def _at_table(self, event: Event, table: Snapshot) -> None:
        match event:
            case Turn(view) if self._attended:
                print("\a" * self._bell, end="")
                say(f"Your turn{phrases.standing_in(table)}.", *describe_turn(view))
            case Moved():
                say(f"{phrases.describe_move(event, table.players)}.")
            case Drew(card):
                say(f"You drew {card}.")
            case Said(seat, text) if text == REMATCH and table.verdict and seat != table.seat:
                say(f"{names_of([seat], table.players)} wants a rematch. Type rematch to play it.")
            case Said(seat, text):
                say(f"{names_of([seat], table.players)} says: {text}")
            case Waiting(seats) if seats:
                say(f"The game is held up by {names_of(seats, table.players)}.")
            case Resigned(seat):
                say(f"{names_of([seat], table.players)} has resigned.")
            case Left(seats):
                say(f"The table goes on without {names_of(seats, table.players)}.")
            case Changed() if table.verdict is None:
                self._changed(table)

    def _changed(self, table: Snapshot) -> None:
        shuffling = table.activity == "shuffling"
        if shuffling and not self._shuffling:
            say("Everyone is shuffling.")
        # A game that has just been resumed has no links yet, which is not news.
        cut_off = table.cut_off and bool(self._cut_off or table.droppable or self._begun)
        if cut_off and not self._cut_off:
            say(phrases.waiting_for(table))
        elif self._cut_off and not cut_off and table.game.absent == self._absent:
            say("You are connected again.")
        if table.droppable != self._droppable and self._attended:
            if table.droppable:
                say(f"You can wait, or type vote to {phrases.aim_of_vote(table)}.")
            elif table.activity != "voting" and not table.game.absent.issuperset(self._droppable):
                say("The game goes on.")
        if voters := [seat for seat in table.willing if seat not in self._willing]:
            say(f"{names_of(voters, table.players)} voted to go on.")
        self._shuffling, self._cut_off, self._absent = shuffling, cut_off, table.game.absent
        self._droppable, self._willing = table.droppable, table.willing
