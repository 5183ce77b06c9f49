"""The Esc menu. It lists every action, so that none needs a key of its own or a Latin keyboard."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from p2p_sequence.console.screen.controls import Controls
from p2p_sequence.console.screen.help import read_help, read_history, read_sheet
from p2p_sequence.console.screen.invitation import invite_a_friend
from p2p_sequence.console.screen.toolkit.dialogs import ChoiceBox
from p2p_sequence.console.screen.toolkit.widgets import Choice
from p2p_sequence.language import languages, tr
from p2p_sequence.language.formats import name_of
from p2p_sequence.presenter.actions import Action
from p2p_sequence.presenter.model import Model, Prompt
from p2p_sequence.presenter.wording.headings import LANGUAGE, USUAL_LANGUAGE

_ACTION_KEYS = {
    "bots": "b",
    "shuffle_teams": "s",
    "rematch": "r",
    "replay": "w",
    "hint": "!",
    "cover": "c",
    "phones": "+",
    "internet": "i",
    "undo": "u",
    "nudge": "n",
    "vote": "v",
    "unvote": "v",
    "play_for_me": "p",
    "take_back": "p",
    "leave": "l",
    "resign": "r",
}
_SHEET_KEYS = {"discards": "d", "table": "t"}
_LAST = ("leave", "resign")


def open_menu(controls: Controls) -> None:
    """Somebody who waits for an answer comes first."""
    if controls.model.prompts:
        _open_prompt(controls, controls.model.prompts[0])
    else:
        _open_main(controls)


def open_seat(controls: Controls, seat: int) -> None:
    def choices() -> list[Choice]:
        return [
            Choice(tr("Back")),
            *(choice_for(controls, a) for a in at_seat(controls.model, seat)),
        ]

    if table := controls.model.table:
        _open(
            controls, tr("Seat {number}", number=seat + 1), choices, table.seats[seat].description
        )


def at_seat(model: Model, seat: int) -> list[Action]:
    return [action for action in model.actions if action.place == "seat" and action.seat == seat]


def choice_for(controls: Controls, action: Action, key: str = "") -> Choice:
    # The screen shows the answer to these only if it knows that it asked.
    awaited: dict[str, Callable[[], None]] = {
        "phones": controls.invite_phones,
        "hint": controls.ask_hint,
        "internet": partial(invite_a_friend, controls),
    }
    start = awaited.get(action.name) or partial(controls.start, action)
    # What is said of an action that takes text is the question, which is put when it starts.
    detail = action.value if action.takes == "text" else action.consequence
    return Choice(action.label, start, detail, key)


def _open(
    controls: Controls, title: str, choices: Callable[[], Sequence[Choice]], text: str = ""
) -> None:
    controls.shell.open(ChoiceBox(controls.shell, title, text, choices))


def _open_main(controls: Controls) -> None:
    _open(controls, tr("Menu"), lambda: list(_main_choices(controls)))


def _main_choices(controls: Controls) -> Iterator[Choice]:
    model = controls.model
    actions = [
        choice_for(controls, action, _key(action, model))
        for action in sorted(model.actions, key=lambda action: action.name in _LAST)
        if action.place in ("main", "menu") and action.name != "say"
    ]
    going = sum(action.name in _LAST for action in model.actions)
    yield Choice(tr("Back to the game") if model.stage == "game" else tr("Back"))
    yield from actions[: len(actions) - going]
    if model.invitation and not model.action("phones"):
        yield Choice(tr("The QR code for phones"), controls.invite_phones, key="+")
    if any(action.place == "seat" for action in model.actions):
        yield Choice(
            tr("Seats…"), partial(_open_seats, controls), tr("What you can do about each seat.")
        )
    yield Choice(tr("Rules and keys"), partial(read_help, controls), key="?")
    for sheet in model.sheets:
        if sheet.name == "invitation":
            yield Choice(sheet.title, partial(invite_a_friend, controls), key="i")
        elif sheet.name != "rules":
            key = _SHEET_KEYS.get(sheet.name, "")
            yield Choice(sheet.title, partial(read_sheet, controls, sheet.name), key=key)
    if model.board:
        yield Choice(tr("Chat and moves so far"), partial(read_history, controls), key="m")
    yield language_choice(controls)
    yield from actions[len(actions) - going :]


def language_choice(controls: Controls) -> Choice:
    """Its key and its list are the same in every language, for one who cannot read this one."""

    def choices() -> list[Choice]:
        names = {**{tag: name_of(tag) for tag in languages()}, "": USUAL_LANGUAGE()}
        return [Choice(name, partial(controls.choose_language, tag)) for tag, name in names.items()]

    return Choice(LANGUAGE(), partial(_open, controls, LANGUAGE(), choices), key="g")


def _key(action: Action, model: Model) -> str:
    """Where people at one keyboard would share a letter, each has their seat's number instead."""
    key = _ACTION_KEYS.get(action.name, "")
    listed = (each for each in model.actions if each.place in ("main", "menu"))
    if key and sum(_ACTION_KEYS.get(each.name) == key for each in listed) > 1:
        return str(action.seat + 1) if action.seat is not None and action.seat < 9 else ""
    return key


def _open_seats(controls: Controls) -> None:
    def choices() -> Iterator[Choice]:
        model = controls.model
        yield Choice(tr("Back"))
        for seat in model.table.seats if model.table else ():
            if at_seat(model, seat.number):
                opener = partial(open_seat, controls, seat.number)
                yield Choice(seat.description, opener, identity=seat.number)

    _open(controls, tr("Seats"), lambda: list(choices()))


def _open_prompt(controls: Controls, prompt: Prompt) -> None:
    choices = [
        choice_for(controls, action)
        for action in controls.model.actions
        if action.place == "prompt" and action.subject == prompt.subject
    ]
    later = Choice(tr("Decide later, and open the menu"), partial(_open_main, controls))
    _open(controls, tr("Somebody asks"), lambda: [later, *choices], prompt.text)
