from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest

from p2p_sequence.console.plain import search as plain_search
from p2p_sequence.errors import Failure
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.events import Listing, SavedGame
from p2p_sequence.session.options import Options
from p2p_sequence.storage.notes import Notes
from tests.console.fake_session import PLAYERS, piped

ADA = Listing("ada", Settings.choose(), 1, False, (), b"ada")
ZED = Listing("zed", Settings.choose(4), 3, True, (), b"zed")
MINE = SavedGame("abc-0", b"table", 0, PLAYERS, (), Settings.choose(), Notes(1e9, moves=9), None)


@pytest.fixture
def choose(monkeypatch):
    def among(tables, going, lines):
        finder = SimpleNamespace(tables=tables, going=going, trouble=None)
        monkeypatch.setattr(plain_search, "Finder", lambda *_: nullcontext(finder))
        monkeypatch.setattr(plain_search, "SETTLE", 0)
        return plain_search.choose_table(Options(Path("unused"), wait=0, attended=True), lines)

    return among


async def test_a_lone_table_is_joined_and_a_pipe_keeps_its_moves(choose):
    lines = piped("7H d6")
    assert await choose([ADA], [], lines) == ADA
    assert await lines.read() == "7H d6"


async def test_several_tables_are_chosen_by_number_or_address(choose, capsys):
    assert await choose([ADA, ZED], [], piped("7", "2")) == ZED
    assert "2. Table zed: 3 of 4 players" in capsys.readouterr().out
    assert await choose([ADA, ZED], [], piped(" 192.0.2.7 ")) == "192.0.2.7"
    assert await choose([ADA, ZED], [], piped("quit")) is None


async def test_my_unfinished_game_is_offered_before_a_lone_table_is_joined(choose):
    assert await choose([ADA], [MINE], piped("1")) == MINE


@pytest.mark.parametrize(("tables", "cause"), [([], "No table"), ([ADA, ZED], "input ended")])
async def test_a_pipe_is_not_kept_waiting_for_ever(choose, tables, cause):
    with pytest.raises(Failure, match=cause):
        await choose(tables, [], piped())
