"""Computers that are killed between games, and come back."""

import subprocess
import sys

import pytest

from p2p_sequence.bots import levels
from p2p_sequence.console.json.turn_event import read_turn
from tests.e2e import players
from tests.e2e.people import Person, to_win
from tests.e2e.players import LOOPBACK, PATIENT, ROOT, SHORT, posix_only, until

pytestmark = [pytest.mark.slow, posix_only]

LINK = r"Phones can sit down at (\S+)"
ADDRESS = r"127\.0\.0\.1:\d+$"
SCORE = r"Games won by .*: 1\."


def start(evening, name, command, *flags):
    named = () if command == "resume" else ("--name", name)
    return Person(evening, name, (), command, *flags, *named, *LOOPBACK)


def test_a_host_that_is_killed_comes_back_with_its_phone_and_all_see_one_score(evening):
    table = ("--players", 3, "--bots", 1, "--level", "easy", *SHORT)
    ada = start(evening, "ada", "host", *table, "--code", "fox", "--web", 0)
    link = ada.hears(LINK)[1]
    address = ada.hears(ADDRESS)[0]
    bob = start(evening, "bob", "join", address, "--code", "fox")
    for person in (ada, bob):
        person.move_like = to_win
    ada.hears("Type begin")
    ada.type("begin")
    for person in (ada, bob):
        person.hears("Type rematch")
    program = [sys.executable, "-m", "tests.e2e.phone", link, "Pia"]
    phone = evening.resources.enter_context(subprocess.Popen(program, cwd=ROOT))
    evening.resources.callback(phone.kill)
    bob.hears("Pia has")
    bob.type("say hello")
    ada.hears("hello")

    ada.process.kill()
    bob.hears("the table is yours now")
    ada = start(evening, "ada", "resume")
    bob.hears("ada has the table")
    assert until(lambda: ada.told(LINK))[0][1][1] == link
    ada.hears("bob says: hello")

    ada.type("lobby")
    cy = start(evening, "cy", "watch", address, "--code", "fox")
    bob.type("lobby")
    bob.hears(r"Seat \d, \w+: Pia")
    scores = {until(lambda: it.told(SCORE))[0][1][0] for it in (ada, bob, cy)}  # noqa: B023
    assert len(scores) == 1
    assert ada.told("took a hint") == []
    for person in (cy, ada, bob):
        person.quit()


def test_a_winner_and_a_claimant_who_both_resume_end_up_at_one_table(evening):
    ada, bob = evening.table(["ada", "bob"], *PATIENT, hosting=SHORT)
    while True:
        until(lambda: ada.turn or bob.turn)
        if turn := bob.turn:
            bob.type(players.idly(turn))
            continue
        view = read_turn(ada.turn)
        move = levels.choose(view, "normal", 0, lambda: True)
        places = move.kind == "play" and view.chips.is_empty(move.space)
        if places and view.chips.place(move.space, view.team)[1]:
            break
        ada.type(str(move))
    bob.kill()
    ada.type(str(move))
    assert (ada.expect("end")["reason"], ada.status()) == ("sequences", 0)
    bob = evening.start("bob", "resume", "--wait", 0)
    assert (bob.expect("end")["claimed_by"], bob.status()) == ([1], 0)

    [journal] = bob.folder.glob("games/*.sqlite")
    bob = start(evening, "bob", "resume", journal.stem)
    bob.hears("the table is yours now")
    ada = start(evening, "ada", "resume")
    ada.hears("Type rematch")
    # Each has opened a lobby, and which gives way depends on who calls first.
    bob.hears("ada has the table|ada has sat down")
    for person in (ada, bob):
        person.type("rematch")
    for person in (ada, bob):
        person.hears("You were dealt")
    for person in (ada, bob):
        person.quit()


def test_a_host_that_is_killed_in_its_first_lobby_hosts_again_and_is_offered_it(evening):
    command = ("host", "--players", 3, "--web", 0)
    ada = start(evening, "ada", *command)
    link = ada.hears(LINK)[1]
    bob = start(evening, "bob", "join", ada.hears(ADDRESS)[0])
    ada.hears("^bob has sat down")
    ada.process.kill()
    bob.hears("cut off from ada. Your seat is kept")

    ada = start(evening, "ada", *command)
    ada.type(ada.hears(r"(\d)\. Return to the table")[1])
    assert ada.hears(LINK)[1] == link
    ada.type("bots")
    ada.hears("Type begin")
    ada.type("begin")
    for person in (ada, bob):
        person.hears("You were dealt")
    assert bob.told("different key") == []


def test_a_host_that_is_killed_in_its_first_lobby_can_open_a_new_table_instead(evening):
    def gather(ada):
        link = ada.hears(LINK)[1]
        bob = start(evening, "bob", "join", ada.hears(ADDRESS)[0])
        ada.hears("^bob has sat down")
        return bob, link.partition("#")[2]

    command = ("host", "--players", 3, "--web", 0)
    bob, token = gather(ada := start(evening, "ada", *command))
    ada.process.kill()
    bob.quit()
    ada = start(evening, "ada", *command)
    ada.type(ada.hears(r"(\d)\. Open a new table")[1])
    assert gather(ada)[1] != token
    assert ada.told("different key") == []
