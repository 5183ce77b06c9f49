"""Version 2: records of tables whose computers hold several seats, whole and spoilt."""

from msgspec.structs import replace

from p2p_sequence.rules.settings import Settings
from p2p_sequence.wire.record import Record, write_record
from p2p_sequence.wire.signed import Chat, Note, Signed, Status
from scripts.scripted import Scripted
from scripts.vectors import asides, fouls
from scripts.vectors.cases import extended, foul_cases, shortened, verdict_of

SIX = Settings.choose(6, 3, target=1)
HOLDERS = (0, 1, 2, 2, 1, 0)
"""Computer 1 holds a whole team. Computer 2's teammates are at 0, though 1 sits next to it."""


def records():
    """The base files by name, and the cases."""
    pairs = Scripted(Settings.choose(4, rules="official", target=1), "pairs", holders=(0, 0, 1, 1))
    alone = Scripted(Settings.choose(2), "alone", bots=[1], holders=(0, 0), clock=5, hints=False)
    six = Scripted(SIX, "stand-ins", holders=HOLDERS, stand_ins=True)
    playing = _until_the_move_of(six.branch().after_moves(2), 3)
    replaced = playing.branch().drop(2)
    # House rules owe the mover a card, so this computer leaves with a draw still owed to it.
    drawing = Scripted(SIX, "covered", holders=HOLDERS).after_moves(1)
    drawing.until(lambda table: table.state.phase == "draw" and table.state.game.mover == 2)
    whole = {
        "two-computers": pairs.branch(),
        "one-computer": alone.branch(),
        "stand-ins": replaced.branch(),
        "stand-ins-restart": six.branch().until("shuffle").drop(1, resigned=[1]),
        "no-stand-ins": drawing.drop(2),
    }
    bases = {f"version-2/{name}.record": each.until("done").record for name, each in whole.items()}
    cases = [(name, table.record, verdict_of(table)) for name, table in whole.items()]
    stand_in = _until_the_move_of(replaced.branch(), 3)
    every_foul = (
        *fouls.with_other_seats_cards(pairs),
        *fouls.in_a_new_pile(replaced),
        fouls.with_an_old_hand(playing, stand_in),
    )
    for foul in every_foul:
        cases += foul_cases(*foul)
    cases += (*_charters(pairs), *_writers(pairs, alone), *_heirs(playing, stand_in))
    cases += asides.cases(pairs, whole["two-computers"])
    return bases, [shortened(bases, *case) for case in cases]


def _until_the_move_of(table, seat):
    return table.until(lambda _: table.state.phase == "move" and table.state.game.mover == seat)


def _charters(start):
    charter = start.chain.charter
    host, guest = charter.computers

    def computer(**changes):
        return {"computers": (host, replace(guest, **changes))}

    def last_seat(**changes):
        return {"seats": (*charter.seats[:-1], replace(charter.seats[-1], **changes))}

    def unsigned(changes):
        return write_record(Record(replace(charter, **changes), []))

    idle = replace(guest, name="idle", key=Scripted(SIX, "idle").keys[0].public)
    spoilt = {
        "version 1 in a version 2 charter": {"version": 1},
        "version 3": {"version": 3},
        "another board": {"board": bytes(32)},
        "a target of five": {"terms": replace(charter.terms, target=5)},
        "a seat missing": {"seats": charter.seats[:-1]},
        "a seat that no computer holds": last_seat(computer=2),
        "a computer with no seat": {"computers": (host, guest, idle)},
        "no computers": {"computers": ()},
        "one seat's name twice": last_seat(name=charter.seats[0].name),
        "one computer's name twice": computer(name=host.name),
        "one key twice": computer(key=host.key),
        "a key of small order": computer(key=bytes(32)),
        "a clock of four seconds": {"customs": replace(charter.customs, clock=4)},
    }
    for why, changes in spoilt.items():
        yield why, unsigned(changes), "charter"
    yield "a usable charter with an unknown kind", unsigned(last_seat(kind="owl")), "incomplete"
    steps = start.branch().until("commit").chain.steps
    for why, changes in {
        "a seat handed to another computer after signing": last_seat(computer=0),
        "stand-ins added after signing": {"customs": replace(charter.customs, stand_ins=True)},
    }.items():
        yield why, write_record(Record(replace(charter, **changes), steps)), "signature"
    data = start.branch().until("commit").record
    for number in (b"1", b"3"):
        why = f"a version 2 charter in format {number.decode()}"
        yield why, data.replace(b"record 2", b"record " + number, 1), "encoding"


def _writers(pairs, alone):
    table = pairs.branch().until("commit")
    first, second, name = table.entry(0), table.entry(1), table.state.table
    by_seat = Signed.by(table.keys[1], replace(second, seat=2))
    spoilt = (
        ("an entry under its seat's number", by_seat, "signature"),
        ("chat, which version 2 lacks", Chat(name, 1, 0, 1, "hello"), "encoding"),
        ("a note in the log", Note(name, 1, 0, 1, "chat", 2, 0, "hello"), "not due"),
        ("a status in the log", Status(name, 1, 0, 1, (), False, ()), "not due"),
    )
    for why, item, code in spoilt:
        yield why, extended(table, [first, item]), code
    yield "no words before the cut", table.record, verdict_of(table, words=())
    votes = [replace(vote, leavers=(2, 3)) for vote in table.votes(())]
    yield "a vote that names seats", extended(table, votes), "vote"

    table = pairs.branch().until("move")
    [writer] = table.state.due
    borrowed = table.entry(1 - writer, table.body(writer))
    yield "a move for another computer's seat", extended(table, [borrowed]), "not due"
    yield "that move as evidence", extended(table, evidence=[borrowed]), "no proof"
    first = table.entry(1, b"")
    fork = [first, replace(first, body=b"\x00")]
    yield (
        "a fork names its computer's first seat",
        extended(table, evidence=fork),
        (verdict_of(table, 2)),
    )
    table = table.drop(0).until("done")
    yield (
        "a computer with both teams plays on alone",
        table.record,
        (verdict_of(table, claimed_by=(2, 3))),
    )

    table = alone.branch().until("move")
    draw = pairs.branch().until("draw").body(0)
    yield "a draw step where nobody is due", extended(table, [table.entry(0, draw)]), "malformed"


def _heirs(playing, stand_in):
    [heir] = stand_in.state.due
    move = stand_in.body(heir)
    yield "a false heir", extended(stand_in, [stand_in.entry(1, move)]), "not due"
    yield "a leaver who moves again", extended(stand_in, [stand_in.entry(2, move)]), "not due"
    table = stand_in.branch().drop(1)
    yield (
        "a claim names no seat that its signers inherited",
        table.record,
        (verdict_of(table, claimed_by=(0, 1, 4, 5))),
    )
    table = playing.branch().drop(0, 2)
    yield (
        "stand-ins, but one team is left",
        table.record,
        (verdict_of(table, finished=True, winner=1, reason="forfeit", claimed_by=(1, 4))),
    )
