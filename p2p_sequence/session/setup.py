"""Checking the table that a host asks for, and remembering it for next time."""

from contextlib import suppress

import msgspec

from p2p_sequence.errors import Failure
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.causes import BadClock
from p2p_sequence.session.options import Setup
from p2p_sequence.storage.store import Store
from p2p_sequence.table.log.charter import SHORTEST_CLOCK
from p2p_sequence.wire.fields import NUMBER


def check_setup(setup: Setup) -> Setup:
    if setup.clock is not None and not SHORTEST_CLOCK <= setup.clock <= NUMBER.most:
        raise BadClock(SHORTEST_CLOCK, NUMBER.most)
    return setup


def remember_setup(store: Store, setup: Setup) -> None:
    store.remember_setup(msgspec.to_builtins(setup))


def recall_setup(store: Store) -> Setup | None:
    saved = store.last_setup()
    with suppress(Failure, KeyError, TypeError):
        return check_setup(Setup(**{**saved, "settings": Settings(**saved["settings"])}))
    return None
