"""Which seat `resume` takes when two terminals have shared a data folder."""

from contextlib import closing

import pytest

from p2p_sequence.cli import play
from p2p_sequence.cli.arguments import parse
from p2p_sequence.cli.commands import command_of
from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.errors import Failure
from p2p_sequence.presenter.wording.reports import describe_games
from p2p_sequence.session.launcher import LiveLauncher
from p2p_sequence.storage.journal import Journal
from p2p_sequence.storage.resolver import choose_saved
from p2p_sequence.storage.store import Store
from tests.console.screen.driver import DOWN, ENTER, ESCAPE, running
from tests.console.typists import piped
from tests.presenter.fake_launcher import fake_evening, saved_game, until
from tests.storage.saving import save, seating_of


class Opened(Failure):
    pass


def save_seats(store, players, seats):
    keys = [SigningKey(bytes([n]) * 32) for n in range(players)]
    names = ["root", *(f"root {n + 1}" for n in range(1, players))]
    for seat in seats:
        save(store, f"aa-{seat}", seat, seating_of(names, keys, seat))


@pytest.fixture
def store(tmp_path):
    save_seats(store := Store(tmp_path), 2, [0, 1])
    return store


@pytest.fixture
def resume(store, monkeypatch):
    """Runs the command as far as the choice of a seat, and gives that seat's id."""
    opened = []

    def open_it(launcher, options, game):
        opened.append(choose_saved(store, game).stem)
        raise Opened

    async def run(*flags, typed=()):
        monkeypatch.setattr(play, "standard_input", lambda: piped(*typed))
        words = ["resume", *flags, "--plain", "--data-dir", str(store.data_dir)]
        with pytest.raises(Opened):
            await play.play(command_of(parse(words)))
        return opened.pop()

    monkeypatch.setattr(LiveLauncher, "resume", open_it)
    return run


@pytest.mark.parametrize(("keys", "taken"), [(ENTER, ["-0"]), (DOWN + ENTER, ["-1"]), (ESCAPE, [])])
async def test_the_screen_asks(keys, taken):
    evening, launcher = fake_evening("resume")
    launcher.store.saved = [saved_game(1), saved_game(0)]
    async with running(evening) as terminal:
        await terminal.shows("Which one are you?", "ada (Blue), who hosted", "bob (Green)")
        terminal.type(keys)
        await until(lambda: launcher.calls or terminal.task.done())
    assert [game[-2:] for _, game in launcher.calls] == taken


async def test_a_person_is_asked(resume, capsys):
    assert await resume(typed=["1"]) == "aa-0"
    assert "2. root 2 (Green), who joined" in capsys.readouterr().out
    assert await resume("aa", typed=["2"]) == "aa-1"


@pytest.mark.parametrize("flags", [["--json"], ["--auto", "easy"], ["aa-1"]])
async def test_programs_and_those_who_name_a_seat_are_not_asked(resume, flags, capsys):
    assert await resume(*flags) == "aa-1"
    assert capsys.readouterr().out == ""


async def test_the_only_free_seat_is_taken_unasked(resume, store):
    with closing(Journal(store.journal_path("aa-1"))):
        assert await resume() == "aa-0"


def test_a_whole_id_means_that_seat_alone(tmp_path):
    save_seats(store := Store(tmp_path), 12, [1, 10])
    assert choose_saved(store, "aa-1").stem == "aa-1"


def test_a_list_says_whose_seat_each_game_is(store):
    assert "as root 2, with root:" in describe_games(store.games())[0]
