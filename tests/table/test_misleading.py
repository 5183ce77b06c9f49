"""Ways to mislead that break no proof."""

from msgspec.structs import replace

from p2p_sequence.rules.cards import DECK
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.settings import Settings
from p2p_sequence.table.peer import Peer
from p2p_sequence.wire.rows import Seating
from scripts.scripted import Scripted


def test_an_old_fork_cannot_overtake_the_winning_move():
    table = Scripted(Settings.choose(3, target=1), "late fork")
    *earlier, last = table.branch().until("close").chain.steps
    [winning] = last.items
    me, cheat = (seat for seat in range(3) if seat != winning.read().seat)
    peer = Peer(Seating(table.chain.charter, me, table.seeds[me], (table.keys[me].seed,)), None, 0)
    peer.restore(earlier)
    for item in (table.sign(table.entry(cheat, b"another")), winning):
        peer.receive(cheat, item, 0)
    while peer.work(0):
        pass
    verdict = peer.chain.verdict()
    assert (verdict.result.reason, verdict.cheater) == ("sequences", cheat)


def test_either_twin_may_be_the_one_that_is_played():
    table = Scripted(Settings.choose(2), "twins").until("move")
    author, state = table.authors[table.state.due[0]], table.state
    author.hand = lambda _, seat: (DECK[0],) * len(state.hand(seat))
    heads = (replace(state, head=bytes([n]) * 32) for n in range(8))
    played = {author.play(each, Move("dead", DECK[0])).positions for each in heads}
    assert len(played) > 1
