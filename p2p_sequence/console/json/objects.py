"""What `--json` prints. Programs depend on these names: add to them, and change none."""

import json
from collections.abc import Mapping

from p2p_sequence.console.json.turn_event import turn_event
from p2p_sequence.presenter.news import News

_FIELDS = {
    "listening": "port code",
    "seated": "seat",
    "web": "join board mine",
    "start": "table seat names players teams rules target dealer hand runners "
    "protocol computers seats hands clock",
    "move": "n seat move",
    "waiting": "seats",
    "resigned": "seats",
    "left": "seats",
    "replaced": "seats computers",
    "chat": "seat text name",
    "warning": "message",
    "end": "winner reason scores cheater claimed_by record",
}
"""The kinds of news that are events, and the facts of each that are its fields."""


def emit(fields: Mapping[str, object]) -> None:
    """The line is ASCII, so it reads the same in every locale."""
    print(json.dumps(fields), flush=True)


def event_of(item: News) -> Mapping[str, object] | None:
    """None for news that only a person needs."""
    if item.kind == "turn" and item.view:
        return turn_event(item.view)
    if item.kind not in _FIELDS:
        return None
    names = [name for name in _FIELDS[item.kind].split() if name in item.facts]
    return {"event": item.kind, **{name: item.facts[name] for name in names}}
