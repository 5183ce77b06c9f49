"""The words of a replay."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from p2p_sequence.language import Phrase, tr
from p2p_sequence.presenter.wording.moves import button, played, spelled, written
from p2p_sequence.presenter.wording.phrases import team_name
from p2p_sequence.presenter.wording.reasons import describe_reason
from p2p_sequence.rules.cards import Card
from p2p_sequence.table.events import Moved

if TYPE_CHECKING:
    from p2p_sequence.bots.review import Opinion

NEVER_DEALT = Phrase("This game stopped before the cards were dealt.")
DEALT = Phrase("The cards are dealt.")
START = Phrase("This is the start of the game.")
TURNING_POINTS = Phrase("The turning points")
NO_TURNING_POINT = Phrase("No move changed the odds by much.")
THIS_RECORD = Phrase("This record")
UNSHOWN_CARDS = Phrase("A card marked ? was never played or shown, so the record cannot know it.")
COSTLIEST = Phrase("The costliest moves")
WORKING = Phrase("Working out the costliest moves...")
NOTHING_COSTLY = Phrase("No move was clearly worse than the hard bot's.")
NOTHING_TO_ADVISE = Phrase("The game is over, so there is no move left to think about.")


def title(at: int, moves: int) -> str:
    return tr("Replay: move {at} of {moves}", at=at, moves=moves)


def moves_next(name: str) -> str:
    return tr("{name} moves next, with this hand.", name=name)


def hand_of(name: str) -> str:
    return tr("{name}'s hand", name=name)


def move_line(
    moved: Moved, name: str, hand: Sequence[Card | None], turning: bool, suits: bool
) -> str:
    cards = spelled(", ".join(card or "?" for card in hand), suits)
    line = tr(
        "Move {number}: {played} The hand was {cards}.",
        number=moved.n,
        played=played(moved, name, suits),
        cards=cards,
    )
    return " ".join((line, tr("A turning point."))) if turning else line


def turning_point(team: int, swing: float) -> str:
    """With no figure, which would be taken for a second measure of what the move cost."""
    if swing > 0:
        return tr("A turning point: {team}'s chances rose.", team=team_name(team))
    return tr("A turning point: {team}'s chances fell.", team=team_name(team))


def advice(opinion: "Opinion", moved: Moved, name: str, suits: bool) -> str:
    move, why = button(opinion.move, suits), describe_reason(opinion.reason)
    if opinion.move == moved.move:
        sentences = [tr("The hard bot agrees with {name}: {move}.", name=name, move=move), why]
    else:
        sentences = [tr("The hard bot's advice to {name}: {move}.", name=name, move=move), why]
    if opinion.cost:
        sentences.append(
            tr("The move played cost about {cost} in 100.", cost=round(opinion.cost * 100))
        )
    if not opinion.whole_hand:
        sentences.append(tr("It knows only the cards that were shown later."))
    return " ".join(sentences)


def costly(opinion: "Opinion", moved: Moved, name: str, suits: bool) -> str:
    move, better = (spelled(written(each), suits) for each in (moved.move, opinion.move))
    number, cost = moved.n, round(opinion.cost * 100)
    text = tr(
        "{name}, move {number}: {move} cost about {cost} in 100. Better was {better}.",
        name=name,
        number=number,
        move=move,
        cost=cost,
        better=better,
    )
    return f"{text} {describe_reason(opinion.reason)}"
