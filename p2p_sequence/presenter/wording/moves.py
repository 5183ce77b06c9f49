"""Moves, hands and hints in words. With `suits`, a card is written 7♥; names are never touched."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from p2p_sequence.presenter.wording.phrases import counted, listed, sentence, team_name, with_glyphs
from p2p_sequence.presenter.wording.reasons import describe_reason
from p2p_sequence.presenter.wording.verbatim import Verbatim
from p2p_sequence.rules.board import NAMES
from p2p_sequence.rules.cards import JACKS, ONE_EYED, TWO_EYED, Card
from p2p_sequence.rules.chips import Chips
from p2p_sequence.rules.legality import targets
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.view import View
from p2p_sequence.table.events import Moved

if TYPE_CHECKING:
    from p2p_sequence.bots.reasons import Reason

YOU = "You"
THINKING = "Thinking..."


def spelled(text: str, suits: bool) -> str:
    return with_glyphs(text) if suits else text


def played(moved: Moved, name: str, suits: bool) -> str:
    """Such as "ada played 7H on d6."."""
    move, card = moved.move, spelled(moved.move.card, suits)
    if move.kind == "dead":
        return f"{name} exchanged the dead card {card}."
    if move.space is None:
        return f"{name} had no move and discarded {card}."
    space = NAMES[move.space]
    if move.card in ONE_EYED:
        return f"{name} removed the chip on {space} with {card}."
    if move.card in TWO_EYED:
        card = f"{card} (wild)"
    if moved.gained == 0:
        return f"{name} played {card} on {space}."
    if moved.gained == 1:
        return f"{name} played {card} on {space} and made a sequence."
    return f"{name} played {card} on {space} and made {counted(moved.gained, 'sequence')}."


def proposal(move: Move, suits: bool) -> str:
    """A move as something still to do, in lower case."""
    card = spelled(move.card, suits)
    if move.kind == "dead":
        return f"swap {card} for a new card"
    if move.space is None:
        return f"pass and discard {card}"
    if move.card in ONE_EYED:
        return f"spend {card} to clear the chip on {NAMES[move.space]}"
    if move.card in TWO_EYED:
        return f"spend {card} on {NAMES[move.space]}"
    return f"play {card} on {NAMES[move.space]}"


def button(move: Move, suits: bool) -> str:
    return sentence(proposal(move, suits)).removesuffix(".")


def hint(move: Move, reason: "Reason", suits: bool) -> str:
    return f"Hint: {proposal(move, suits)} ({describe_reason(reason)})."


def hint_to_type(move: Move, reason: "Reason") -> str:
    return f"Try {move}: {describe_reason(reason)}."


def card_tag(card: Card, dead: bool) -> str:
    if card in JACKS:
        return "wild" if card in TWO_EYED else "clear"
    return "dead" if dead else ""


def about_card(card: Card, moves: Sequence[Move], suits: bool) -> str:
    """What a card in my hand can do, given its legal moves."""
    shown = spelled(card, suits)
    spaces = [NAMES[move.space] for move in moves if move.space is not None]
    if card in TWO_EYED:
        return f"{shown} has two eyes, so it is wild: it goes on any free space."
    if card in ONE_EYED and spaces:
        return f"{shown} has one eye: it clears another team's chip."
    if card in ONE_EYED:
        return f"{shown} has one eye: there is no chip to clear yet."
    if spaces:
        return f"{shown} goes on {listed(spaces, 'or')}."
    if any(move.kind == "dead" for move in moves):
        return f"{shown} is dead: both its spaces are taken. You can swap it for a new card."
    return f"{shown} is dead, but you have had your exchange for this turn."


def what_to_do(view: View) -> str:
    kinds = {move.kind for move in view.legal}
    if "pass" in kinds:
        return "You have no move. Choose a card to discard."
    if "dead" in kinds:
        return "A card is dead: both its spaces are taken. Choose it to swap it, then play."
    if any(move.card not in JACKS for move in view.legal):
        return "Put a chip on a marked space."
    return "Only a jack can be played."


def tip(topic: str, view: View) -> str:
    """Each fits on two lines of a small phone."""
    jack = next((it for it in view.hand if it in (TWO_EYED if topic == "wild" else ONE_EYED)), "")
    if topic == "corner":
        return "A corner ★ counts as a chip of every team, so a line through one needs only four."
    if topic == "wild":
        return f"Your {with_glyphs(jack)} has two eyes, so it is wild: tap it, then any free space."
    if topic == "clear":
        return f"Your {with_glyphs(jack)} has one eye: tap it, then another team's chip to clear."
    lines = counted(view.settings.target, "line")
    return f"To win, make {lines} of five chips. Tap a card, then a space that shows it."


def describe_hand(hand: Sequence[Card]) -> str:
    return f"Your hand: {', '.join(hand)}." if hand else "Your hand: empty."


def describe_turn(view: View) -> list[str]:
    """What each card can do, for someone who types."""
    lines = [f"{'; '.join(_describe_options(view.hand, view.chips, view.team))}."]
    if (first := view.legal[0]).kind == "pass":
        text = f"You have no move, so you must pass. Name a discard, as in: {first}"
        lines.append(Verbatim(text, first))
    elif dead := [move for move in view.legal if move.kind == "dead"]:
        lines.append(Verbatim(f"To exchange a dead card first, type: {dead[0]}", dead[0]))
    return lines


def describe_sequences(chips: Chips, team: int) -> list[str]:
    return [
        f"{team_name(team)}'s line runs from {NAMES[run[0]]} to {NAMES[run[-1]]}."
        for run in chips.sequences(team)
    ]


def _describe_options(hand: Sequence[Card], chips: Chips, team: int) -> list[str]:
    """What each card in the hand can do."""
    return [f"{card} {_uses(card, chips, team)}" for card in dict.fromkeys(hand)]


def _uses(card: Card, chips: Chips, team: int) -> str:
    spaces = listed([NAMES[space] for space in targets(chips, team, card)], "or")
    if card in TWO_EYED:
        return "on any free space"
    if card in ONE_EYED:
        return f"removes {spaces}" if spaces else "has no chip to remove"
    return f"on {spaces}" if spaces else "is dead"
