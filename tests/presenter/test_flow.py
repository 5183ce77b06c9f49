"""From a command or the menu to a table, and away again."""

import asyncio
import time
from pathlib import Path

import pytest

from p2p_sequence.errors import Failure
from p2p_sequence.network.causes import CodeNeeded, NoTableFound
from p2p_sequence.presenter.opening import Parting
from p2p_sequence.presenter.viewer import OWNER
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session import search
from p2p_sequence.session.causes import TableClosed
from p2p_sequence.session.options import Setup
from p2p_sequence.storage.causes import NotWritten
from tests.presenter.fake_launcher import listing, saved_game, settle, until
from tests.presenter.looking import awake, do, facts, names, refusal, seat_names, told
from tests.storage.saving import verdict


@pytest.fixture(autouse=True)
def no_settling(monkeypatch):
    monkeypatch.setattr(search, "SETTLE", 0)


def tables(evening):
    return [(a.subject, a.label) for a in evening.actions(OWNER) if a.name == "table"]


def choose(evening, **fields):
    for field, value in fields.items():
        evening.act(OWNER, "set", field, value)


def form(evening):
    return {action.subject: action.value for action in evening.actions(OWNER) if action.value}


@pytest.mark.parametrize("reader", ["person", "pipe"])
async def test_a_lone_table_is_taken_unasked(begin, reader):
    evening, launcher = await begin("join", reader=reader)
    assert evening.stage(OWNER) == "finding"
    launcher.around.show(tables=[listing()])
    await settle()
    assert launcher.calls == [("join", listing())]
    assert not facts(evening, "table")


async def test_once_there_was_a_choice_only_the_person_chooses_and_numbers_stay(begin):
    evening, launcher = await begin("join")
    launcher.around.show(tables=[listing("bob"), listing("cy")])
    await settle()
    assert facts(evening, "choose") == [{}]
    launcher.around.show(tables=[listing("cy")])
    await settle()
    assert tables(evening) == [("2", "Join cy")] and not launcher.calls
    assert "No longer open: Table bob: 1 of 2 players" in told(evening)
    assert refusal(evening, OWNER, "table", "1").grounds == "not_now"
    evening.act(OWNER, "table", "2")
    await settle()
    assert launcher.calls == [("join", listing("cy"))]


async def test_a_person_who_is_browsing_or_has_a_game_going_is_not_seated_unasked(begin):
    evening, launcher = await begin("join")
    evening.act(OWNER, "browse")
    launcher.around.show(tables=[listing()])
    await settle()
    assert not launcher.calls

    evening, launcher = await begin("join")
    launcher.around.show(tables=[listing()], going=[saved_game()])
    await settle()
    assert tables(evening) == [("1", "Return to your game"), ("2", "Join bob")]
    evening.act(OWNER, "table", "1")
    await settle()
    assert launcher.calls == [("resume", saved_game().id)]


async def test_a_game_in_progress_is_listed_for_join_and_taken_by_watch(begin):
    game = listing(table=b"game")
    evening, launcher = await begin("join")
    launcher.around.show(games=[game])
    await settle()
    assert tables(evening) == [("1", "Watch bob")]
    evening.act(OWNER, "table")
    await settle()
    assert launcher.calls == [("watch", game)]

    evening, launcher = await begin("watch")
    launcher.around.show(games=[game])
    await settle()
    assert launcher.calls == [("watch", game)]
    assert evening.model(OWNER).hand is None and "resign" not in names(evening)


async def test_a_pipe_gives_up_looking_and_a_program_leaves_it_to_the_session(begin):
    _, launcher = await begin("join", reader="pipe", options={"wait": 0.01})
    with pytest.raises(NoTableFound):
        await launcher.task
    _, launcher = await begin("join", reader="program")
    assert launcher.calls == [("join", None)]


async def test_the_code_is_asked_for_until_it_is_right_or_the_person_gives_up(begin):
    refusals = [CodeNeeded(tried=False), CodeNeeded(tried=True)]
    evening, launcher = await begin("join", where="bob", failures=refusals)
    assert (evening.stage(OWNER), evening.model(OWNER).notice.text) == ("question", "")
    evening.act(OWNER, "answer", "code", " tulpi ")
    await settle()
    model = evening.model(OWNER)
    assert model.notice.text and model.action("answer").value == "tulpi"
    evening.act(OWNER, "answer", "code", "tulip")
    await settle()
    assert (evening.stage(OWNER), launcher.session.options.code) == ("game", "tulip")
    assert all(session.closed for session in launcher.sessions[:-1])

    evening, launcher = await begin("join", where="bob", failures=refusals)
    evening.act(OWNER, "back")
    with pytest.raises(CodeNeeded):
        await launcher.task


@pytest.mark.parametrize("reader", ["pipe", "program"])
async def test_only_a_person_is_asked_for_a_code(begin, reader):
    _, launcher = await begin("join", where="bob", reader=reader, failures=[CodeNeeded(False)])
    assert isinstance(launcher.task.exception(), CodeNeeded)


async def test_two_saved_seats_are_never_guessed_between(begin):
    saved = [saved_game(seat=1), saved_game(seat=0)]
    evening, launcher = await begin("resume", saved=saved)
    options = evening.model(OWNER).action("answer").options
    assert [o.label for o in options] == ["ada (Blue), who hosted", "bob (Green), who joined"]
    assert "not one of" in str(refusal(evening, OWNER, "answer", value="2"))
    evening.act(OWNER, "answer", value=options[1].value)
    await settle()
    assert launcher.calls == [("resume", saved[0].id)]


async def test_the_form_makes_the_table_and_starts_from_the_last_one(begin):
    evening, launcher = await begin("menu", guests=[])
    evening.act(OWNER, "host")
    await settle()
    choose(evening, players="6/3", rules="official", bots="5", clock="30", hints="no", locked="yes")
    choose(evening, players="4/2", stand_ins="no", level="hard")
    assert form(evening)["bots"] == "3"
    evening.act(OWNER, "start")
    await settle()
    setup = Setup(Settings(4, 2, "official", 2), stand_ins=False, clock=30, hints=False)
    assert launcher.calls == [("host", setup, 3)]
    assert (launcher.session.options.code, launcher.session.options.level) == ("", "hard")
    evening.act(OWNER, "leave")
    await settle()
    evening.act(OWNER, "solo")
    await settle()
    assert form(evening).items() >= {"rules": "official", "players": "4/2", "level": "hard"}.items()


async def test_the_menu_comes_back_with_the_reason_and_the_address_that_failed(begin):
    evening, launcher = await begin("menu", failures=[TableClosed()])
    assert "address" in str(refusal(evening, OWNER, "address", value="  "))
    evening.act(OWNER, "address", value="192.0.2.8")
    await settle()
    model = evening.model(OWNER)
    assert (model.stage, model.notice.tone) == ("menu", "warning") and model.notice.text
    assert model.action("address").value == "192.0.2.8"
    evening.act(OWNER, "leave")
    await launcher.task
    assert evening.stage(OWNER) == "over"


async def test_a_game_left_from_the_menu_can_be_resumed_there(begin):
    evening, launcher = await begin("menu")
    visitor = awake(evening, "cy")
    assert (evening.stage(visitor), names(evening, visitor)) == ("waiting", set())
    evening.act(OWNER, "name", value=" Zoë\u200f ")
    for name in ("solo", "start", "leave"):
        evening.act(OWNER, name)
        await settle()
    model = evening.model(OWNER)
    assert "saved" in model.notice.text and launcher.store.name == "Zoë"
    (game,) = model.action("resume").options
    assert "as Zoë" in game.label and evening.parting.unfinished == game.value
    evening.act(OWNER, "resume", value=game.value)
    await settle()
    assert launcher.calls[-1] == ("resume", game.value)


async def test_the_menu_leads_back_to_a_recent_table(begin):
    recent, old = (saved_game(table=bytes([n]) * 32, verdict=verdict(0)) for n in (1, 2))
    recent.notes.between_games, old.notes.between_games = time.time(), 1e9
    evening, launcher = await begin("menu", saved=[old, recent])
    resume = evening.model(OWNER).action("resume")
    assert [option.value for option in resume.options] == [recent.id]
    assert resume.consequence == "your last table"
    evening.act(OWNER, "resume", value=recent.id)
    await settle()
    assert launcher.calls == [("resume", recent.id)]


@pytest.mark.parametrize(("remembered", "offered"), [("hard", "hard"), ("junk", "normal")])
async def test_the_form_starts_from_the_level_of_an_earlier_run(begin, remembered, offered):
    evening, launcher = await begin("menu")
    launcher.store.level = remembered
    evening.act(OWNER, "solo")
    await settle()
    assert form(evening)["level"] == offered


async def test_people_who_share_a_keyboard_are_named_and_choose_teams_first(begin):
    evening, _ = await begin("solo", players=4, seats=2)
    assert "cannot be empty" in str(refusal(evening, OWNER, "answer", value=" "))
    evening.act(OWNER, "answer", value="cy")
    await settle()
    assert seat_names(evening)[:2] == ["ada", "cy"]
    do(evening, OWNER, "team", seat=1)
    do(evening, OWNER, "begin")
    assert seat_names(evening)[::2] == ["ada", "cy"]


@pytest.mark.parametrize("interrupted", [False, True])
async def test_leaving_a_game_tells_the_others_and_names_the_saved_game(begin, interrupted):
    evening, launcher = await begin()
    launcher.task.cancel() if interrupted else evening.act(OWNER, "leave")
    await asyncio.wait([launcher.task])
    assert launcher.session.calls == [("stop_for_now",)] and launcher.session.closed
    assert evening.parting == Parting(unfinished=launcher.session.game_id)


async def test_a_game_that_could_not_be_written_is_not_called_saved(begin):
    evening, launcher = await begin()
    launcher.session.fail(NotWritten("game", Path("games/x"), "full", "No space left"))
    with pytest.raises(Failure):
        await launcher.task
    assert evening.parting == Parting()


async def test_a_program_leaves_with_the_game_and_a_person_when_they_choose(begin):
    evening, launcher = await begin(reader="program")
    launcher.session.play_out()
    await launcher.task
    assert evening.parting.record == Path("fake.record") and "wins" in evening.parting.result
    assert evening.news(OWNER)[-1].kind == "end" and not launcher.session.calls

    evening, launcher = await begin()
    launcher.session.play_out()
    await settle()
    assert not launcher.task.done()
    evening.act(OWNER, "leave")
    await until(launcher.task.done)
    assert "wins" in evening.parting.result and not launcher.session.calls


async def test_a_fault_in_work_beside_the_flow_is_not_lost(begin):
    evening, launcher = await begin()

    async def broken(seat):
        raise ZeroDivisionError

    launcher.session.hint = broken
    evening.act(OWNER, "hint")
    with pytest.raises(ZeroDivisionError):
        await launcher.task
    assert launcher.session.closed
