"""The board and a hand in words, for people who listen or scroll instead of looking."""

from collections.abc import Sequence

from p2p_sequence.language import Phrase, tr, tr_n
from p2p_sequence.presenter.parser import read_card, read_space
from p2p_sequence.presenter.wording.phrases import describe_scores, team_name
from p2p_sequence.presenter.wording.typed_words import words_to_type
from p2p_sequence.rules.board import COLUMNS, CORNERS, LAYOUT, NAMES, SIZE, SPACES_OF, Space
from p2p_sequence.rules.cards import ONE_EYED, TWO_EYED, Card
from p2p_sequence.rules.chips import Chips
from p2p_sequence.rules.game import Game

BOARD_HELP = (
    Phrase("{board}: the whole board. {chips}: only where the chips are."),
    Phrase("{row} 6, {column} d, {space} d6, {card} 7H: one part of the board."),
    Phrase("{score}, {discards}: the sequences and the pile, and the cards played."),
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
            return [
                tr("Discards, oldest first: {cards}.", cards=", ".join(game.discards))
                if game.discards
                else tr("There are no discards yet.")
            ]
        case "card":
            return [_card(read_card(which), game)]
    spaces = _spaces(command, which.lower())
    if not spaces:
        return [
            tr(
                "Name a part of the board, as in: {row} 6, {column} d, {space} d6.",
                **words_to_type(),
            )
        ]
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
        return tr("{space} {card}, free", space=NAMES[space], card=LAYOUT[space])
    if space in chips.locked:
        return tr(
            "{space} {card}, {team} chip, locked",
            space=NAMES[space],
            card=LAYOUT[space],
            team=team_name(owner),
        )
    return tr(
        "{space} {card}, {team} chip", space=NAMES[space], card=LAYOUT[space], team=team_name(owner)
    )


def _grid(chips: Chips) -> list[str]:
    def cell(space: Space) -> str:
        owner = chips.owner(space)
        if owner is None:
            return LAYOUT[space]
        return ("[{}]" if space in chips.locked else "({})").format(team_name(owner)[0])

    rows = [["", *COLUMNS]]
    rows += [[name, *map(cell, _spaces("row", name))] for name in _ROWS]
    team, letter = team_name(0), team_name(0)[0]
    legend = tr(
        "({letter}) is a {team} chip, [{letter}] a locked one, and ** a corner.",
        letter=letter,
        team=team,
    )
    return [*("".join(f"{text:5}" for text in row).rstrip() for row in rows), legend]


def _chips(game: Game) -> list[str]:
    lines = []
    for team in range(game.settings.teams):
        spaces = [space for space in range(len(LAYOUT)) if game.chips.owner(space) == team]
        line = (
            tr("{team} chips: {spaces}.", team=team_name(team), spaces=_names(spaces))
            if spaces
            else tr("{team} chips: none.", team=team_name(team))
        )
        if locked := [space for space in spaces if space in game.chips.locked]:
            line += " " + tr("Locked: {spaces}.", spaces=_names(locked))
        lines.append(line)
    return lines


def _card(card: Card | None, game: Game) -> str:
    if card is None:
        return tr("Name a card, as in: {card} 7H.", **words_to_type())
    if card in TWO_EYED:
        where = tr("A two-eyed jack puts a chip on any free space.")
    elif card in ONE_EYED:
        where = tr("A one-eyed jack removes another team's chip that is not locked.")
    else:
        where = "; ".join(_space(space, game.chips) for space in SPACES_OF[card]) + "."
    gone = game.discards.count(card)
    return " ".join(
        (where, tr("Of the two {card}, the discards hold {gone}.", card=card, gone=gone))
    )


def _names(spaces: Sequence[Space]) -> str:
    return ", ".join(NAMES[space] for space in spaces)


def describe_score(game: Game) -> str:
    scores, target = describe_scores(game.scores), game.settings.target
    pile = tr_n("The pile has {count} card.", "The pile has {count} cards.", game.pile)
    return " ".join(
        (tr("Sequences: {scores}; {target} to win.", scores=scores, target=target), pile)
    )
