"""Version 1: whole records, and records spoilt in one way each, with what is due to them."""

from msgspec.structs import replace

from p2p_sequence.crypto import knowledge
from p2p_sequence.crypto.group import encode_points, times
from p2p_sequence.crypto.hashing import Stream
from p2p_sequence.rules.settings import Settings
from p2p_sequence.table.log.charter import table_id
from p2p_sequence.table.log.dealing import commitment
from p2p_sequence.wire.bodies import Commit, Reveal
from p2p_sequence.wire.record import Record, Step, write_record
from p2p_sequence.wire.signed import Chat, Resign, Signed, Terms
from scripts.scripted import Scripted, dawdling
from scripts.vectors import fouls
from scripts.vectors.cases import extended, foul_cases, shortened, verdict_of


def records():
    """The base files by name, and the cases. A case is the start of a base, then its own bytes."""
    two = Scripted(Settings.choose(2), "two")
    # These seeds give a run of nine among four sequences, and a full board with a tie to break.
    scoring = Scripted(Settings.choose(2, target=4), "scoring 4")
    long = Scripted(Settings.choose(3, target=4), "long 14", dawdling)
    four = Scripted(Settings.choose(4, rules="official", target=1), "four")
    playing = four.branch().after_moves(5).until("move")
    dropped = playing.branch().drop(playing.state.due[0])
    resigner = (playing.state.due[0] + 1) % 4
    with_bot = Scripted(Settings.choose(3, target=1), "again", bots=[2])
    whole = {
        "two-players": two.branch(),
        "four-sequences": scoring.branch(),
        "reshuffle": long.branch(),
        "two-leavers": dropped.branch().until("tag").drop(resigner, resigned=[resigner]),
        "restart": with_bot.until("draw").drop(1),
    }
    bases = {f"{name}.record": table.until("done").record for name, table in whole.items()}
    cases = [(name, table.record, verdict_of(table)) for name, table in whole.items()]
    cases += _endings(two, whole["two-players"])
    together = playing.branch().drop(0, 2, resigned=[2])
    cases.append(("two leave at once, and one resigns", together.record, verdict_of(together)))
    every_foul = (
        *fouls.in_the_deal(two),
        *fouls.in_a_move(two),
        *fouls.against_the_rules(scoring.until("move")),
        *fouls.with_dead_cards(long.after_moves(100)),
        *fouls.in_a_new_pile(dropped),
    )
    for foul in every_foul:
        cases += foul_cases(*foul)
    cases += (*_files(two), *_charters(two), *_steps(two), *_votes(four, playing), *_proofs(two))
    cases.append(_cancelling_keys(two))
    return bases, [shortened(bases, *case) for case in cases]


def _endings(start, finished):
    playing = start.branch().after_moves(3).until("move")
    won = start.branch().until("close")
    shown = start.branch().until("show")
    shown.write(1)
    tables = {
        "an unfinished game": playing,
        "a loser who quit in silence": won,
        "one hand shown of two": shown,
        "a forfeit by claim": playing.branch().drop(0).until("done"),
        "a forfeit by resignation": playing.branch().drop(1, resigned=[1]),
        "a forfeit before the deal": start.branch().until("reveal").drop(0).until("done"),
    }
    for why, table in tables.items():
        yield why, table.record, verdict_of(table)
    first = playing.entry(playing.state.due[0])
    fork = [first, replace(first, body=b"")]
    for why, table in {"a fork": playing, "a fork shown after the result": finished}.items():
        yield why, extended(table, evidence=fork), verdict_of(table, first.seat)
    yield "a second show step", extended(shown, [shown.entry(0)]), "order"
    yield "an entry after the end", extended(finished, [finished.entry(0, b"")]), "not due"
    yield "a vote after the result", extended(won, won.votes((0,))), "vote"


def _files(start):
    table = start.branch().until("reveal")
    data = table.record
    spoilt = {
        "an empty file": b"",
        "a later format": data.replace(b"record 1", b"record 2", 1),
        "no end frame": data[:-10],
        "a last byte missing": data[:-1],
        "a byte after the end": data + b"\x00",
        "two end frames": data + data[-10:],
        "a frame that is too large": data[:-10] + (256 * 1024 + 1).to_bytes(4),
        "an empty step": extended(table, []),
        "a payload that is no statement": extended(table, [Signed(b"\x90", bytes(64))]),
    }
    return [(why, each, "encoding") for why, each in spoilt.items()]


def _charters(start):
    charter = start.chain.charter
    first, second = charter.seats

    def seating(**changes):
        return {"seats": (first, replace(second, **changes))}

    spoilt = {
        "another version": {"version": 2},
        "another board": {"board": bytes(32)},
        "two players in three teams": {"terms": Terms(2, 3, "house", 1)},
        "unknown rules": {"terms": Terms(2, 2, "pub", 1)},
        "a target of five": {"terms": Terms(2, 2, "house", 5)},
        "a seat missing": {"seats": (first,)},
        "a key of small order": seating(key=bytes(32)),
        "one key twice": seating(key=first.key),
        "one name twice": seating(name=first.name),
        "a bot that runs itself": seating(runner=1),
        "a bot run from an empty seat": seating(runner=5),
    }
    for why, changes in spoilt.items():
        yield why, write_record(Record(replace(charter, **changes), [])), "charter"
    yield "a charter that nobody signed", start.record, "incomplete"
    steps = start.branch().until("commit").chain.steps
    renamed = replace(charter, **seating(name="somebody else"))
    yield "a name changed after signing", write_record(Record(renamed, steps)), "signature"


def _steps(start):
    table = start.branch().until("commit")
    first, second = table.entry(0), table.entry(1)
    forged = Signed.by(table.keys[0], second)
    mislabelled = replace(forged, signature=table.keys[1].sign("chat", forged.payload))
    elsewhere = table_id(replace(table.chain.charter, version=2))
    chat = Chat(first.table, 1, 0, 1, "hello")
    spoilt = (
        ("another seat's signature", [first, forged], "signature"),
        ("a signature under another label", [first, mislabelled], "signature"),
        ("an entry for another table", [first, replace(second, table=elsewhere)], "signature"),
        (
            "a seat that the table lacks",
            [Signed.by(table.keys[0], replace(first, seat=2))],
            "signature",
        ),
        ("seats out of order", [second, first], "order"),
        ("one entry twice", [first, first], "order"),
        ("an unknown parent", [first, replace(second, parent=bytes(32))], "not due"),
        ("the wrong step number", [first, replace(second, step=2)], "not due"),
        ("chat in the log", [first, chat], "not due"),
        ("a seat missing from a step", [first], "incomplete"),
    )
    for why, items, code in spoilt:
        yield why, extended(table, items), code
    table = start.branch().until("move")
    idle = 1 - table.state.due[0]
    yield "a move out of turn", extended(table, [table.entry(idle, b"")]), "not due"


def _votes(start, table):
    votes = table.votes((3,))
    resign = Resign(table.state.table, 3, table.state.step)

    def all_say(**changes):
        return [replace(vote, **changes) for vote in votes]

    spoilt = {
        "a vote missing": votes[:-1],
        "votes out of order": votes[::-1],
        "votes in two ballots": [*votes[:-1], replace(votes[-1], ballot=2)],
        "a vote on another parent": all_say(parent=bytes(32)),
        "a vote that leaves out a stayer": all_say(stayers=(0, 1))[:2],
        "a vote that drops nobody": table.votes(()),
        "a vote with no stayers": [replace(votes[0], leavers=(0, 1, 2, 3), stayers=())],
        "a stayer's resignation": [*votes, replace(resign, seat=2)],
        "a resignation from a later step": [*votes, replace(resign, step=resign.step + 1)],
        "one resignation twice": [*votes, resign, resign],
    }
    for why, items in spoilt.items():
        yield why, extended(table, items), "vote"
    forged = Signed.by(table.keys[0], votes[-1])
    yield "a forged vote", extended(table, [*votes[:-1], forged]), "signature"
    yield "a resignation with no vote", extended(table, [resign]), "not due"
    yield "a vote before the charter is signed", extended(start, start.votes((3,))), "vote"


def _proofs(start):
    table = start.branch().until("commit")
    honest, foul = table.entry(1), table.entry(1, b"")
    unknown = replace(foul, parent=bytes(32))
    spoilt = {
        "an honest entry as evidence": [honest],
        "one entry twice as a fork": [honest, honest],
        "two seats' entries as a fork": [table.entry(0), honest],
        "two steps' entries as a fork": [start.entry(1), honest],
        "a foul on an unknown parent": [unknown],
        "a fork on an unknown parent": [unknown, replace(unknown, body=b"\x00")],
        "a foul in an earlier step": [start.entry(1, b"")],
        "a resignation as evidence": [Resign(honest.table, 1, 0)],
    }
    for why, evidence in spoilt.items():
        yield why, extended(table, evidence=evidence), "no proof"
    yield "forged evidence", extended(table, evidence=[Signed.by(table.keys[0], foul)]), "signature"


def _cancelling_keys(start):
    table = start.branch().until("commit")
    state, secrets, nonce = table.state, (5, -5), bytes(32)
    shares = [encode_points([times(secret)]) for secret in secrets]
    commits = [Commit(commitment(state.table, n, shares[n], nonce)) for n in (0, 1)]
    table.chain.load(Step(tuple(table.sign(table.entry(n, commits[n])) for n in (0, 1))))
    reveals = []
    for seat, secret in enumerate(secrets):
        claim, context = knowledge.owns_key(times(secret)), table.state.context(seat)
        proof = knowledge.prove(claim, context, [secret], Stream(b""))
        reveals.append(table.entry(seat, Reveal(shares[seat], proof, nonce)))
    return "key shares that cancel", extended(table, reveals), "unplayable"
