"""The project's own decoders. Each target may raise only its declared errors."""

from contextlib import suppress
from functools import cache

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.network.link import frame_size
from p2p_sequence.presenter.parser import completions, parse_move
from p2p_sequence.rules.moves import MoveError
from p2p_sequence.rules.settings import Settings
from p2p_sequence.rules.view import View
from p2p_sequence.table.causes import BadLog
from p2p_sequence.table.log import referee
from p2p_sequence.table.log.audit import audit
from p2p_sequence.table.log.state import Foul
from p2p_sequence.table.peer import Peer
from p2p_sequence.wire.codec import Malformed, decode, encode
from p2p_sequence.wire.link import Want
from p2p_sequence.wire.record import Record, Step, read_record, write_record
from p2p_sequence.wire.rows import Seating
from p2p_sequence.wire.signed import Chat, Presence, Resign, Signed, Stance
from p2p_sequence.wire.txt import Place, read_txt, write_txt
from scripts.scripted import Scripted, dawdling
from scripts.vectors.encodings import sample_message
from scripts.vectors.spec import message_types


@cache
def _tables():
    """One table for each phase, in the order in which a game with a leaver meets them."""
    table, found = Scripted(Settings.choose(3, target=1), "fuzz"), {}
    while (phase := table.state.phase) != "done":
        found.setdefault(phase, table.branch())
        if phase == "move" and not table.chain.drops:
            table.drop(1)
        table.write(table.chain.missing[0])
    return list(found.values())


@cache
def _view():
    table = Scripted(Settings.choose(2), "fuzz", dawdling).after_moves(70).until("move")
    return View.of(table.state.game, ["7H", "JS", "JD", "10S", "QC", "AD", "2C"])


def frames(data):
    with suppress(Malformed):
        frame_size(data[:4])
        assert encode(decode(data[4:], *message_types())) == data[4:]


def entries(data):
    """The first byte picks a phase, whose body follows; or else a payload for a live peer does."""
    tables, choice = _tables(), int.from_bytes(data[:1])
    if choice < len(tables):
        state = tables[choice].state
        with suppress(Foul):
            referee.judge(state, state.due[0], data[1:])
        return
    table = tables[1]
    peer = Peer(Seating(table.chain.charter, 0, bytes(32), (table.keys[0].seed,)), 1, 0)
    peer.restore(table.chain.steps)
    peer.link_up(1, 0)
    with suppress(Malformed):
        peer.receive(1, _signed(table, data[1:]), 0)
        peer.receive(1, Want(choice - len(tables), ()), 0)
    while peer.work(2):
        pass
    assert not peer.chain.accusation or peer.chain.accusation.writer != 0


def _signed(table, payload):
    """A cheat has keys, so a bad signature must not be what stops the fuzzer."""
    statement = Signed(payload, b"").read()
    key = table.keys[statement.seat] if 0 < statement.seat < 3 else SigningKey(bytes(32))
    return Signed.by(key, statement)


def records(data):
    with suppress(BadLog):
        audit(data)
    with suppress(Malformed, BadLog):
        record, table = read_record(data), _tables()[0]
        assert write_record(record) == data

        def again(items):
            return tuple(
                table.sign(each.read()) if each.read().seat < 3 else each for each in items
            )

        steps = [Step(again(step.items)) for step in record.steps]
        audit(write_record(Record(record.charter, steps, again(record.evidence))))


def txt(data):
    with suppress(Malformed):
        place = read_txt(data)
        assert read_txt(write_txt("ada", place)) == place


def moves(data):
    text, view = data.decode(errors="surrogateescape"), _view()
    assert all(each.isprintable() for each in completions(text, view))
    try:
        assert parse_move(text, view) in view.legal
    except MoveError as error:
        assert str(error).isprintable()


def _entry_samples():
    tables = _tables()
    table = tables[1]
    state = table.state
    stance = Stance(1, (2,), (1,))
    statements = (
        table.entry(1),
        table.votes((2,))[1],
        table.votes((0, 2))[0],
        Resign(state.table, 1, 0),
        Chat(state.table, 1, 0, 1, "hello"),
        Presence(state.table, 1, 0, 1, 1, state.head, (1,), (), stance, False, (0,), ("::1",), 9),
    )
    bodies = [bytes([n]) + encode(each.body(each.state.due[0])) for n, each in enumerate(tables)]
    return bodies + [bytes([len(tables)]) + encode(each) for each in statements]


def _record_samples():
    early = _tables()[2]
    fork = tuple(early.sign(early.entry(0, body)) for body in (b"1", b"2"))
    accused = (Record(early.chain.charter, early.chain.steps, each) for each in (fork, fork[:1]))
    left = early.branch().drop(1, resigned=[1]).drop(2).until("done")
    return [early.record, _tables()[3].record, left.record, *map(write_record, accused)]


SAMPLES = {
    frames: lambda: [bytes(4) + encode(sample_message(kind)) for kind in message_types()],
    entries: _entry_samples,
    records: _record_samples,
    txt: lambda: [write_txt("ada", None), write_txt("ada", Place(bytes(32), 3))],
    moves: lambda: [
        each.encode() for each in ("7H d6", "\ufeffplay e5, j♦️\r\n", "dead TS", "pass 2c", "d6", "")
    ],
}
TARGETS = {target.__name__: target for target in SAMPLES}
