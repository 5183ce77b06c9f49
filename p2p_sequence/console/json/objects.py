"""What `--json` prints. Programs depend on these names: add to them, and change none."""

import json
from collections.abc import Mapping

from p2p_sequence.console.json.turn_event import turn_event
from p2p_sequence.presenter.news import News

_EVENTS = (
    *("listening", "seated", "web", "start", "move", "waiting"),
    *("resigned", "left", "replaced", "chat", "end"),
)
"""The kinds of news that are events. The presenter gives the fields of each."""


def emit(fields: Mapping[str, object]) -> None:
    """The line is ASCII, so it reads the same in every locale."""
    print(json.dumps(fields), flush=True)


def event_of(item: News) -> Mapping[str, object] | None:
    """None for news that only a person needs."""
    if item.kind == "turn" and item.view:
        return turn_event(item.view)
    if item.kind == "warning":
        return {"event": "warning", "message": item.text}
    return {"event": item.kind, **item.facts} if item.kind in _EVENTS else None
