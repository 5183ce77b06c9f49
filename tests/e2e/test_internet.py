"""The real relay, between homes behind NATs that cannot reach each other."""

import subprocess
import sys

import pytest

from tests.e2e.namespaces import Internet
from tests.e2e.people import Person, idly, start_phone, to_win
from tests.e2e.players import AUTO, SHORT, finish

pytestmark = pytest.mark.slow
RELAY = f"{Internet.SERVER}:4001"
RESULT = r"wins with \d sequences?\.$"
COUNT_CALLS = (
    "nft 'table ip count { chain out { type filter hook output priority 0; "
    "ip daddr != { 192.168.1.0/24, 172.17.0.0/16, 224.0.0.0/4, 127.0.0.0/8 } counter; }; }'"
)


def start_relay(evening, internet):
    pytest.importorskip("wormhole_transit_relay")
    command = [sys.executable, "-m", "twisted", "transitrelay", "--port=tcp:4001"]
    relay = subprocess.Popen([*internet.server.enter, *command], stdout=subprocess.PIPE)
    evening.resources.enter_context(relay)
    evening.resources.callback(relay.kill)
    assert any(b"starting on" in line for line in relay.stdout)
    return relay


def test_a_room_and_two_far_friends_outlast_the_relay_and_the_host(evening):
    internet = Internet(evening)
    relay = start_relay(evening, internet)
    (first, second, phone), [third], [fourth] = map(internet.home, (2, 3, 4), (3, 1, 1))

    def start(name, on, *arguments):
        return Person(evening, name, on.enter, *arguments, "--name", name)

    ada = start("ada", first, "host", "--players", 6, *SHORT, "--relay", RELAY)
    invitation = ada.hears(r"A friend far away can run: p2p-sequence join (\S+)")[1]
    bob = start("bob", second, "join", "--internet", "--web")
    link = bob.hears(r"Phones can sit down at (\S+)")[1]
    ada.hears("bob has sat down")
    start_phone(evening, link, "Eve", phone.enter)
    ada.hears("Eve has sat down")
    cy = start("cy", third, "join", f"“{invitation.upper()}”.")
    ada.hears("cy has sat down")
    di = start("di", fourth, "join", *invitation.split("-"))
    ada.hears("di has sat down")
    for person in (ada, bob, cy, di):
        person.move_like = idly
    ada.type("bots")
    ada.hears("Type begin")
    ada.type("begin")

    di.hears("^cy (played|removed)")
    relay.kill()
    ada.hears("The relay .* does not answer")
    start_relay(evening, internet)
    ada.hears("The relay answers again")
    for person in (ada, bob, cy, di):
        person.move_like = to_win
    assert len({person.hears(RESULT).string for person in (ada, bob, cy, di)}) == 1

    ada.hears("Type rematch")
    ada.quit()
    for person in (bob, cy, di):
        person.hears("host")
    bob.type("lobby")
    bob.hears("Type bots")
    for line in ("bots", "begin"):
        bob.type(line)
    for person in (cy, di):
        person.type("rematch")
    assert len({person.hears(RESULT).string for person in (bob, cy, di)}) == 1
    for person in (bob, cy, di):
        person.quit()


def test_nothing_leaves_the_room_unless_it_is_asked_for(evening):
    internet = Internet(evening)
    computers = internet.home(2, 2)
    for computer in computers:
        computer.require(COUNT_CALLS)

    def sent():
        return [b"packets 0 " not in each.run("nft list ruleset").stdout for each in computers]

    def play(*flags):
        ada = evening.start("ada", "host", *AUTO, *SHORT, *flags, on=computers[0].enter)
        finish([ada, evening.start("bob", "join", *AUTO, on=computers[1].enter)], auto=True)

    play()
    computers[0].set_up(f"{sys.executable} -m p2p_sequence doctor --data-dir {evening.folder}")
    assert sent() == [False, False]
    play("--relay", RELAY)
    assert sent() == [True, False]
