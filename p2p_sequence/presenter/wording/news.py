"""How each fact is told: in what words, to whom, and for how long."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from p2p_sequence.network.invitation import Invitation
from p2p_sequence.presenter import facts
from p2p_sequence.presenter.facts import Fact
from p2p_sequence.presenter.news import Tone
from p2p_sequence.presenter.viewer import OWNER, Viewer, person_of
from p2p_sequence.presenter.whose import person_at, places_of, seats_of, sole_reader, takes_turns
from p2p_sequence.presenter.wording import (
    internet,
    match,
    menus,
    moves,
    phrases,
    score,
    seating,
    status,
    telling,
    votes,
)
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.presenter.wording.phrases import names_of
from p2p_sequence.presenter.wording.reports import where_the_record_is
from p2p_sequence.rules.view import View
from p2p_sequence.session import events as session
from p2p_sequence.session.match import Match
from p2p_sequence.session.people import OWNER_ID
from p2p_sequence.session.views import EveningView, LobbyView
from p2p_sequence.table import events
from p2p_sequence.table.events import Snapshot

Life: TypeAlias = Literal["lasting", "game", "passing", "unshown"]
"""How long a screen shows an item. Comings and goings pass, chat and warnings last, and news of who
plays a seat holds for its game. What the picture itself shows, such as a move, is only for front
ends that print lines."""

_OWNER = OWNER.person


class Told(NamedTuple):
    """Only the words depend on who reads it."""

    kind: str
    text: str = ""
    tone: Tone = "plain"
    life: Life = "unshown"
    to: str | None = None
    """The only `Viewer.person` who may read it."""
    calls: str | None = None
    """Whom it is urgent for."""
    more: Sequence[str] = ()
    view: View | None = None


def tell(fact: Fact, view: EveningView | None, reader: Viewer) -> Iterator[Told]:
    """`view` is how the table stood when it happened. Most facts make one item, and some none."""
    yield from _anywhere(fact, view, reader.role == "owner")
    if view and view.lobby:
        yield from _of_the_lobby(fact, view, view.lobby)
    if view and view.table:
        yield from _of_the_play(fact, view, view.table, reader)
        yield from _of_the_company(fact, view, view.table, reader)


def _note(kind: str, text: str, to: str | None = None) -> Told:
    """Faint news does not interrupt: a page with no room for the feed keeps it in the chat."""
    return Told(kind, text, "faint", "passing", to)


def _warning(text: str, to: str | None = None) -> Told:
    return Told("warning", text, "warning", "lasting", to)


def _lines(kind: str, text: str = "", *more: str) -> Told:
    """For an owner who has no picture."""
    return Told(kind, text, to=_OWNER, more=more)


def _anywhere(fact: Fact, view: EveningView | None, owner: bool) -> Iterator[Told]:
    match fact:
        case facts.TableListed(_, what):
            yield _lines("table", menus.announcement(what))
        case facts.TableGone(what):
            yield _lines("table_gone", menus.gone(menus.announcement(what)))
        case facts.TimeToChoose():
            yield _lines("choose")
        case facts.DiscoveryFailed(failure):
            yield Told("discovery", str(explain(failure)), "warning", to=_OWNER)
        case facts.SavedTableLeft(data_dir):
            yield _warning(telling.unfinished_game(data_dir), _OWNER)
        case facts.PagesServed(links, mine):
            yield _lines("web", *telling.links_for_phones(links, mine))
        case facts.Trouble(failure):
            yield _warning(str(explain(failure)), _OWNER)
        case facts.SeatRequest() if view:
            yield Told("prompt", telling.seat_request(fact, view), to=_OWNER, calls=_OWNER)
        case facts.NoReplay(phone):
            yield _warning(telling.NO_REPLAY(), phone)
        case facts.AwaitsASeat(name):
            yield Told("queue", telling.awaits_a_seat(name), life="passing")
        case session.WantsAnotherTeam(name):
            yield Told("swap", telling.wants_another_team(name), life="passing")
        case session.TeamsChanged(moved):
            yield _note("teams", telling.teams_changed(moved))
        case session.Listening():
            yield _lines("listening")
        case session.InternetChanged("wanted"):
            yield Told("internet", internet.WANTED(), life="passing", to=_OWNER)
        case session.InternetChanged(to) if view and (invitation := view.internet.invitation):
            yield _of_the_internet(to, invitation)
        case session.Seated(_, player):
            yield Told("seated", to=person_of(player))
        case session.Chatted(name, text, _, watching):
            yield Told("chat", telling.said(name, text, watching), life="lasting")
        case session.Arrived(name, in_place_of):
            yield _note("arrived", telling.arrived(name, in_place_of))
        case session.Departed(name, removed):
            yield _note("departed", telling.departed(name, removed))
        case session.Renamed(before, name):
            yield _note("renamed", telling.renamed(before, name))
        case session.Away(name, away):
            yield _note("away", telling.away(name, away))
        case session.Readied(name, ready):
            so_far = view and view.lobby and view.lobby.match
            after_a_game = bool(view and view.score.games) and not (so_far and so_far.played)
            kind = "rematch" if ready and after_a_game else "ready"
            yield _note(kind, telling.readied(name, ready, after_a_game))
        case session.Onlooker(name, watching):
            yield _note("watcher", telling.onlooker(name, watching))
        case session.KeyChanged(name):
            yield _warning(telling.key_changed(name), _OWNER)
        case session.TurnedAway(reason="version"):
            yield _warning(telling.turned_away(fact), _OWNER)
        case session.TurnedAway():
            yield _note("turned_away", telling.turned_away(fact), _OWNER)
        case session.HostChanged():
            yield Told("host", telling.host_changed(fact, owner), "warning", "passing")
        case session.Reopened(names):
            yield Told("reopened", telling.reopened(names), "warning", "passing")
        case session.ReadinessLapsed():
            yield Told(
                "not_ready", telling.READINESS_LAPSED(), "warning", "passing", _OWNER, _OWNER
            )
        case session.LetIn():
            yield _note("let_in", telling.LET_IN(), _OWNER)
        case session.WeResigned() if view:
            alone = view.lobby is None or view.lobby.party <= {OWNER_ID}
            said = [telling.we_resigned(fact, owner, alone), *_match(fact.match, list(fact.seated))]
            yield Told("we_resigned", " ".join(said), "warning", "passing")
        case session.MissedTheEnd():
            yield Told("reopened", telling.MISSED_THE_END(), "warning", "passing")


def _of_the_internet(change: str, invitation: Invitation) -> Told:
    match change:
        case "online":
            return _lines("invitation", internet.the_invitation(invitation))
        case "offered":
            return Told("internet", internet.offered(invitation), life="passing", to=_OWNER)
        case "relay down":
            return _lines("warning", internet.relay_down(invitation))
    return _lines("relay", internet.RELAY_BACK())


def _of_the_lobby(fact: Fact, view: EveningView, lobby: LobbyView) -> Iterator[Told]:
    setup = lobby.setup
    match fact:
        case session.SetupChanged(by_itself=True):
            yield _note("setup", telling.table_fitted(phrases.describe_table(setup.settings)))
        case session.SetupChanged():
            table, terms = phrases.describe_table(setup.settings), seating.terms(setup.customs)
            terms += match.as_a_term(setup.best_of)
            yield _note("setup", telling.table_changed(table, terms))
        case session.LobbyChanged("seat on offer"):
            yield _lines("seat_on_offer", status.SEAT_ON_OFFER())
        case session.LobbyChanged("discovery") if lobby.undiscoverable:
            yield _lines("discovery", str(explain(lobby.undiscoverable)))
        case session.LobbyChanged("addresses") if lines := seating.how_to_join(lobby):
            yield _lines("address", *lines)
        case facts.InTheLobby() | session.LobbyChanged("setup"):
            about = [seating.how_rules_differ(setup.settings), *seating.terms(setup.customs)]
            names = [seat.name if seat else "" for seat in lobby.seats]
            about += _match(lobby.match, names)
            about += score.in_sentences(score.standings(view.score, names, setup.settings.teams))
            about += seating.how_to_join(lobby)
            kind = "new_lobby" if isinstance(fact, facts.InTheLobby) else "lobby"
            table = seating.a_table_of(setup.settings)
            yield _lines(kind, table, *filter(None, about), *_seats(view, lobby))
        case session.LobbyChanged("seats"):
            yield _lines("lobby", *_seats(view, lobby))
        case session.LobbyChanged("waiting"):
            yield _lines("lobby", status.lobby_status(lobby, owner=True)[0])


def _seats(view: EveningView, lobby: LobbyView) -> list[str]:
    sitters = seating.sitters_in_lobby(lobby, list(places_of(view, OWNER)), owner=True)
    seats = seating.describe_seats(lobby.setup.settings, sitters)
    return [*seats, status.lobby_status(lobby, owner=True)[0]]


def _of_the_play(fact: Fact, view: EveningView, table: Snapshot, reader: Viewer) -> Iterator[Told]:
    match fact:
        case events.Started():
            yield from _started(fact, view, table, reader)
        case events.Moved():
            yield Told("move", moves.played(fact, view.credits.mover(fact).name, reader.suits))
        case events.Drew(card, seat) if person := sole_reader(view, seat):
            yield Told("drew", telling.drew(card, reader.suits), to=person)
        case facts.TurnCame():
            yield _turn(fact, view, table)
        case facts.Uncovered(seat) if turn := view.turn_of(seat):
            yield _lines("turn", *moves.describe_turn(turn))._replace(view=turn)
        case facts.Uncovered(seat):
            yield _lines("hand", moves.describe_hand(table.hands[seat]))
        case facts.Advice(seat, move, reason) if person := person_at(view, seat):
            yield Told("hint", moves.hint_to_type(move, reason), "good", to=person)
        case facts.NoAdvice(seat, failure) if person := person_at(view, seat):
            yield Told("hint", str(explain(failure)), "warning", "passing", person)
        case facts.Hurry(seat, seconds) if person := person_at(view, seat):
            yield Told("hurry", telling.hurry(seconds), "alert", to=person, calls=person)
        case events.TakenBack(reason="claim gave way"):
            yield _warning(telling.CLAIM_GAVE_WAY())
        case events.TakenBack(standing):
            yield Told("undone", telling.undone(standing), life="passing")
        case events.OldCopy():
            yield _warning(telling.OLD_COPY(), _OWNER)
        case session.Ended():
            yield _ended(fact, view, table)
        case session.Amended(ended):
            result = phrases.describe_ending(ended.verdict, view.credits, table.game.settings)
            yield _warning(telling.amended(result))
        case session.PlayChanged("shuffling"):
            yield _lines("shuffling", telling.SHUFFLING())
        case session.PlayChanged("paused"):
            to_come = [status.VOTE_TO_COME()] if view.attended and not table.droppable else []
            until = status.until_they_resume(owner=True)
            yield _lines("paused", status.waiting_for(table), until, *to_come)
        case session.PlayChanged("cut off"):
            yield _lines("cut_off", status.waiting_for(table))
        case session.PlayChanged("checking"):
            yield _lines("checking", status.checking_with(table))
        case session.PlayChanged("connected"):
            yield _lines("connected", telling.CONNECTED())
        case session.PlayChanged("may vote") if view.attended:
            yield _lines("vote", votes.about_the_vote(table, mine_to_cast=True))
        case session.PlayChanged("goes on") if view.attended:
            yield _lines("goes_on", telling.GOES_ON())
        case session.VotesCast(seats):
            yield _lines("voted", votes.voted(table, seats))


def _of_the_company(
    fact: Fact, view: EveningView, table: Snapshot, reader: Viewer
) -> Iterator[Told]:
    players = table.players
    match fact:
        case events.Waiting(seats):
            held_up = seats and not table.paused
            yield Told("waiting", telling.held_up(names_of(seats, players)) if held_up else "")
        case events.Warned(seat) if person := person_at(view, seat):
            yield Told("hurry", status.WARNED(), "alert", to=person, calls=person)
        case events.Warned(seat):
            yield _note("warned", telling.warned(players[seat].name))
        case events.Resigned(_, player):
            yield Told("resigned", telling.resigned(player.name), "warning", "game")
        case events.Left(seats) if table.verdict or set(seats) & set(table.seats):
            # Where my own game ends, or everyone's, the cause or the result says so instead.
            yield Told("left")
        case events.Left(seats):
            yield Told("left", telling.goes_on_without(names_of(seats, players)), "warning", "game")
        case events.VotedAgainst(seats) if seats:
            text = telling.voted_against_me(names_of(seats, players))
            yield Told("voted_against", text, "warning", "game")
        case events.Replaced(seats, after):
            gone = (after[seat] for seat in seats)
            text = " ".join(telling.stood_in(it.name, table.computers[it.computer]) for it in gone)
            yield Told("replaced", text, "warning", "game")
        case events.HintTaken(seat) if sum(it.kind != "bot" for it in players) > 1:
            yield Told("hint_taken", telling.hint_taken(players[seat].name), life="passing")
        case events.Nudged(seat, by):
            name = None if reader.person == sole_reader(view, seat) else players[seat].name
            text = telling.nudged(players[by].name, name)
            yield Told("nudge", text, life="passing", calls=person_at(view, seat))
        case events.ClockMoved(seat):
            mine = reader.person == sole_reader(view, seat)
            text = telling.CLOCK_MOVED_FOR_ME() if mine else telling.clock_moved(players[seat].name)
            yield Told("clock", text, "warning", "game")
        case events.PlayerChanged(_, before, player):
            yield Told("player", telling.player_changed(before, player), life="game")
        case events.Stopped(computer):
            yield Told("stopped", telling.stopped(table.computers[computer]), "warning", "passing")
        case events.Returned(computer):
            yield _note("away", telling.away(table.computers[computer], False))
        case events.WatchersChanged(came, went):
            yield from (_note("watcher", telling.onlooker(it, it in came)) for it in (*came, *went))
        case events.Caught(computer):
            yield _warning(telling.caught(table.computers[computer]))


def _started(
    event: events.Started, view: EveningView, table: Snapshot, reader: Viewer
) -> Iterator[Told]:
    sitters = seating.sitters_in_game(table, event.players, seats_of(view, OWNER), owner=True)
    yield _lines("start", *seating.describe_seats(event.settings, sitters))
    if so_far := _match(view.match, [player.name for player in event.players]):
        yield _lines("match", *so_far)
    if len(table.computers) > 1:
        words = _note("words", f"{phrases.words_to_compare(event.words)}.", _OWNER)
        yield words._replace(more=(seating.IF_WORDS_DIFFER(),))
    dealer = event.players[event.cut.dealer].name
    yield _note("cut", telling.the_cut(event.cut, dealer, reader.suits))
    first, second, *_ = phrases.rules_in_force(event.settings)
    yield Told("rules", first, more=(second, *seating.terms(event.customs)))
    if table.computer is None:
        yield _lines("watching", status.watching(table, view.credits))
    for seat, hand in event.hands.items():
        if person := sole_reader(view, seat):
            yield Told("dealt", telling.dealt(hand), to=person)


def _turn(fact: facts.TurnCame, view: EveningView, table: Snapshot) -> Told:
    seat = fact.view.seat
    person = person_at(view, seat)
    if person == _OWNER and not view.attended:
        return Told("turn", to=person, view=fact.view)
    # After a dead card the turn is still mine, and I need no calling.
    calls = None if table.game.exchanged else person
    if fact.covered:
        more = [status.covered(table.players[seat].name, to_move=True)]
    else:
        more = moves.describe_turn(fact.view)
    if table.paused:
        more.append(status.waiting_for(table))
    elif calls and table.customs.clock:
        more.append(telling.time_for_the_turn(table.customs.clock))
    text = status.your_turn(table, seat, by_name=takes_turns(view, person))
    hand = None if fact.covered else fact.view
    return Told("turn", text, "my_turn", to=person, calls=calls, more=more, view=hand)


def _ended(ended: session.Ended, view: EveningView, table: Snapshot) -> Told:
    verdict, result, more = ended.verdict, ended.verdict.result, []
    if result and result.winner is not None:
        more += moves.describe_sequences(table.game.chips, result.winner)
    more.append(where_the_record_is(ended.record))
    names = [player.name for player in view.credits.last]
    more += _match(view.match, names)
    if len(view.score.games) > 1:
        more += score.in_sentences(score.standings(view.score, names, table.game.settings.teams))
    return _lines("end", phrases.describe_ending(verdict, view.credits, table.game.settings), *more)


def _match(so_far: Match | None, seated: list[str]) -> list[str]:
    return [shown.text] if (shown := match.score(so_far, seated)) else []
