"""Choosing a table, a saved seat and a code in plain mode."""

import pytest

from p2p_sequence.console.plain import front_end as plain
from p2p_sequence.network.causes import CodeNeeded
from tests.console.typists import piped
from tests.memory.deals import usual_moves
from tests.presenter.looking import told
from tests.storage.saving import refused


async def run(evening, *typed):
    await plain.play(evening, piped(*typed))
    return evening


@pytest.fixture
def choose(town):
    return lambda *typed: run(town.computer("join", reader="pipe", wait=5), *typed)


async def two_tables(town):
    return await town.host("bob", 4), await town.host("zed", 4, bots=1)


async def test_a_lone_table_is_joined_and_a_pipe_keeps_its_moves(town, choose):
    (await town.host("bob")).keep_moving()
    evening = await choose(move := usual_moves(1)[0], "hand", "quit")
    assert evening.events("start")[0]["names"] == ["bob", "ada"]
    assert [each["move"] for each in evening.events("move") if each["seat"] == 1] == [move]


@pytest.mark.parametrize(
    ("typed", "joined"), [(["7", "2", "who"], ["zed"]), ([" 192.0.2.7 ", "who"], ["bob"]), ([], [])]
)
async def test_several_tables_are_chosen_by_number_or_address(town, choose, capsys, typed, joined):
    hosts = await two_tables(town)
    await choose(*typed, "quit")
    assert "2. Table zed: 2 of 4 players" in capsys.readouterr().out
    assert [host.name for host in hosts if "ada has sat down" in told(host)] == joined


async def test_my_unfinished_game_is_offered_before_a_lone_table_is_joined(town):
    before, _ = await town.begin("join", guests=["cy"])
    await before.do("leave")
    await town.host("bob")
    evening = await run(before.again("join", reader="pipe"), "1", "hand", "quit")
    assert evening.events("start")[0]["table"] == before.events("start")[0]["table"]


async def test_a_pipe_is_not_kept_waiting_for_ever(town, choose):
    with refused("No open table"):
        await choose()
    await two_tables(town)
    with refused("input ended"):
        await choose()


async def test_plain_asks_which_saved_seat_and_never_guesses(town, capsys):
    saved = await town.two_saved_seats()

    async def resume(*typed):
        evening = await run(saved.again("resume", reader="pipe"), *typed)
        return [event["seat"] for event in evening.events("seated")]

    assert await resume("1", "quit") == [0]
    assert "2. bob (Green), who joined" in capsys.readouterr().out
    assert await resume("2", "quit") == [1]
    assert await resume("quit") == []
    for typed in ([], ["7h d6", "1"]):
        with refused("No seat was chosen"):
            await resume(*typed)


async def test_the_code_is_asked_for_until_the_player_gives_up(sit):
    ask, _ = await sit("join", table={"code": "tulip"})
    assert "code" in ask.opening_lines
    assert "not this table's" in await ask(" daisy ")
    ask.keyboard.send("")
    with pytest.raises(CodeNeeded):
        await ask.task

    ask, _ = await sit("join", table={"code": "tulip"})
    assert "You were dealt" in await ask(" tulip ")
