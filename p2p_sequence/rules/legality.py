"""Which moves are legal. Everything that judges or offers a move asks here."""

from collections.abc import Sequence

from p2p_sequence.rules.board import CORNERS, LAYOUT, SPACES_OF, Space
from p2p_sequence.rules.cards import JACKS, ONE_EYED, TWO_EYED, Card
from p2p_sequence.rules.chips import Chips
from p2p_sequence.rules.moves import IllegalMove, Move, Objection


def legal_moves(chips: Chips, team: int, hand: Sequence[Card], exchanged: bool) -> list[Move]:
    """Each distinct legal move once, in the order of the hand."""
    cards = list(dict.fromkeys(hand))
    moves = []
    for card in cards:
        moves += [Move("play", card, space) for space in targets(chips, team, card)]
        if not exchanged and chips.is_dead(card):
            moves.append(Move("dead", card))
    return moves or [Move("pass", card) for card in cards]


def targets(chips: Chips, team: int, card: Card) -> list[Space]:
    """The spaces on which this team could play this card."""
    spaces = range(len(LAYOUT)) if card in JACKS else SPACES_OF[card]
    return [space for space in spaces if _objection(chips, team, card, space) is None]


def check_move(chips: Chips, team: int, hand: Sequence[Card], exchanged: bool, move: Move) -> None:
    """Raise `IllegalMove` with the reason. Only a pass needs more of `hand` than its card."""
    if move.card not in hand:
        raise IllegalMove("not held", move)
    if move.space is not None:
        if objection := _objection(chips, team, move.card, move.space):
            raise IllegalMove(objection, move)
    elif move.kind == "dead":
        _check_dead(chips, move, exchanged)
    elif (other := legal_moves(chips, team, hand, exchanged)[0]).kind != "pass":
        raise IllegalMove("can move", other)


def _check_dead(chips: Chips, move: Move, exchanged: bool) -> None:
    if move.card in JACKS:
        raise IllegalMove("jack never dead", move)
    if not chips.is_dead(move.card):
        free = next(filter(chips.is_empty, SPACES_OF[move.card]))
        raise IllegalMove("not dead", Move("play", move.card, free))
    if exchanged:
        raise IllegalMove("exchanged", move)


def _objection(chips: Chips, team: int, card: Card, space: Space) -> Objection | None:
    if space in CORNERS:
        return "corner"
    if card in ONE_EYED:
        if chips.is_empty(space):
            return "no chip"
        if chips.owner(space) == team:
            return "own chip"
        return "locked" if space in chips.locked else None
    if card not in TWO_EYED and LAYOUT[space] != card:
        return "other card"
    return None if chips.is_empty(space) else "taken"
