"""Which seat `resume` takes when two terminals have shared a data folder."""

import asyncio
import sys
from contextlib import closing

import pytest

from p2p_sequence.cli import play
from p2p_sequence.cli.arguments import parse
from p2p_sequence.cli.commands import command_of
from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.presenter.wording.reports import describe_games
from p2p_sequence.storage.journal import Journal
from p2p_sequence.storage.resolver import games_to_resume
from p2p_sequence.storage.store import Store
from tests.console.screen.driver import DOWN, ENTER, ESCAPE, running
from tests.console.typists import Pipe
from tests.presenter.evenings import until
from tests.storage.saving import save, seating_of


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
async def saved(town):
    return await town.two_saved_seats()


def id_of(saved, seat):
    return next(game.id for game in saved.store.games() if game.id.endswith(f"-{seat}"))


@pytest.fixture
def resume(town, saved, monkeypatch):
    """Runs the command until it has opened a seat, and gives that seat."""

    async def run(*flags, typed=()):
        monkeypatch.setattr(play, "standard_input", lambda: Pipe(*typed))
        words = ["resume", *flags, "--plain", "--data-dir", str(saved.folder)]
        town.peers.clear()
        command = town.spawn(play.play(command_of(parse(words))))
        (peer,) = (await until(lambda: town.peers)).values()
        command.cancel()
        await asyncio.wait([command])
        return peer.computer

    return run


@pytest.mark.skipif(sys.platform == "win32", reason="simulated time would wait for its key thread")
@pytest.mark.parametrize(("keys", "taken"), [(ENTER, [0]), (DOWN + ENTER, [1]), (ESCAPE, [])])
async def test_the_screen_asks(saved, keys, taken):
    async with running(saved) as terminal:
        await terminal.shows("Which one are you?", "ada (Blue), who hosted", "bob (Green)")
        terminal.type(keys)
        await until(lambda: saved.events("seated") or terminal.task.done())
    assert [event["seat"] for event in saved.events("seated")] == taken


async def test_a_person_is_asked(resume, saved, capsys):
    assert await resume(typed=["1"]) == 0
    assert "2. bob (Green), who joined" in capsys.readouterr().out
    assert await resume(id_of(saved, 0)[:4], typed=["2"]) == 1


@pytest.mark.parametrize("flags", [["--json"], ["--auto", "easy"], []])
async def test_programs_and_those_who_name_a_seat_are_not_asked(resume, saved, flags, capsys):
    assert await resume(*(flags or [id_of(saved, 1)])) == 1
    assert "who joined" not in capsys.readouterr().out


async def test_the_only_free_seat_is_taken_unasked(resume, saved):
    with closing(Journal(saved.store.journal_path(id_of(saved, 1)))):
        assert await resume() == 0


def test_a_whole_id_means_that_seat_alone(tmp_path):
    save_seats(store := Store(tmp_path), 12, [1, 10])
    assert [game.id for game in games_to_resume(store, "aa-1")] == ["aa-1"]


def test_a_list_says_whose_seat_each_game_is(store):
    assert "as root 2 (Green), against root (Blue):" in describe_games(store.games())[0]
