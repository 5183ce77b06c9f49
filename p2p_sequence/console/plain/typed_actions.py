"""How an action is spelled on a line: its name, which one if there are several, and its value.

So `play_for_me` is `play for me`, and the `remove` beside the second seat is `remove 2`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from p2p_sequence.language import Phrase, tr
from p2p_sequence.language.formats import listed
from p2p_sequence.presenter.actions import NAMES, Action, Refused
from p2p_sequence.presenter.parser import looks_like_move
from p2p_sequence.presenter.readout import BOARD_COMMANDS
from p2p_sequence.presenter.wording.typed_words import command_named, folded, word_for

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

_KNOWN = NAMES | QUIT | ON_MY_TURN | READ_OUT | {"help", "language", *SHEETS}
_SHORT_FOR = {"?": "help", "r": "rematch"}
_ALONE = QUIT | {"team", "bots", "vote", "unvote", "rematch", "internet"}
"""These act at once, so they must not be the first word of a remark or of a move."""
_VALUES = {"text": Phrase("TEXT"), "choice": Phrase("CHOICE"), "number": Phrase("NUMBER")}
_LONGEST_NAME = 4


class TypedCommand(NamedTuple):
    name: str
    """Empty if the line is neither a command nor a move."""
    rest: str
    """As it was typed."""


def read_command(line: str) -> TypedCommand:
    for length in range(_LONGEST_NAME, 0, -1):
        words = line.split(maxsplit=length)
        name = command_named(" ".join(words[:length]).removeprefix("/"))
        name, rest = _SHORT_FOR.get(name, name), "".join(words[length:]).strip()
        if name in _KNOWN and (name not in _ALONE or _is_no_remark(name, rest)):
            return TypedCommand(name, rest)
    return TypedCommand("move" if looks_like_move(line) else "", line.strip())


def _is_no_remark(name: str, rest: str) -> bool:
    return not rest or (name not in QUIT and (is_yes(rest) or rest.isdecimal()))


def is_yes(typed: str) -> bool:
    return command_named(typed) == "yes"


def is_quit(typed: str) -> bool:
    return command_named(typed) in QUIT


def spelled(action: Action, among: Sequence[Action]) -> str:
    """The command for this action, up to its value."""
    name = word_for(action.name).replace("_", " ")
    handle = word_for(action.subject) if action.place == "form" else _handle(action)
    return f"{name} {handle}" if _needs_a_handle(action, among) else name


def usage(action: Action, among: Sequence[Action]) -> str:
    return f"{spelled(action, among)} {_VALUES.get(action.takes, '')}".rstrip()


def pick(named: Sequence[Action], rest: str) -> tuple[Action, str]:
    """Which of these actions of one name is meant, and the rest of the line after that."""
    if named[0].place == "form":
        rest = _with_the_fields_name(named, rest)
    for action in sorted(named, key=lambda each: -len(_handle(each))):
        handle = _handle(action).casefold().split()
        words = rest.split(maxsplit=len(handle))
        # A line of chat or a name may itself begin with a seat's number.
        expected = action.takes != "text" or _needs_a_handle(action, named)
        if handle and expected and [word.casefold() for word in words[: len(handle)]] == handle:
            return action, "".join(words[len(handle) :])
    if not _needs_a_handle(named[0], named):
        return named[0], rest
    raise Refused(
        tr(
            "Say which: {choices}.",
            choices=listed([f"`{usage(each, named)}`" for each in named], "or"),
        )
    )


def _with_the_fields_name(fields: Sequence[Action], rest: str) -> str:
    for length in range(_LONGEST_NAME, 0, -1):
        words = rest.split(maxsplit=length)
        if (name := command_named(" ".join(words[:length]))) in (it.subject for it in fields):
            return " ".join((name, *words[length:]))
    return rest


def chosen(action: Action, typed: str) -> str:
    """The value of the option that was typed, by its value or by its label."""
    for option in action.options:
        if command_named(typed) == option.value or folded(typed) in map(
            folded, (option.value, option.label)
        ):
            return option.value
    raise Refused(tr("The choices are {choices}.", choices=choices(action)))


def choices(action: Action) -> str:
    return listed([word_for(option.value) or option.label for option in action.options], "or")


def _handle(action: Action) -> str:
    """People count seats from 1."""
    return action.subject if action.seat is None else str(action.seat + 1)


def _needs_a_handle(action: Action, among: Sequence[Action]) -> bool:
    several = sum(each.name == action.name for each in among) > 1
    return several or action.place in ("seat", "form")
