"""Results are right with the default settings."""

import asyncio

import pytest

from p2p_sequence.cli.arguments import parse
from p2p_sequence.cli.commands import command_of
from p2p_sequence.cli.saved_json import saved_game
from p2p_sequence.presenter.viewer import OWNER, OWNER_IN_LINES, phone
from p2p_sequence.presenter.wording.reports import describe_audit, describe_games
from p2p_sequence.session.causes import NoMajority
from tests.evening.test_returning import told
from tests.presenter.evenings import NEARLY, until
from tests.presenter.looking import wins


def listed(computer):
    return "\n".join(describe_games(computer.store.games()))


async def programs(town, players, deal=None, **asked):
    asked = {"reader": "program", **asked}
    ada, company = await town.begin("host", players, guests=[], **asked, **(deal or {}))
    for name in ("bob", "cy")[: players - 1]:
        await company.arrive(name, **asked)
    return ada, company


async def test_two_programs_that_lose_each_other_claim_nothing_and_can_play_on(town):
    ada, company = await programs(town, 2, {"hand": ("5S", "7H"), "chips": ("b1 c1 d1",)})
    bob = company["bob"]
    bob.go_offline()
    await ada.do("move", "7H i5")
    await until(lambda: ada.has_ended and bob.has_ended)
    for computer in (ada, bob):
        assert isinstance(computer.task.exception(), NoMajority)
        assert (computer.events("end"), bool(computer.parting.unfinished)) == ([], True)

    bob.go_online()
    ada, bob = (each.again(reader="program").start() for each in (ada, bob))
    bob.keep_moving()
    await ada.do("move", "e1")
    await until(lambda: ada.events("end") and bob.events("end"))
    assert [each.events("end")[0]["claimed_by"] for each in (ada, bob)] == [[], []]


@pytest.mark.slow
async def test_a_program_votes_with_a_majority_or_when_it_is_told_how_long_to_wait(town):
    for players, asked in ((3, {}), (2, {"votes_alone": True})):
        ada, company = await programs(town, players, **asked)
        company["bob"].go_offline()
        ada.keep_moving()
        await until(lambda ada=ada: ada.events("left"))
        assert ada.events("left") == [{"seats": [1]}]


@pytest.mark.parametrize(("flags", "alone"), [([], False), (["--wait", "60"], True)])
def test_only_a_wait_that_is_given_lets_a_program_vote_alone(flags, alone):
    assert command_of(parse(["host", "--json", *flags])).options.votes_alone == alone


@pytest.mark.parametrize(
    ("flags", "stand_ins"),
    [("4", True), ("3", False), ("6 --teams 3", False), ("3 --stand-ins", True)],
)
def test_stand_ins_are_off_with_three_teams_unless_they_are_asked_for(flags, stand_ins):
    command = command_of(parse(["host", "--plain", "--players", *flags.split()]))
    assert command.opening.setup.customs.stand_ins == stand_ins


async def test_the_form_turns_stand_ins_off_for_three_teams(town):
    ada, _ = await town.begin("host", 4, guests=[])
    await ada.do("change_table")
    ada.act(OWNER, "set", "players", "6/3")
    assert [it.value for it in ada.actions(OWNER) if it.subject == "stand_ins"] == ["no"]


@pytest.mark.parametrize("command", ["host", "join"])
async def test_resigning_is_a_loss_and_the_next_game_follows(town, command):
    ada, company = await town.begin(command)
    bob = company["bob"]
    await ada.do("resign")
    await ada.reaches("closing")
    await company.ended()
    assert "against bob: won 0, lost 1" in listed(ada)
    assert "against ada: won 1, lost 0" in listed(bob)
    assert saved_game(ada.store.games()[0])["outcome"] == "lost"
    assert wins(ada) == {"bob": 1, "ada": 0}

    await ada.do("rematch")
    await bob.do("rematch")
    await ada.reaches("game")
    assert ada.model(OWNER).me.name == "ada"
    assert len(ada.events("start")) == 2


async def test_one_who_resigns_watches_the_rest_and_chats(town):
    ada, company = await town.begin("host", 3, target=1, code="sesame")
    await company.advance()
    await ada.do("resign")
    await ada.do("say", "good luck")
    await until(lambda: company["cy"].events("chat"))
    await company.play_out()
    assert [it["n"] for it in ada.events("move")] == [
        it["n"] for it in company["cy"].events("move")
    ]
    await ada.do("lobby")
    assert sorted(ada.seat_names) == ["ada", "bob", "cy"]


async def test_one_who_resigns_keeps_their_name_and_their_loss_when_a_bot_stands_in(town):
    ada, company = await town.begin("host", 4, hand=("7H", "5S"), chips=("b1 c1 d1",), target=1)
    await ada.do("begin")
    await company.at_rest()
    await company["bob"].do("resign")
    await until(lambda: ada.snapshot.watchers)
    assert (told(ada, "resigned"), ada.snapshot.watchers) == (["bob has resigned."], ("bob",))
    await company.play_out()
    assert wins(ada) == {"ada and cy": 1}
    assert set(ada._context.scene.view.score.names.values()) >= {"bob", "di"}
    assert "as ada, with cy (Blue), against bob and di (Green): won" in listed(ada)


async def test_one_who_resigned_has_lost_to_me_even_if_their_team_then_wins(town):
    ada, company = await town.begin("host", 4, hand=("7H", "5S"), chips=("b1 c1 d1",), target=1)
    await ada.do("begin")
    await company.at_rest()
    await company["cy"].do("resign")
    await until(lambda: ada.snapshot.watchers)
    await company.play_out()
    assert "against cy: won 1, lost 0" in listed(company["bob"])
    assert "against ada: won 0, lost 1" in listed(company["bob"])
    assert "against bob: won 0, lost 1" in listed(company["cy"])


async def test_resigning_at_one_computer_goes_back_to_its_lobby(town):
    ada, _ = await town.begin("solo")
    await ada.do("resign")
    await asyncio.sleep(5)
    assert (ada.stage(OWNER), "lost by resigning" in listed(ada)) == ("lobby", True)
    await ada.do("begin")
    await ada.reaches("game")


async def test_resigning_against_a_program_that_then_goes_ends_the_evening(town):
    ada, company = await town.begin(guests=[])
    await company.arrive("bob", reader="program")
    await ada.do("resign")
    await until(lambda: ada.has_ended)
    assert "lost by resigning" in listed(ada)


async def test_a_game_played_out_counts_between_those_who_stayed(town):
    ada, company = await town.begin("host", 4, hand=("7H", "5S"), chips=("b1 c1 d1",), target=1)
    await ada.do("begin")
    await company.at_rest()
    company["di"].go_offline()
    await company.advance("7H i5")
    for computer in company.computers:
        await computer.do("vote")
    await company.play_out()

    bob = company["bob"]
    assert ada.model(OWNER).status.text == "Your team wins!"
    assert ada.model(OWNER).ending.result.endswith("Against di, voted out, that is only a claim.")
    assert wins(bob) in ({"ada and cy": 1}, {"Blue": 1, "Green": 0})
    assert "against bob: won 1, lost 0\n" in listed(ada)
    assert "against di: won 0, lost 0, claimed 1" in listed(ada)
    assert "against ada: won 0, lost 1\n" in listed(bob)
    assert ada.events("end")[0]["claimed_by"] == [0, 1, 2]
    assert any("claims the win" in line for line in describe_audit(ada.audit()))


async def test_beating_only_stand_ins_and_bots_is_a_claim(town):
    ada, company = await town.begin(
        "host", 4, bots=2, hand=("7H", "5S"), chips=("b1 c1 d1",), target=1
    )
    await ada.do("begin")
    await company.at_rest()
    company["bob"].go_offline()
    await company.advance("7H i5")
    await ada.do("vote")
    await company.play_out()
    assert (ada.events("end")[0]["winner"], ada.events("end")[0]["reason"]) == (0, "sequences")
    assert ada.model(OWNER).status.text == "Your team claims the win."
    assert saved_game(ada.store.games()[0])["outcome"] == "claimed"


@pytest.mark.parametrize("how", ["play_for_me", "clock", "by hand"])
async def test_every_computer_marks_a_game_in_which_a_bot_moved_for_a_person(town, how):
    ada, company = await town.begin(**NEARLY, hints=False, clock=5 if how == "clock" else None)
    if how == "by hand":
        await ada.do("play_for_me")
        await ada.do("take_back")
        await ada.do("move", "e1")
    elif how == "play_for_me":
        await ada.do(how)
    await company.ended()
    for computer in company.computers:
        assert ("a bot moved for ada" in listed(computer)) == (how != "by hand")


@pytest.mark.slow
async def test_three_who_resume_are_shown_when_they_can_vote_and_who_has(town):
    ada, company = await town.begin("host", 4, seats=0, guests=["bob", "cy", "di"])
    grace = phone("g")
    ada.attach(grace, lambda: None)
    await ada.do("sit", "Grace", viewer=grace)
    await ada.do("begin")
    await company.at_rest()
    for computer in (ada, *company.others.values()):
        await computer.interrupt()
    ada, bob, cy = (each.again().start() for each in (ada, company["bob"], company["cy"]))
    await asyncio.sleep(20)
    assert "a vote to go on is offered within five minutes" in ada.model(grace).guidance.text

    await asyncio.sleep(290)
    assert bob.model(OWNER).action("vote").place == "main"
    assert "vote" in [each.kind for each in bob.news(OWNER_IN_LINES)]
    await bob.do("vote")
    await asyncio.sleep(2)
    assert "bob voted to go on." in ada.model(grace).guidance.text
    assert "bob voted to go on." in cy.model(OWNER).guidance.text
    await ada.do("vote")
    await cy.do("vote")
    await until(lambda: ada.events("replaced"))
