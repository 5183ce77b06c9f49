import json
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2p_sequence.bots.levels import advise, choose
from p2p_sequence.console.json.turn_event import read_turn, turn_event
from p2p_sequence.rules.settings import Settings
from tests.bots.positions import build, played, ticks

EVENT = turn_event(build("7H JS JD", "b1 c1 d1 e1", "e5"))


def test_every_view_of_a_game_survives_json():
    for table in islice(played(Settings.choose(3), 1), 0, None, 3):
        assert read_turn(json.loads(json.dumps(turn_event(table.view)))) == table.view


def test_the_added_fields_are_optional():
    view = read_turn({k: v for k, v in EVENT.items() if k not in ("scorers", "absent")})
    assert choose(view, "hard", 1, ticks(10)) in view.legal


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("seat", 2),
        ("seat", True),
        ("players", 5),
        ("hand", "7H"),
        ("hand", ["7X"]),
        ("board", ["." * 10] * 10),
        ("board", EVENT["board"][:9]),
        ("locked", ["j5"]),
        ("scores", [0]),
        ("scorers", [2]),
        ("absent", [0]),
        ("discards", None),
        ("legal", []),
        ("legal", ["7H e5"]),
        ("legal", ["resign"]),
    ],
)
def test_a_bad_field_is_named(field, value):
    with pytest.raises(ValueError, match=f'"{field}"'):
        read_turn(EVENT | {field: value})


_ITEMS = st.integers(-1, 5) | st.sampled_from(["7H", "JS", "JD", "b1", "JS e5", "pass 7H", "house"])


def test_whatever_is_read_can_be_played():
    read = []

    @settings(max_examples=150)
    @given(st.sampled_from(sorted(EVENT)), st.none() | _ITEMS | st.lists(_ITEMS, max_size=6))
    def change(field, value):
        try:
            view = read_turn(EVENT | {field: value})
        except ValueError:
            return
        read.append(view)
        assert advise(view, 1, ticks(10))[0] in view.legal

    change()
    assert any(view != read_turn(EVENT) for view in read), "no change gave another position"
