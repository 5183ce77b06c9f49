"""A real guest, at the table of a version 1 puppet."""

import secrets

import pytest
from msgspec.structs import replace

from p2p_sequence.network import mesh
from p2p_sequence.network.finder import knock
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.events import Seated
from p2p_sequence.storage.store import Store
from p2p_sequence.table.log.charter import draft, table_id, terms_of
from p2p_sequence.wire.link import Going, Join, Ping, Refuse, Roster, Start, Want, Whereabouts
from p2p_sequence.wire.signed import Seat, Signed
from tests.session.company import HERE, hear, last_words


def new_seat(name, key):
    return Seat(name, key.public, secrets.token_bytes(32), None)


@pytest.fixture
async def visit(company):
    """A real guest, the link that it has opened to a puppet, and a fair charter for three."""
    host = company.puppet()
    guest = company.join(host)
    link = await host.caller()
    join = await hear(link, Join)
    seats = [new_seat("mal", host.key), Seat(join.name, link.key, join.nonce, None)]
    return guest, link, draft(Settings.choose(3), [*seats, new_seat("cy", company.puppet().key)])


def roster(charter):
    return Roster(charter.terms, charter.seats)


def reseat(charter, place, **changes):
    seats = list(charter.seats)
    seats[place] = replace(seats[place], **changes)
    return replace(charter, seats=tuple(seats))


def offered(charter):
    return [roster(charter), Start(charter, ())]


BAD = {
    "an old nonce of mine": lambda c: offered(reseat(c, 1, nonce=bytes(32))),
    "another name for me": lambda c: offered(reseat(c, 1, name="fool")),
    "me as a bot": lambda c: offered(reseat(c, 1, runner=0)),
    "no seat for me": lambda c: offered(reseat(c, 1, key=b"\7" * 32)),
    "another host": lambda c: offered(reseat(c, 0, key=b"\7" * 32)),
    "a bot for me to run": lambda c: offered(reseat(c, 2, runner=1)),
    "one key twice": lambda c: offered(reseat(c, 2, key=c.seats[0].key)),
    "a key that anyone holds": lambda c: offered(reseat(c, 2, key=bytes(32))),
    "another board": lambda c: offered(replace(c, board=bytes(32))),
    "another version": lambda c: offered(replace(c, version=99)),
    "too few seats": lambda c: [Roster(c.terms, c.seats[:2])],
    "no such rules": lambda c: [Roster(replace(c.terms, rules="mine"), c.seats)],
    "no roster": lambda c: [Start(c, ())],
    "a last-moment swap": lambda c: [roster(c), Start(reseat(c, 2, name="di"), ())],
}


@pytest.mark.parametrize("fault", BAD)
async def test_a_bad_roster_or_charter_is_refused_and_nothing_is_signed(visit, tmp_path, fault):
    guest, link, charter = visit
    link.send(BAD[fault](charter))
    assert "cannot be trusted" in await guest.cause()
    assert await last_words(link) == []
    assert Store(tmp_path / "bob").games() == []


async def test_a_fair_charter_is_saved_and_then_signed(visit, tmp_path):
    guest, link, charter = visit
    link.send([roster(charter), Ping()])
    assert await hear(link, Ping) == Ping()
    assert guest.heard(Seated) == [Seated(1, "owner")]
    link.send([Start(charter, (Whereabouts(11, ("nowhere",), 0),))])
    assert (await hear(link, Signed)).read().table == table_id(charter)
    assert [game.table for game in Store(tmp_path / "bob").games()] == [table_id(charter)]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Going(bytes(32)), "already started"),
        (Refuse("made up"), "The host would not seat you."),
        (Want(0, ()), "The host closed the table, or the link to it was lost"),
    ],
)
async def test_any_other_answer_gets_a_sentence_of_my_own(visit, answer, cause):
    guest, link, _ = visit
    link.send([answer])
    assert cause in await guest.cause()


async def test_a_host_who_falls_silent_is_given_up_on(company, monkeypatch):
    host = company.puppet()
    guest = company.join(host, wait=0)
    link = await host.caller()
    join = await hear(link, Join)
    seats = new_seat("mal", host.key), Seat(join.name, link.key, join.nonce, None), None
    link.send([Roster(terms_of(Settings.choose(3)), seats)])
    await guest.hears(Seated)
    monkeypatch.setattr(mesh, "SILENCE", 0.05)
    assert "the link to it was lost" in await guest.cause()


async def test_a_game_that_the_host_never_signs_is_not_left_to_resume(company, tmp_path):
    host = company.puppet()
    guest = company.join(host, wait=0)
    link = await host.caller()
    join = await hear(link, Join)
    seats = [new_seat("mal", host.key), Seat(join.name, link.key, join.nonce, None)]
    link.send(offered(draft(Settings.choose(), seats)))
    await hear(link, Signed)
    await host.listener.close()
    link.abort()
    assert await guest.cause() == "The game never began, as mal went away."
    assert [game.unfinished for game in Store(tmp_path / "bob").games()] == [False]


async def test_someone_else_at_the_listed_address_is_not_joined(company):
    listed, other = company.puppet(), company.puppet()
    listing = replace(await knock(HERE, listed.port), addresses=((HERE, other.port),))
    guest = company.open("join", "bob", listing)
    assert "Someone else now answers" in await guest.cause()
