"""The board and a hand in words, for people who listen or scroll instead of looking."""

from collections.abc import Sequence

from p2p_sequence.presenter.parser import read_card, read_space
from p2p_sequence.presenter.wording.phrases import (
    counted,
    describe_scores,
    team_name,
)
from p2p_sequence.rules.board import COLUMNS, CORNERS, LAYOUT, NAMES, SIZE, SPACES_OF, Space
from p2p_sequence.rules.cards import ONE_EYED, TWO_EYED, Card
from p2p_sequence.rules.chips import Chips
from p2p_sequence.rules.game import Game

BOARD_HELP = (
    "board: the whole board. chips: only where the chips are.",
    "row 6, column d, space d6, card 7H: one part of the board.",
    "score, discards: the sequences and the pile, and the cards played.",
)
BOARD_COMMANDS = frozenset(
    {"board", "chips", "row", "column", "col", "space", "card", "score", "discards"}
)

_ROWS = tuple(str(row + 1) for row in range(SIZE))


def read_out(command: str, which: str, game: Game) -> list[str]:
    """The answer to one of `BOARD_COMMANDS`."""
    match command:
        case "board":
            return _grid(game.chips) + _chips(game)
        case "chips":
            return _chips(game)
        case "score":
            return [describe_score(game)]
        case "discards":
            return [f"Discards, oldest first: {', '.join(game.discards) or 'none'}."]
        case "card":
            return [_card(read_card(which), game)]
    spaces = _spaces(command, which.lower())
    if not spaces:
        return ["Name a part of the board, as in: row 6, column d, space d6."]
    return ["; ".join(_space(space, game.chips) for space in spaces) + "."]


def _spaces(command: str, which: str) -> Sequence[Space]:
    if command == "row" and which in _ROWS:
        return range(_ROWS.index(which) * SIZE, _ROWS.index(which) * SIZE + SIZE)
    if command in ("column", "col") and which in tuple(COLUMNS):
        return range(COLUMNS.index(which), SIZE * SIZE, SIZE)
    space = read_space(which)
    return [] if space is None else [space]


def _space(space: Space, chips: Chips) -> str:
    if space in CORNERS:
        return f"{NAMES[space]} corner"
    owner = chips.owner(space)
    if owner is None:
        return f"{NAMES[space]} {LAYOUT[space]}, free"
    if space in chips.locked:
        return f"{NAMES[space]} {LAYOUT[space]}, {team_name(owner)} chip, locked"
    return f"{NAMES[space]} {LAYOUT[space]}, {team_name(owner)} chip"


def _grid(chips: Chips) -> list[str]:
    def cell(space: Space) -> str:
        owner = chips.owner(space)
        if owner is None:
            return LAYOUT[space]
        return ("[{}]" if space in chips.locked else "({})").format(team_name(owner)[0])

    rows = [["", *COLUMNS]]
    rows += [[name, *map(cell, _spaces("row", name))] for name in _ROWS]
    legend = "(B) is a Blue chip, [B] a locked one, and ** a corner."
    return [*("".join(f"{text:5}" for text in row).rstrip() for row in rows), legend]


def _chips(game: Game) -> list[str]:
    lines = []
    for team in range(game.settings.teams):
        spaces = [space for space in range(len(LAYOUT)) if game.chips.owner(space) == team]
        line = f"{team_name(team)} chips: {_names(spaces) or 'none'}."
        if locked := [space for space in spaces if space in game.chips.locked]:
            line += f" Locked: {_names(locked)}."
        lines.append(line)
    return lines


def _card(card: Card | None, game: Game) -> str:
    if card is None:
        return "Name a card, as in: card 7H."
    if card in TWO_EYED:
        where = "A two-eyed jack puts a chip on any free space"
    elif card in ONE_EYED:
        where = "A one-eyed jack removes another team's chip that is not locked"
    else:
        where = "; ".join(_space(space, game.chips) for space in SPACES_OF[card])
    return f"{where}. Of the two {card}, the discards hold {game.discards.count(card)}."


def _names(spaces: Sequence[Space]) -> str:
    return ", ".join(NAMES[space] for space in spaces)


def describe_score(game: Game) -> str:
    return (
        f"Sequences: {describe_scores(game.scores)}; {game.settings.target} to win. "
        f"The pile has {counted(game.pile, 'card')}."
    )
