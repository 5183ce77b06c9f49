"""What `help` prints: the commands of every game, then whatever else can be done just now."""

from p2p_sequence.console.plain import typed_actions
from p2p_sequence.language import Phrase, tr
from p2p_sequence.presenter import readout
from p2p_sequence.presenter.actions import Action
from p2p_sequence.presenter.model import Model
from p2p_sequence.presenter.wording.typed_words import word_for, words_to_type

_HOW_TO_MOVE = Phrase("To move, type a card and a space (7H d6), or only the space, or {dead} 7H.")
_LETTERS = Phrase(
    "S is spades, H hearts, D diamonds and C clubs. So 7H d6 and seven of hearts d6 are one move."
)
_WITH_HINTS = Phrase(
    "{hand}: your cards. {options}: what each can do. {hint}: a good move, and why."
)
_WITHOUT_HINTS = Phrase("{hand}: your cards. {options}: what each can do.")
_IN_A_GAME = (
    *readout.BOARD_HELP,
    Phrase(
        "{last}: the latest moves. {history}: all so far. {who}: the seats, and whose turn it is."
    ),
    Phrase("{rules}: the rules at this table. {say} TEXT: chat to everyone."),
    Phrase("{vote}, {unvote}: go on without a missing player, or take that back."),
    Phrase("{quit}: save the game and leave. {resign}: give up your seat for good."),
    Phrase("{rematch}: once the game is over, play again."),
)
_IN_THE_LOBBY = (
    Phrase("{who}: the seats, and the address to join. {rules}: the rules at this table."),
    Phrase("{team}: change team, or ask to swap. {say} TEXT: chat to everyone."),
    Phrase("As the host, {bots}: fill the empty seats. {swap} 2 3: exchange two seats."),
    Phrase("As the host, {remove} 2: send away whoever is in that seat."),
    Phrase("{quit}: leave the table."),
)
_INVITATION = Phrase("{invitation}: what to send to a friend far away.")
_LANGUAGE = Phrase("{language}: play in another language.")
_TOLD_ABOVE = frozenset(
    {
        "move",
        "hint",
        "say",
        "vote",
        "unvote",
        "leave",
        "resign",
        "rematch",
        "bots",
        "swap",
        "remove",
    }
)


def help_lines(model: Model, hints: bool) -> list[str]:
    if model.stage == "setup":
        return action_lines(model.actions)
    hand = _WITH_HINTS if hints else _WITHOUT_HINTS
    usual = _IN_THE_LOBBY if model.stage == "lobby" else (_HOW_TO_MOVE, _LETTERS, hand, *_IN_A_GAME)
    # With several people at the keyboard, each has a `team` of their own to list.
    alone = sum(action.name == "team" for action in model.actions) == 1
    told = _TOLD_ABOVE | {"team"} if alone else _TOLD_ABOVE
    far = [_INVITATION] if model.sheet("invitation") else []
    lines = (each(**words_to_type()) for each in (*usual, *far, _LANGUAGE))
    return [*lines, *action_lines(model.actions, but=told)]


def first_advice(model: Model, hints: bool) -> str:
    """What is said unasked when a game begins."""
    if model.me is None:
        return tr("Type {board}, {score}, {who} or {help} at any time.", **words_to_type())
    if hints:
        advice = Phrase(
            "Move by typing a card and a space. Type {board}, {hint}, {rules} or {help} at any "
            "time."
        )
    else:
        advice = Phrase(
            "Move by typing a card and a space. Type {board}, {rules} or {help} at any time."
        )
    return " ".join((advice(**words_to_type()), _LETTERS()))


def action_lines(actions: tuple[Action, ...], but: frozenset[str] = frozenset()) -> list[str]:
    return [_line(action, actions) for action in actions if action.name not in but]


def present(action: Action) -> str:
    """The label of the option that is chosen now."""
    return next(
        (each.label for each in action.options if each.value == action.value), word_for("none")
    )


def _line(action: Action, among: tuple[Action, ...]) -> str:
    if action.takes == "choice":
        choices = tr("The choices are {choices}.", choices=typed_actions.choices(action))
        about = f"{action.label}: {present(action)}. {choices}"
    elif action.takes == "nothing" and action.consequence:
        about = f"{action.label} ({action.consequence.rstrip('.')})."
    else:
        about = f"{action.label}."
    return f"{typed_actions.usage(action, among)}: {about}"
