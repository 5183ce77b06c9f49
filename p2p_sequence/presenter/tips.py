"""Teaches a first game to somebody in a browser: the goal, and then each rule when it comes up."""

from collections import defaultdict
from collections.abc import Iterator

from p2p_sequence.presenter.wording import moves
from p2p_sequence.rules.board import SPACE_NAMED
from p2p_sequence.rules.cards import JACKS, ONE_EYED, TWO_EYED
from p2p_sequence.rules.view import View

_BESIDE_A_CORNER = frozenset(
    SPACE_NAMED[name]
    for names in (("b1", "a2", "b2"), ("i1", "j2", "i2"), ("a9", "b10", "b9"), ("j9", "i10", "i9"))
    for name in names
)


class Tips:
    """Each person gets each tip once, for the length of a turn."""

    def __init__(self) -> None:
        self._taught: dict[str, list[str]] = defaultdict(list)
        self._this_turn: dict[str, str | None] = {}

    def turn_came(self, person: str, view: View) -> None:
        taught = self._taught[person]
        # A dead card or a pass needs the line for itself, and is explained every time.
        is_usual = all(move.kind == "play" for move in view.legal)
        new = (topic for topic in _topics(view) if is_usual and topic not in taught)
        self._this_turn[person] = topic = next(new, None)
        taught += filter(None, [topic])

    def for_now(self, person: str, view: View, my_turn: bool) -> str:
        if not self._taught[person] and not my_turn:
            return moves.tip("goal", view)
        topic = self._this_turn.get(person) if my_turn else None
        return moves.tip(topic, view) if topic else ""


def _topics(view: View) -> Iterator[str]:
    yield "goal"
    for topic, jacks in (("wild", TWO_EYED), ("clear", ONE_EYED)):
        if any(move.card in jacks for move in view.legal):
            yield topic
    if any(move.space in _BESIDE_A_CORNER and move.card not in JACKS for move in view.legal):
        yield "corner"
