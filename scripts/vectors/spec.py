"""The data files of the specification, made from the code."""

from p2p_sequence.rules.board import LAYOUT, SIZE
from p2p_sequence.rules.cards import DECK
from p2p_sequence.rules.settings import MAX_PLAYERS, BadSettings, Settings
from p2p_sequence.table.log.words import WORDS
from p2p_sequence.wire import bodies, link, record, signed
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.fields import PROTOCOL_VERSION
from p2p_sequence.wire.text import FORBIDDEN


def message_types():
    """Every message but the journal's, which never leave this computer."""
    modules = [module.__name__ for module in (signed, bodies, record, link)]
    return [
        kind for name in modules for kind in Message.__subclasses__() if kind.__module__ == name
    ]


def schema():
    return {
        "version": PROTOCOL_VERSION,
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
