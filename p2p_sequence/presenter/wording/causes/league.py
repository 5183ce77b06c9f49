"""Why a file is left out of a league table."""

from p2p_sequence.league.causes import NotCounted, NotFound
from p2p_sequence.presenter.wording.causes import Explanation, wording_of

_ASK = "Ask its other players for their copies."
_NOT_COUNTED = {
    "unfinished": ("The game is unfinished in this record.", _ASK),
    "one computer": (
        "One computer held every seat of this game, so its record proves nothing.",
        "Only `standings` with no path counts such a game.",
    ),
    "early": ("It is an early part of a game that another record completes.", "Nothing is lost."),
    "outranked": ("Another record of this game outranks it, and counts instead.", "Keep both."),
    "contested": ("The records of this game end differently, and none outranks the others.", _ASK),
    "disputed": ("The game ended in a dispute over who had left.", _ASK),
    "cheat": ("The game was stopped because a player cheated.", "`verify` shows the proof."),
    "link": ("It is a link to a folder, and those are not followed.", "Name it to count it."),
}


@wording_of.register
def _not_counted(failure: NotCounted) -> Explanation:
    return Explanation(*_NOT_COUNTED[failure.why])


@wording_of.register
def _not_found(failure: NotFound) -> Explanation:
    return Explanation("There is no such file or folder.", "Check its name.")
