"""No flags for the network, each computer in a namespace of its own."""

import subprocess
import sys

import pytest

from p2p_sequence.network.addresses import DEFAULT_PORT
from tests.e2e.namespaces import Lan, lone_computer
from tests.e2e.players import AUTO, PATIENT, SHORT, finish, play_to

pytestmark = pytest.mark.slow


def test_bare_host_and_join_meet_on_a_lan(evening):
    lan = Lan(evening)
    host = evening.start("ada", "host", *AUTO, on=lan.computer(1).enter)
    guest = evening.start("bob", "join", *AUTO, on=lan.computer(2).enter)
    finish([host, guest], auto=True)
    assert (host.port, guest.expect("start")["names"]) == (DEFAULT_PORT, ["ada", "bob"])


def test_two_terminals_meet_with_no_network(evening):
    computer = lone_computer(evening)
    host = evening.start("ada", "host", *AUTO, on=computer.enter)
    host.expect("listening")
    guest = evening.start("ada", "join", *AUTO, on=computer.enter)
    finish([host, guest], auto=True)
    assert guest.expect("start")["names"] == ["ada", "ada 2"]


def test_a_game_needs_no_mdns_port(evening):
    computer = lone_computer(evening)
    computer.hold_mdns_port()
    on = computer.enter
    players = [evening.start("ada", "host", on=on), evening.start("bob", "join", on=on)]
    play_to(players, 1)
    assert [player.stderr for player in players] == ["", ""]


def test_a_table_is_joined_by_name_and_by_each_form_of_address(evening):
    lan = Lan(evening)
    there, here = lan.computer(1), lan.computer(2)
    host = evening.start("Jr. Ada", "host", "--players", 8, on=there.enter)
    # This one answers at the Docker address that the other announces too.
    local = evening.start("bob", "host", on=here.enter)
    assert host.port == local.port
    ways = [("jr. ada", here), ("10.7.0.1", here), (f"10.7.0.1:{host.port}", here)]
    ways += [("localhost", there)]
    if there.run("ip -6 address show dev lo | grep ::1").returncode == 0:
        ways += [(f"[::1]:{host.port}", there)]
    guests = [evening.start(f"g{n}", "join", way, on=on.enter) for n, (way, on) in enumerate(ways)]
    assert {guest.expect("seated")["seat"] for guest in guests} == set(range(1, len(ways) + 1))
    assert (host.stderr, local.stderr) == ("", "")


def test_each_way_of_not_finding_a_seat_has_its_own_message(evening):
    on = lone_computer(evening).enter

    def error(who, *arguments):
        return evening.start(who, *arguments, "--wait", 1, on=on, fails=True).error()

    assert error("cy", "join").startswith("No open table was found.")
    assert error("cy", "join", "nobody").startswith("No table or computer called nobody")
    assert error("cy", "join", "127.0.0.1").startswith("No table is open at 127.0.0.1")
    players = [evening.start("ada", "host", *PATIENT, on=on)]
    players.append(evening.start("bob", "join", players[0].address, on=on))
    play_to(players, 1)
    assert error("cy", "host", "--port", DEFAULT_PORT).startswith(f"Port {DEFAULT_PORT} is already")
    assert "already started" in error("cy", "join", "127.0.0.1")
    players[1].kill()
    table = players[0].expect("start")["table"]
    going = evening.start("bob", "join", "--wait", 3, on=on, fails=True).error()
    resume = f"p2p-sequence resume {table[:12]}-1 --data-dir {players[1].folder}"
    assert going.endswith(f"still going. Return to it with: {resume}")


def test_two_who_cannot_reach_each_other_play_through_the_third(evening):
    lan = Lan(evening)
    computers = [lan.computer(number) for number in (1, 2, 3)]
    lan.isolate(2, 3)
    host = evening.start("ada", "host", "--players", 3, *SHORT, on=computers[0].enter)
    guests = [evening.start(f"g{n}", "join", on=computers[n].enter) for n in (1, 2)]
    play_to([host, *guests], 3)
    call = f"import socket; socket.create_connection(('10.7.0.3', {guests[1].port}), 1)"
    for computer, reaches in ((computers[0], True), (computers[1], False)):
        done = subprocess.run([*computer.enter, sys.executable, "-c", call], capture_output=True)
        assert (done.returncode == 0) == reaches
    assert finish([host, *guests])["claimed_by"] == []


def test_players_find_each_other_again_when_both_addresses_change(evening):
    lan = Lan(evening)
    computers = [lan.computer(number) for number in (1, 2)]

    def move(number, old, new):
        computers[number].set_up(
            f"ip address del 10.7.0.{old}/24 dev eth0; ip address add 10.7.0.{new}/24 dev eth0"
        )

    players = [evening.start("ada", "host", *SHORT, *PATIENT, on=computers[0].enter)]
    players.append(evening.start("bob", "join", *PATIENT, on=computers[1].enter))
    play_to(players, 2)
    move(0, 1, 11)
    move(1, 2, 12)
    play_to(players, 4)
    players[1].kill()
    move(0, 11, 21)
    move(1, 12, 22)
    players[1] = evening.start("bob", "resume", *PATIENT, on=computers[1].enter)
    assert finish(players)["claimed_by"] == []
