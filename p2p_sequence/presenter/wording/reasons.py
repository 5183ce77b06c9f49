"""Why a bot would make a move, in a sentence that follows the move itself."""

from typing import TYPE_CHECKING

from p2p_sequence.language import Phrase
from p2p_sequence.rules.board import NAMES

if TYPE_CHECKING:
    from p2p_sequence.bots.reasons import Purpose, Reason

_PURPOSES: dict["Purpose", Phrase] = {
    "exchange": Phrase("It is dead, so you get a new card for it."),
    "no move": Phrase("No card can be played."),
    "win": Phrase("It wins the game."),
    "score": Phrase("It completes a sequence."),
    "fill": Phrase("It fills the board while you lead."),
    "double threat": Phrase("It threatens a sequence in two places."),
    "block": Phrase("It blocks their {chips} on the line {line}."),
    "spare": Phrase("It uses up a card that you can spare."),
    "hold the rest": Phrase("You hold the rest of the line {line}."),
    "extend": Phrase("It makes {chips} on the line {line}."),
    "start": Phrase("It starts the line {line}."),
    "start with cards": Phrase("It starts the line {line}, which suits your hand."),
    "break": Phrase("It breaks their {chips} on the line {line}."),
    "reopen": Phrase("It reopens your {chips} on the line {line}."),
    "free": Phrase("It frees {line}."),
}


def describe_reason(reason: "Reason") -> str:
    """Such as "It blocks their 4 on the line b6-f6."."""
    ends = dict.fromkeys((*reason.spaces[:1], *reason.spaces[-1:]))
    line = "-".join(NAMES[space] for space in ends)
    return _PURPOSES[reason.purpose](chips=reason.chips, line=line)
