"""Computers with no seat."""

import pytest
from msgspec.structs import replace

from p2p_sequence.network import handshake
from p2p_sequence.network.finder import knock
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session import causes
from p2p_sequence.session.events import Onlooker
from p2p_sequence.session.game import audience
from p2p_sequence.storage.journal import peek
from p2p_sequence.storage.records import audit_file
from p2p_sequence.table.events import Moved, Started, WatchersChanged
from p2p_sequence.table.follower import Feed
from p2p_sequence.wire.link import Going, Refuse
from p2p_sequence.wire.lobby import Follow, Start2
from p2p_sequence.wire.signed import Signed
from tests.session.company import HERE, NEVER, hear, last_words, play, play_out
from tests.table.seating import charter2_for


async def in_mid_game(company, *guests, **changes):
    host = await company.host(1 + len(guests), **changes)
    players = [host, *await company.seat(host, *guests, **changes)]
    await play(players, 2)
    return players


async def test_a_watcher_comes_in_mid_game_checks_it_all_and_sits_down_for_the_next(company):
    host, bob = await in_mid_game(company, "bob", code="fox", attended=True)
    assert (await knock(HERE, host.port, watching=True)).table == host.heard(Started)[0].table
    assert "locked" in await company.watch(host, "eve").cause()
    wendy = company.watch(host, code="fox", attended=True)
    assert await bob.hears(WatchersChanged) == WatchersChanged(("wendy",), ())
    await wendy.until(lambda: len(wendy.heard(Moved)) == 2)
    table = wendy.session.table
    assert (table.computer, table.hands, table.shown, wendy.session.game_id) == (None, {}, {}, None)
    with pytest.raises(causes.WrongStage):
        wendy.session.vote(True)
    ended, _ = await play_out([host, bob])
    watched = await wendy.finishes()
    assert audit_file(watched.record).moves == audit_file(ended.record).moves
    assert wendy.heard(Moved) == host.heard(Moved)
    assert wendy.session.score == host.session.score
    await bob.quit()
    await wendy.sees("ada", None)
    wendy.session.sit("owner", "", "keyboard")
    wendy.session.ready(True)
    host.session.ready(True)
    await wendy.until(lambda: len(wendy.heard(Started)) == 2)
    assert wendy.heard(Started)[1].hands.keys() == {1}


@pytest.mark.slow
async def test_a_watcher_in_the_lobby_holds_nothing_up_and_follows_a_table_of_programs(company):
    host = await company.host(auto="normal")
    wendy = company.watch(host)
    assert await host.hears(Onlooker) == Onlooker("wendy", watching=True)
    company.join(host, auto="normal")
    ended = await host.ended()
    await host.quit()
    assert (await wendy.ended()).verdict.result == ended.verdict.result


async def test_a_watcher_who_is_sent_away_stays_away(company):
    host, bob = await in_mid_game(company, "bob")
    wendy = company.watch(host)
    await bob.hears(WatchersChanged)
    with pytest.raises(causes.HostOnly):
        bob.session.send_away("wendy")
    with pytest.raises(causes.NoSuchWatcher):
        host.session.send_away("bob")
    host.session.send_away("wendy")
    assert "removed you" in await wendy.cause()
    await bob.until(lambda: bob.session.table.watchers == ())
    for person in (wendy, host):
        await person.quit()
    host = company.resume("ada")
    await play([host, bob], 3)
    assert "removed you" in await company.watch(host).cause()
    puppet = company.puppet(2)
    link = await puppet.dial(bob.port, puppet.party(seats=0))
    assert [type(message) for message in await last_words(link)] == [Going]


@pytest.mark.slow
async def test_a_watcher_follows_the_game_to_the_next_computer_when_the_host_leaves(company):
    host, bob, cy = await in_mid_game(company, "bob", "cy", wait=NEVER)
    wendy = company.watch(host, wait=NEVER)
    await wendy.until(lambda: len(wendy.heard(Moved)) == 2)
    host.session.resign()
    await host.failure()
    await host.quit()
    await play([bob, cy], 5)
    await wendy.until(lambda: wendy.heard(Moved) == bob.heard(Moved))
    assert bob.session.table.watchers == ("wendy",)


@pytest.mark.slow
async def test_a_watcher_that_never_reads_is_sent_no_more_and_the_game_goes_on(
    company, monkeypatch
):
    monkeypatch.setattr(audience, "MOST_WATCHERS", 1)
    host, bob = await in_mid_game(company, "bob")
    puppet, other = company.puppet(2), company.puppet(2)
    link = await puppet.dial(host.port, puppet.party(seats=0))
    await hear(link, Start2)
    assert await last_words(await other.dial(host.port, other.party(seats=0))) == [
        Refuse("crowded")
    ]
    link._writer.transport.pause_reading()
    # An endless log fills the system's buffers, as a long one would in the end.
    monkeypatch.setattr(Feed, "take", lambda *_: [Signed(bytes(16_000), bytes(64))] * 64)
    link.send([Follow(0, b"")])
    [stalled] = host.game.audience.mesh.links.values()
    backlog = await host.until(lambda: stalled.backlog > audience.BACKLOG and stalled.backlog)
    await play([host, bob], 6)
    assert stalled.backlog < backlog + 1000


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
    puppet = company.puppet(2)
    await puppet.dial(host.port, puppet.party("\u0301", seats=0))
    assert await bob.hears(WatchersChanged) == WatchersChanged(("?",), ())


async def test_a_watcher_is_sent_no_move_that_a_crash_could_make_me_sign_again(company):
    """With a link only to a leaver, nothing goes to the table that would have the move saved."""
    host = await company.host(3, bots=1, target=4, wait=NEVER)
    [bob] = await company.seat(host, "bob", wait=NEVER)
    await play([host, bob], 1)
    wendy = company.watch(host, wait=NEVER)
    bob.session.resign()
    await bob.failure()
    await play([host], 3)
    await host.until(lambda: host.session.table.view and host.game.linked())
    made = len(host.session.table.moves)
    host.move()
    await wendy.until(lambda: len(wendy.heard(Moved)) > made)
    assert peek(host.game.journal.path)[1].moves > made


async def test_one_who_is_playing_cannot_also_watch(company):
    host, bob = await in_mid_game(company, "bob")
    link = await handshake.dial(
        [(HERE, host.port)], bob.session.computer.endpoint.credentials, None
    )
    company.resources.callback(link.abort)
    link.send([company.puppet(2).party("bob", seats=0)])
    assert isinstance(await hear(link, Going, Start2), Going)


async def test_a_watcher_cannot_have_the_log_sent_again_on_one_link(company):
    host, _ = await in_mid_game(company, "bob")
    puppet = company.puppet(2)
    link = await puppet.dial(host.port, puppet.party(seats=0), Follow(0, b""))
    first = await hear(link, Signed)
    link.send([Follow(0, b"")])
    for text in ("one", "two"):
        host.session.say("owner", text)
        while getattr((item := await hear(link, Signed)).read(), "text", None) != text:
            assert item != first


async def test_a_watcher_who_is_offered_another_game_knows_that_this_one_is_over(company):
    host, _ = await in_mid_game(company, "bob")
    wendy, puppet = company.watch(host, wait=NEVER), company.puppet(2)
    await wendy.hears(Moved)
    link = await company.puppet(2).dial(puppet.port)
    (await puppet.caller()).send([Start2(charter2_for(Settings.choose(2)), ())])
    assert not await wendy.game.greet(link)
    assert isinstance(await wendy.failure(), causes.LostSight)


async def test_no_turn_is_taken_back_where_a_watcher_could_hold_it(company):
    """Even against bots alone, a second version of the move would be a fork."""
    host = await company.host(bots=1, target=4)
    await play([host], 3)
    with pytest.raises(causes.CannotUndo):
        host.session.undo()
