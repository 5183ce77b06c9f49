"""How an action is spelled on a line: its name, which one if there are several, and its value.

So `play_for_me` is `play for me`, and the `remove` beside the second seat is `remove 2`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from p2p_sequence.presenter.actions import NAMES, Action, Refused
from p2p_sequence.presenter.parser import looks_like_move
from p2p_sequence.presenter.readout import BOARD_COMMANDS
from p2p_sequence.presenter.wording.phrases import listed

QUIT = frozenset({"quit", "exit", "q", "leave"})
ON_MY_TURN = frozenset({"move", "options", "hint"})
READ_OUT = BOARD_COMMANDS | {"hand", "last"}
SHEETS = {
    "who": "table",
    "rules": "rules",
    "result": "result",
    "history": "history",
    "invitation": "invitation",
}

_KNOWN = NAMES | QUIT | ON_MY_TURN | READ_OUT | {"help", *SHEETS}
_SHORT_FOR = {"?": "help", "r": "rematch"}
_ALONE = QUIT | {"team", "bots", "vote", "unvote", "rematch", "internet"}
"""These act at once, so they must not be the first word of a remark or of a move."""
_LONGEST_NAME = 3


class TypedCommand(NamedTuple):
    name: str
    """Empty if the line is neither a command nor a move."""
    rest: str
    """As it was typed."""


def read_command(line: str) -> TypedCommand:
    for length in range(_LONGEST_NAME, 0, -1):
        words = line.split(maxsplit=length)
        name = "_".join(words[:length]).lower().removeprefix("/").replace("-", "_")
        name, rest = _SHORT_FOR.get(name, name), "".join(words[length:]).strip()
        if name in _KNOWN and (name not in _ALONE or _is_no_remark(name, rest)):
            return TypedCommand(name, rest)
    return TypedCommand("move" if looks_like_move(line) else "", line.strip())


def _is_no_remark(name: str, rest: str) -> bool:
    return not rest or (name not in QUIT and (rest.lower() == "yes" or rest.isdecimal()))


def spelled(action: Action, among: Sequence[Action]) -> str:
    """The command for this action, up to its value."""
    name = action.name.replace("_", " ")
    return f"{name} {_handle(action)}" if _needs_a_handle(action, among) else name


def usage(action: Action, among: Sequence[Action]) -> str:
    value = {"text": " TEXT", "choice": " CHOICE", "number": " NUMBER"}.get(action.takes, "")
    return spelled(action, among) + value


def pick(named: Sequence[Action], rest: str) -> tuple[Action, str]:
    """Which of these actions of one name is meant, and the rest of the line after that."""
    for action in sorted(named, key=lambda each: -len(_handle(each))):
        handle = _handle(action).casefold().split()
        words = rest.split(maxsplit=len(handle))
        # A line of chat or a name may itself begin with a seat's number.
        expected = action.takes != "text" or _needs_a_handle(action, named)
        if handle and expected and [word.casefold() for word in words[: len(handle)]] == handle:
            return action, "".join(words[len(handle) :])
    if not _needs_a_handle(named[0], named):
        return named[0], rest
    raise Refused(f"Say which: {listed([f'`{usage(each, named)}`' for each in named], 'or')}.")


def chosen(action: Action, typed: str) -> str:
    """The value of the option that was typed, by its value or by its label."""
    for option in action.options:
        if typed.casefold() in (option.value.casefold(), option.label.casefold()):
            return option.value
    raise Refused(f"The choices are {choices(action)}.")


def choices(action: Action) -> str:
    return listed([option.value or option.label for option in action.options], "or")


def _handle(action: Action) -> str:
    """People count seats from 1."""
    return action.subject if action.seat is None else str(action.seat + 1)


def _needs_a_handle(action: Action, among: Sequence[Action]) -> bool:
    several = sum(each.name == action.name for each in among) > 1
    return several or action.place in ("seat", "form")
