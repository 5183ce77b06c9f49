"""A match is the same on every screen, through a crash and a change of host."""

import pytest
from msgspec.structs import replace

from p2p_sequence.presenter.viewer import OWNER, SHARED_SCREEN
from p2p_sequence.presenter.wording.reports import describe_games
from p2p_sequence.session.game.audience import Audience
from p2p_sequence.session.score import Score
from p2p_sequence.wire.lobby import Played
from tests.evening.test_consent import change_table
from tests.evening.test_returning import told
from tests.presenter.evenings import NEARLY, until
from tests.presenter.looking import seated_phone


def score(computer, viewer=OWNER):
    table = computer.model(viewer).table
    return table and table.match and table.match.text


async def win(company):
    await company.advance("e1")
    await company.ended()


async def second_game(town):
    ada, company = await town.begin(best_of=3, **NEARLY)
    await win(company)
    for each in company.computers:
        assert each.model(OWNER).action("rematch").label == "Next game"
        await each.do("rematch")
    await ada.reaches("game")
    return ada, company


async def test_a_match_is_won_and_a_rematch_begins_another(town):
    ada, company = await second_game(town)
    wendy = company.add(town.computer("watch", name="wendy", where=ada.address).start())
    await wendy.reaches("game")
    everywhere = {score(ada), score(ada, SHARED_SCREEN), score(company["bob"])}
    assert everywhere == {"Best of 3: ada 1, bob 0."}
    assert score(wendy) == "Best of 3: ada 1, bob 0. That is partly the host's word."
    await win(company)
    for each in company.computers:
        assert each.model(OWNER).status.text.count("ada wins the match, 2-0.") == 1
    await company.others_ready()
    await ada.do("rematch")
    await ada.reaches("game")
    assert score(ada) == "Best of 3: ada 0, bob 0."


async def test_it_survives_a_crash_in_a_game(town):
    _, company = await second_game(town)
    for each in company.computers:
        await each.crash()
        await (again := each.again().start()).reaches("game")
        assert score(again) == "Best of 3: ada 1, bob 0."


async def test_it_survives_its_host_leaving(town):
    ada, company = await town.begin("host", 4, best_of=3, target=1, **NEARLY)
    await ada.do("begin")
    await ada.reaches("game")
    await win(company)
    await ada.interrupt()
    bob, cy = company["bob"], company["cy"]
    await bob.do("lobby")
    await bob.do("bots")
    await company.others_ready()
    await cy.reaches("game")
    for each in (bob, cy, company["di"]):
        assert each.model(OWNER).table.match.wins[cy.model(OWNER).me.team] == 1
        assert sum(each.model(OWNER).table.match.wins) == 1


async def test_a_guest_is_asked_again_when_the_host_makes_it_a_match(town):
    ada, company = await town.begin("host", 4, guests=[])
    bob = await company.arrive("bob", reader="person")
    await change_table(ada, best_of="5")
    await until(lambda: told(bob, "not_ready"))
    assert score(bob) == "Best of 5: Blue 0, Green 0."


@pytest.mark.parametrize("flaw", [{"winner": 2}, {"table": None}], ids=["no team", "this game"])
async def test_a_watcher_takes_no_impossible_score(town, monkeypatch, flaw):
    ada, company = await town.begin(best_of=3)
    game = Played(bytes(32), (("ada",), ("bob",)), 0, False, 3)
    game = replace(game, **{"table": ada.store.games()[0].table} if "table" in flaw else flaw)
    receive = Audience.receive

    def lie(audience, key, message):
        with monkeypatch.context() as patch:
            patch.setattr(Score, "as_told", lambda _: [game])
            receive(audience, key, message)
        monkeypatch.setattr(Audience, "receive", receive)

    monkeypatch.setattr(Audience, "receive", lie)
    wendy = await company.arrive("wendy", "watch")
    await wendy.reaches("game")
    assert score(wendy) == "Best of 3: ada 0, bob 0."


async def test_each_person_at_a_computer_has_a_record(town):
    ada, company = await town.begin(guests=[], **NEARLY)
    await seated_phone(ada, "cy")
    await win(company)
    lines = describe_games(ada.store.games())
    assert "as ada (Blue), against cy (Green): won by Blue" in lines[0]
    assert lines[2:7] == [
        *("Record of ada: won 1, lost 0", "  against cy: won 1, lost 0", ""),
        *("Record of cy: won 0, lost 1", "  against ada: won 0, lost 1"),
    ]


async def test_resigning_against_a_bot_loses_the_game_and_at_last_the_match(town):
    ada, _ = await town.begin("solo", best_of=3)
    await ada.do("resign")
    await ada.do("begin")
    await ada.reaches("game")
    assert ada.model(OWNER).table.match.wins == (0, 1)
    await ada.do("resign")
    await until(lambda: any("wins the match, 2-0" in it.text for it in ada.model(OWNER).feed))


async def test_a_game_that_is_ended_for_everyone_is_nobodys_loss(town):
    ada, _ = await town.begin(guests=[], best_of=3)
    await seated_phone(ada, "cy")
    await ada.reaches("game")
    await ada.do("resign")
    await ada.reaches("lobby")
    listed = "\n".join(describe_games(ada.store.games()))
    assert (score(ada), "ended early" in listed) == ("Best of 3: ada 0, cy 0.", True)
    assert "Record of" not in listed
