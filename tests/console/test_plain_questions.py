"""Choosing a table, a saved seat and a code in plain mode."""

import pytest

from p2p_sequence.console.plain import front_end as plain
from p2p_sequence.network.causes import CodeNeeded
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session import search
from tests.console.typists import piped
from tests.presenter.fake_launcher import fake_evening, first_legal_moves, listing, saved_game
from tests.storage.saving import refused

ADA, ZED = listing("ada"), listing("zed", Settings.choose(4), 3, locked=True)


@pytest.fixture(autouse=True)
def _no_settling(monkeypatch):
    monkeypatch.setattr(search, "SETTLE", 0)


async def choose(tables, going, *typed):
    evening, launcher = fake_evening(
        "join", reader="pipe", others_move=True, options={"wait": 0.05}
    )
    launcher.around.show(tables=tables, going=going)
    await plain.play(evening, piped(*typed))
    return launcher


async def resume(*typed):
    evening, launcher = fake_evening("resume", reader="pipe")
    launcher.store.saved = [saved_game(1), saved_game(0)]
    await plain.play(evening, piped(*typed))
    return [game[-2:] for _, game in launcher.calls]


async def test_a_lone_table_is_joined_and_a_pipe_keeps_its_moves():
    launcher = await choose([ADA], [], move := first_legal_moves(1)[0], "quit")
    assert (launcher.calls, launcher.session.played) == ([("join", ADA)], [move])


async def test_several_tables_are_chosen_by_number_or_address(capsys):
    assert (await choose([ADA, ZED], [], "7", "2", "quit")).calls == [("join", ZED)]
    assert "2. Table zed: 3 of 4 players" in capsys.readouterr().out
    assert (await choose([ADA, ZED], [], " 192.0.2.7 ", "quit")).calls == [("join", "192.0.2.7")]
    assert (await choose([ADA, ZED], [], "quit")).calls == []


async def test_my_unfinished_game_is_offered_before_a_lone_table_is_joined():
    assert (await choose([ADA], [saved_game()], "1", "quit")).calls == [("resume", saved_game().id)]


@pytest.mark.parametrize(("tables", "cause"), [([], "No table"), ([ADA, ZED], "input ended")])
async def test_a_pipe_is_not_kept_waiting_for_ever(tables, cause):
    with refused(cause):
        await choose(tables, [])


async def test_plain_asks_which_saved_seat_and_never_guesses(capsys):
    assert await resume("1", "quit") == ["-0"]
    assert "2. bob (Green), who joined" in capsys.readouterr().out
    assert await resume("2", "quit") == ["-1"]
    assert await resume("quit") == []
    for typed in ([], ["7h d6", "1"]):
        with refused("No seat was chosen"):
            await resume(*typed)


async def test_the_code_is_asked_for_until_the_player_gives_up(sit):
    ask, launcher = await sit("join", where="ada", failures=[CodeNeeded(False), CodeNeeded(True)])
    assert "code" in ask.opening_lines
    await ask(" tulip ")
    assert launcher.session.options.code == "tulip"
    ask.keyboard.send("")
    with pytest.raises(CodeNeeded):
        await ask.task
