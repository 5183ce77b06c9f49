"""The model of the log and the vote, at small bounds. docs/model-checking.md has larger ones."""

import shutil

import pytest

from scripts.check_model import PROPERTIES, Search, faults, search

pytestmark = pytest.mark.skipif(
    not (shutil.which("spin") and shutil.which("gcc")), reason="needs spin and gcc"
)

AFTER_A_RESIGNATION = {"switched_off": 1, "resigned": True, "liar_stays": True}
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
    "junk_hides_a_vote": ("progress", {"computers": 3, "ballots": 1, "liar_stays": True}),
    "waits_for_a_holdout": ("progress", {"computers": 4, "ballots": 1, **AFTER_A_RESIGNATION}),
    "majority_waits": (
        "progress",
        {"computers": 5, "ballots": 1, "switched_off": 1, "liar_stays": True},
    ),
}


def test_every_fault_is_tried_and_every_property_can_fail():
    assert list(FAULTS) == faults()
    assert {broken for broken, _ in FAULTS.values()} == set(PROPERTIES)


@pytest.mark.slow
@pytest.mark.parametrize(
    "plan",
    [
        pytest.param(Search(3, 3), id="three with a liar"),
        pytest.param(Search(3, 2, liar=False), id="three honest"),
        pytest.param(Search(4, 1), id="four with a liar"),
        pytest.param(Search(4, 2, switched_off=1), id="four with a liar and one off"),
        pytest.param(Search(3, 2, liar_stays=True), id="three with a liar that stays"),
        pytest.param(Search(4, 2, **AFTER_A_RESIGNATION), id="a liar stays after a resignation"),
    ],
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
