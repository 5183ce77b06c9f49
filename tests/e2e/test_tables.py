"""Whole games between separate processes on loopback."""

import random
import socket
from pathlib import Path

import pytest

from p2p_sequence.network.handshake import preface
from p2p_sequence.storage.records import audit_file
from tests.e2e.players import AUTO, PATIENT, SHORT, finish, play_to

FIELDS = {
    "listening": "port",
    "seated": "seat",
    "start": "table seat names players teams rules target dealer hand",
    "turn": "seat team players teams rules target hand board locked scores discards legal",
    "rejected": "reason",
    "move": "n seat move",
    "end": "winner reason scores record cheater",
}


@pytest.mark.parametrize("size", [3, pytest.param(12, marks=pytest.mark.slow)])
def test_a_table_of_separate_processes_finishes(evening, size):
    host = evening.start("host", "host", "--players", size, *SHORT, *AUTO, *PATIENT)
    guests = [evening.start(f"g{n}", "join", host.address, *AUTO, *PATIENT) for n in range(1, size)]
    assert finish([host, *guests], auto=True)["reason"] in ("sequences", "full board")
    assert sorted(guest.expect("start")["seat"] for guest in guests) == list(range(1, size))


def test_two_programs_play_by_the_documented_events(evening):
    players = evening.table(["ada", "bob"], hosting=("--rules", "official", *SHORT))
    mover = play_to(players, 2)
    turn = mover.turn
    mover.type("2S a1")
    mover.expect("rejected")
    mover.type(turn["legal"][-1])
    assert mover.expect("move", n=3) == {
        "event": "move", "n": 3, "seat": turn["seat"], "move": turn["legal"][-1],
    }  # fmt: skip
    finish(players)
    for seat, player in enumerate(players):
        kinds = [event["event"] for event in player.events if event["event"] != "waiting"]
        assert (kinds[:3], kinds[-1]) == (["listening", "seated", "start"], "end")
        assert set(kinds[3:-1]) <= {"turn", "move", "rejected"}
        for kind, fields in FIELDS.items():
            assert all(event.keys() >= set(fields.split()) for event in player.all(kind))
        start = player.expect("start", seat=seat, names=["ada", "bob"], rules="official", target=1)
        assert (len(start["hand"]), len(start["table"])) == (7, 64)
        assert [event["n"] for event in player.all("move")] == list(
            range(1, kinds.count("move") + 1)
        )
        assert len(player.all("turn")) == len(player.all("move", seat=seat))


def test_a_cheat_is_named_and_stops_the_game(evening):
    host = evening.start("ada", "host", "--players", 3, *AUTO, fails=True)
    script = Path(__file__).with_name("cheat.py")
    cheat = evening.start("mal", "join", host.address, *AUTO, program=[script])
    guest = evening.start("bob", "join", host.address, *AUTO, fails=True)
    seat = cheat.expect("seated")["seat"]
    for player in (host, guest):
        end = player.expect("end", reason="cheat", cheater=seat, winner=None)
        assert player.status() == 1
        assert player.stderr.startswith("The game was stopped because a player cheated.")
        assert len(player.stderr.splitlines()) == 1
        assert audit_file(Path(end["record"])).verdict.cheater == seat


@pytest.mark.slow
def test_junk_and_idle_connections_neither_keep_a_player_out_nor_disturb_a_game(evening):
    resource = pytest.importorskip("resource")
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < 1024:
        resource.setrlimit(resource.RLIMIT_NOFILE, (1024, hard))
    rng = random.Random(1)
    junk = [b"GET / HTTP/1.1\r\n\r\n", rng.randbytes(4000), preface(rng.randbytes(300)), b"p2p"]

    def besiege(player):
        for data in [*junk * 5, *[b""] * 200]:
            sock = socket.create_connection(("127.0.0.1", player.port))
            evening.resources.enter_context(sock).send(data)

    host = evening.start("ada", "host", *SHORT, *PATIENT)
    besiege(host)
    players = [host, evening.start("bob", "join", host.address, *PATIENT)]
    play_to(players, 2)
    for player in players:
        besiege(player)
    assert finish(players)["claimed_by"] == []


@pytest.mark.slow
def test_a_locked_table_tells_a_mistyped_code_from_the_right_one(evening):
    host = evening.start("ada", "host", "--code")
    code = host.expect("listening")["code"]
    mistyped = evening.start("cy", "join", host.address, "--code", code[1:], fails=True)
    assert mistyped.error().startswith("That code is not this table's.")
    evening.start("bob", "join", host.address, "--code", code.upper()).expect("start")
    assert host.stderr == ""
