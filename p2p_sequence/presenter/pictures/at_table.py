"""A viewer's picture of a game, from the first shuffle to the result."""

import time

from msgspec.structs import replace

from p2p_sequence.presenter.model import (
    Clock,
    Hand,
    Hint,
    Line,
    Me,
    Model,
    Played,
    Prompt,
    Summary,
    Table,
)
from p2p_sequence.presenter.pictures import in_lobby, parts, sheets
from p2p_sequence.presenter.sitting import Sitting
from p2p_sequence.presenter.turns import is_urgent
from p2p_sequence.presenter.viewer import OWNER_IN_BROWSER, Viewer
from p2p_sequence.presenter.whose import seat_of, seats_of, sole_reader, takes_turns
from p2p_sequence.presenter.wording import (
    internet,
    match,
    moves,
    score,
    seating,
    status,
    telling,
    votes,
)
from p2p_sequence.presenter.wording.phrases import (
    describe_ending,
    what_was_verified,
    words_to_compare,
)
from p2p_sequence.rules.legality import legal_moves
from p2p_sequence.rules.view import View
from p2p_sequence.table.events import Moved, Snapshot, Verdict
from p2p_sequence.table.voting.warning import WARNING


def picture(sitting: Sitting, viewer: Viewer) -> Model:
    stage, table = sitting.stage(viewer), sitting.view.table
    if stage == "lobby" and sitting.view.lobby:
        model = in_lobby.picture(sitting, sitting.view.lobby, viewer)
    elif table is None:
        model = _connecting(sitting.context.opening.command)
    elif table.verdict:
        model = _closing(sitting, table, table.verdict, viewer)
    else:
        model = _game(sitting, table, viewer)
    if notice := sitting.requests.notices.get(viewer.person):
        return replace(model, prompts=(Prompt(notice, telling.NOTICES[notice]()),))
    if viewer.role != "owner" or not sitting.requests.open:
        return model
    asked = sitting.requests.open.values()
    prompts = (Prompt(each.subject, telling.seat_request(each, sitting.view)) for each in asked)
    return replace(model, prompts=tuple(prompts))


def played_for(sitting: Sitting, viewer: Viewer, moved: Moved) -> Played:
    """Not every move from the viewer's seat was theirs: it changes hands, and a bot may step in."""
    view = sitting.view
    name = view.credits.mover(moved).name
    by_me = moved.n in sitting.turns.by_hand and sole_reader(view, moved.seat) == viewer.person
    by_me = by_me and name == view.credits.last[moved.seat].name
    return parts.played(moved, None if by_me else name, viewer.suits)


def _connecting(command: str) -> Model:
    if command in ("host", "solo", "resume"):
        return Model("connecting", status=Line(status.OPENING()))
    guidance = Line(status.LOOKING_GUIDANCE(), "faint")
    return Model("connecting", status=Line(status.LOOKING()), guidance=guidance)


def _game(sitting: Sitting, table: Snapshot, viewer: Viewer) -> Model:
    stage, seat, mine = (
        sitting.stage(viewer),
        seat_of(sitting.view, viewer),
        seats_of(sitting.view, viewer),
    )
    hand, view = _own_hand(sitting, table, viewer, seat)
    latest = table.moves[-parts.LATEST_MOVES :]
    seats = _table(sitting, table, viewer)
    shuffling = stage == "shuffling"
    return Model(
        stage,
        title=status.SHUFFLING() if shuffling else "",
        status=_status(sitting, table, viewer, seat),
        guidance=Line() if shuffling else _guidance(sitting, table, viewer, view),
        me=None if seat is None else _me(sitting, table, seat),
        table=seats,
        board=parts.board(table.game, table.moves, () if seat is None else (seat,), view),
        hand=hand,
        hint=_hint(sitting, seat, viewer.suits) if view else None,
        moves=tuple(played_for(sitting, viewer, moved) for moved in latest),
        progress=table.progress if table.activity == "shuffling" else None,
        clock=_clock(sitting, table, mine),
        sheets=(
            sheets.rules(table.game.settings, viewer.suits),
            sheets.about_game(table, seats, viewer.suits),
            sheets.discards(table.game.discards, viewer.suits),
        ),
        game=table.game,
        view=view,
    )


def _own_hand(
    sitting: Sitting, table: Snapshot, viewer: Viewer, seat: int | None
) -> tuple[Hand | None, View | None]:
    if seat is None or not table.dealt:
        return None, None
    game, turns = table.game, sitting.turns
    if turns.is_covered(viewer.person, seat):
        return Hand(covered=max(1, game.held[seat]), title=moves.YOUR_HAND()), None
    view = table.view
    if view is None or view.seat != seat:
        # Between my turns, the view that I would have, so that I can plan.
        cards = table.hands.get(seat, ())
        legal = legal_moves(game.chips, game.settings.team(seat), cards, exchanged=False)
        view = View(
            game.settings, seat, cards, game.chips, game.scores, game.discards, tuple(legal)
        )
    return parts.hand(view, turns.drawn.get(seat), viewer.suits), view


def _me(sitting: Sitting, table: Snapshot, seat: int) -> Me:
    team = table.game.settings.team(seat)
    my_turn = sitting.view.turn_of(seat) is not None
    return Me(seat, table.players[seat].name, team, my_turn, sitting.view.bot_plays(seat))


def _table(sitting: Sitting, table: Snapshot, viewer: Viewer) -> Table:
    game, mine, last = table.game, seats_of(sitting.view, viewer), parts.last_moves(table.moves)
    sitters = seating.sitters_in_game(table, table.players, mine, viewer.role == "owner")
    mover, names = game.mover, [player.name for player in sitting.view.credits.last]
    # After a tie, what counts is the card that each of those players cut last.
    rounds = table.cut.rounds if table.cut and not table.moves else ()
    cuts = {seat: card for cards in rounds for seat, card in cards}
    seats = [
        parts.seat(
            n,
            game.settings,
            sitter,
            len(mine) > 1,
            state=_state(sitting, table, n),
            moving=table.dealt and not table.verdict and n == mover,
            last=played_for(sitting, viewer, last[n]) if n in last else None,
            cut=cuts.get(n),
            shown=table.shown.get(n),
        )
        for n, sitter in enumerate(sitters)
    ]
    return parts.table(
        game.settings,
        seats,
        game,
        watchers=table.watchers,
        words=words_to_compare(table.words) if table.words else "",
        score=score.standings(sitting.view.score, names, game.settings.teams),
        match=match.score(sitting.view.match, names),
        queue=seating.queue(list(sitting.requests.queue.values())),
    )


def _state(sitting: Sitting, table: Snapshot, seat: int) -> str:
    if seat in table.game.absent:
        return "left"
    if seat in table.paused:
        return "paused"
    if table.verdict:
        return in_lobby.state_after_game(sitting, seat)
    return "away" if seat in table.unreachable or _asleep(sitting, seat) else ""


def _asleep(sitting: Sitting, seat: int) -> bool:
    player = sitting.view.seated.get(seat)
    return player is not None and not player.resting and sitting.is_asleep(player.id)


def _status(sitting: Sitting, table: Snapshot, viewer: Viewer, seat: int | None) -> Line:
    mover, waiting = table.game.mover, status.waiting_for(table, viewer.role == "owner")
    if table.paused:
        return Line(waiting, "warning")
    if table.cut_off:
        return Line(waiting, "alert")
    if seat is not None and sitting.view.turn_of(seat):
        return Line(
            status.your_turn(table, seat, takes_turns(sitting.view, viewer.person)), "my_turn"
        )
    if table.activity == "moving" and _asleep(sitting, mover):
        return Line(status.phone_asleep(table.players[mover].name), "warning")
    stuck = any(each in table.unreachable for each in table.awaited)
    return Line(waiting, "alert" if stuck else "plain")


def _guidance(sitting: Sitting, table: Snapshot, viewer: Viewer, hand: View | None) -> Line:
    seat, turns, owner = seat_of(sitting.view, viewer), sitting.turns, viewer.role == "owner"
    view = sitting.view.turn_of(seat)
    if view and table.warned == seat:
        return Line(status.WARNED(), "alert")
    if table.paused:
        vote = votes.about_the_vote(table, owner) if table.droppable else status.VOTE_TO_COME()
        why = [status.checking_with(table, owner)] if table.is_checking else []
        return Line(" ".join([status.until_they_resume(owner), *why, vote]), "warning")
    if table.cut_off or table.droppable:
        sentences = [status.CAN_STILL_MOVE()] if view and not table.droppable else []
        if table.cut_off and table.is_checking:
            sentences.append(status.checking_with(table, owner))
        # With no link at all, nobody can tell whether they left or my own network failed.
        if sitting.view.internet.relay_is_down:
            sentences.append(internet.RELAY_IS_WHY())
        elif table.cut_off:
            sentences.append(status.in_doubt(owner))
        if table.droppable:
            sentences.append(votes.about_the_vote(table, owner))
        return Line(" ".join(sentences), "warning")
    if table.activity == "moving" and _asleep(sitting, mover := table.game.mover):
        return Line(status.while_asleep(table.players[mover].name, owner), "warning")
    if seat is None:
        return Line(_without_a_seat(sitting, table, viewer), "faint")
    if turns.is_covered(viewer.person, seat):
        return Line(status.covered(table.players[seat].name, to_move=view is not None))
    if sitting.view.bot_plays(seat):
        return Line(status.BOT_PLAYS(), "faint")
    in_browser = viewer.role == "phone" or viewer == OWNER_IN_BROWSER
    if in_browser and hand and (tip := turns.tips.for_now(viewer.person, hand, view is not None)):
        return Line(tip, "good")
    return Line(moves.what_to_do(view)) if view else Line(status.PLAN_AHEAD(), "faint")


def _without_a_seat(sitting: Sitting, table: Snapshot, viewer: Viewer) -> str:
    if viewer.role == "shared":
        return ""
    if viewer.role == "owner":
        return status.HOLDING() if table.seats else status.watching(table, sitting.view.credits)
    if sitting.requests.is_waiting(viewer):
        return status.ASKED_THE_OWNER()
    if viewer.person in sitting.requests.queue:
        return status.IN_THE_QUEUE()
    holders = [sitting.view.seated.get(seat) for seat in table.seats]
    if None in holders or sitting.view.solo:
        return status.NO_SEAT_YET()
    phones = any(player and player.kind == "phone" for player in holders)
    return status.NO_BOT_SEAT() if phones else status.NO_SEAT_NOW()


def _hint(sitting: Sitting, seat: int | None, suits: bool) -> Hint | None:
    if seat is None or seat not in sitting.turns.hints:
        return None
    if (advice := sitting.turns.hints[seat]) is None:
        return Hint(moves.THINKING())
    return Hint(moves.hint(advice.move, advice.reason, suits), str(advice.move))


def _clock(sitting: Sitting, table: Snapshot, mine: list[int]) -> Clock | None:
    now = time.monotonic()
    if table.warned is not None and table.warning_ends is not None:
        text = status.last_chance(table.players[table.warned].name, table.warned in mine)
        return Clock(table.warned, table.warning_ends - now, WARNING, True, text)
    if table.turn_ends is None or table.customs.clock is None:
        return None
    left, urgent = table.turn_ends - now, is_urgent(table)
    return Clock(table.game.mover, left, table.customs.clock, urgent, status.CLOCK_RUNS_OUT())


def _closing(sitting: Sitting, table: Snapshot, first: Verdict, viewer: Viewer) -> Model:
    ended, settings = sitting.view.ended, table.game.settings
    verdict = ended.verdict if ended else first
    teams = {settings.team(seat) for seat in seats_of(sitting.view, viewer)}
    my_team = teams.pop() if len(teams) == 1 else None
    ending = Summary(
        describe_ending(verdict, sitting.view.credits, settings),
        describe_ending(verdict, sitting.view.credits, settings, brief=True),
        tuple(what_was_verified(verdict, sitting.view.credits.first)),
        verdict.is_only_claimed(sitting.view.credits.first, settings),
        "" if ended else status.SAVING(),
    )
    model = _game(sitting, table, viewer)
    standings = model.table.score if model.table else ()
    headline, tone = status.headline(verdict, sitting.view.credits, settings, my_team)
    if ended and model.table and (so_far := model.table.match):
        ending = replace(ending, result=f"{ending.result} {so_far.text}")
        headline = f"{headline} {so_far.text}" if so_far.over else headline
    record = ended.record if ended and viewer.role == "owner" else None
    return replace(
        model,
        status=Line(headline, tone),
        guidance=_about_a_rematch(sitting, viewer),
        ending=ending,
        board=parts.board(table.game, table.moves),
        hand=None,
        view=None,
        clock=None,
        sheets=(sheets.result(ending, standings, record), *model.sheets),
    )


def _about_a_rematch(sitting: Sitting, viewer: Viewer) -> Line:
    lobby, wishes = sitting.view.lobby, sitting.rematch.wishes
    goes_on = sitting.rematch.is_mid_match
    if lobby is None:
        return (
            Line(status.waiting_for_a_rematch([], goes_on)) if viewer.person in wishes else Line()
        )
    if not lobby.connected:
        return Line(*status.lobby_status(lobby, viewer.role == "owner"))
    if viewer.role == "owner" and sitting.view.has_seat_on_offer:
        return Line(status.SEAT_ON_OFFER(), "good")
    wanting, not_yet = sitting.rematch.canvass(lobby)
    asked = lobby.ready or viewer.person in wishes
    if asked:
        wish = status.waiting_for_a_rematch(not_yet, goes_on)
    else:
        wish = status.want_a_rematch(wanting, goes_on) if wanting else ""
    queue = seating.queue(list(sitting.requests.queue.values()))
    text = " ".join(filter(None, [wish, status.absent(sitting.sleepers), queue]))
    return Line(text, "good" if wanting and not asked else "plain")
