"""Targets for the log at both versions: the referee, a live peer, a watcher and a record.

A cheat has keys, so these sign what the fuzzer makes, and a bad signature is not what stops it.
"""

from contextlib import suppress
from functools import cache

from msgspec.structs import replace

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.rules.settings import Settings
from p2p_sequence.table import follower
from p2p_sequence.table.causes import BadLog
from p2p_sequence.table.log import referee
from p2p_sequence.table.log.audit import audit
from p2p_sequence.table.log.state import Foul
from p2p_sequence.table.peer import Peer
from p2p_sequence.wire.codec import Malformed, decode, encode
from p2p_sequence.wire.inquiry import UNSIGNED, Account, Inquiry, signed_by
from p2p_sequence.wire.link import Want
from p2p_sequence.wire.record import Aside, Record, Step, read_record, write_record
from p2p_sequence.wire.rows import ROWS, Rewound, Seating, Seating2
from p2p_sequence.wire.signed import (
    Chat,
    Note,
    Playing,
    Presence,
    Resign,
    Signed,
    Stance,
    Status,
)
from scripts.scripted import Scripted
from scripts.vectors.cases import extended
from tests.fuzz.inputs import joined, parts

CHEATS = (2, 3)
"""Half of the four computers, and so too few to put anyone out."""


@cache
def _phases():
    """One table for each phase, in the order in which a game with a leaver meets them."""
    first = Scripted(Settings.choose(3, target=1), "fuzz")
    second = Scripted(Settings.choose(4, target=1), "fuzz", holders=(0, 1, 2, 0), stand_ins=True)
    found = {}
    for table in (first, second):
        while (phase := table.state.phase) != "done":
            if (table.state.version, phase) not in found:
                found[table.state.version, phase] = table.branch()
            if phase == "move" and not table.chain.drops:
                table.drop(1)
            table.write(table.chain.missing[0])
    return list(found.values())


@cache
def _four(version):
    """Four computers that have just signed the charter."""
    if version == 1:
        return Scripted(Settings.choose(4), "fuzz").until("commit")
    holders = (0, 1, 2, 3, 2, 0)
    table = Scripted(Settings.choose(6), "fuzz", holders=holders, stand_ins=True, clock=5)
    return table.until("commit")


def _signed(table, payload, writers):
    statement = Signed(payload, b"").read()
    key = table.keys[statement.writer] if statement.writer in writers else SigningKey(bytes(32))
    return Signed.by(key, statement)


def _signed_again(table, items):
    return tuple(_signed(table, item.payload, range(len(table.keys))) for item in items)


def _end_the_wait(peer, table):
    """Until the others have answered, a peer that has resumed neither writes nor votes."""
    peer.inquire(nonce := bytes(32))
    inquiry = signed_by(table.keys[0], Inquiry(table.state.table, 0, 0, 1, nonce, (), UNSIGNED))
    for other in peer.others:
        account = Account(other, inquiry, None, (), UNSIGNED)
        peer.receive(CHEATS[0], signed_by(table.keys[other], account), 0)


def entries(data):
    """The first byte picks a version and a phase, whose body follows."""
    state = _phases()[int.from_bytes(data[:1]) % len(_phases())].state
    with suppress(Foul):
        referee.judge(state, state.due[0], data[1:])
        return True
    return False


def statements(data):
    """The first byte picks a version and a step to ask for. Payloads for a live peer follow."""
    choice, payloads = parts(data)
    table = _four(1 + choice % 2)
    charter, seed, key = table.chain.charter, table.seeds[0], table.keys[0].seed
    seating = Seating2(charter, 0, seed, key) if choice % 2 else Seating(charter, 0, seed, (key,))
    peer = Peer(seating, None, 0)
    peer.restore(table.chain.steps)
    _end_the_wait(peer, table)
    peer.link_up(CHEATS[0], 0)
    accepted = True
    for now, payload in enumerate(payloads):
        try:
            peer.receive(CHEATS[0], _signed(table, payload, CHEATS), now)
        except Malformed:
            accepted = False
        while peer.work(now):
            pass
    peer.receive(CHEATS[0], Want(choice // 2, ()), len(payloads))
    peer.snapshot()
    assert not peer.ousted
    assert all(cheat.writer in CHEATS for cheat in peer.chain.cheats)
    verdict = audit(write_record(peer.record())).verdict
    # Format 1 keeps nothing aside, so its record may tell of less than the peer knows.
    assert verdict == peer.verdict() or choice % 2 == 0
    rows = [decode(encode(row), *ROWS) for row in peer.output().rows]
    resumed = Peer(seating, None, 0)
    resumed.restore([*table.chain.steps, *rows])
    assert resumed.chain.result == peer.chain.result
    return accepted


def feed(data):
    """Messages for a watcher, from a keeper that has every key."""
    table = _four(2)
    watcher = follower.Follower(table.chain.charter)
    watcher.receive(table.chain.steps[0], 0)
    accepted = False
    with suppress(Malformed, BadLog):
        for part in parts(data)[1]:
            message = decode(part, *follower.MESSAGES)
            if isinstance(message, Step | Aside):
                message = replace(message, items=_signed_again(table, message.items))
            elif isinstance(message, Signed):
                [message] = _signed_again(table, [message])
            watcher.receive(message, 0)
        accepted = True
    assert watcher.snapshot().hands == {}
    if watcher.step:
        assert audit(write_record(watcher.record())).verdict.result == watcher.verdict().result
    return accepted


def records(data):
    accepted = False
    with suppress(BadLog):
        audit(data)
        accepted = True
    with suppress(Malformed, BadLog):
        record = read_record(data)
        assert write_record(record) == data
        table = _four(1 if record.charter.tag == "charter" else 2)
        steps, asides = (
            [replace(frame, items=_signed_again(table, frame.items)) for frame in frames]
            for frames in (record.steps, record.asides)
        )
        evidence = _signed_again(table, record.evidence)
        audit(write_record(Record(record.charter, steps, evidence, asides)))
        return accepted
    return False


def entry_samples():
    return [joined(n, table.body(table.state.due[0])) for n, table in enumerate(_phases())]


def _sayings(table):
    """Lists of statements that the cheats could make."""
    name, head = table.state.table, table.state.head
    stance = Stance(1, (1,), (1,))
    presence = Presence(name, 2, 0, 1, 1, head, (2,), (), stance, False, (0,), ("::1",), 9)
    return [
        [table.entry(2), table.entry(3), presence],
        [table.entry(3), table.entry(3, b"")],
        [*table.votes((0, 1)), table.entry(2)],
        [*table.votes((0, 1, 2)), *table.votes((0, 1, 3)), presence],
        [Resign(name, 3, 0), presence, *table.votes((3,))[2:]],
        [Chat(name, 2, 0, 1, "hello")],
        [Note(name, 2, 0, 1, "chat", 4, 0, "hello"), Note(name, 3, 0, 1, "nudge", 3, 0, None)],
        [Status(name, 2, 0, 1, (Playing(4, "seat 0", "phone"),), True, ("eve",))],
    ]


def statement_samples():
    return [joined(version - 1, *each) for version in (1, 2) for each in _sayings(_four(version))]


def feed_samples():
    table = _four(2)
    left = table.branch().drop(3).until("shuffle")
    drop, *later = left.chain.steps[1:]
    against = Aside(tuple(map(table.sign, table.votes((0, 1, 3)))))
    fork = [table.sign(table.entry(3, body)) for body in (b"1", b"2")]
    return [
        joined(0, drop, *(item for step in later for item in step.items), Rewound(1)),
        joined(0, against, drop, *fork),
        *(joined(0, *map(table.sign, each)) for each in _sayings(table)),
    ]


def record_samples():
    samples = []
    for version in (1, 2):
        early = _four(version).branch().until("reveal")
        fork = [early.entry(3, body) for body in (b"1", b"2")]
        left = early.branch().drop(3, resigned=[3])
        samples += [
            early.branch().until("shuffle").record,
            left.branch().drop(1, 2).until("close" if version == 1 else "reveal").record,
            extended(early, evidence=fork),
            extended(early, evidence=fork[:1]),
        ]
    return [*samples, extended(left, asides=[left.votes((0,)), left.votes((0, 1)), fork])]
