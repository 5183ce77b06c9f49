"""Which seat `resume` takes when two terminals have shared a data folder."""

from contextlib import closing

import pytest

from p2p_sequence.cli import play
from p2p_sequence.cli.arguments import parse
from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.errors import Failure
from p2p_sequence.presenter.wording.reports import describe_games
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.lobby.roster import new_seat, sit_down
from p2p_sequence.storage.journal import Journal
from p2p_sequence.storage.notes import Notes
from p2p_sequence.storage.resolver import choose_saved
from p2p_sequence.storage.store import Store
from p2p_sequence.table.log.charter import draft
from tests.console.fake_session import piped
from tests.console.screen.driver import DOWN, ENTER, ESCAPE, running


def save(store, players, seats):
    keys = [SigningKey(bytes([n]) * 32) for n in range(players)]
    names = ["root", *(f"root {n + 1}" for n in range(1, players))]
    charter = draft(Settings.choose(players), map(new_seat, names, keys))
    for seat in seats:
        notes = Notes(seat)
        seating = sit_down(charter, seat, [keys[seat]])
        Journal.create(store.journal_path(f"aa-{seat}"), seating, notes).close()


@pytest.fixture
def store(tmp_path):
    save(store := Store(tmp_path), 2, [0, 1])
    return store


@pytest.fixture
def resume(store, monkeypatch):
    """Runs the command as far as the choice of a seat, and gives that seat's id."""

    async def visit(session, arguments, options):
        return session

    async def run(*flags, typed=(), screen=False):
        lines = piped(*typed)
        monkeypatch.setattr(play, "standard_input", lambda: lines)
        monkeypatch.setattr(play, "full_screen", lambda _: screen)
        return await play.play(parse(["resume", *flags, "--data-dir", str(store.data_dir)]))

    monkeypatch.setattr(play, "_visit", visit)
    monkeypatch.setattr(play.openings, "resume", lambda _, game: choose_saved(store, game).stem)
    return run


@pytest.mark.parametrize(("keys", "taken"), [(ENTER, "aa-0"), (DOWN + ENTER, "aa-1"), (ESCAPE, 0)])
async def test_the_screen_asks(resume, keys, taken):
    async with running(resume(screen=True)) as terminal:
        await terminal.shows("Which one are you?", "root (Blue), who hosted", "root 2 (Green)")
        terminal.type(keys)
        assert await terminal.result() == taken


async def test_plain_asks_and_never_guesses(resume, capsys):
    assert await resume(typed=["1"]) == "aa-0"
    assert "2. root 2 (Green), who joined" in capsys.readouterr().out
    assert await resume("aa", typed=["2"]) == "aa-1"
    assert await resume(typed=["quit"]) == 0
    for typed in ([], ["7h d6", "1"]):
        with pytest.raises(Failure, match="No seat was chosen"):
            await resume(typed=typed)


@pytest.mark.parametrize("flags", [["--json"], ["--auto", "easy"], ["aa-1"]])
async def test_programs_and_those_who_name_a_seat_are_not_asked(resume, flags, capsys):
    assert await resume(*flags) == "aa-1"
    assert capsys.readouterr().out == ""


async def test_the_only_free_seat_is_taken_unasked(resume, store):
    with closing(Journal(store.journal_path("aa-1"))):
        assert await resume() == "aa-0"


def test_a_whole_id_means_that_seat_alone(tmp_path):
    save(store := Store(tmp_path), 12, [1, 10])
    assert choose_saved(store, "aa-1").stem == "aa-1"


def test_a_list_says_whose_seat_each_game_is(store):
    assert "as root 2, with root:" in describe_games(store.games())[0]
