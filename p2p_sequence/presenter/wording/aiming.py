"""What a player is pointing at, when it is not yet a move."""

from p2p_sequence.language import Phrase, tr
from p2p_sequence.presenter.wording.phrases import with_glyphs
from p2p_sequence.rules.board import CORNERS, LAYOUT, NAMES, Space
from p2p_sequence.rules.view import View

_CHIPS = {
    (True, False): Phrase("{space} ({card}) has your team's chip."),
    (True, True): Phrase("{space} ({card}) has your team's chip, locked in a sequence."),
    (False, False): Phrase("{space} ({card}) has another team's chip."),
    (False, True): Phrase("{space} ({card}) has another team's chip, locked in a sequence."),
}
"""By whether the chip is mine, and whether it is locked."""


def describe_space(space: Space, view: View) -> str:
    name, card, chips = NAMES[space], with_glyphs(LAYOUT[space]), view.chips
    if space in CORNERS:
        return tr("{space} is a corner: it counts as a chip of every team.", space=NAMES[space])
    if not chips.is_empty(space):
        text = _CHIPS[chips.owner(space) == view.team, space in chips.locked]
        return text(space=name, card=card)
    if LAYOUT[space] in view.hand:
        return tr("{space} is free.", space=NAMES[space])
    return tr("{space} shows {card}, which you don't hold.", space=NAMES[space], card=card)
