"""Tables shared with the released program, which is taken from the repository's history."""

import subprocess
import sys

import pytest

from scripts.released import unpack_release
from tests.e2e.people import Person, to_win
from tests.e2e.players import AUTO, LOOPBACK, PATIENT, SHORT, finish, play_to, posix_only

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """A folder that holds the released package, and a script that runs it."""
    folder = tmp_path_factory.mktemp("released")
    if not unpack_release(folder):
        pytest.skip("needs git, and the repository's history")
    (folder / "run.py").write_text(
        "import runpy; runpy.run_module('p2p_sequence', None, '__main__')"
    )
    return folder


@pytest.fixture
def start(evening, released):
    """Those whose names begin with "old" run the released program."""

    def start(who, *arguments, upgraded=False, **options):
        if who.startswith("old") and not upgraded:
            options["program"] = [released / "run.py"]
        return evening.start(who, *arguments, **options)

    return start


def protocols(players):
    """The released program does not say."""
    return [player.expect("start").get("protocol") for player in players]


def verifies(released, record):
    command = [sys.executable, released / "run.py", "verify", record]
    return subprocess.run(command, capture_output=True).returncode == 0


@pytest.mark.parametrize("code", [(), ("--code", "red-fox")], ids=["open", "locked"])
@pytest.mark.parametrize("names", [("old", "bob"), ("ada", "old")], ids=["it hosts", "it joins"])
def test_a_game_with_the_released_program(start, released, names, code):
    host = start(names[0], "host", "--players", 3, "--bots", 1, *SHORT, *AUTO, *code)
    players = [host, start(names[1], "join", host.address, *AUTO, *code)]
    assert finish(players, auto=True)["claimed_by"] == []
    assert protocols(players) == [None if name == "old" else 1 for name in names]
    assert verifies(released, players[1 - names.index("old")].expect("end")["record"])


def test_a_wrong_code_is_refused_both_ways(start):
    for hosting, joining in (("old", "bob"), ("ada", "old too")):
        host = start(hosting, "host", "--code", "red-fox")
        guest = start(joining, "join", host.address, "--code", "red-hen", fails=True)
        assert guest.error().startswith("That code is not this table's.")


def test_a_released_game_goes_on_while_its_players_upgrade_one_by_one(start, released):
    players = [start("old a", "host", "--players", 4, "--bots", 1, *PATIENT, *SHORT)]
    for name in ("old b", "old c"):
        players.append(start(name, "join", players[0].address, *PATIENT))
        players[-1].expect("seated")
    for moves, seat in ((2, 0), (6, 2)):
        before = players[seat]
        while not before.all("move", n=moves):
            play_to(players, len(before.all("move")) + 1)
        before.kill()
        players[seat] = start(before.folder.name, "resume", *PATIENT, upgraded=True)
        assert before.expect("start").items() <= players[seat].expect("start").items()
    assert finish(players)["claimed_by"] == []
    assert protocols(players) == [1, None, 1]
    assert verifies(released, players[0].expect("end")["record"])


def test_a_table_that_needs_version_2_refuses_the_released_program_and_plays_on(start):
    host = start("ada", "host", "--clock", 600, *AUTO)
    assert "would not seat you" in start("old", "join", host.address, fails=True).error()
    assert protocols([host, start("bob", "join", host.address, *AUTO)]) == [2, 2]
    old = start("old", "host", "--players", 3)
    two = start("cy", "join", old.address, "--seats", 2, fails=True)
    assert "Ask old to upgrade" in two.error()


@posix_only
@pytest.mark.parametrize("names", [("old", "bob"), ("ada", "old")], ids=["it hosts", "it joins"])
def test_a_rematch_with_the_released_program(evening, released, names):
    def person(name, *arguments):
        on = ("sh", "-c", 'cd "$0" && exec "$@"', released) if name == "old" else ()
        flags = (*LOOPBACK, "--name", name, "--code", "red-fox")
        made = Person(evening, name, on, *arguments, *flags)
        made.move_like = to_win
        return made

    host = person(names[0], "host", *SHORT)
    both = [host, person(names[1], "join", host.hears(r"127\.0\.0\.1:\d+")[0])]
    old, new = sorted(both, key=lambda each: each.name != "old")
    new.hears("upgrade")
    for each in both:
        each.hears("Type rematch")
        each.move_like = None
    new.type("rematch")
    old.hears(r"[Rr]ematch")
    old.type("rematch")
    for each in both:
        each.hears(r" deals|You deal")
    assert [len(list((evening.folder / name).glob("games/*.sqlite"))) for name in names] == [2, 2]
    for each in both:
        each.quit()
