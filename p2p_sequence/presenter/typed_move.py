"""From what was typed or tapped to a move, or else to a refusal."""

import re

from p2p_sequence.presenter import parser
from p2p_sequence.presenter.actions import Grounds, Refused
from p2p_sequence.presenter.wording.phrases import without_glyphs
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.view import View


def read_move(typed: str, view: View, choices: tuple[str, ...], suits: bool) -> Move:
    """`choices` are the moves that the last refusal asked about: a space or a card picks one."""
    try:
        return _answer(typed, choices, view) or parser.parse_move(typed, view)
    except parser.TypedMoveError as error:
        text, reason = str(error) if suits else without_glyphs(str(error)), _for_a_program(error)
        if isinstance(error, parser.AmbiguousMove):
            raise Refused(text, "ambiguous", tuple(map(str, error.choices)), reason) from None
        grounds: Grounds = "malformed" if isinstance(error, parser.NotAMove) else "invalid"
        raise Refused(text, grounds, reason=reason) from None


def _for_a_program(error: parser.TypedMoveError) -> str:
    """The `rejected` event has a clause: no capital, unless that is a card's, and no full stop."""
    return re.sub("^[A-Z](?=[a-z ])", lambda first: first[0].lower(), str(error)).removesuffix(".")


def _answer(typed: str, choices: tuple[str, ...], view: View) -> Move | None:
    if not choices or len(typed) > parser.MAX_TYPED:
        return None
    space, card = parser.read_space(typed), parser.read_card(typed)
    offered = (move for move in view.legal if str(move) in choices)
    return next(
        (m for m in offered if (m.space == space if m.kind == "play" else m.card == card)), None
    )
