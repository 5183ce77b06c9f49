"""Tables that earlier releases saved go on, at both of their computers.

Each sample is the data folders of ada and bob, who played on one machine. At version 1 they had a
bot with them. At version 2 they had the code `sesame`, and a phone at ada's, which was Grace in a
first game that ada won, and was then renamed Gracie.
"""

import asyncio
from pathlib import Path

import pytest

from p2p_sequence.presenter.viewer import OWNER, phone
from p2p_sequence.storage.store import Store
from tests.evening.test_returning import link, serve
from tests.presenter.evenings import Company, Town, until
from tests.presenter.looking import wins
from tests.storage.saving import copied
from tests.table.memo import shared_verifications

SAMPLES = Path(__file__).parents[1] / "fixtures" / "tables"
GRACE = phone("g")


@pytest.fixture
async def town(world):
    """Its deals are real, since the samples' are."""
    made = Town(world)
    made.dealer.in_place = lambda: shared_verifications({})
    async with made:
        yield made


async def resume_both(town, sample, monkeypatch):
    """On the evening that it was saved."""
    world, machine = town.world, town.world.lan.new_machine()
    folders = [copied(SAMPLES / sample / name, world.folder / name) for name in ("ada", "bob")]
    monkeypatch.setattr("tests.memory.machines.MIDNIGHT", Store(folders[0]).games()[0].started)
    ada, bob = (
        town.computer("resume", name=None, serve=serve, machine=machine, folder=folder).start()
        for folder in folders
    )
    company = Company(town, ada, None, others_move=False)
    company.others["bob"] = bob
    ada.attach(GRACE, lambda: None)
    await until(lambda: "connecting" not in (ada.stage(OWNER), bob.stage(OWNER)))
    await asyncio.sleep(3)
    return ada, bob, company


async def test_a_version_1_game_plays_on_and_leads_to_an_ordinary_lobby(town, monkeypatch):
    ada, bob, company = await resume_both(town, "version-1-game", monkeypatch)
    assert len(ada.events("move")) == len(bob.events("move")) >= 4
    # Version 1 has no way to tell the others of these.
    for computer in (ada, bob):
        assert not {"give_up_seat", "nudge"} & {action.name for action in computer.actions(OWNER)}
    assert ada.model(GRACE).action("take_seat") is None
    await company.play_out()
    assert (ada.audit().protocol, ada.audit().verdict.claimed_by) == (1, ())
    assert ada.audit().verdict.result == bob.audit().verdict.result
    await ada.do("rematch")
    await bob.do("rematch")
    await bob.reaches("game")
    assert bob.events("start")[-1]["protocol"] == 2


async def test_a_version_2_lobby_has_its_phone_links_code_and_score(town, monkeypatch):
    ada, bob, _ = await resume_both(town, "version-2-lobby", monkeypatch)
    for computer in (ada, bob):
        await computer.do("lobby")
        assert computer.seat_names == ["ada", "Gracie", "bob"]
        assert wins(computer) == {"ada": 1, "Gracie": 0, "bob": 0}
    assert (link(ada), ada.model(GRACE).me.name) == ("kept-token", "Gracie")
    assert ("sesame",) in [section.lines for section in ada.model(OWNER).joining]


async def test_a_version_2_game_plays_on_with_its_phone_and_adds_to_its_score(town, monkeypatch):
    ada, bob, company = await resume_both(town, "version-2-game", monkeypatch)
    assert (len(bob.events("move")), link(ada)) == (3, "kept-token")
    assert ada.model(GRACE).hand.cards
    await ada.crash()
    ada = company.mine = ada.again(serve=serve).start()
    ada.attach(GRACE, lambda: None)
    await company.play_out()
    winner = ["ada", "Gracie", "bob"][ada.events("end")[0]["winner"]]
    for computer in (ada, bob):
        scorers = {who: won for who, won in wins(computer).items() if won}
        assert scorers in ({"ada": 2}, {"ada": 1, winner: 1}, {f"ada and {winner}": 1})
        assert ("ada", 2) not in scorers.items() or winner == "ada"
