"""The `turn` event of `--json`: a `View` as plain data, and back."""

from typing import TypeVar

from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.rules.board import CORNERS, NAMES, SIZE, SPACE_NAMED
from p2p_sequence.rules.cards import FACES, Card
from p2p_sequence.rules.chips import EMPTY, FREE, Chips
from p2p_sequence.rules.legality import check_move
from p2p_sequence.rules.moves import Move, MoveError
from p2p_sequence.rules.settings import BadSettings, Settings
from p2p_sequence.rules.view import View

T = TypeVar("T", int, str)
_KINDS = {int: "whole number", str: "string"}


def turn_event(view: View) -> dict[str, object]:
    settings = view.settings
    return {
        "event": "turn",
        "seat": view.seat,
        "team": view.team,
        "players": settings.players,
        "teams": settings.teams,
        "rules": settings.rules,
        "target": settings.target,
        "hand": list(view.hand),
        "board": view.chips.rows,
        "locked": [NAMES[space] for space in sorted(view.chips.locked)],
        "scores": list(view.scores),
        "discards": list(view.discards),
        "legal": [str(move) for move in view.legal],
        "scorers": list(view.scorers),
        "absent": sorted(view.absent),
    }


def read_turn(event: object) -> View:
    """Raise `ValueError`, naming the field, unless this is a position that a bot can play."""
    if not isinstance(event, dict):
        raise ValueError("a turn event must be a JSON object")
    fields = {"scorers": [], "absent": [], **event}
    settings = _settings(fields)
    seat = _one(fields, "seat", int)
    _require(0 <= seat < settings.players, "seat", "a seat at the table")
    scores = _list(fields, "scores", int)
    _require(len(scores) == settings.teams and min(scores) >= 0, "scores", "a count for each team")
    scorers = _list(fields, "scorers", int)
    _require(all(0 <= team < settings.teams for team in scorers), "scorers", "a list of teams")
    absent = frozenset(_list(fields, "absent", int))
    _require(absent <= set(range(settings.players)) - {seat}, "absent", "a list of other seats")
    hand, discards = _cards(fields, "hand"), _cards(fields, "discards")
    chips = _chips(fields, settings.teams)
    legal = _legal(fields, chips, settings.team(seat), hand)
    return View(settings, seat, hand, chips, scores, discards, legal, scorers, absent)


def _settings(fields: dict[str, object]) -> Settings:
    players, teams, target = (_one(fields, name, int) for name in ("players", "teams", "target"))
    try:
        return Settings(players, teams, _one(fields, "rules", str), target)
    except BadSettings:
        raise ValueError('"players", "teams", "rules" and "target" describe no table') from None


def _chips(fields: dict[str, object], teams: int) -> Chips:
    rows = _list(fields, "board", str)
    _require([len(row) for row in rows] == [SIZE] * SIZE, "board", "ten rows of ten characters")
    cells = "".join(rows)
    marks = EMPTY + "".join(map(str, range(teams)))
    _require(
        all(cell in (FREE if space in CORNERS else marks) for space, cell in enumerate(cells)),
        "board",
        f"{FREE} in the corners and one of {marks} elsewhere",
    )
    names = _list(fields, "locked", str)
    _require(
        all(name in SPACE_NAMED and cells[SPACE_NAMED[name]].isdigit() for name in names),
        "locked",
        "a list of spaces that hold chips",
    )
    return Chips(cells, frozenset(SPACE_NAMED[name] for name in names))


def _legal(
    fields: dict[str, object], chips: Chips, team: int, hand: tuple[Card, ...]
) -> tuple[Move, ...]:
    try:
        moves = tuple(map(Move.read, _list(fields, "legal", str)))
        # The event does not say whether a card was exchanged, so give each move the benefit.
        for move in moves:
            check_move(chips, team, hand, move.kind == "pass", move)
    except MoveError as error:
        raise ValueError(f'"legal" lists a move that is not. {explain(error)}') from None
    _require(bool(moves), "legal", "a list of at least one move")
    return moves


def _cards(fields: dict[str, object], name: str) -> tuple[Card, ...]:
    cards = _list(fields, name, str)
    _require(set(cards) <= set(FACES), name, "a list of cards such as 7H")
    return cards


def _one(fields: dict[str, object], name: str, kind: type[T]) -> T:
    value = fields.get(name)
    if isinstance(value, kind) and not isinstance(value, bool):
        return value
    raise ValueError(f'"{name}" must be a {_KINDS[kind]}')


def _list(fields: dict[str, object], name: str, kind: type[T]) -> tuple[T, ...]:
    values = fields.get(name)
    if isinstance(values, list) and all(type(value) is kind for value in values):
        return tuple(values)
    raise ValueError(f'"{name}" must be a list of {_KINDS[kind]}s')


def _require(holds: bool, name: str, expected: str) -> None:
    if not holds:
        raise ValueError(f'"{name}" must be {expected}')
