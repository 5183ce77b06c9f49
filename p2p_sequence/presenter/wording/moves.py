"""Moves, hands and hints in words. With `suits`, a card is written 7♥; names are never touched."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, TypeAlias

from p2p_sequence.language import Phrase, tr, tr_as, tr_n
from p2p_sequence.language.formats import listed
from p2p_sequence.presenter.wording.phrases import team_name, with_glyphs
from p2p_sequence.presenter.wording.reasons import describe_reason
from p2p_sequence.presenter.wording.typed_words import word_for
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

Kind: TypeAlias = Literal["place", "remove", "dead", "pass"]

YOUR_HAND = Phrase("Your hand")
THINKING = Phrase("Thinking...")

_PLAYED: dict[Kind, tuple[Phrase, Phrase]] = {
    "place": (Phrase("{name} played {card} on {space}."), Phrase("You played {card} on {space}.")),
    "remove": (
        Phrase("{name} removed the chip on {space} with {card}."),
        Phrase("You removed the chip on {space} with {card}."),
    ),
    "dead": (
        Phrase("{name} exchanged the dead card {card}."),
        Phrase("You exchanged the dead card {card}."),
    ),
    "pass": (
        Phrase("{name} had no move and discarded {card}."),
        Phrase("You had no move and discarded {card}."),
    ),
}
_BUTTONS: dict[Kind, Phrase] = {
    "place": Phrase("Play {card} on {space}"),
    "remove": Phrase("Spend {card} to clear the chip on {space}"),
    "dead": Phrase("Swap {card} for a new card"),
    "pass": Phrase("Pass and discard {card}"),
}
_SPEND = Phrase("Spend {card} on {space}")


def spelled(text: str, suits: bool) -> str:
    return with_glyphs(text) if suits else text


def played(moved: Moved, name: str | None, suits: bool) -> str:
    """Such as "ada played 7H on d6.". The name is None for the reader's own move."""
    move, card = moved.move, spelled(moved.move.card, suits)
    if move.card in TWO_EYED and move.space is not None:
        card = tr("{card} (wild)", card=card)
    others, own = _PLAYED[kind_of(move)]
    space = "" if move.space is None else NAMES[move.space]
    if not moved.gained:
        return (own if name is None else others)(name=name, card=card, space=space)
    if name is None:
        return tr_n(
            "You played {card} on {space} and made a sequence.",
            "You played {card} on {space} and made {count} sequences.",
            moved.gained,
            card=card,
            space=space,
        )
    return tr_n(
        "{name} played {card} on {space} and made a sequence.",
        "{name} played {card} on {space} and made {count} sequences.",
        moved.gained,
        name=name,
        card=card,
        space=space,
    )


def kind_of(move: Move) -> Kind:
    if move.kind != "play":
        return move.kind
    return "remove" if move.card in ONE_EYED else "place"


def written(move: Move) -> str:
    """As the reader would type it."""
    return str(move) if move.kind == "play" else f"{word_for(move.kind)} {move.card}"


def button(move: Move, suits: bool) -> str:
    """A move as something still to do."""
    words = _SPEND if move.card in TWO_EYED and move.kind == "play" else _BUTTONS[kind_of(move)]
    return words(
        card=spelled(move.card, suits), space="" if move.space is None else NAMES[move.space]
    )


def hint(move: Move, reason: "Reason", suits: bool) -> str:
    return tr("Hint: {move}. {reason}", move=button(move, suits), reason=describe_reason(reason))


def hint_to_type(move: Move, reason: "Reason") -> str:
    return tr("Try {move}: {reason}", move=written(move), reason=describe_reason(reason))


def card_tag(card: Card, dead: bool) -> str:
    if card in JACKS:
        return tr_as("on a card", "wild") if card in TWO_EYED else tr_as("on a card", "clear")
    return tr_as("on a card", "dead") if dead else ""


def about_card(card: Card, moves: Sequence[Move], suits: bool) -> str:
    """What a card in my hand can do, given its legal moves."""
    shown = spelled(card, suits)
    spaces = listed([NAMES[move.space] for move in moves if move.space is not None], "or")
    if card in TWO_EYED:
        return tr("{card} has two eyes, so it is wild: it goes on any free space.", card=shown)
    if card in ONE_EYED and spaces:
        return tr("{card} has one eye: it clears another team's chip.", card=shown)
    if card in ONE_EYED:
        return tr("{card} has one eye: there is no chip to clear yet.", card=shown)
    if spaces:
        return tr("{card} goes on {spaces}.", card=shown, spaces=spaces)
    if any(move.kind == "dead" for move in moves):
        return tr(
            "{card} is dead: both its spaces are taken. You can swap it for a new card.", card=shown
        )
    return tr("{card} is dead, but you have had your exchange for this turn.", card=shown)


def what_to_do(view: View) -> str:
    kinds = {move.kind for move in view.legal}
    if "pass" in kinds:
        return tr("You have no move. Choose a card to discard.")
    if "dead" in kinds:
        return tr("A card is dead: both its spaces are taken. Choose it to swap it, then play.")
    if any(move.card not in JACKS for move in view.legal):
        return tr("Put a chip on a marked space.")
    return tr("Only a jack can be played.")


def tip(topic: str, view: View) -> str:
    """Each fits on two lines of a small phone."""
    jack = next((it for it in view.hand if it in (TWO_EYED if topic == "wild" else ONE_EYED)), "")
    if topic == "corner":
        return tr(
            "A corner ★ counts as a chip of every team, so a line through one needs only four."
        )
    if topic == "wild":
        return tr(
            "Your {card} has two eyes, so it is wild: tap it, then any free space.",
            card=with_glyphs(jack),
        )
    if topic == "clear":
        return tr(
            "Your {card} has one eye: tap it, then another team's chip to clear.",
            card=with_glyphs(jack),
        )
    return tr_n(
        "To win, make {count} line of five chips. Tap a card, then a space that shows it.",
        "To win, make {count} lines of five chips. Tap a card, then a space that shows it.",
        view.settings.target,
    )


def describe_hand(hand: Sequence[Card]) -> str:
    return tr("Your hand: {cards}.", cards=", ".join(hand)) if hand else tr("Your hand: empty.")


def describe_turn(view: View) -> list[str]:
    """What each card can do, for someone who types."""
    lines = [f"{'; '.join(_describe_options(view.hand, view.chips, view.team))}."]
    if view.legal[0].kind == "pass":
        move = written(view.legal[0])
        lines.append(
            Verbatim(
                tr("You have no move, so you must pass. Name a discard, as in: {move}", move=move),
                move,
            )
        )
    elif move := next((written(each) for each in view.legal if each.kind == "dead"), ""):
        lines.append(Verbatim(tr("To exchange a dead card first, type: {move}", move=move), move))
    return lines


def describe_sequences(chips: Chips, team: int) -> list[str]:
    ends = ((NAMES[run[0]], NAMES[run[-1]]) for run in chips.sequences(team))
    return [
        tr(
            "{team}'s line runs from {first} to {last}.",
            team=team_name(team),
            first=first,
            last=last,
        )
        for first, last in ends
    ]


def _describe_options(hand: Sequence[Card], chips: Chips, team: int) -> list[str]:
    """What each card in the hand can do."""
    return [_uses(card, chips, team) for card in dict.fromkeys(hand)]


def _uses(card: Card, chips: Chips, team: int) -> str:
    if card in TWO_EYED:
        return tr("{card} on any free space", card=card)
    spaces = listed([NAMES[space] for space in targets(chips, team, card)], "or")
    if card in ONE_EYED:
        return (
            tr("{card} removes {spaces}", card=card, spaces=spaces)
            if spaces
            else tr("{card} has no chip to remove", card=card)
        )
    return (
        tr("{card} on {spaces}", card=card, spaces=spaces)
        if spaces
        else tr("{card} is dead", card=card)
    )
