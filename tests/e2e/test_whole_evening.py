"""One evening with all that can happen in it, on a LAN of namespaces."""

import signal
from collections import Counter
from pathlib import Path

import pytest

from p2p_sequence.storage.records import audit_file
from tests.e2e.namespaces import Lan
from tests.e2e.people import Person, idly, start_phone, to_win
from tests.e2e.players import until

SEAT = r"Seat (\d), (\w+): (\w+)"
RESULT = r"^(\w+) \((\w+) and (\w+)\) wins with \d sequences?\.$"


@pytest.mark.slow
def test_people_arrive_late_leave_early_dawdle_and_come_back(evening):
    lan = Lan(evening)
    names = ["ada", "bob", "cy", "di", "eve", "phone"]
    computers = {name: lan.computer(number) for number, name in enumerate(names, 1)}

    def start(name, command, *flags):
        named = () if command == "resume" else ("--name", name)
        return Person(evening, name, computers[name].enter, command, *named, *flags)

    def take_a_seat_by_phone(owner):
        link = owner.hears(r"Phones can sit down at (\S+)")[1]
        start_phone(evening, link, "Eve", computers["phone"].enter)
        owner.hears("Type approve or decline")
        owner.type("approve yes")

    # Four start, and one of them sleeps in the lobby.
    ada = start("ada", "host", "--players", 4, "--sequences", 2, "--clock", 5)
    ada.hears("Type bots")
    bob = start("bob", "join")
    ada.hears("bob has sat down")
    bob.hears("Type team")
    bob.process.send_signal(signal.SIGSTOP)
    cy = start("cy", "join")
    ada.hears("bob is away")
    bob.process.send_signal(signal.SIGCONT)
    ada.hears("bob is back")
    di = start("di", "join")
    ada.hears("Type begin")
    for person in (ada, bob, di):
        person.move_like = idly
    ada.type("begin")

    # The clock moves for the one who dawdles, which keeps the game slow. A fifth comes to watch.
    ada.hears("cy's time ran out")
    eve = start("eve", "watch")
    ada.hears("eve is watching")
    eve.hears(" played ")
    assert eve.told("You were dealt|You drew|Your turn") == []

    # A leaver's seat passes to a teammate's computer, where the fifth takes it from a browser.
    di.type("resign yes")
    eve.hears("di is out of this game. A bot on bob's computer stands in")
    di.quit()
    eve.quit()
    bob.type("phones")
    take_a_seat_by_phone(bob)
    ada.hears("Eve has taken over")
    ada.hears("^Eve (played|removed)")

    # All stop, and resume on new addresses.
    for person in (ada, bob, cy):
        person.quit()
        person.hears("The game is saved")
    for number, name in enumerate(names[:3], 1):
        computers[name].set_up(
            f"ip address del 10.7.0.{number}/24 dev eth0\n"
            f"ip address add 10.7.0.{number + 20}/24 dev eth0"
        )
    ada = start("ada", "resume")
    ada.move_like = to_win
    ada.hears("paused")
    assert ada.told("cut off") == []
    bob, cy = start("bob", "resume"), start("cy", "resume")
    bob.move_like, cy.move_like = idly, to_win
    # At a new address the page is a stranger to the browser, so the phone asks for its seat again.
    take_a_seat_by_phone(bob)
    first = ada.hears(RESULT)
    records = [ada.hears(r"The record is in (.+)")[1]]

    # The next game has other teams.
    ada.type("lobby")
    ada.hears(SEAT)
    ada.type("swap 2 3")
    ada.hears("Seat 3, Blue: bob")
    for line in ("change table", "set target 1", "start", "begin"):
        ada.type(line)
    bob.move_like, cy.move_like = to_win, idly
    for person in (bob, cy):
        person.hears("The host has changed the table")
        person.type("rematch")
    second = ada.hears(RESULT)
    records.append(ada.hears(r"The record is in (.+)")[1])

    assert {first[2], first[3]} in ({"ada", "cy"}, {"bob", "Eve"})
    assert {second[2], second[3]} in ({"ada", "bob"}, {"cy", "Eve"})
    wins = Counter([first[2], first[3], second[2], second[3]])
    for person in (ada, bob, cy):
        for name, count in wins.items():
            assert until(lambda: person.told(rf"Games won by .*{name}.*: {count}\.")), person  # noqa: B023
    for record, result in zip(records, (first, second), strict=True):
        verdict = audit_file(Path(record)).verdict
        assert (("Blue", "Green")[verdict.result.winner], verdict.claimed_by) == (result[1], ())
    for person in (ada, bob, cy):
        person.quit()
