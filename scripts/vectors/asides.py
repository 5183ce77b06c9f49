"""Version 2: what a record keeps aside. Each verdict is stated here, not asked of the code."""

from msgspec.structs import replace

from p2p_sequence.rules.settings import Settings
from p2p_sequence.wire.signed import Note, Resign, Signed
from scripts.scripted import Scripted
from scripts.vectors.cases import extended, verdict_of

OPEN = {"finished": False, "winner": None, "reason": None}
DISPUTED = {"finished": True, "winner": None, "reason": "disputed"}


def cases(pairs, played_out):
    four = _early(0, 1, 2, 3)
    return (
        *_against_an_open_game(four),
        *_against_a_result(four, pairs, played_out),
        *_refused(four),
        *_forks(four),
    )


def _early(*holders):
    """A Drop needs no shuffle before the deal, so these records are small and quick to check."""
    return Scripted(Settings.choose(4), "asides", holders=holders).until("commit")


def _signed_by(table, *signers):
    return table.votes(tuple(each for each in table.state.writers if each not in signers))


def _case(why, table, votes, **stated):
    return why, extended(table, asides=votes), verdict_of(table, **stated)


def _against_an_open_game(four):
    yield _case("put out by a majority", four, [_signed_by(four, 1, 2, 3)], ousted_by=(1, 2, 3))
    yield _case("half sign, and two teams stay", four, [_signed_by(four, 2, 3)], disputed_by=(2, 3))
    votes = [_signed_by(four, 1, 3)]
    yield _case("half sign, and one team stays", four, votes, **DISPUTED, disputed_by=(1, 3))
    votes = [_signed_by(four, 1), _signed_by(four, 3)]
    yield _case("two sign alone, and one team stays", four, votes, **DISPUTED, disputed_by=(1, 3))
    votes = [_signed_by(four, 1, 3), _signed_by(four, 1, 2, 3)]
    yield _case("half and then a majority", four, votes, ousted_by=(1, 2, 3), disputed_by=(1, 3))
    later = four.branch().until("shuffle")
    yield _case("one signs alone and plays on", later, [_signed_by(four, 3)], disputed_by=(3,))
    later = four.branch().until("reveal")
    votes = [_signed_by(four, 1, 2, 3)]
    yield _case("the signers also wrote in that step", later, votes, ousted_by=(1, 2, 3))
    crowd = _early(0, 1, 1, 1)
    votes = [_signed_by(crowd, 1)]
    yield _case("three seats are one vote", crowd, votes, **DISPUTED, disputed_by=(1, 2, 3))
    fewer = four.branch().drop(3)
    votes = [_signed_by(fewer, 1, 2)]
    yield _case("two of the three who stayed", fewer, votes, ousted_by=(1, 2))
    data = extended(four, asides=[_signed_by(four, 1, 3)], evidence=[four.entry(2, b"")])
    disputed = verdict_of(four, 2, **DISPUTED, disputed_by=(1, 3))
    yield "a dispute stands beside a cheat", data, disputed
    data = extended(four, asides=[_signed_by(four, 1, 2, 3)], evidence=[four.entry(2, b"")])
    yield "a cheat ends a game that I am out of", data, verdict_of(four, 2, ousted_by=(1, 2, 3))


def _against_a_result(four, pairs, played_out):
    claimed = four.branch().drop(1, 3).until("done")
    votes = [_signed_by(four, 1, 3)]
    yield _case("each half claims a forfeit", claimed, votes, **DISPUTED, disputed_by=(1, 3))
    claimed = four.branch().drop(1, 2, 3).until("done")
    votes = [_signed_by(four, 1, 2, 3)]
    yield _case("a majority outweighs my claim", claimed, votes, **OPEN, ousted_by=(1, 2, 3))
    three = _early(0, 1, 2, 1)
    claimed = three.branch().drop(1)
    forfeit = {"finished": True, "winner": 0, "reason": "forfeit"}
    votes = [_signed_by(three, 1)]
    yield _case("a majority's claim stands", claimed, votes, **forfeit, disputed_by=(1, 3))
    resigned = four.branch().drop(1, 3, resigned=[1, 3])
    votes = [_signed_by(four, 2)]
    yield _case("a forfeit by resignation stands", resigned, votes, **forfeit, disputed_by=(2,))
    votes = [_signed_by(pairs.branch().until("commit"), 1)]
    yield _case("a game that was played out stands", played_out, votes, disputed_by=(2, 3))
    votes = [_signed_by(played_out.branch(), 1)]
    yield "an aside vote after the result", extended(played_out, asides=votes), "aside"


def _refused(four):
    votes, state = _signed_by(four, 1, 2, 3), four.state
    start = Scripted(Settings.choose(4), "asides", holders=range(4))

    def all_say(**changes):
        return [replace(vote, **changes) for vote in votes]

    spoilt = {
        "an aside that lacks a signature": [votes[:-1]],
        "an aside out of order": [votes[::-1]],
        "an aside in two ballots": [[*votes[:-1], replace(votes[-1], ballot=2)]],
        "an aside on an unknown parent": [all_say(parent=bytes(32))],
        "an aside at the last step that can be named": [all_say(step=2**32 - 1, parent=bytes(32))],
        "an aside before the charter was signed": [_signed_by(start, 1, 2, 3)],
        "an aside that leaves out a stayer": [all_say(stayers=(1, 2))[:2]],
        "an aside that drops nobody": [four.votes(())],
        "an aside with a resignation": [[*votes, Resign(state.table, 0, 0)]],
        "one vote aside twice": [votes, all_say(ballot=2)],
        "an aside with no new signer": [_signed_by(four, 2, 3), _signed_by(four, 3)],
        "an entry aside": [[four.entry(0)]],
    }
    for why, each in spoilt.items():
        yield why, extended(four, asides=each), "aside"
    for why, table, each in (
        ("an aside whose signers played on", four.branch().until("shuffle"), votes),
        ("an aside whose signers took another Drop", four.branch().drop(3), votes),
        ("an aside by one who resigned", four.branch().drop(3, resigned=[3]), _signed_by(four, 3)),
    ):
        yield why, extended(table, asides=[each]), "aside"
    forged = [*votes[:-1], Signed.by(four.keys[0], votes[-1])]
    yield "a forged aside", extended(four, asides=[forged]), "signature"
    yield "an empty aside", extended(four, asides=[[]]), "encoding"
    yield "33 asides", extended(four, asides=[[Signed(b"", bytes(64))]] * 33), "encoding"
    data, end = extended(four, asides=[votes]), len(four.record) - 10
    step = four.branch().until("reveal").record[end:]
    yield "a step after an aside", data[:-10] + step, "encoding"
    old = Scripted(Settings.choose(2), "asides").until("commit")
    yield "an aside in format 1", extended(old, asides=[old.votes((0,))]), "encoding"
    note = four.sign(Note(state.table, 1, 0, 1, "chat", 1, 0, "hello"))
    yield "a note in a record of version 1", extended(old, [note]), "encoding"


def _forks(four):
    def fork(writer):
        return [four.entry(writer, b""), four.entry(writer, b"\x00")]

    left = four.branch().drop(2, 3, resigned=[3]).until("reveal")
    data = extended(left, asides=[fork(3), fork(2)])
    yield "leavers' forks are named, and end nothing", data, verdict_of(left, 3, **OPEN)
    data = extended(left, asides=[fork(3)], evidence=fork(1))
    yield "a stayer's fork is named before a leaver's", data, verdict_of(left, 1)
    yield "a leaver's fork as evidence", extended(left, evidence=fork(3)), "no proof"
    unknown = [replace(entry, parent=bytes(32)) for entry in fork(3)]
    for why, each in {
        "a stayer's fork aside": [fork(1)],
        "two forks by one leaver": [fork(3), fork(3)[::-1]],
        "a leaver's fork on an unknown parent": [unknown],
        "a leaver's entry twice": [fork(3)[:1] * 2],
    }.items():
        yield why, extended(left, asides=each), "aside"
