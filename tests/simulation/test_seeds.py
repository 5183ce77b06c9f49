"""A few seeds for every change. `python -m tests.simulation` runs many."""

import pytest

from tests.simulation.plan import plan_for
from tests.simulation.world import World


@pytest.mark.parametrize("seed", range(8))
def test_every_invariant_holds(seed):
    world = World(plan_for(seed)).run()
    assert all(world.nodes[seat].settled for seat in world.honest)
