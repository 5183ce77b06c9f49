"""The data files of the specification, made from the code."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from p2p_sequence import wire
from p2p_sequence.rules.board import LAYOUT, SIZE
from p2p_sequence.rules.cards import DECK
from p2p_sequence.rules.settings import MAX_PLAYERS, BadSettings, Settings
from p2p_sequence.table.log.words import WORDS
from p2p_sequence.wire import rows
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.fields import PROTOCOL_VERSION
from p2p_sequence.wire.text import FORBIDDEN

VERSION_1_TAGS = (
    *("terms", "seat", "charter", "entry", "drop", "resign", "stance", "presence", "chat"),
    *("signed", "agree", "commit", "reveal", "shuffle", "prove", "draw", "position", "move"),
    *("recast", "blind", "tag", "close", "show", "step", "end", "offer", "going", "pake"),
    *("confirm", "refuse", "ping", "whereabouts", "attend", "want"),
)
"""Those that are older than version 2, in the order of their vectors."""


@cache
def message_types():
    """Version 1's and then the rest. Of the journal's rows, only one ever leaves this computer."""
    for module in iter_modules(wire.__path__):
        import_module(f"{wire.__name__}.{module.name}")
    kinds = {
        kind.tag: kind
        for kind in Message.__subclasses__()
        if kind.__module__.startswith(wire.__name__)
        and (kind.__module__ != rows.__name__ or kind is rows.Rewound)
    }
    return [kinds[tag] for tag in (*VERSION_1_TAGS, *sorted(kinds.keys() - VERSION_1_TAGS))]


def added_types():
    return message_types()[len(VERSION_1_TAGS) :]


def schema():
    return {
        "version": PROTOCOL_VERSION,
        "added_in_version_2": [kind.tag for kind in added_types()],
        "forbidden_text": FORBIDDEN,
        "messages": {
            kind.tag: [{"name": name, **shape.describe()} for name, shape in kind.shapes.items()]
            for kind in message_types()
        },
    }


def game():
    tables = []
    for players in range(MAX_PLAYERS + 1):
        for teams in (2, 3):
            try:
                hand = Settings.choose(players, teams).hand_size
            except BadSettings:
                continue
            tables.append({"players": players, "teams": teams, "hand": hand})
    return {
        "board": [" ".join(LAYOUT[start : start + SIZE]) for start in range(0, len(LAYOUT), SIZE)],
        "deck": DECK,
        "tables": tables,
        "words": WORDS,
    }
