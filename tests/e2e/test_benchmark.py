"""The benchmark must keep running. Nothing here depends on what it measures."""

import subprocess
import sys

import pytest

from p2p_sequence.wire.record import read_record
from scripts.benchmark import logs
from scripts.benchmark.baselines import audit_work
from tests.e2e.namespaces import lone_computer
from tests.e2e.players import ROOT


def test_the_long_game_lasts_long_enough_and_has_two_reshuffles():
    table = logs.long_table().after_moves(logs.LENGTHS[-1])
    assert table.state.shuffles == 3
    signatures = audit_work(read_record(table.record))["signature"]
    assert signatures == table.chain.verdict().signatures


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the benchmark reads /proc")
def test_the_parts_that_were_asked_for_are_printed_as_tables():
    command = [sys.executable, "-m", "scripts.benchmark", "--once", "two", "log"]
    printed = subprocess.check_output(command, cwd=ROOT, text=True, timeout=300)
    _, ratios, log = (table.splitlines() for table in printed.split("\n\n"))
    assert [line.count("|") for line in ratios] == [6] * 6
    assert [line.split()[1] for line in log[2:]] == [str(moves) for moves in logs.LENGTHS]


@pytest.mark.slow
def test_growth_is_measured_over_rematches_and_saved_games(evening):
    program = (
        "from scripts.benchmark import growth, parts\n"
        "growth.CHECKPOINTS, growth.SAVED = (1, 2), (5, 2)\n"
        "for row in parts.growing_evenings(lambda _: [0]): print(row[0])"
    )
    # The menu knocks at this computer's usual ports.
    command = [*lone_computer(evening).enter, f"--wd={ROOT}", sys.executable, "-c", program]
    assert subprocess.check_output(command, text=True, timeout=300).splitlines() == [
        "Memory of a host after game 2, against game 1",
        "Memory of a guest after game 2, against game 1",
        "The menu's first screen with 5 saved games, against 2",
        "`resume` with 5 saved games, against 2",
    ]
