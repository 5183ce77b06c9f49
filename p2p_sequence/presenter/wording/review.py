"""The words of a replay."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from p2p_sequence.presenter.wording.moves import played, proposal, spelled
from p2p_sequence.presenter.wording.phrases import team_name
from p2p_sequence.presenter.wording.reasons import describe_reason
from p2p_sequence.rules.cards import Card
from p2p_sequence.table.events import Moved

if TYPE_CHECKING:
    from p2p_sequence.bots.review import Opinion

NEVER_DEALT = "This game stopped before the cards were dealt."
DEALT = "The cards are dealt."
START = "This is the start of the game."
TURNING_POINTS = "The turning points"
NO_TURNING_POINT = "No move changed the odds by much."
THIS_RECORD = "This record"
UNSHOWN_CARDS = "A card marked ? was never played or shown, so the record cannot know it."
COSTLIEST = "The costliest moves"
WORKING = "Working out the costliest moves..."
NOTHING_COSTLY = "No move was clearly worse than the hard bot's."
NOTHING_TO_ADVISE = "The game is over, so there is no move left to think about."


def title(at: int, moves: int) -> str:
    return f"Replay: move {at} of {moves}"


def moves_next(name: str) -> str:
    return f"{name} moves next, with this hand."


def hand_of(name: str) -> str:
    return f"{name}'s hand"


def move_line(
    moved: Moved, name: str, hand: Sequence[Card | None], turning: bool, suits: bool
) -> str:
    cards = spelled(", ".join(card or "?" for card in hand), suits)
    line = f"Move {moved.n}: {played(moved, name, suits)} The hand was {cards}."
    return f"{line} A turning point." if turning else line


def turning_point(team: int, swing: float) -> str:
    """With no figure, which would be taken for a second measure of what the move cost."""
    if swing > 0:
        return f"A turning point: {team_name(team)}'s chances rose."
    return f"A turning point: {team_name(team)}'s chances fell."


def advice(opinion: "Opinion", moved: Moved, name: str, suits: bool) -> str:
    move, why = proposal(opinion.move, suits), describe_reason(opinion.reason)
    if opinion.move == moved.move:
        sentences = [f"The hard bot agrees with {name}: {move} ({why})."]
    else:
        sentences = [f"In {name}'s place, the hard bot would {move} ({why})."]
    if opinion.cost:
        sentences.append(f"The move played cost about {opinion.cost * 100:.0f} in 100.")
    if not opinion.whole_hand:
        sentences.append("It knows only the cards that were shown later.")
    return " ".join(sentences)


def costly(opinion: "Opinion", moved: Moved, name: str, suits: bool) -> str:
    move, better = spelled(str(moved.move), suits), spelled(str(opinion.move), suits)
    return (
        f"{name}, move {moved.n}: {move} cost about {opinion.cost * 100:.0f} in 100. "
        f"Better was {better} ({describe_reason(opinion.reason)})."
    )
