"""Why a bot would make a move, in a few words that follow the move itself."""

from typing import TYPE_CHECKING

from p2p_sequence.rules.board import COLUMNS, NAMES, SIZE, Space

if TYPE_CHECKING:
    from p2p_sequence.bots.reasons import Purpose, Reason

_PURPOSES: dict["Purpose", str] = {
    "exchange": "swaps a dead card for a new one",
    "no move": "no card can be played",
    "win": "wins the game",
    "score": "completes a sequence",
    "fill": "fills the board while you lead",
    "double threat": "threatens a sequence in two places",
    "block": "blocks their {chips} {where}",
    "spare": "uses up a card that you can spare",
    "hold the rest": "you hold the rest of a sequence {where}",
    "extend": "makes {chips} {where}",
    "start": "starts a line {where}",
    "start with cards": "starts a line {where} that suits your hand",
    "break": "breaks their {chips} {where}",
    "reopen": "reopens your {chips} {where}",
    "free": "frees {where}",
}
_NUMBERS = ("none", "one", "two", "three", "four", "five")


def describe_reason(reason: "Reason") -> str:
    """Such as "blocks their four on row 6"."""
    where = _where(reason.spaces[0], reason.spaces[-1]) if reason.spaces else ""
    return _PURPOSES[reason.purpose].format(chips=_NUMBERS[reason.chips], where=where)


def _where(first: Space, last: Space) -> str:
    if first == last:
        return NAMES[first]
    if first // SIZE == last // SIZE:
        return f"on row {first // SIZE + 1}"
    if first % SIZE == last % SIZE:
        return f"in column {COLUMNS[first % SIZE]}"
    return f"on the diagonal {NAMES[first]}-{NAMES[last]}"
