"""The model of the log and the vote, at small bounds. docs/model-checking.md has larger ones."""

import shutil

import pytest

from scripts.check_model import PROPERTIES, Search, faults, search

pytestmark = pytest.mark.skipif(
    not (shutil.which("spin") and shutil.which("gcc")), reason="needs spin and gcc"
)

FAULTS = {
    "sends_before_sync": ("one_entry", {"computers": 3, "ballots": 1}),
    "completes_any_live_ballot": ("same_drop", {"computers": 4, "ballots": 2}),
    "goes_on_while_signed": ("same_drop", {"computers": 3, "ballots": 1}),
    "forgets_its_vote": ("dead_stays_dead", {"computers": 3, "ballots": 1}),
    "larger_drop_kills": (
        "dead_stays_dead",
        {"computers": 4, "ballots": 2, "liar": False, "switched_off": 1},
    ),
    "says_done_when_out": ("dead_stays_dead", {"computers": 4, "ballots": 2}),
    "version_1_rule": ("majority_only", {"computers": 3, "ballots": 1}),
    "half_is_enough": ("majority_only", {"computers": 4, "ballots": 1}),
    "never_climbs": ("progress", {"computers": 3, "ballots": 2}),
    "waits_for_another_chain": ("progress", {"computers": 4, "ballots": 1}),
}


def test_every_fault_is_tried_and_every_property_can_fail():
    assert list(FAULTS) == faults()
    assert {broken for broken, _ in FAULTS.values()} == set(PROPERTIES)


@pytest.mark.slow
@pytest.mark.parametrize(
    "plan",
    [Search(3, 3), Search(3, 2, liar=False), Search(4, 1), Search(4, 2, switched_off=1)],
    ids=["three with a liar", "three honest", "four with a liar", "four with a liar and one off"],
)
def test_the_properties_hold_in_every_state(plan, tmp_path):
    finding = search(plan, tmp_path)
    assert (finding.violated, finding.exhaustive) == (None, True), finding.report
    assert finding.states > 10_000


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_gives_a_counterexample(fault, tmp_path):
    broken, table = FAULTS[fault]
    finding = search(Search(**table, fault=fault, properties=(broken,), optimise=False), tmp_path)
    assert finding.violated == broken, finding.report
