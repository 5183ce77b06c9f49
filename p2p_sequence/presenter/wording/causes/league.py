"""Why a file is left out of a league table."""

from p2p_sequence.language import Phrase, tr
from p2p_sequence.league.causes import NotCounted, NotFound
from p2p_sequence.presenter.wording.causes import Explanation, wording_of

_ASK = Phrase("Ask its other players for their copies.")
_NOT_COUNTED = {
    "unfinished": (Phrase("The game is unfinished in this record."), _ASK),
    "one computer": (
        Phrase("One computer held every seat of this game, so its record proves nothing."),
        Phrase("Only `standings` with no path counts such a game."),
    ),
    "early": (
        Phrase("It is an early part of a game that another record completes."),
        Phrase("Nothing is lost."),
    ),
    "outranked": (
        Phrase("Another record of this game outranks it, and counts instead."),
        Phrase("Keep both."),
    ),
    "contested": (
        Phrase("The records of this game end differently, and none outranks the others."),
        _ASK,
    ),
    "disputed": (Phrase("The game ended in a dispute over who had left."), _ASK),
    "cheat": (
        Phrase("The game was stopped because a player cheated."),
        Phrase("`verify` shows the proof."),
    ),
    "link": (
        Phrase("It is a link to a folder, and those are not followed."),
        Phrase("Name it to count it."),
    ),
    "special file": (
        Phrase("It is a pipe or a device, and those are not read."),
        Phrase("Save the record in an ordinary file."),
    ),
}


@wording_of.register
def _not_counted(failure: NotCounted) -> Explanation:
    return Explanation.of(*_NOT_COUNTED[failure.why])


@wording_of.register
def _not_found(failure: NotFound) -> Explanation:
    return Explanation(tr("There is no such file or folder."), tr("Check its name."))
