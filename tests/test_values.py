import pickle
from dataclasses import FrozenInstanceError, asdict, field, replace

import pytest

from p2p_sequence.values import Value


class Chip(Value):
    team: int
    space: str = "a1"
    marks: list = field(default_factory=list, compare=False)


class LockedChip(Chip):
    since: int = 0


class Lookalike(Value):
    team: int
    space: str = "a1"


def test_fields_are_given_by_position_or_name_or_left_to_their_defaults():
    assert asdict(Chip(1)) == {"team": 1, "space": "a1", "marks": []}
    assert asdict(Chip(1, marks=["last"], space="b2")) == asdict(Chip(1, "b2", ["last"]))
    assert Chip(1).marks is not Chip(1).marks


def test_a_subclass_takes_its_own_fields_though_its_base_was_used_first():
    Chip(1)
    assert repr(LockedChip(1, since=7)) == "LockedChip(team=1, space='a1', marks=[], since=7)"


@pytest.mark.parametrize(
    ("given", "named"), [((), {}), ((1, "a1", [], 4), {}), ((1,), {"team": 1}), ((1,), {"x": 1})]
)
def test_wrong_arguments_are_refused(given, named):
    with pytest.raises(TypeError):
        Chip(*given, **named)


def test_equal_values_are_of_one_class_and_have_equal_compared_fields():
    assert len({Chip(1), Chip(1, marks=["last"])}) == 1
    assert Chip(1) not in (Chip(2), Chip(1, "b2"), Lookalike(1), LockedChip(1), (1, "a1"))


def test_a_value_cannot_be_changed_but_can_be_replaced_matched_and_pickled():
    chip = Chip(1)
    with pytest.raises(FrozenInstanceError):
        chip.team = 2
    with pytest.raises(FrozenInstanceError):
        del chip.team
    match pickle.loads(pickle.dumps(replace(chip, space="c3"))):
        case Chip(team, space):
            found = team, space
    assert (found, chip) == ((1, "c3"), Chip(1))
