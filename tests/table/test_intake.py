"""What one peer keeps, passes on and answers, whatever the others send and however fast."""

import msgpack
import pytest
from msgspec.structs import replace

from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.table.events import Said
from p2p_sequence.table.gossip.inbox import DROPS, ENTRIES, VERSIONS, WINDOW, Brought, Inbox
from p2p_sequence.table.gossip.intake import RATES
from p2p_sequence.table.gossip.presence import QUIET, Heard, Presences
from p2p_sequence.wire import bodies
from p2p_sequence.wire.codec import Malformed, encode
from p2p_sequence.wire.link import Want
from p2p_sequence.wire.signed import Chat, Drop, Entry, Note, Presence, Resign, Signed, Status
from tests.table.tables import Table, drops_at, entry_at, presence_at, says, signed

pytestmark = pytest.mark.usefixtures("both_versions")


@pytest.fixture
def table(request):
    """Seats 1 and 2 hear each other only through seat 0. It is of a version that has the `kind`."""
    kind = request.getfixturevalue("kind") if "kind" in request.fixturenames else None
    version = {"chat": 1, "note": 2, "status": 2}.get(kind)
    return Table(3, links=[(0, 1), (0, 2)], version=version).pause(mover=2)


def statements(state, seat=1):
    return {
        "presence": lambda n: presence_at(state, seat, 10_000 + n),
        "drop": lambda n: replace(drops_at(state, [0], 1 + n)[0], seat=seat),
        "chat": lambda n: Chat(state.table, seat, 0, 1 + n, "hello"),
        "note": lambda n: Note(state.table, seat, 0, 1 + n, "chat", seat, 0, "hello"),
        "status": lambda n: Status(state.table, seat, 0, 1 + n, (), False, ()),
        "resign": lambda n: Resign(state.table, seat, 0),
    }


def passed_on(table, *items):
    return [message for to, message in table.inject(1, 0, *items) if to == 2 and message in items]


def junk(state, step, version=0, seat=1):
    return Entry(state.table, seat, step, bytes(32), bytes([version]))


@pytest.mark.parametrize("kind", [*RATES, "resign"])
def test_a_statement_is_passed_on_once_and_only_if_it_is_genuine(table, kind):
    statement = statements(table.state)[kind](0)
    assert passed_on(table, signed(statement, by=2)) == []
    assert passed_on(table, signed(replace(statement, table=bytes(32)))) == []
    assert passed_on(table, signed(statement), signed(statement)) == [signed(statement)]


@pytest.mark.parametrize("kind", ["presence", "chat", "note", "status"])
def test_an_older_statement_is_not_news_but_one_after_a_restart_is(table, kind):
    make = statements(table.state)[kind]
    newer, older, restarted = map(signed, (make(5), make(4), replace(make(0), boot=1)))
    assert passed_on(table, newer, older, restarted) == [newer, restarted]


@pytest.mark.parametrize("kind", ["presence", "drop", "chat", "note", "status"])
def test_a_flood_stops_at_the_first_honest_peer(table, kind):
    make, (per_second, burst) = statements(table.state)[kind], RATES[kind]
    table.now += 4
    flood = [signed(make(n)) for n in range(2 * burst + per_second)]
    assert passed_on(table, *flood[: burst + 5]) == flood[:burst]
    table.now += 1
    assert len(passed_on(table, *flood[burst + 5 :])) == per_second


@pytest.mark.parametrize("kind", ["chat", "note"])
def test_forgeries_do_not_use_up_a_seats_allowance(table, kind):
    make = statements(table.state)[kind]
    table.inject(2, 0, *(signed(make(n), by=2) for n in range(50)))
    assert passed_on(table, signed(make(0)))


def test_an_allowance_does_not_grow_past_its_burst():
    allowance = RateLimit(1, 2)
    allowance.spend(0)
    assert [allowance.spend(100) for _ in range(3)] == [True, True, False]


@pytest.mark.parametrize("kind", ["presence", "chat"])
@pytest.mark.parametrize("seat", [0, 2, 3], ids=["my own", "a leaver's", "a bot's"])
def test_a_seat_that_has_no_voice(seat, kind):
    table = Table(4, bots=1).pause()
    table.resign(2)
    heard = dict(table.reach("shuffle")[0].presences.heard)
    table.inject(1, 0, signed(statements(table.state, seat)[kind](0)))
    assert (table.told(0, Said), table[0].presences.heard) == ([], heard)


LATER_STATEMENT = msgpack.packb(["from a later release", {"any": [1.5] * 100}])


@pytest.mark.parametrize("payload", [b"junk", msgpack.packb(["entry", 1]), msgpack.packb([1])])
def test_a_payload_that_is_no_statement_closes_the_link(table, payload):
    with pytest.raises(Malformed):
        table.inject(1, 0, Signed(payload, bytes(64)))


@pytest.mark.parametrize(
    "payload",
    [LATER_STATEMENT, encode(Want(0, ())), "note", "chat"],
    ids=lambda each: str(each)[:20],
)
def test_an_unknown_statement_closes_the_link_only_at_version_1(payload):
    first, second = Table(2, version=1).pause(), Table(2, version=2).pause()

    def item(table):
        known = statements(table.state).get(payload)
        return signed(known(0)) if known else Signed(payload, bytes(64))

    if payload != "chat":
        with pytest.raises(Malformed):
            first.inject(1, 0, item(first))
    if payload != "note":
        assert (second.inject(1, 0, item(second)), second.told(0, Said)) == ([], [])


def test_entries_for_later_are_held_only_so_far_ahead(table):
    state = table.state
    table.inject(1, 0, *(signed(junk(state, state.step + n)) for n in (WINDOW - 1, WINDOW)))
    held = table[0]._inbox
    assert [len(held.peek(state.step + n)) for n in (WINDOW - 1, WINDOW)] == [1, 0]


def test_a_link_fills_only_its_own_slots_for_one_seat(table):
    inbox, state = Inbox(), table.state
    for version in range(VERSIONS):
        entry = junk(state, 5, version)
        assert inbox.has_room(entry, 1, 0)
        inbox.hold(entry, Brought(signed(entry), 1))
        assert not inbox.has_room(entry, 2, 0)
    assert not inbox.has_room(junk(state, 5, VERSIONS), 1, 0)
    assert inbox.has_room(junk(state, 5, VERSIONS), 2, 0)
    assert inbox.has_room(junk(state, 5, seat=2), 1, 0)


def test_entries_for_past_steps_do_not_pile_up_while_a_vote_stops_the_chain(table):
    inbox, state, item = Inbox(), table.state, Signed(b"", bytes(64))
    for step in range(1000):
        if inbox.has_room(entry := junk(state, step), 1, 1000):
            inbox.hold(entry, Brought(item, 1))
    assert sum(len(inbox.peek(step)) for step in range(1000)) == ENTRIES
    assert inbox.has_room(junk(state, 999, seat=2), 1, 1000)
    assert inbox.has_room(junk(state, 999), 2, 1000)


def test_an_entry_that_i_have_already_costs_no_work(table):
    table[0].receive(1, table[0].chain.steps[0].items[1], table.now)
    assert not table[0].work(table.now)


def test_only_a_seats_latest_drops_are_kept_and_passed_on(table):
    drops = [signed(statements(table.state)["drop"](n)) for n in range(DROPS + 2)]
    assert passed_on(table, *drops[1:], drops[0]) == drops[1:]
    answer = [message for _, message in table.inject(2, 0, Want(table.state.step, ()))]
    assert [message for message in answer if says(message, Drop)] == drops[2:]


def test_an_entry_that_is_not_valid_is_not_passed_on(table):
    assert passed_on(table, signed(entry_at(table.state, 1, bodies.Close()))) == []


def test_a_want_is_answered_with_a_window_of_steps_and_only_so_often():
    table = Table(3).pause(moves=16)
    answers = [
        [m for _, m in table.inject(1, 0, Want(1, (2,))) if says(m, Entry)] for _ in range(12)
    ]
    entries = [message.read() for message in answers[0]]
    assert {entry.step for entry in entries} == set(range(1, 1 + WINDOW))
    assert sorted(entry.seat for entry in entries if entry.step == 1) == [0, 1]
    assert [bool(answer) for answer in answers] == [True] * 10 + [False] * 2


def test_a_want_for_a_step_that_does_not_exist_gets_nothing(table):
    assert table.inject(1, 0, Want(table.state.step + 1, ())) == []


def wants(table, source, presence):
    sent = table.inject(source, 0, signed(presence))
    return [(to, message) for to, message in sent if isinstance(message, Want)]


def test_i_ask_a_neighbour_for_what_its_presence_shows_that_i_lack(table):
    state = table.state
    asked = [(1, Want(state.step, ()))]
    assert wants(table, 1, presence_at(state, 1)) == []
    assert wants(table, 1, presence_at(state, 1, 10_001, step=2**32 - 1)) == asked
    assert wants(table, 1, presence_at(state, 1, 10_002, written=(2,))) == asked
    assert wants(table, 2, presence_at(state, 1, 10_003, written=(2,))) == []


def test_another_hash_for_a_step_is_a_fork_only_at_the_same_table(table):
    state = table.state
    assert wants(table, 1, presence_at(state, 1, parent=bytes(32))) == [(1, Want(0, ()))]
    elsewhere = presence_at(state, 1, 10_001, parent=bytes(32), drops=(bytes(32),))
    assert wants(table, 1, elsewhere) == []


def test_a_cheat_cannot_hide_its_foul_by_filling_its_slots():
    table = Table(3).pause(mover=2)
    state = table.state
    foul = signed(entry_at(state, 2, bodies.Close()))
    table.kill(2)
    for version in range(VERSIONS):
        table[0].receive(1, signed(junk(state, state.step, version, seat=2)), table.now)
    table.inject(0, 1, foul)
    assert table.finish()[0].chain.verdict().cheater == 2


def test_a_leaver_is_sent_nothing_but_the_news_that_it_has_left():
    table = Table(3).pause()
    table.inject(2, 0, signed(Resign(table.state.table, 2, 0)))
    table.run(lambda: table[2].ousted and table[0].chain.drops and table[1].chain.drops)
    start = len(table.sent)
    table.wait(3)
    assert not [m for _, to, m in table.sent[start:] if to == 2 and says(m, Entry | Presence)]


@pytest.mark.parametrize("kind", ["drop", "chat", "note"])
def test_nothing_is_passed_back_to_where_it_came_from(table, kind):
    item = signed(statements(table.state, seat=2)[kind](0))
    assert (1, item) not in table.inject(1, 0, item)


def test_votes_in_past_steps_are_not_repeated(table):
    state = table.state
    table.inject(1, 0, signed(drops_at(state, [0], step=state.step - 1)[0]))
    assert table.inject(2, 0, Want(state.step, ())) == []


def test_a_vote_that_has_carried_is_found_once(table):
    inbox, drops = Inbox(), drops_at(table.state, [0])
    for drop in drops:
        inbox.hold_drop(signed(drop), drop)
    assert list(inbox.complete) == drops[:1]


def test_only_a_stayers_recent_word_puts_others_within_reach(table):
    presences, state = Presences(), table.state
    presences.links[1] = QUIET
    for seat, links in ((1, (2,)), (2, ())):
        presence = presence_at(state, seat, links=links)
        presences.heard[seat] = Heard(signed(presence), presence, QUIET)
    assert (presences.reachable(QUIET, [1, 2]), presences.reachable(QUIET, [2])) == ({1, 2}, set())
    presences.heard[1] = presences.heard[1]._replace(at=0)
    assert presences.reachable(QUIET, [1, 2]) == {1}


def test_i_do_not_ask_for_what_i_have_or_need_no_longer(table):
    state = table.state
    behind = presence_at(state, 1, step=0, parent=state.table, written=(1,))
    assert wants(table, 1, behind) == []
    table[0].receive(2, signed(entry_at(state, 2, bodies.Close())), table.now)
    assert wants(table, 1, presence_at(state, 1, 10_001, step=state.step + 1)) == []
    table.inject(2, 0, signed(entry_at(state, 2, bodies.Close())))
    assert wants(table, 1, presence_at(state, 1, 10_002, step=state.step + 1)) == []


def test_i_ask_a_finished_peer_for_nothing_once_i_have_the_result():
    table = Table(2).finish()
    assert wants(table, 1, presence_at(table.state, 1, done=True)) == []
