"""Why the rules refuse a move or a table, and why a name or a message cannot be sent."""

from p2p_sequence.presenter.wording.causes import Explanation, wording_of
from p2p_sequence.presenter.wording.phrases import sentence
from p2p_sequence.rules.board import LAYOUT, NAMES
from p2p_sequence.rules.moves import IllegalMove, MalformedMove, Objection
from p2p_sequence.rules.settings import MAX_TARGET, BadSize, BadTarget, BadTeams, UnknownRules
from p2p_sequence.wire.text import BadText

_OBJECTIONS: dict[Objection, str] = {
    "not begun": "the game has not begun",
    "not your turn": "it is not your turn",
    "draw due": "a card is still to be drawn",
    "game over": "the game is over",
    "not held": "you don't hold {card}",
    "corner": "{space} is a corner, which counts for everyone and takes no chip",
    "other card": "{space} shows {shown}, not {card}",
    "taken": "{space} already has a chip",
    "no chip": "{card} is a one-eyed jack, which removes a chip, and {space} has none",
    "own chip": "the chip on {space} is your own team's",
    "locked": "the chip on {space} is locked in a sequence",
    "jack never dead": "a jack is never dead",
    "not dead": "{card} is not dead: {space} is free",
    "exchanged": "only one dead card can be exchanged in a turn",
    "can move": "you can't pass while you have a move, such as {move}",
}
_FLAWS = {
    ("name", "too long"): "A name can have at most {longest} characters.",
    ("name", "forbidden"): "A name cannot hold control or invisible characters.",
    ("name", "empty"): "A name cannot be empty.",
    ("name", "invisible"): "A name needs a visible character.",
    ("message", "too long"): "A message can have at most {longest} characters.",
    ("message", "forbidden"): "A message cannot hold control or invisible characters.",
    ("message", "empty"): "A message cannot be empty.",
}


def objection_to(error: IllegalMove) -> str:
    """In lower case and with no full stop, as the `rejected` event gives it."""
    text, move = _OBJECTIONS[error.objection], error.move
    if move is None:
        return text
    if move.space is None:
        return text.format(move=move, card=move.card)
    return text.format(move=move, card=move.card, space=NAMES[move.space], shown=LAYOUT[move.space])


@wording_of.register
def _illegal_move(error: IllegalMove) -> Explanation:
    return Explanation(sentence(objection_to(error)))


@wording_of.register
def _malformed_move(error: MalformedMove) -> Explanation:
    return Explanation("A move is written like 7H d6, dead 7H or pass 7H.")


@wording_of.register
def _unknown_rules(error: UnknownRules) -> Explanation:
    return Explanation("There is no such rule set.", "Choose house or official.")


@wording_of.register
def _bad_target(error: BadTarget) -> Explanation:
    cause = f"A game cannot be played to {error.target} sequences."
    return Explanation(cause, f"Choose 1 to {MAX_TARGET}.")


@wording_of.register
def _bad_teams(error: BadTeams) -> Explanation:
    return Explanation(f"Sequence cannot be played in {error.teams} teams.", "Choose 2 or 3.")


@wording_of.register
def _bad_size(error: BadSize) -> Explanation:
    if error.teams:
        cause = f"{error.players} players do not make {error.teams} equal teams."
    elif error.players == 1:
        cause = "There is no table for 1 player."
    else:
        cause = f"There is no table for {error.players} players."
    sizes, larger = " or ".join(map(str, error.nearest)), error.nearest[-1]
    if 0 < error.players < larger:
        example = f"host --players {larger} --bots {larger - error.players}"
        return Explanation(
            cause, f"Try --players {sizes}; bots can fill spare seats, as in: {example}."
        )
    return Explanation(cause, f"Try --players {sizes}; bots can fill spare seats.")


@wording_of.register
def _bad_text(error: BadText) -> Explanation:
    text = _FLAWS.get((error.subject, error.flaw), "That is not plain text.")
    return Explanation(text.format(longest=error.longest))
