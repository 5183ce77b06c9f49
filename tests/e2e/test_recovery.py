"""Players who crash, sleep, move, fill their disks and leave."""

import shlex
import signal
import socket
import time

import pytest

from tests.e2e.namespaces import Lan, lone_computer
from tests.e2e.people import Person, to_win
from tests.e2e.players import AUTO, PATIENT, SHORT, finish, play, play_to, posix_only

pytestmark = pytest.mark.slow


def crash_and_resume(evening, players, seat, *flags):
    before = players[seat]
    before.kill()
    players[seat] = after = evening.start(before.folder.name, "resume", *PATIENT, *flags)
    assert after.expect("start") == before.expect("start")
    assert [event["event"] for event in after.events[:3]] == ["listening", "seated", "start"]
    assert after.expect("seated")["seat"] == seat
    if told := before.all("move"):
        after.expect("move", n=len(told))
        assert after.all("move")[: len(told)] == told
    assert before.stderr == ""
    return after


def test_six_crashes_in_one_game(evening):
    players = evening.table(["ada", "bob", "cy"], *PATIENT, hosting=SHORT)
    moves = 0
    for seat in (0, 1, 2):
        while (mover := play_to(players, moves := moves + 1)) is not players[seat]:
            pass
        turn = mover.turn
        back = crash_and_resume(evening, players, seat)
        assert back.expect("turn") == turn
        # And again in mid-step: the move may be unread, saved, sent or already answered.
        back.type(turn["legal"][0])
        if seat:
            players[0].expect("move", n=moves + 1)
        crash_and_resume(evening, players, seat if seat < 2 else 0)
        moves += 1
    assert finish(players)["claimed_by"] == []


def test_a_crash_as_the_game_begins_loses_nothing(evening):
    host = evening.start("ada", "host", *SHORT, *AUTO, *PATIENT)
    guest = evening.start("bob", "join", host.address, *PATIENT)
    guest.expect("seated")
    while not list(host.folder.glob("games/*.sqlite")):
        assert host.process.poll() is None, host
        time.sleep(0.002)
    host.kill()
    host = evening.start("ada", "resume", *AUTO, *PATIENT)
    play([guest], lambda: guest.all("move", n=4))
    assert host.expect("move", n=4) == guest.expect("move", n=4)


def test_bots_come_back_with_their_host_and_a_second_resume_is_refused(evening):
    host = evening.start("ada", "host", "--players", 4, "--bots", 2, *SHORT, *PATIENT)
    players = [host, evening.start("bob", "join", host.address, *PATIENT)]
    play(players, lambda: host.all("move", n=4))
    back = crash_and_resume(evening, players, 0)
    assert "already open in another terminal" in evening.start("ada", "resume", fails=True).error()
    finish(players)
    assert back.port == host.port
    assert {event["seat"] for event in back.all("move")[len(host.all("move")) :]} == {0, 1, 2, 3}


def test_six_players_lose_their_host_and_then_another(evening):
    players = evening.table(["ada", "bob", "cy", "di", "ed", "flo"], "--wait", "8", hosting=SHORT)
    play_to(players, 6)
    for seat in (0, 3):
        next(each for each in players if each.all("seated", seat=seat)).kill()
        players = [each for each in players if not each.gone]
        play(players, lambda: all(each.all("left", seats=[seat]) for each in players))  # noqa: B023
        assert all(each.all("waiting", seats=[seat]) for each in players)
        play_to(players, max(len(each.all("move")) for each in players) + 2)
    dropped = evening.start("ada", "resume", *PATIENT, fails=True)
    assert dropped.error().startswith("The others voted to go on without you")
    assert dropped.all("left", seats=[0])
    assert "no unfinished game" in evening.start("ada", "resume", fails=True).error()
    end = finish(players)
    assert end["reason"] != "forfeit"
    assert end["claimed_by"]


@posix_only
def test_a_player_who_sleeps_or_comes_back_on_another_port_carries_on(evening):
    players = evening.table(["ada", "bob"], *PATIENT, hosting=SHORT)
    sleeper = play_to(players, 2)
    [other] = (each for each in players if each is not sleeper)
    sleeper.process.send_signal(signal.SIGSTOP)
    other.expect("waiting", seats=[sleeper.turn["seat"]])
    sleeper.process.send_signal(signal.SIGCONT)
    play_to(players, 4)
    host = players[0]
    host.kill()
    evening.resources.enter_context(socket.create_server(("127.0.0.1", host.port)))
    assert crash_and_resume(evening, players, 0).port != host.port
    assert finish(players)["claimed_by"] == []


def test_a_full_disk_stops_a_player_who_can_then_resume(evening):
    computer, disk = lone_computer(evening), evening.folder / "bob"
    disk.mkdir()
    path = shlex.quote(str(disk))
    computer.require(f"mount -t tmpfs -o size=2m small {path}")
    host = evening.start("ada", "host", *SHORT, *PATIENT, on=computer.enter)
    guest = evening.start("bob", "join", host.address, *PATIENT, on=computer.enter, fails=True)
    while (mover := play_to([host, guest], len(host.all("move")) + 1)) is not guest:
        pass
    turn, told = mover.turn, host.all("move")
    # SQLite keeps the room that its last write took, so that must go too. The guest may take it
    # back meanwhile, when it saves the host's move.
    kept_room = f"find {path} -name '*-journal' -size +0"
    while True:
        computer.set_up(f"{kept_room} -delete")
        assert b"No space left" in computer.run(f"LC_ALL=C cat /dev/zero >> {path}/filler").stderr
        if not computer.run(kept_room).stdout:
            break
    guest.type(turn["legal"][0])
    assert "disk is full" in guest.error()
    assert "is saved" not in guest.stderr
    still_full = evening.start("bob", "resume", on=computer.enter, fails=True)
    assert "Free some disk space" in still_full.error()
    computer.set_up(f"rm {path}/filler")
    back = evening.start("bob", "resume", *PATIENT, on=computer.enter)
    assert (back.expect("turn"), host.all("move")) == (turn, told)
    # Had the first move been sent, this one would prove a cheat.
    back.type(turn["legal"][-1])
    play_to([host, back], len(told) + 4)
    assert host.expect("move", n=len(told) + 1)["move"] == turn["legal"][-1]
    assert (host.stderr, back.stderr) == ("", "")


def test_a_table_heals_in_its_lobby_and_between_games(evening):
    lan = Lan(evening)
    computers = {name: lan.computer(number) for number, name in enumerate(("ada", "bob"), 1)}

    def move_both(old, new):
        for number, computer in enumerate(computers.values(), 1):
            computer.set_up(
                f"ip address del 10.7.0.{old + number}/24 dev eth0\n"
                f"ip address add 10.7.0.{new + number}/24 dev eth0"
            )

    def start(name, *arguments):
        person = Person(evening, name, computers[name].enter, *arguments, "--name", name)
        person.move_like = to_win
        return person

    ada, bob = start("ada", "host", "--players", 3, *SHORT), start("bob", "join")
    ada.hears("bob has sat down")
    move_both(0, 10)
    ada.type("bots")
    ada.hears("Type begin")
    ada.type("begin")
    for person in (ada, bob):
        person.hears("Type rematch")
        person.move_like = None

    lan.switch.set_up("ip link set dev port2 nomaster")
    for line in ("say good game", *["say once more"] * 5, "rematch"):
        bob.type(line)
    ada.hears("bob is away")
    move_both(10, 20)
    lan.switch.set_up("ip link set dev port2 master lan")
    ada.hears("bob.*good game")
    ada.type("rematch")
    for person in (ada, bob):
        person.hears("You were dealt")
        person.quit()
