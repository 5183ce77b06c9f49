"""A real guest, at the table of a puppet."""

import asyncio

import pytest
from msgspec.structs import replace

from p2p_sequence.network.finder import knock
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.events import Seated
from p2p_sequence.session.lobby.checks import charter_of
from p2p_sequence.storage.store import Store
from p2p_sequence.table.log.charter import table_id, terms_of
from p2p_sequence.wire.fields import PROTOCOL_VERSION
from p2p_sequence.wire.link import Going, Ping, Refuse, Want, Whereabouts
from p2p_sequence.wire.lobby import Leave, Member, Occupant, Party, Plan, Start2
from p2p_sequence.wire.signed import Signed
from tests.session.company import HERE, LIMIT, USUAL_CUSTOMS, hear, last_words


def plan_for(host, link, party, *others):
    """A fair plan: the puppet, the guest at the end of this link, and then other keys or None."""
    [applicant] = party.players
    members = [member("mal", host.key.public), member(party.name, link.key, party.nonce)]
    members += (member("cy", key) for key in others if key)
    seats = [Occupant(it.key, applicant.number, it.name, "keyboard", None) for it in members]
    seats += [None] * others.count(None)
    terms = terms_of(Settings.choose(len(seats)))
    return Plan(PROTOCOL_VERSION, terms, USUAL_CUSTOMS, tuple(members), (), tuple(seats))


def member(name, key, nonce=b"n" * 32):
    return Member(name, key, nonce, PROTOCOL_VERSION, ready=True, away=False)


async def visit_to(company, *others, **changes):
    """A puppet, a real guest, the link that the guest has opened, and a fair plan."""
    host = company.puppet()
    guest = company.join(host, **changes)
    link = await host.caller()
    return host, guest, link, plan_for(host, link, await hear(link, Party), *others)


@pytest.fixture
async def visit(company):
    return (await visit_to(company, company.puppet().key.public))[1:]


def changed(items, place, **changes):
    return (*items[:place], replace(items[place], **changes), *items[place + 1 :])


def reseat(plan, place, **changes):
    return replace(plan, seats=changed(plan.seats, place, **changes))


def rekey(plan, place, key):
    return replace(reseat(plan, place, computer=key), members=changed(plan.members, place, key=key))


def offered(plan, **changes):
    return [plan, Start2(replace(charter_of(plan), **changes), ())]


BAD = {
    "an old nonce of mine": lambda p: offered(
        replace(p, members=changed(p.members, 1, nonce=bytes(32)))
    ),
    "another name for me": lambda p: offered(reseat(p, 1, name="fool")),
    "me as a bot": lambda p: offered(reseat(p, 1, kind="bot")),
    "no seat for me": lambda p: offered(rekey(p, 1, b"\7" * 32)),
    "another host": lambda p: offered(rekey(p, 0, b"\7" * 32)),
    "a bot for me to run": lambda p: offered(
        replace(reseat(p, 2, computer=p.members[1].key, kind="bot"), members=p.members[:2])
    ),
    "one key twice": lambda p: offered(rekey(p, 2, p.members[0].key)),
    "a key that anyone holds": lambda p: offered(rekey(p, 2, bytes(32))),
    "another board": lambda p: offered(p, board=bytes(32)),
    "another version": lambda p: offered(p, version=99),
    "a version 1 plan": lambda p: [replace(p, protocol=1)],
    "too few seats": lambda p: [replace(p, members=p.members[:2], seats=p.seats[:2])],
    "no such rules": lambda p: [replace(p, terms=replace(p.terms, rules="mine"))],
    "no plan": lambda p: offered(p)[1:],
    "a last-moment swap": lambda p: [p, offered(reseat(p, 2, name="di"))[1]],
}


@pytest.mark.parametrize("fault", BAD)
async def test_a_bad_plan_or_charter_is_refused_and_nothing_is_signed(visit, tmp_path, fault):
    guest, link, plan = visit
    link.send(BAD[fault](plan))
    assert "cannot be trusted" in await guest.cause()
    await guest.quit()
    assert await last_words(link) == [Leave()]
    assert Store(tmp_path / "bob").games() == []


async def test_a_fair_charter_is_saved_and_then_signed(visit, tmp_path):
    guest, link, plan = visit
    link.send([plan, Ping()])
    assert await hear(link, Ping) == Ping()
    assert guest.heard(Seated) == [Seated(1, "owner")]
    charter = charter_of(plan)
    link.send([Start2(charter, (Whereabouts(11, ("nowhere",), 0),))])
    assert (await hear(link, Signed)).read().table == table_id(charter)
    assert [game.table for game in Store(tmp_path / "bob").games()] == [table_id(charter)]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Going(bytes(32)), "already started"),
        (Refuse("made up"), "The host would not seat you."),
        (Leave(), "The host closed the table, or the link to it was lost"),
    ],
)
async def test_any_other_answer_gets_a_sentence_of_my_own(visit, answer, cause):
    guest, link, _ = visit
    link.send([answer])
    assert cause in await guest.cause()


async def test_a_message_that_is_out_of_place_is_passed_over(visit):
    guest, link, plan = visit
    link.send([Want(0, ()), plan])
    await guest.sees("mal", "bob", "cy")


async def test_nothing_that_follows_a_refusal_is_heeded(visit):
    guest, link, plan = visit
    link.send([Refuse("full"), plan])
    assert await guest.cause() == "That table is full."
    assert guest.heard(Seated) == []


async def test_a_program_gives_up_on_a_host_who_falls_silent(company):
    _, guest, link, plan = await visit_to(company, None, wait=30)
    link.send([plan])
    await guest.hears(Seated)
    await asyncio.sleep(25)
    assert not guest.task.done()
    assert "the link to it was lost" in await guest.cause()


async def test_a_game_that_the_host_never_signs_is_not_left_to_resume(company):
    host, guest, link, plan = await visit_to(company)
    link.send(offered(plan))
    await hear(link, Signed)
    await host.listener.close()
    link.abort()
    assert await guest.cause(2 * LIMIT) == "The game never began, as mal went away."
    assert [game.unfinished for game in guest.store.games()] == [False]


async def test_someone_else_at_the_listed_address_is_not_joined(company):
    listed, other = company.puppet(), company.puppet()
    listing = replace(await knock(HERE, listed.port), addresses=((HERE, other.port),))
    guest = company.open("join", "bob", listing)
    assert "Someone else now answers" in await guest.cause()
