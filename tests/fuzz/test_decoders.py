"""The fuzz targets, on seeded mutations of their samples. Each target makes its own assertions."""

from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fuzz.targets import REFUSED, SAMPLES, TARGETS

samples = cache(lambda target: SAMPLES[target]())
edits = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 2), st.binary(max_size=2)), max_size=3)


@pytest.mark.parametrize("name", TARGETS)
def test_every_sample_passes_as_it_is(name):
    target = TARGETS[name]
    accepted = [target(data) for data in samples(target)]
    assert any(accepted)
    assert [number for number, each in enumerate(accepted) if not each] == REFUSED.get(target, [])


@pytest.mark.parametrize("name", TARGETS)
@given(st.integers(0, 100), edits)
def test_only_the_declared_errors_come_out(name, choice, changes):
    known = samples(TARGETS[name])
    data = known[choice % len(known)]
    for where, cut, inserted in changes:
        start = int(where * len(data))
        data = data[:start] + inserted + data[start + cut :]
    TARGETS[name](data)
