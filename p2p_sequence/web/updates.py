"""A change in a viewer's model as a line whose length says nothing about the viewer's hand.

The first update has every field of the model, and each later one only what changed. Of an object
that is its changed fields, and a list of objects gives the old index of each that it had before. So
a page that connects late, or again, needs no history, and a slow one simply skips to the present.

Both the size of a field and whether it changed can give a hand away: a jack has a hundred legal
moves, and another player's chip changes my legal moves only if I hold its card. So an update is
padded to the length that it would have with no hand in the model, plus room for the largest hand.
"""

from collections.abc import Iterable
from itertools import groupby

from msgspec import Struct
from msgspec.structs import asdict, replace

from p2p_sequence.presenter.model import SENT_FIELDS, Hand, Legal, Line, Model, to_json
from p2p_sequence.web.channel import padded

HAND_ROOM = 6144
"""For all that `_without_the_hand` takes out, and for a board that is sent only on its account."""
ANY_SPACE = "@"


def update(sent: Model | None, model: Model) -> bytes:
    """The line that turns `sent` into `model`, or nothing if a page would see no difference."""
    if not (changed := _changes(sent, model)):
        return b""
    if not (model.hand or (sent and sent.hand)):
        return padded({"model": changed})
    if model.hand and "hand" in changed:
        changed["hand"] = _shortened(model.hand)
    public = _changes(sent and _without_the_hand(sent), _without_the_hand(model))
    return padded({"model": changed}, len(to_json(public).encode()) + HAND_ROOM)


def _changes(sent: Model | None, model: Model) -> dict[str, object]:
    if sent is None:
        return {name: getattr(model, name) for name in SENT_FIELDS}
    return _changed_fields(sent, model, SENT_FIELDS)


def _changed_fields(old: Struct, new: Struct, names: Iterable[str]) -> dict[str, object]:
    pairs = ((name, getattr(old, name), getattr(new, name)) for name in names)
    return {name: _patch(was, value) for name, was, value in pairs if was != value}


def _patch(old: object, new: object) -> object:
    if isinstance(old, Struct) and isinstance(new, Struct):
        return _changed_fields(old, new, new.__struct_fields__)
    if isinstance(old, tuple) and isinstance(new, tuple) and old and isinstance(old[0], Struct):
        return [old.index(item) if item in old else item for item in new]
    return new


def _without_the_hand(model: Model) -> Model:
    """Every field that is worked out from the viewer's cards must be blanked here."""
    board = model.board and replace(model.board, playable=())
    return replace(model, hand=None, hint=None, guidance=Line(), board=board)


def _shortened(hand: Hand) -> dict[str, object]:
    """Moves that differ only in their space are sent as one, with the list of those spaces.

    Written out in full, two jacks' moves would make every update four times as long.
    """
    legal = [
        {**asdict(pattern), "spaces": [move.space for move in moves]}
        for pattern, moves in groupby(hand.legal, _on_any_space)
    ]
    return {**asdict(hand), "legal": legal}


def _on_any_space(legal: Legal) -> Legal:
    if legal.space is None:
        return legal
    move, label = (text.replace(legal.space, ANY_SPACE) for text in (legal.move, legal.label))
    return replace(legal, move=move, label=label, space=None)
