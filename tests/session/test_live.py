import asyncio
import os
import sqlite3
from contextlib import closing

import pytest

from p2p_sequence.network.link import Link
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.session import causes
from p2p_sequence.session.commands import Ready, Resign, Vote
from p2p_sequence.session.events import Listening
from p2p_sequence.session.saved import interrupted
from p2p_sequence.storage import journal as journals
from p2p_sequence.storage.causes import Damaged, GameInUse, NoSuchGame
from p2p_sequence.storage.journal import Journal
from p2p_sequence.storage.records import audit_file
from p2p_sequence.storage.store import Store
from p2p_sequence.table.events import Left, Moved, Started
from p2p_sequence.wire.codec import encode
from p2p_sequence.wire.record import Step
from p2p_sequence.wire.signed import Entry, Signed
from tests.session.company import LIMIT, NEVER, play, play_out, until


async def pair(company, moves=2, **changes):
    host = await company.host(**changes)
    people = [host, company.join(host, **changes)]
    await play(people, moves)
    return people


async def mover(people):
    return await until(lambda: next((each for each in people if each.table.view), None))


async def test_every_entry_of_mine_is_on_disk_before_it_is_sent(company, tmp_path, monkeypatch):
    send, saved = Link.send, []

    def watched(link, messages):
        for message in messages:
            if isinstance(message, Signed) and isinstance(entry := message.read(), Entry):
                [path] = (tmp_path / ("ada", "bob")[entry.seat]).glob("games/*.sqlite")
                with closing(sqlite3.connect(path)) as db:
                    rows = db.execute("SELECT data FROM rows").fetchall()
                saved.append(any(encode(message) in data for (data,) in rows))
        send(link, messages)

    monkeypatch.setattr(Link, "send", watched)
    await pair(company, 4)
    assert len(saved) > 12
    assert all(saved)


async def test_a_move_that_cannot_be_saved_is_never_sent(company):
    people = await pair(company)
    person = await mover(people)
    [other] = (each for each in people if each is not person)
    person.journal._db.execute("PRAGMA query_only = ON")
    person.move()
    assert "nothing more was sent" in await person.cause()
    await person.quit()
    await other.until(lambda: other.table.cut_off)
    assert len(other.table.moves) == 2


async def test_a_move_made_just_before_quitting_is_saved_and_sent(company):
    people = await pair(company)
    person = await mover(people)
    [other] = (each for each in people if each is not person)
    person.move()
    await person.quit()
    await other.until(lambda: len(other.heard(Moved)) == 3)
    assert person.store.games()[0].moves == 3


async def test_players_who_both_quit_meet_again_on_their_old_ports(company):
    people = await pair(company)
    for person in people:
        await person.quit()
    again = [company.resume(who) for who in ("ada", "bob")]
    await play(again, 4)
    for before, after in zip(people, again, strict=True):
        assert after.port == before.port
        assert after.heard(Started) == before.heard(Started)
    with pytest.raises(GameInUse):
        company.resume("ada")


async def test_two_terminals_that_share_a_folder_each_resume_their_own_seat(company, tmp_path):
    shared = {"data_dir": tmp_path / "shared", "name": "ada"}
    for person in await pair(company, **shared):
        await person.quit()
    again = [company.resume("ada", **shared) for _ in range(2)]
    await play(again, 3)
    assert sorted(person.table.computer for person in again) == [0, 1]
    assert [player.name for player in again[0].table.players] == ["ada", "ada 2"]


async def test_a_journal_whose_steps_do_not_follow_is_refused(company):
    host, _ = await pair(company)
    path = host.journal.path
    await host.quit()
    with closing(Journal(path)) as journal:
        journal.add([next(row for row in journal.take_contents().rows if isinstance(row, Step))])
        journal.sync()
    with pytest.raises(Damaged):
        company.resume("ada")


async def test_a_game_that_could_not_be_saved_at_all_is_not_offered_for_resuming(
    company, monkeypatch
):
    monkeypatch.setattr(journals, "_SCHEMA", "PRAGMA max_page_count = 1;" + journals._SCHEMA)
    alone = company.solo()
    failure = explain(await alone.failure())
    assert "disk is full" in failure.cause
    assert failure.advice == "Free some disk space, then start a new table."


async def test_resigning_reaches_the_others_who_go_on(company, tmp_path):
    host = await company.host(3, target=2, terms={"stand_ins": False}, wait=NEVER)
    others = [company.join(host, who, wait=NEVER) for who in ("bob", "cy")]
    await play([host, *others], 3)
    host.do(Resign())
    assert "You have resigned" in await host.cause()
    await host.quit()
    await play(others, 6)
    assert [person.heard(Left) for person in (host, *others)] == [[Left((0,))]] * 3
    with pytest.raises(NoSuchGame) as caught:
        company.resume("ada")
    assert "no unfinished game" in explain(caught.value).cause
    others[0].do(Resign())
    ended = await others[1].ended()
    assert ended.verdict.result.reason == "forfeit"
    assert audit_file(ended.record).verdict == ended.verdict
    assert Store(tmp_path / "cy").games()[0].verdict == ended.verdict


async def test_a_person_votes_to_go_on_and_nobody_does_it_for_them(company):
    host, guest = await pair(company, attended=True)
    await guest.crash()
    while not host.table.droppable:
        await host.until(lambda: host.table.view or host.table.droppable, 2 * LIMIT)
        if host.table.view:
            host.move()
    await asyncio.sleep(4 * LIMIT)
    table = host.table
    assert (table.droppable, table.willing, table.cut_off) == ((1,), (), True)
    host.do(Vote(True))
    assert (await host.finishes()).verdict.claimed_by == (0,)


async def test_solo_opens_no_port_resumes_and_can_be_played_again(company):
    alone = company.solo()
    await play([alone], 2)
    await alone.quit()
    back = company.resume("ada", attended=True)
    [ended] = await play_out([back])
    assert audit_file(ended.record).moves[:2] == tuple(alone.heard(Moved)[:2])
    back.do(Ready(True))
    await back.until(lambda: len(back.heard(Started)) == 2)
    assert back.heard(Started)[1].table != alone.heard(Started)[0].table
    assert not any(person.heard(Listening) for person in (alone, back))


async def test_no_hint_is_given_in_the_lobby(company):
    host = await company.host()
    with pytest.raises(causes.WrongStage):
        await host.session.hint(0)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX file modes")
async def test_only_the_owner_can_read_anything_in_the_data_folder(real_company, tmp_path):
    real_company.resources.callback(os.umask, os.umask(0))
    host, guest = await pair(real_company)
    guest.do(Resign())
    await host.ended()
    await host.quit()
    paths = [tmp_path / "ada", *(tmp_path / "ada").rglob("*")]
    assert {".key", ".sqlite", ".record"} <= {path.suffix for path in paths}
    assert [path for path in paths if path.stat().st_mode & 0o077] == []


async def test_a_game_that_was_left_unfinished_can_be_recalled_to_one_who_hosts_afresh(company):
    host, _ = await pair(company)
    assert interrupted(host.store) is None
    await host.quit()
    assert interrupted(host.store).id == host.game.id
