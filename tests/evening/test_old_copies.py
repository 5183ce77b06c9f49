"""An old copy of the data folder convicts nobody, and its player is told what happened."""

import asyncio
import shutil

import pytest

from p2p_sequence.presenter.actions import Refused
from p2p_sequence.presenter.viewer import OWNER, OWNER_IN_LINES
from p2p_sequence.presenter.wording.telling import OLD_COPY
from tests.presenter.evenings import until

WHY = "Before you play on, bob must confirm that your saved game is up to date."


async def copy_and_play_on(town, stop="interrupt"):
    """Ada's folder is copied on her turn. Both make two more moves, and stop."""
    ada, company = await town.begin()
    await asyncio.sleep(5)
    copy = town.new_folder()
    shutil.copytree(ada.folder, copy, ignore=shutil.ignore_patterns("*.lock"))
    for _ in range(4):
        await company.advance()
    for each in (ada, company["bob"]):
        await getattr(each, stop)()
    return ada, company["bob"], copy, ada.snapshot.moves


def told(computer, kind):
    return [each.text for each in computer.news(OWNER_IN_LINES) if each.kind == kind]


@pytest.mark.parametrize("stop", ["interrupt", "crash"])
async def test_an_old_copy_waits_says_why_and_takes_its_moves_back(town, stop):
    ada, bob, copy, moves = await copy_and_play_on(town, stop)
    ada = ada.again(folder=copy).start()
    await ada.reaches("game")
    await asyncio.sleep(10)

    assert WHY in ada.model(OWNER).guidance.text
    assert told(ada, "checking") == [WHY]
    assert ada.model(OWNER).action("vote")
    with pytest.raises(Refused, match=WHY):
        ada.act(OWNER, "move", value="7H d6")

    bob = bob.again().start()
    await until(lambda: ada.model(OWNER).action("move"))
    assert ada.snapshot.moves == moves
    assert told(ada, "warning") == [OLD_COPY()]
    assert not bob.snapshot.paused
    for each in (ada, bob):
        each.keep_moving()
    await until(lambda: ada.snapshot.verdict and bob.snapshot.verdict)
    assert (ada.snapshot.verdict.cheater, bob.snapshot.verdict.cheater) == (None, None)


async def test_a_bot_does_not_move_for_an_old_copy(town):
    ada, bob, copy, moves = await copy_and_play_on(town)
    ada = ada.again(folder=copy, auto="easy").start()
    await asyncio.sleep(10)
    bob = bob.again(auto="easy").start()
    await until(lambda: ada.has_ended and bob.has_ended)
    assert ada.audit().moves[:4] == moves
    assert (ada.audit().verdict.cheater, bob.audit().verdict.cheater) == (None, None)


async def test_each_run_of_one_copy_asks_with_a_nonce_of_its_own(town):
    ada, _, copy, _ = await copy_and_play_on(town)
    nonces = set()
    for folder in [shutil.copytree(copy, town.new_folder()) for _ in range(2)]:
        ada = ada.again(folder=folder).start()
        await ada.reaches("game")
        nonces.add(town.peers[ada.machine]._resumption._nonce)
        await ada.interrupt()
    assert len(nonces) == 2
