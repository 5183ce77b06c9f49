"""Which moves are legal. Everything that judges or offers a move asks here."""

from collections.abc import Sequence

from p2p_sequence.rules.board import CORNERS, LAYOUT, NAMES, SPACES_OF, Space
from p2p_sequence.rules.cards import JACKS, ONE_EYED, TWO_EYED, Card
from p2p_sequence.rules.chips import Chips
from p2p_sequence.rules.moves import IllegalMove, Move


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
        raise IllegalMove(f"you don't hold {move.card}")
    if move.space is not None:
        if reason := _objection(chips, team, move.card, move.space):
            raise IllegalMove(reason.format(card=move.card, space=NAMES[move.space]))
    elif move.kind == "dead":
        _check_dead(chips, move.card, exchanged)
    elif (other := legal_moves(chips, team, hand, exchanged)[0]).kind != "pass":
        raise IllegalMove(f"you can't pass while you have a move, such as {other}")


def _check_dead(chips: Chips, card: Card, exchanged: bool) -> None:
    if card in JACKS:
        raise IllegalMove("a jack is never dead")
    if not chips.is_dead(card):
        free = next(filter(chips.is_empty, SPACES_OF[card]))
        raise IllegalMove(f"{card} is not dead: {NAMES[free]} is free")
    if exchanged:
        raise IllegalMove("only one dead card can be exchanged in a turn")


def _objection(chips: Chips, team: int, card: Card, space: Space) -> str | None:
    if space in CORNERS:
        return "{space} is a corner, which counts for everyone and takes no chip"
    if card in ONE_EYED:
        if chips.is_empty(space):
            return "{card} is a one-eyed jack, which removes a chip, and {space} has none"
        if chips.owner(space) == team:
            return "the chip on {space} is your own team's"
        if space in chips.locked:
            return "the chip on {space} is locked in a sequence"
        return None
    if card not in TWO_EYED and LAYOUT[space] != card:
        return f"{{space}} shows {LAYOUT[space]}, not {{card}}"
    return None if chips.is_empty(space) else "{space} already has a chip"
