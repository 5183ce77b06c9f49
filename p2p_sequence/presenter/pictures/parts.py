"""The parts that a game and a replay have in common: the board, the seats, moves and a hand."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any

from p2p_sequence.language import cached_by_language
from p2p_sequence.presenter.model import Board, Hand, Held, Legal, Played, ShownSeat, Table, Team
from p2p_sequence.presenter.wording import moves, seating
from p2p_sequence.presenter.wording.phrases import describe_table, team_name
from p2p_sequence.presenter.wording.seating import Sitter
from p2p_sequence.rules.board import NAMES
from p2p_sequence.rules.cards import JACKS, Card
from p2p_sequence.rules.chips import Chips
from p2p_sequence.rules.game import Game
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.settings import Settings
from p2p_sequence.rules.view import View
from p2p_sequence.table.events import Moved

LATEST_MOVES = 24


def board(
    game: Game, history: Sequence[Moved], mine: Collection[int] = (), view: View | None = None
) -> Board:
    runs = [_runs(game.chips, team) if score else () for team, score in enumerate(game.scores)]
    winner = game.result.winner if game.result else None
    others = set(game.seats).difference(mine)
    recent = (moved.move.space for seat, moved in last_moves(history).items() if seat in others)
    last = history[-1].move.space if history else None
    playable = (move.space for move in view.legal if move.card not in JACKS) if view else ()
    return Board(
        cells=game.chips.cells,
        locked=tuple(NAMES[space] for space in sorted(game.chips.locked)),
        sequences=tuple(run for team in runs for run in team),
        winning=() if winner is None else tuple(dict.fromkeys(sum(runs[winner], ()))),
        recent=tuple(NAMES[space] for space in recent if space is not None),
        last=None if last is None else NAMES[last],
        playable=tuple(NAMES[space] for space in playable if space is not None),
        pile=game.pile,
        discards=game.discards,
    )


@lru_cache(maxsize=16)
def _runs(chips: Chips, team: int) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(NAMES[space] for space in run) for run in chips.sequences(team))


def last_moves(history: Sequence[Moved]) -> dict[int, Moved]:
    """Each seat's, among the latest few: one that is older is no longer worth a mark."""
    return {moved.seat: moved for moved in history[-2 * LATEST_MOVES :]}


@cached_by_language(256)
def played(moved: Moved, name: str | None, suits: bool) -> Played:
    move, text = moved.move, moves.played(moved, name, suits)
    return Played(
        moved.n, moved.seat, moves.kind_of(move), move.card, _space(move), moved.gained, text
    )


def hand(view: View, drawn: Card | None, suits: bool) -> Hand:
    cards = []
    for place, card in enumerate(view.hand, 1):
        dead = view.chips.is_dead(card)
        text = moves.about_card(card, [move for move in view.legal if move.card == card], suits)
        new = card == drawn and place == len(view.hand)
        cards.append(Held(card, text, moves.card_tag(card, dead), dead, new))
    return Hand(
        tuple(cards), tuple(_legal(move, suits) for move in view.legal), title=moves.YOUR_HAND()
    )


@cached_by_language(2048)
def _legal(move: Move, suits: bool) -> Legal:
    jack, label = move.card in JACKS, moves.button(move, suits)
    return Legal(str(move), moves.kind_of(move), move.card, _space(move), jack, label)


def _space(move: Move) -> str | None:
    return None if move.space is None else NAMES[move.space]


@cached_by_language(128)
def seat(
    number: int, settings: Settings, sitter: Sitter | None, shared_keyboard: bool, **fields: Any
) -> ShownSeat:
    description = seating.describe_seat(number, settings, sitter, fields.get("state", ""))
    if sitter is None:
        return ShownSeat(number, settings.team(number), description=description)
    return ShownSeat(
        number,
        settings.team(number),
        sitter.name,
        sitter.kind,
        sitter.computer,
        sitter.mine,
        seating.tag(sitter, shared_keyboard),
        description=description,
        state_word=seating.state_word(fields.get("state", "")),
        **fields,
    )


def table(
    settings: Settings, seats: Sequence[ShownSeat], game: Game | None, **fields: Any
) -> Table:
    teams = tuple(
        Team(n, team_name(n), game.scores[n], n not in game.teams_in)
        if game
        else Team(n, team_name(n))
        for n in range(settings.teams)
    )
    about = f"{describe_table(settings)}."
    goal = seating.goal(settings)
    return Table(about, settings.target, goal, settings.clockwise, tuple(seats), teams, **fields)
