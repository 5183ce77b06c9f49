"""The line under the board and the key bar: the presenter's words, with the keys to press."""

from p2p_sequence.console.screen.cards import label
from p2p_sequence.console.screen.move_entry import MoveEntry
from p2p_sequence.console.screen.toolkit.theme import SHAPES
from p2p_sequence.console.screen.toolkit.widgets import KeyHelp, for_the_key_bar
from p2p_sequence.language import Phrase, tr, tr_as
from p2p_sequence.presenter.actions import Action
from p2p_sequence.presenter.model import Hand, Line, Model
from p2p_sequence.presenter.wording.aiming import describe_space
from p2p_sequence.rules.view import View

ENTER_ACTIONS = {
    "uncover": Phrase("Press Enter to see the hand."),
    "take_back": Phrase("Press Enter to take the seat back."),
    "take_seat": Phrase("Press Enter to take over from a bot."),
}
"""What Enter does when there is no move to make."""

_PRESS_ENTER = {
    "place": Phrase("Press Enter to play {card} on {space}."),
    "wild": Phrase("Press Enter to spend {card} on {space}."),
    "remove": Phrase("Press Enter to spend {card} to clear the chip on {space}."),
    "dead": Phrase("Press Enter to swap {card} for a new card."),
    "pass": Phrase("Press Enter to pass and discard {card}."),
}


def under_chips() -> KeyHelp:
    return "*", tr_as("key bar", "under chips")


def guidance(model: Model, entry: MoveEntry) -> Line:
    aim = _about_the_aim(model, model.hand, model.view, entry) if model.hand and model.view else ""
    if aim:
        return Line(aim)
    return Line(f"{model.guidance.text} {_key_for_guidance(model)}".strip(), model.guidance.tone)


def latest(model: Model) -> Line:
    """The line above the guidance: a warning to move, or else the last move."""
    if model.clock and model.clock.urgent:
        return Line(model.clock.text, "warning")
    if model.moves:
        return Line(model.moves[-1].text)
    if model.me is None:
        return Line()
    shape = SHAPES[model.me.team]
    return Line(
        tr(
            "Get five {shape} in a line: across, down or diagonal. A corner ★ counts as one.",
            shape=shape,
        )
    )


def instead_of_a_move(model: Model) -> str:
    """For the line on which a move would be typed."""
    enter = _prominent(model, *ENTER_ACTIONS)
    return ENTER_ACTIONS[enter.name]() if enter else ""


def keys(model: Model, entry: MoveEntry) -> list[KeyHelp]:
    """The least needed come first, since those are left out of a narrow window."""
    if enter := _prominent(model, *ENTER_ACTIONS):
        first = [under_chips(), ("Enter", for_the_key_bar(enter.label))]
    elif model.view and not (model.me and model.me.bot_plays):
        first = _aiming_keys(entry, model.view)
    else:
        first = [under_chips()]
    if not entry.field.text and (vote := _prominent(model, "vote")):
        first.append(("v", for_the_key_bar(vote.label)))
    if model.action("hint"):
        first.append(("!", tr_as("key bar", "hint")))
    if model.action("say"):
        first.append(("/", tr_as("key bar", "chat")))
    return [
        *first,
        ("?", tr_as("key bar", "help")),
        ("Esc", tr_as("key bar", "menu") if entry.idle else tr_as("key bar", "back")),
    ]


def _aiming_keys(entry: MoveEntry, view: View) -> list[KeyHelp]:
    picker, move = entry.picker, entry.picker.move(view)
    if entry.field.text:
        return [("Enter", tr_as("key bar", "play")), ("Tab", tr_as("key bar", "complete"))]
    if picker.cursor is not None:
        moving = [
            under_chips(),
            ("←↑↓→", tr_as("key bar", "move")),
            ("Tab", tr_as("key bar", "next move")),
        ]
        if picker.jack_move(view):
            return [*moving, ("j", tr_as("key bar", "use jack"))]
        return [*moving, ("Enter", tr_as("key bar", "play"))] if move else moving
    if move:
        return [
            ("←→", tr_as("key bar", "card")),
            (
                "Enter",
                tr_as("key bar", "swap it") if move.kind == "dead" else tr_as("key bar", "pass"),
            ),
        ]
    return [
        ("←→↑↓", tr_as("key bar", "aim")),
        ("Tab", tr_as("key bar", "next move")),
        under_chips(),
    ]


def _about_the_aim(model: Model, hand: Hand, view: View, entry: MoveEntry) -> str:
    picker = entry.picker
    if move := picker.move(view):
        legal = next(each for each in hand.legal if each.move == str(move))
        if not model.action("move"):
            return tr("For when your turn comes: {move}.", move=legal.label)
        kind = "wild" if legal.kind == "place" and legal.jack else legal.kind
        words = _PRESS_ENTER[kind](card=label(legal.card), space=legal.space)
        return words if entry.field.text else " ".join((words, tr("Or click it.")))
    if objection := entry.objection(view):
        return objection
    if picker.cursor is not None:
        text, jack = describe_space(picker.cursor, view), picker.jack_move(view)
        return (
            " ".join((text, tr("Press j to use your {card}.", card=label(jack.card))))
            if jack
            else text
        )
    if picker.index is not None and picker.card(view):
        text = hand.cards[picker.index].text
        return (
            " ".join((text, tr("Click a space, or press ↑ to aim.")))
            if picker.spaces(view)
            else text
        )
    return ""


def _key_for_guidance(model: Model) -> str:
    if _prominent(model, "vote"):
        return tr("Press v to vote.")
    if _prominent(model, "unvote"):
        return tr("The menu can take your vote back.")
    if model.guidance.tone != "plain":
        return ""
    legal = model.hand.legal if model.hand and model.action("move") else ()
    if any(move.kind in ("dead", "pass") for move in legal):
        return tr("Choose with ←→, then press Enter.")
    if plain := next((move for move in legal if not move.jack), None):
        return tr("Click it, press Tab, or type {move}.", move=plain.move.lower())
    return tr("Choose it with ←→ or the mouse.") if legal else ""


def _prominent(model: Model, *names: str) -> Action | None:
    actions = filter(None, map(model.action, names))
    return next((action for action in actions if action.place == "main"), None)
