"""Turns the events of a session into the feed."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from p2p_sequence.presenter.viewer import OWNER, person_of
from p2p_sequence.presenter.wording import moves, phrases, seating, status, telling
from p2p_sequence.presenter.wording.phrases import names_of
from p2p_sequence.presenter.wording.reports import where_the_record_is
from p2p_sequence.rules.view import View
from p2p_sequence.session import events as told
from p2p_sequence.table import events
from p2p_sequence.table.events import Player, Snapshot

if TYPE_CHECKING:
    from p2p_sequence.presenter.sitting import Sitting


class Narrator:
    def __init__(self, sitting: "Sitting") -> None:
        self._sitting = sitting
        self._context = sitting.context
        self._feed = sitting.context.feed

    def hear(self, event: told.Event) -> None:
        match event:
            case told.Changed():
                pass
            case events.Moved():
                self._moved(event)
            case events.Drew(card, seat):
                self._drew(card, seat)
            case events.Turn(view):
                self._turn(view)
            case _:
                self._in_the_lobby(event)
                if table := self._sitting.table:
                    self._at_the_table(event, table)

    def _in_the_lobby(self, event: told.Event) -> None:
        feed, owner = self._feed, OWNER.person
        match event:
            case told.Listening(port, code):
                facts = {"port": port, "code": code} if code else {"port": port}
                feed.add("listening", to=owner, facts=facts)
            case told.Seated(seat, player):
                feed.add("seated", to=person_of(player), facts={"seat": seat})
            case told.Arrived(name, in_place_of):
                feed.note("arrived", telling.arrived(name, in_place_of))
            case told.Departed(name, removed):
                feed.note("departed", telling.departed(name, removed))
            case told.Renamed(before, name):
                feed.note("renamed", telling.renamed(before, name))
            case told.Away(name, away):
                feed.note("away", telling.away(name, away))
            case told.Readied(name, ready):
                after_a_game = self._sitting.table is not None
                kind = "rematch" if ready and after_a_game else "ready"
                feed.note(kind, telling.readied(name, ready, after_a_game))
            case told.SetupChanged(setup):
                terms = seating.terms(setup.clock, setup.hints, stand_ins=False)
                text = telling.table_changed(phrases.describe_table(setup.settings), terms)
                feed.note("setup", text)
            case told.Remarked(name, text):
                seats = self._sitting.lobby.seats if self._sitting.lobby else ()
                at = (number for number, seat in enumerate(seats) if seat and seat.name == name)
                self._chat(next(at, None), name, text)
            case told.KeyChanged(name):
                feed.warn(telling.key_changed(name))
            case told.TurnedAway(reason="version"):
                feed.warn(telling.turned_away(event), to=owner)
            case told.TurnedAway():
                feed.note("turned_away", telling.turned_away(event), to=owner)
            case told.FellBack(names):
                feed.add("upgrade", seating.should_upgrade(names), "warning")
            case told.Onlooker(name, watching):
                feed.note("watcher", telling.onlooker(name, watching))
            case told.HostChanged(name, me, found):
                feed.add("host", telling.host_changed(name, me, found), "warning", "passing")
            case told.Reopened(names):
                feed.add("reopened", telling.reopened(names), "warning", "passing")
            case told.UnfinishedGame():
                feed.warn(telling.unfinished_game(self._context.options.data_dir), to=owner)

    def _at_the_table(self, event: told.Event, table: Snapshot) -> None:
        feed, players = self._feed, table.players
        match event:
            case events.Started():
                self._started(event, table)
            case events.Said(seat, text):
                self._chat(seat, players[seat].name, text)
            case events.Waiting(seats):
                text = telling.held_up(names_of(seats, players)) if seats else ""
                feed.add("waiting", "" if table.paused else text, facts={"seats": seats})
            case events.Warned(seat):
                self._warned(seat, players[seat].name)
            case events.Resigned(seat):
                text, facts = telling.resigned(players[seat].name), {"seats": (seat,)}
                feed.add("resigned", text, "warning", "game", facts=facts)
            case events.Left(seats):
                self._left(seats, table)
            case events.VotedAgainst(seats) if seats:
                text = telling.voted_against_me(names_of(seats, players))
                feed.add("voted_against", text, "warning", "game")
            case events.Replaced():
                self._replaced(event, table)
            case events.HintTaken(seat) if sum(p.kind != "bot" for p in players) > 1:
                feed.note("hint_taken", telling.hint_taken(players[seat].name))
            case events.Nudged(seat, by):
                text = telling.nudged(players[by].name, players[seat].name)
                feed.note("nudge", text, calls=self._person_at(seat), facts={"seat": seat})
            case events.ClockMoved(seat):
                person = self._sole_reader(seat)
                reworded = {person: telling.CLOCK_MOVED_FOR_ME} if person else None
                text = telling.clock_moved(players[seat].name)
                feed.add("clock", text, "warning", "game", reworded=reworded)
            case events.PlayerChanged(_, before, after):
                feed.add("player", telling.player_changed(before, after), "plain", "game")
            case events.Stopped(computer):
                feed.add(
                    "stopped", telling.stopped(table.computers[computer]), "warning", "passing"
                )
            case events.Returned(computer):
                feed.note("away", telling.away(table.computers[computer], False))
            case events.WatchersChanged(came, went):
                for name in (*came, *went):
                    feed.note("watcher", telling.onlooker(name, name in came))
            case events.Caught(computer):
                feed.warn(telling.caught(table.computers[computer]))
            case events.TakenBack(reason="claim gave way"):
                feed.warn(telling.CLAIM_GAVE_WAY)
            case events.TakenBack(standing):
                feed.note("undone", telling.undone(standing))
            case told.Ended():
                self._ended(event, table)
            case told.Amended(ended):
                feed.warn(telling.amended(phrases.describe_ending(ended.verdict, table)))

    def _person_at(self, seat: int) -> str | None:
        player = self._sitting.session.seated.get(seat)
        return person_of(player.id) if player else None

    def _chat(self, seat: int | None, name: str, text: str) -> None:
        facts = {"seat": seat, "name": name, "text": text}
        self._feed.add("chat", telling.said(name, text), "plain", "lasting", facts=facts)

    def _started(self, event: events.Started, table: Snapshot) -> None:
        feed, mine = self._feed, self._sitting.seats_of(OWNER)
        feed.begin_game()
        sitters = seating.sitters_in_game(table, event.players, mine, owner=True)
        first, *more = seating.describe_seats(event.settings, sitters)
        facts = _start_facts(event, [seat for seat in mine if seat in event.hands])
        feed.add("start", first, to=OWNER.person, more=tuple(more), facts=facts)
        if len(table.computers) > 1:
            words = f"{phrases.words_to_compare(event.words)}."
            feed.note("words", words, more=(seating.IF_WORDS_DIFFER,))
        dealer = event.players[event.cut.dealer].name
        text, suited = (telling.the_cut(event.cut, dealer, suits) for suits in (False, True))
        feed.note("cut", text, suited=suited)
        first, second, *_ = phrases.rules_in_force(event.settings)
        terms = seating.terms(event.customs.clock, event.customs.hints, stand_ins=False)
        feed.add("rules", first, more=(second, *terms))
        for seat, hand in event.hands.items():
            if person := self._sole_reader(seat):
                feed.add("dealt", telling.dealt(hand), to=person)

    def _sole_reader(self, seat: int) -> str | None:
        """Who may be told this seat's cards. Nobody may, at a keyboard that people pass round."""
        person = self._person_at(seat)
        return None if person is None or self._sitting.turns.takes_turns(person) else person

    def _moved(self, moved: events.Moved) -> None:
        facts = {"n": moved.n, "seat": moved.seat, "move": str(moved.move)}
        if person := self._person_at(moved.seat):
            self._feed.let_pass(person)
        # A program reads only the facts, and so is spared a snapshot for every move.
        if self._context.opening.reader != "program" and (table := self._sitting.table):
            name = self._sitting.movers[moved.n] = table.players[moved.seat].name
            text, suited = moves.played(moved, name, False), moves.played(moved, name, True)
            self._feed.add("move", text, suited=suited, facts=facts)
        else:
            self._feed.add("move", facts=facts)

    def _drew(self, card: str, seat: int) -> None:
        if person := self._sole_reader(seat):
            text, suited = telling.drew(card, False), telling.drew(card, True)
            self._feed.add(
                "drew", text, suited=suited, to=person, facts={"seat": seat, "card": card}
            )

    def _turn(self, view: View) -> None:
        sitting, seat, facts = self._sitting, view.seat, {"seat": view.seat}
        if (person := self._person_at(seat)) is None:
            return
        if person == OWNER.person and not self._context.options.attended:
            self._feed.add("turn", to=person, facts=facts, view=view)
        elif table := sitting.table:
            text = status.your_turn(table, seat, by_name=sitting.turns.takes_turns(person))
            # After a dead card the turn is still mine, and I need no calling.
            calls = None if table.game.exchanged else person
            covered = sitting.turns.is_covered(person, seat)
            if covered:
                more = [status.covered(table.players[seat].name, to_move=True)]
            else:
                more = moves.describe_turn(view)
            if table.paused:
                more.append(status.waiting_for(table))
            elif calls and table.customs.clock:
                more.append(telling.time_for_the_turn(table.customs.clock))
            self._feed.add(
                "turn",
                text,
                "my_turn",
                to=person,
                calls=calls,
                more=tuple(more),
                facts=facts,
                view=None if covered else view,
            )

    def _warned(self, seat: int, name: str) -> None:
        if person := self._person_at(seat):
            facts = {"seat": seat}
            self._feed.add("hurry", telling.WARNED, "alert", to=person, calls=person, facts=facts)
        else:
            self._feed.note("warned", telling.warned(name))

    def _left(self, seats: tuple[int, ...], table: Snapshot) -> None:
        # Where my own game ends, or everyone's, the cause or the result says so instead.
        if table.verdict or set(seats) & set(table.seats):
            self._feed.add("left", facts={"seats": seats})
        else:
            text = telling.goes_on_without(names_of(seats, table.players))
            self._feed.add("left", text, "warning", "game", facts={"seats": seats})

    def _replaced(self, event: events.Replaced, table: Snapshot) -> None:
        gone = (event.players[seat] for seat in event.seats)
        text = " ".join(telling.stood_in(p.name, table.computers[p.computer]) for p in gone)
        facts = {"seats": event.seats, "computers": [each.computer for each in event.players]}
        self._feed.add("replaced", text, "warning", "game", facts=facts)

    def _ended(self, ended: told.Ended, table: Snapshot) -> None:
        verdict, result = ended.verdict, ended.verdict.result
        text = phrases.describe_ending(verdict, table)
        more = []
        if result and result.winner is not None:
            more += moves.describe_sequences(table.game.chips, result.winner)
        more += phrases.what_was_verified(verdict, table.first_players)
        more.append(where_the_record_is(ended.record))
        score = self._sitting.session.score
        if len(score.games) > 1:
            more.append(seating.running_score(score))
        facts = {
            "winner": result.winner if result else None,
            "reason": result.reason if result else None,
            "scores": verdict.scores,
            "cheater": verdict.cheater,
            "claimed_by": verdict.claimed_by,
            "record": str(ended.record),
        }
        self._feed.let_pass()
        self._feed.add("end", text, to=OWNER.person, more=tuple(more), facts=facts)


def _start_facts(event: events.Started, mine: list[int]) -> Mapping[str, object]:
    settings = event.settings
    return {
        "table": event.table.hex(),
        "seat": mine[0] if mine else None,
        "names": [player.name for player in event.players],
        "players": settings.players,
        "teams": settings.teams,
        "rules": settings.rules,
        "target": settings.target,
        "dealer": event.cut.dealer,
        **({"hand": event.hands[mine[0]]} if mine else {}),
        "runners": [_runner(player, event.players) for player in event.players],
        "protocol": event.protocol,
        "computers": [player.computer for player in event.players],
        "seats": mine,
        "hands": [event.hands[seat] for seat in mine],
        "clock": event.customs.clock,
        "hints": event.customs.hints,
    }


def _runner(player: Player, players: tuple[Player, ...]) -> int | None:
    """For a bot, the first seat of the computer that runs it."""
    if player.kind != "bot":
        return None
    return next(seat for seat, each in enumerate(players) if each.computer == player.computer)
