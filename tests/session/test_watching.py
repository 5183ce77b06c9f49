"""Computers with no seat."""

import asyncio

import pytest
from msgspec.structs import replace

from p2p_sequence.network.finder import knock
from p2p_sequence.network.routes import Route
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session import causes
from p2p_sequence.session.commands import LetIn, Ready, Resign, Say, SendAway, Sit, Undo, Vote
from p2p_sequence.session.driver import CONGESTION
from p2p_sequence.session.events import Onlooker
from p2p_sequence.session.people import LocalPlayer
from p2p_sequence.storage.journal import peek
from p2p_sequence.storage.records import audit_file
from p2p_sequence.table.events import Moved, Started, WatchersChanged
from p2p_sequence.table.follower import Feed
from p2p_sequence.wire.fields import MOST_WATCHERS, PROTOCOL_VERSION
from p2p_sequence.wire.link import Going, Pake, Ping, Refuse, Want
from p2p_sequence.wire.lobby import Follow, Party, Plan, Referral, Start2
from p2p_sequence.wire.signed import Signed
from tests.session.company import (
    A_GAME,
    HERE,
    NEVER,
    USUAL_CUSTOMS,
    hear,
    last_words,
    play,
    play_out,
)
from tests.table.seating import charter2_for


async def in_mid_game(company, *guests, **changes):
    host = await company.host(1 + len(guests), **changes)
    players = [host, *await company.seat(host, *guests, **changes)]
    await play(players, 2)
    return players


async def test_a_watcher_comes_in_mid_game_checks_it_all_and_sits_down_for_the_next(company):
    host, bob = await in_mid_game(company, "bob", code="fox", attended=True)
    assert (await knock(HERE, host.port)).table == host.heard(Started)[0].table
    assert "locked" in await company.watch(host, "eve").cause()
    wendy = company.watch(host, code="fox", attended=True)
    assert await bob.hears(WatchersChanged) == WatchersChanged(("wendy",), ())
    await wendy.until(lambda: len(wendy.heard(Moved)) == 2)
    table = wendy.table
    assert (table.computer, table.hands, table.shown, wendy.session.unfinished) == (
        None,
        {},
        {},
        None,
    )
    with pytest.raises(causes.WrongStage):
        wendy.do(Vote(True))
    ended, _ = await play_out([host, bob])
    watched = await wendy.finishes()
    assert audit_file(watched.record).moves == audit_file(ended.record).moves
    assert wendy.heard(Moved) == host.heard(Moved)
    assert wendy.standings == host.standings
    await bob.quit()
    await wendy.sees("ada", None)
    wendy.do(Sit(LocalPlayer("owner", "", "keyboard")))
    wendy.do(Ready(True))
    host.do(Ready(True))
    await wendy.until(lambda: len(wendy.heard(Started)) == 2)
    assert wendy.heard(Started)[1].hands.keys() == {1}


async def test_a_watcher_in_the_lobby_holds_nothing_up_and_follows_a_table_of_programs(company):
    host = await company.host(auto="normal")
    wendy = company.watch(host)
    assert await host.hears(Onlooker) == Onlooker("wendy", watching=True)
    company.join(host, auto="normal")
    ended = await host.ended(A_GAME)
    await host.quit()
    assert (await wendy.ended()).verdict.result == ended.verdict.result


async def test_a_watcher_who_is_sent_away_stays_away(company):
    host, bob = await in_mid_game(company, "bob")
    wendy = company.watch(host)
    await bob.hears(WatchersChanged)
    with pytest.raises(causes.HostOnly):
        bob.do(SendAway("wendy"))
    with pytest.raises(causes.NoSuchWatcher):
        host.do(SendAway("bob"))
    host.do(SendAway("wendy"))
    assert "removed you" in await wendy.cause()
    await bob.until(lambda: bob.table.watchers == ())
    for person in (wendy, host):
        await person.quit()
    host = company.resume("ada")
    await play([host, bob], 3)
    assert "removed you" in await company.watch(host).cause()
    puppet = company.puppet()
    link = await puppet.dial(bob.port, puppet.party(seats=0))
    way, going = await last_words(link)
    assert (way.host, going) == (host.key.public, Going(host.game.lineup.table))


async def test_a_watcher_follows_the_game_to_the_next_computer_when_the_host_leaves(company):
    host, bob, cy = await in_mid_game(company, "bob", "cy", wait=NEVER)
    wendy = company.watch(host, wait=NEVER)
    await wendy.until(lambda: len(wendy.heard(Moved)) == 2)
    host.do(Resign())
    await host.failure()
    await host.quit()
    await play([bob, cy], 5)
    await wendy.until(lambda: wendy.heard(Moved) == bob.heard(Moved))
    assert bob.table.watchers == ("wendy",)


async def test_a_watcher_that_never_reads_is_sent_no_more_and_the_game_goes_on(
    real_company, monkeypatch
):
    host, bob = await in_mid_game(real_company, "bob")
    puppet = real_company.puppet()
    link = await puppet.dial(host.port, puppet.party(seats=0))
    await hear(link, Start2)
    link._writer.transport.pause_reading()
    # An endless log fills the system's buffers, as a long one would in the end.
    monkeypatch.setattr(Feed, "take", lambda *_: [Signed(bytes(16_000), bytes(64))] * 64)
    link.send([Follow(0, b"")])
    stalled = host.links[puppet.key.public]
    backlog = await host.until(lambda: stalled.backlog > CONGESTION and stalled.backlog)
    await play([host, bob], 6)
    assert stalled.backlog < backlog + 1000
    assert host.links[puppet.key.public] is stalled


async def test_only_so_many_may_watch_and_one_of_them_may_call_again(company):
    host, _ = await in_mid_game(company, "bob")
    *watchers, late = (company.puppet() for _ in range(MOST_WATCHERS + 1))
    for puppet in (*watchers, watchers[0]):
        await hear(await puppet.dial(host.port, puppet.party(seats=0)), Start2)
    assert await last_words(await late.dial(host.port, late.party(seats=0))) == [Refuse("crowded")]


async def test_a_watcher_refuses_a_log_that_has_been_tampered_with(company, monkeypatch):
    host, _ = await in_mid_game(company, "bob")
    take = Feed.take
    monkeypatch.setattr(
        Feed,
        "take",
        lambda feed, limit: [replace(it, signature=bytes(64)) for it in take(feed, limit)],
    )
    assert "does not pass the checks" in await company.watch(host).cause()


async def test_a_watcher_with_a_name_that_shows_nothing_does_no_harm(company):
    host, bob = await in_mid_game(company, "bob")
    puppet = company.puppet()
    await puppet.dial(host.port, puppet.party("\u0301", seats=0))
    assert await bob.hears(WatchersChanged) == WatchersChanged(("?",), ())


async def test_a_watcher_is_sent_no_move_that_a_crash_could_make_me_sign_again(company):
    """With a link only to a leaver, nothing goes to the table that would have the move saved."""
    host = await company.host(3, bots=1, target=4, terms={"stand_ins": False}, wait=NEVER)
    [bob] = await company.seat(host, "bob", wait=NEVER)
    await play([host, bob], 1)
    wendy = company.watch(host, wait=NEVER)
    bob.do(Resign())
    await bob.failure()
    await play([host], 3)
    await host.until(lambda: host.table.view and host.game.linked)
    made = len(host.table.moves)
    host.move()
    await wendy.until(lambda: len(wendy.heard(Moved)) > made)
    assert peek(host.journal.path)[1].moves > made


async def test_one_who_is_playing_cannot_also_watch(company):
    host, bob = await in_mid_game(company, "bob")
    puppet = company.puppet(bob.key)
    link = await puppet.dial(host.port, puppet.party("bob", seats=0))
    assert await last_words(link) == [Going(host.game.lineup.table)]


async def test_a_watcher_cannot_have_the_log_sent_again_on_one_link(company):
    host, _ = await in_mid_game(company, "bob")
    puppet = company.puppet()
    link = await puppet.dial(host.port, puppet.party(seats=0), Follow(0, b""))
    first = await hear(link, Signed)
    host.do(LetIn("mal"))
    link.send([Follow(0, b"")])
    for text in ("one", "two"):
        host.do(Say("owner", text))
        while getattr((item := await hear(link, Signed)).read(), "text", None) != text:
            assert item != first


async def watcher_of_a_puppet(company, **changes):
    """The host has crashed, and a puppet with its key answers the watcher's call."""
    host, bob = await in_mid_game(company, "bob", wait=NEVER, **changes)
    wendy = company.watch(host, wait=NEVER, **changes)
    await wendy.until(lambda: len(wendy.heard(Moved)) == 2)
    await host.crash()
    return wendy, company.puppet(host.key, host.port), bob


async def next_call(puppet, watcher):
    while (link := await puppet.caller()).key != watcher.key.public:
        pass
    return link


@pytest.mark.parametrize("offer", ["start", "plan"])
async def test_a_watcher_who_is_offered_another_game_knows_that_this_one_is_over(company, offer):
    wendy, puppet, _ = await watcher_of_a_puppet(company)
    start = Start2(charter2_for(Settings.choose(2)), ())
    plan = Plan(PROTOCOL_VERSION, start.charter.terms, USUAL_CUSTOMS, (), (), ())
    link = await next_call(puppet, wendy)
    link.send([start if offer == "start" else plan])
    assert isinstance(await wendy.failure(), causes.LostSight)
    await wendy.quit()
    assert [type(message) for message in await last_words(link)] == [Party]


async def test_no_turn_is_taken_back_where_a_watcher_could_hold_it(company):
    """Even against bots alone, a second version of the move would be a fork."""
    host = await company.host(bots=1, target=4)
    await play([host], 3)
    with pytest.raises(causes.CannotUndo):
        host.do(Undo())


async def test_a_watcher_is_referred_only_to_computers_of_the_game(company):
    wendy, puppet, bob = await watcher_of_a_puppet(company)
    known, stranger = wendy.session.machine.state.addresses, company.puppet().key.public
    for key in (stranger, bob.key.public):
        link = await next_call(puppet, wendy)
        link.send([Referral(key, (HERE,), 9)])
        await last_words(link)
    assert stranger not in known
    assert (HERE, 9) in known[bob.key.public]


async def test_a_watcher_who_calls_again_and_is_put_out_stops_calling(company):
    wendy, puppet, _ = await watcher_of_a_puppet(company)
    link = await next_call(puppet, wendy)
    link.send([Refuse("crowded")])
    await last_words(link)
    (await next_call(puppet, wendy)).send([Refuse("removed")])
    assert "removed you" in await wendy.cause()


async def test_a_watcher_shows_the_code_to_those_who_ask_for_it_and_to_no_others(company):
    wendy, puppet, _ = await watcher_of_a_puppet(company, code="fox")
    openings = []
    for reply in (Going(wendy.game.lineup.table), Refuse("locked"), Refuse("crowded")):
        link = await next_call(puppet, wendy)
        openings.append(type(await hear(link, Pake, Party)))
        link.send([reply])
    assert openings == [Pake, Party, Pake]


async def test_a_watcher_takes_the_log_only_after_the_start(company):
    wendy, puppet, bob = await watcher_of_a_puppet(company)
    link = await next_call(puppet, wendy)
    link.send([Signed(b"junk", bytes(64)), bob.game.start_message()])
    assert (await hear(link, Follow)).step > 1
    link.send([Refuse("removed")])
    assert "removed you" in await wendy.cause()


async def test_a_watcher_follows_one_computer_at_a_time(company):
    wendy, as_ada, bob = await watcher_of_a_puppet(company)
    start = bob.game.start_message()
    await bob.crash()
    as_bob = company.puppet(bob.key, bob.port)
    first, second = [await next_call(it, wendy) for it in (as_ada, as_bob)]
    await asyncio.sleep(1)
    # In the same instant, before the other call can be dropped.
    for puppet in (as_ada, as_bob):
        wendy.session.receive(Route(puppet.key.public, wendy.stage.round), start)
    await hear(first, Follow)
    assert [type(message) for message in await last_words(second)] == [Party]


async def test_a_watcher_cannot_go_by_the_name_of_a_player_or_of_another_watcher(company):
    host, _ = await in_mid_game(company, "bob")
    for name in ("bob", "mal", "mal"):
        puppet = company.puppet()
        await hear(await puppet.dial(host.port, puppet.party(name, seats=0)), Start2)
    assert sorted(host.table.watchers) == ["bob 2", "mal", "mal 2"]


async def test_what_a_watcher_says_as_it_is_sent_away_does_not_reach_the_game(company):
    host, bob = await in_mid_game(company, "bob")
    puppet = company.puppet()
    link = await puppet.dial(host.port, puppet.party(seats=0))
    await hear(link, Start2)
    host.do(SendAway("mal"))
    # In the same instant, before the link is closed.
    host.session.receive(Route(puppet.key.public, host.stage.round), Want(0, ()))
    assert set(await last_words(link)) - {Ping()} == {Refuse("removed")}
    await play([host, bob], 3)
