"""What makes a version 1 charter usable."""

import pytest
from msgspec.structs import replace

from p2p_sequence.rules.settings import Settings
from p2p_sequence.table.causes import BadCharter
from p2p_sequence.table.log.charter import lineup_of
from p2p_sequence.table.log.words import WORDS
from tests.table.seating import charter_for

SETTINGS = Settings.choose(4)
CHARTER = charter_for(SETTINGS)
HOST, GUEST, THIRD, FOURTH = CHARTER.seats
WEAK_KEY = (1).to_bytes(32, "little")


def with_last(**changes):
    return replace(CHARTER, seats=(HOST, GUEST, THIRD, replace(FOURTH, **changes)))


@pytest.mark.parametrize(
    ("charter", "reason"),
    [
        (replace(CHARTER, version=2), "another version"),
        (replace(CHARTER, board=bytes(32)), "another board"),
        (replace(CHARTER, terms=replace(CHARTER.terms, teams=3)), "no such table"),
        (replace(CHARTER, seats=CHARTER.seats[:3]), "number of seats"),
        (with_last(key=WEAK_KEY), "unsound key"),
        (with_last(key=HOST.key), "one key"),
        (with_last(name=HOST.name), "one name"),
        (with_last(runner=3), "run by nobody"),
        (with_last(runner=9), "run by nobody"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_charter(charter, reason):
    with pytest.raises(BadCharter, match=reason):
        lineup_of(charter)


def test_a_usable_charter_gives_its_settings():
    assert lineup_of(CHARTER).settings == SETTINGS
    assert len(set(WORDS)) == 256
