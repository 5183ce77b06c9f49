"""The benchmark must keep running. Nothing here depends on what it measures."""

from p2p_sequence.wire.record import read_record
from scripts.benchmark import logs
from scripts.benchmark.baselines import audit_work


def test_the_long_game_lasts_long_enough_and_has_two_reshuffles():
    table = logs.long_table().after_moves(logs.LENGTHS[-1])
    assert table.state.shuffles == 3
    signatures = audit_work(read_record(table.record))["signature"]
    assert signatures == table.chain.verdict().signatures
