"""From a command or the menu to a table, and away again."""

import asyncio
from pathlib import Path

import pytest

from p2p_sequence.bots import levels
from p2p_sequence.network.causes import CodeNeeded, NoTableFound
from p2p_sequence.presenter.opening import Parting
from p2p_sequence.presenter.viewer import OWNER
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.saved import to_resume
from p2p_sequence.storage.causes import NotWritten
from p2p_sequence.storage.journal import Journal
from p2p_sequence.wire.signed import Customs
from tests.presenter.evenings import NEARLY, settle
from tests.presenter.looking import awake, do, form, heard, names, refusal, seat_names, told, wins


def host_of(evening):
    return seat_names(evening)[0]


def tables(evening):
    return [(a.subject, a.label) for a in evening.actions(OWNER) if a.name == "table"]


def choose(evening, **fields):
    for field, value in fields.items():
        evening.act(OWNER, "set", field, value)


@pytest.mark.parametrize("reader", ["person", "pipe"])
async def test_a_lone_table_is_taken_unasked(town, reader):
    evening = town.computer("join", reader=reader).start()
    await evening.reaches("finding")
    await town.host("bob")
    await evening.reaches("game")
    assert host_of(evening) == "bob" and not heard(evening, "table")


async def test_once_there_was_a_choice_only_the_person_chooses_and_numbers_stay(town):
    bob, _ = await town.host("bob"), await town.host("cy")
    evening = town.computer("join").start()
    await asyncio.sleep(1)
    assert len(heard(evening, "choose")) == 1
    await bob.do("leave")
    await asyncio.sleep(5)
    assert tables(evening) == [("2", "Join cy")]
    assert "No longer open: Table bob: 1 of 2 players" in told(evening)
    assert refusal(evening, OWNER, "table", "1").grounds == "not_now"
    evening.act(OWNER, "table", "2")
    await evening.reaches("game")
    assert host_of(evening) == "cy"


async def test_a_person_who_is_browsing_or_has_a_game_going_is_not_seated_unasked(town):
    before, _ = await town.begin("join", guests=["cy"])
    await before.do("leave")
    browser = town.computer("join", name="di").start()
    await browser.do("browse")
    await town.host("bob")
    evening = before.again("join").start()
    await asyncio.sleep(5)
    assert browser.stage(OWNER) == "finding" and "Join bob" in dict(tables(browser)).values()
    assert tables(evening) == [("1", "Return to your game"), ("2", "Join bob")]
    evening.act(OWNER, "table", "1")
    await evening.reaches("game")
    assert seat_names(evening) == ["cy", "ada"]


async def test_a_game_in_progress_is_listed_for_join_and_taken_by_watch(town):
    await town.begin(name="bob", guests=["cy"])
    joiner, watcher = town.computer("join").start(), town.computer("watch", name="di").start()
    await asyncio.sleep(5)
    assert tables(joiner) == [("1", "Watch bob")]
    joiner.act(OWNER, "table")
    for evening in (joiner, watcher):
        await evening.reaches("game")
        assert seat_names(evening) == ["bob", "cy"]
        assert evening.model(OWNER).hand is None and "resign" not in names(evening)


async def test_a_pipe_gives_up_looking_and_a_program_is_offered_no_list(town):
    with pytest.raises(NoTableFound):
        await asyncio.wait_for(town.computer("join", reader="pipe", wait=5).run(), 6)
    evening = town.computer("join", reader="program").start()
    await asyncio.sleep(5)
    assert evening.stage(OWNER) == "connecting"
    await town.host("bob")
    await evening.reaches("game")


async def test_the_code_is_asked_for_until_it_is_right_or_the_person_gives_up(begin):
    evening, _ = await begin("join", table={"code": "tulip"})
    assert (evening.stage(OWNER), evening.model(OWNER).notice.text) == ("question", "")
    evening.act(OWNER, "answer", "code", " tulpi ")
    await settle()
    model = evening.model(OWNER)
    assert model.notice.text and model.action("answer").value == "tulpi"
    evening.act(OWNER, "answer", "code", "tulip")
    await evening.reaches("game")
    # An attempt that had been left open would still hold the name, and a port.
    assert seat_names(evening) == ["bob", "ada"] and len(evening.open_ports) == 1

    evening, _ = await begin("join", table={"code": "tulip"})
    evening.act(OWNER, "back")
    with pytest.raises(CodeNeeded):
        await evening.task


@pytest.mark.parametrize("reader", ["pipe", "program"])
async def test_only_a_person_is_asked_for_a_code(begin, reader):
    evening, _ = await begin("join", reader=reader, table={"code": "tulip"})
    assert isinstance(evening.task.exception(), CodeNeeded)


async def test_two_saved_seats_are_never_guessed_between(town):
    evening = (await town.two_saved_seats()).start()
    await evening.reaches("question")
    options = evening.model(OWNER).action("answer").options
    assert [o.label for o in options] == ["ada (Blue), who hosted", "bob (Green), who joined"]
    assert "not one of" in str(refusal(evening, OWNER, "answer", value="2"))
    evening.act(OWNER, "answer", value=options[1].value)
    await evening.reaches("game")
    assert evening.model(OWNER).me.name == "bob"


async def test_the_form_makes_the_table_and_starts_from_the_last_one(begin):
    evening, _ = await begin("menu")
    await do(evening, OWNER, "host")
    choose(evening, players="6/3", rules="official", bots="5", clock="30", hints="no", locked="yes")
    choose(evening, players="4/2", stand_ins="no", level="hard")
    assert form(evening)["bots"] == "3"
    await do(evening, OWNER, "start")
    await evening.reaches("game")
    table = evening.snapshot
    assert table.game.settings == Settings(4, 2, "official", 2)
    assert table.customs == Customs(stand_ins=False, clock=30, hints=False)
    assert [player.kind for player in table.players] == ["keyboard", "bot", "bot", "bot"]
    assert evening.code and to_resume(evening.store, None, attended=True)[0].state.level == "hard"
    await do(evening, OWNER, "leave")
    await do(evening, OWNER, "solo")
    assert form(evening).items() >= {"rules": "official", "players": "4/2", "level": "hard"}.items()


async def test_the_menu_comes_back_with_the_reason_and_the_address_that_failed(begin):
    evening, _ = await begin("menu")
    assert "address" in str(refusal(evening, OWNER, "address", value="  "))
    await do(evening, OWNER, "address", "192.0.2.200")
    await evening.reaches("menu")
    model = evening.model(OWNER)
    assert model.notice.tone == "warning" and "192.0.2.200" in model.notice.text
    assert model.action("address").value == "192.0.2.200"
    evening.act(OWNER, "leave", confirmed=True)
    await evening.task
    assert evening.stage(OWNER) == "over"


async def test_a_game_left_from_the_menu_can_be_resumed_there(begin):
    evening, _ = await begin("menu")
    visitor = awake(evening, "cy")
    assert (evening.stage(visitor), names(evening, visitor)) == ("waiting", set())
    evening.act(OWNER, "name", value=" Zoë\u200f ")
    for name in ("solo", "start", "leave"):
        await do(evening, OWNER, name)
    model = evening.model(OWNER)
    assert "saved" in model.notice.text and evening.store.last_name() == "Zoë"
    (game,) = model.action("resume").options
    assert "as Zoë" in game.label and evening.parting.unfinished == game.value
    await do(evening, OWNER, "resume", game.value)
    assert evening.stage(OWNER) == "game"
    assert evening.events("start")[-1]["table"].startswith(game.value.partition("-")[0])


async def test_the_menu_leads_back_to_a_recent_table(town):
    async def win_and_crash(**more):
        evening, company = await town.begin("solo", **NEARLY, **more)
        await company.play_out()
        await evening.crash()
        return evening

    old = await win_and_crash()
    await asyncio.sleep(7 * 24 * 3600)
    recent = await win_and_crash(folder=old.folder)
    evening = recent.again("menu").start()
    await evening.reaches("menu")
    resume = evening.model(OWNER).action("resume")
    (option,) = resume.options
    assert option.value == Path(recent.events("end")[0]["record"]).stem
    assert resume.consequence == "your last table"
    evening.act(OWNER, "resume", value=option.value)
    await evening.do("rematch")
    await evening.reaches("game")
    assert wins(evening)["ada"] == 1


@pytest.mark.parametrize(("remembered", "offered"), [("hard", "hard"), ("junk", "normal")])
async def test_the_form_starts_from_the_level_of_an_earlier_run(begin, remembered, offered):
    evening, _ = await begin("menu")
    evening.store.remember_level(remembered)
    await do(evening, OWNER, "solo")
    assert form(evening)["level"] == offered


async def test_people_who_share_a_keyboard_are_named_and_choose_teams_first(begin):
    evening, _ = await begin("solo", players=4, seats=2)
    assert "cannot be empty" in str(refusal(evening, OWNER, "answer", value=" "))
    evening.act(OWNER, "answer", value="cy")
    await settle()
    assert seat_names(evening)[::2] == ["ada", "cy"]
    await do(evening, OWNER, "team", seat=2)
    await do(evening, OWNER, "begin")
    assert seat_names(evening)[:2] == ["ada", "cy"]


@pytest.mark.parametrize("interrupted", [False, True])
async def test_leaving_a_game_tells_the_others_and_names_the_saved_game(begin, interrupted):
    evening, company = await begin()
    evening.task.cancel() if interrupted else evening.act(OWNER, "leave", confirmed=True)
    await asyncio.wait([evening.task])
    await settle()
    assert "ada has stopped for now" in told(company["bob"]) and evening.is_closed
    (game,) = evening.store.games()
    assert evening.parting == Parting(unfinished=game.id)


async def test_a_game_that_could_not_be_written_is_not_called_saved(begin, monkeypatch):
    def full(journal):
        raise NotWritten("game", journal.path, "full", "No space left")

    evening, _ = await begin("solo")
    monkeypatch.setattr(Journal, "sync", full)
    evening.move_if_due()
    with pytest.raises(NotWritten):
        await evening.task
    assert evening.parting == Parting()


async def test_a_program_leaves_with_the_game_and_a_person_when_they_choose(begin):
    evening, company = await begin(reader="program", **NEARLY)
    await company.play_out()
    await evening.task
    assert evening.parting.record.exists() and "wins" in evening.parting.result()
    assert evening.news(OWNER)[-1].kind == "end" and not heard(company["bob"], "stopped")

    evening, company = await begin(**NEARLY)
    await company.play_out()
    await asyncio.sleep(60)
    assert not evening.task.done()
    evening.act(OWNER, "leave", confirmed=True)
    await evening.task
    assert "wins" in evening.parting.result() and not heard(company["bob"], "stopped")


async def test_a_fault_in_work_beside_the_flow_is_not_lost(town, monkeypatch):
    evening, _ = await town.begin()
    town.allowed_errors += (ZeroDivisionError,)
    monkeypatch.setattr(levels, "advise", lambda *_: 1 / 0)
    evening.act(OWNER, "hint", confirmed=True)
    with pytest.raises(ZeroDivisionError):
        await evening.task
    assert evening.is_closed


async def test_a_bot_that_plays_for_a_program_is_given_each_turn_and_ends_the_evening(town):
    evening = town.computer("solo", seats=2, reader="program", auto="easy")
    await evening.run()
    assert evening.events("start")[0]["names"] == ["ada", "ada 2"]
    assert len(heard(evening, "turn")) == len(evening.audit().moves) > 0
    assert len(evening.events("end")) == 1 and evening.is_closed
