"""The line under the board and the key bar: the presenter's words, with the keys to press."""

from p2p_sequence.console.screen.cards import label
from p2p_sequence.console.screen.move_entry import MoveEntry
from p2p_sequence.console.screen.toolkit.theme import SHAPES
from p2p_sequence.console.screen.toolkit.widgets import KeyHelp
from p2p_sequence.presenter.actions import Action
from p2p_sequence.presenter.model import Hand, Line, Model
from p2p_sequence.presenter.wording.aiming import describe_space
from p2p_sequence.rules.view import View

UNDER_CHIPS = ("*", "under chips")
ENTER_ACTIONS = ("uncover", "take_back", "take_seat")
"""What Enter does when there is no move to make."""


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
    return Line(f"Get five {shape} in a line: across, down or diagonal. A corner ★ counts as one.")


def instead_of_a_move(model: Model) -> str:
    """For the line on which a move would be typed."""
    enter = _prominent(model, *ENTER_ACTIONS)
    return f"Press Enter to {_in_sentence(enter.label)}." if enter else ""


def keys(model: Model, entry: MoveEntry) -> list[KeyHelp]:
    """The least needed come first, since those are left out of a narrow window."""
    if enter := _prominent(model, *ENTER_ACTIONS):
        first = [UNDER_CHIPS, ("Enter", _in_sentence(enter.label))]
    elif model.view and not (model.me and model.me.bot_plays):
        first = _aiming_keys(entry, model.view)
    else:
        first = [UNDER_CHIPS]
    if not entry.field.text and (vote := _prominent(model, "vote")):
        first.append(("v", _in_sentence(vote.label)))
    if model.action("hint"):
        first.append(("!", "hint"))
    if model.action("say"):
        first.append(("/", "chat"))
    return [*first, ("?", "help"), ("Esc", "menu" if entry.idle else "back")]


def _aiming_keys(entry: MoveEntry, view: View) -> list[KeyHelp]:
    picker, move = entry.picker, entry.picker.move(view)
    if entry.field.text:
        return [("Enter", "play"), ("Tab", "complete")]
    if picker.cursor is not None:
        moving = [UNDER_CHIPS, ("←↑↓→", "move"), ("Tab", "next move")]
        if picker.jack_move(view):
            return [*moving, ("j", "use jack")]
        return [*moving, ("Enter", "play")] if move else moving
    if move:
        return [("←→", "card"), ("Enter", "swap it" if move.kind == "dead" else "pass")]
    return [("←→↑↓", "aim"), ("Tab", "next move"), UNDER_CHIPS]


def _about_the_aim(model: Model, hand: Hand, view: View, entry: MoveEntry) -> str:
    picker = entry.picker
    if move := picker.move(view):
        words = next(_in_sentence(legal.label) for legal in hand.legal if legal.move == str(move))
        if not model.action("move"):
            return f"When your turn comes, press Enter to {words}."
        if entry.field.text:
            return f"Press Enter to {words}."
        return f"Press Enter, or click it, to {words}."
    if objection := entry.objection(view):
        return objection
    if picker.cursor is not None:
        text, jack = describe_space(picker.cursor, view), picker.jack_move(view)
        return f"{text} Press j to use your {label(jack.card)}." if jack else text
    if picker.index is not None and picker.card(view):
        text = hand.cards[picker.index].text
        return f"{text} Click a space, or press ↑ to aim." if picker.spaces(view) else text
    return ""


def _key_for_guidance(model: Model) -> str:
    if _prominent(model, "vote"):
        return "Press v to vote."
    if _prominent(model, "unvote"):
        return "The menu can take your vote back."
    if model.guidance.tone != "plain":
        return ""
    legal = model.hand.legal if model.hand and model.action("move") else ()
    if any(move.kind in ("dead", "pass") for move in legal):
        return "Choose with ←→, then press Enter."
    if plain := next((move for move in legal if not move.jack), None):
        return f"Click it, press Tab, or type {plain.move.lower()}."
    return "Choose it with ←→ or the mouse." if legal else ""


def _prominent(model: Model, *names: str) -> Action | None:
    actions = filter(None, map(model.action, names))
    return next((action for action in actions if action.place == "main"), None)


def _in_sentence(button: str) -> str:
    return button[:1].lower() + button[1:]
