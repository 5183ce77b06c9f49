"""Coming back to a table: after kill -9, through a tunnel, and from an earlier release."""

import asyncio
from contextlib import AsyncExitStack, closing, suppress

import pytest

from scripts.web_client import WebClient
from tests.e2e.namespaces import lone_computer
from tests.e2e.people import Person
from tests.e2e.players import AUTO, LOOPBACK, PATIENT, ROOT, SHORT, finish, play_to, posix_only
from tests.storage.saving import copied

pytestmark = pytest.mark.slow


def seats(phone):
    return [seat["name"] for seat in phone.model["table"]["seats"]]


async def test_two_phones_in_a_first_lobby_outlast_a_kill_and_then_play(evening):
    ada = evening.start("ada", "host", "--players", 4, "--web", 0, *SHORT, *AUTO, *PATIENT)
    links, secrets = ada.expect("web"), []
    for name in ("Pia", "Quin"):
        async with WebClient(links["join"]) as phone:
            await phone.do("sit", name)
            await phone.until(lambda _: name in seats(phone))  # noqa: B023
            secrets.append(phone.secret)
    before = seats(phone)
    ada.kill()

    back = evening.start("ada", "resume", *AUTO, *PATIENT)
    assert (back.expect("web"), back.port) == (links, ada.port)
    async with AsyncExitStack() as stack:
        phones = [await stack.enter_async_context(WebClient(links["join"], it)) for it in secrets]
        for phone, name in zip(phones, ("Pia", "Quin"), strict=True):
            await phone.until(lambda model: model["stage"] == "lobby")
            assert (phone.model["me"]["name"], seats(phone)) == (name, before)
        bob = evening.start("bob", "join", ada.address, *AUTO, *PATIENT)
        await asyncio.gather(*map(play_out, phones))
    assert bob.expect("start")["names"] == [name or "bob" for name in before]
    assert finish([back, bob], auto=True)["claimed_by"] == []
    assert {event["seat"] for event in bob.all("move")} == {0, 1, 2, 3}


async def play_out(phone):
    """A program's pages close when its game is over."""
    with suppress(ConnectionError):
        while True:
            await phone.move()


def test_resuming_with_any_port_for_the_pages_keeps_the_one_that_they_had(evening):
    ada = evening.start("ada", "host", "--bots", 1, "--web", 0)
    links, turn = ada.expect("web"), ada.expect("turn")
    ada.kill()
    back = evening.start("ada", "resume", "--web", 0)
    assert back.expect("turn") == turn
    assert back.expect("web") == links
    assert len(back.all("web")) == 1


def test_a_watcher_who_gives_a_guests_address_is_led_to_the_game(evening):
    ada, bob = players = evening.table(["ada", "bob"], *PATIENT)
    play_to(players, 2)
    wendy = evening.start("wendy", "watch", bob.address, *PATIENT)
    assert wendy.expect("start")["table"] == ada.expect("start")["table"]
    play_to(players, 4)
    wendy.expect("move", n=4)
    assert (wendy.all("move"), wendy.stderr) == (ada.all("move"), "")


def test_an_unfinished_game_of_version_1_is_played_out(evening):
    sample, names = ROOT / "tests" / "fixtures" / "tables" / "version-1-game", ("ada", "bob")
    for name in names:
        copied(sample / name, evening.folder / name)
    # The sample names the ports that it was played on, and here they may be somebody else's.
    alone = lone_computer(evening).enter
    players = [evening.start(name, "resume", *AUTO, *PATIENT, on=alone) for name in names]
    assert finish(players, auto=True)["claimed_by"] == []
    assert [player.expect("start")["protocol"] for player in players] == [1, 1]


class Tunnel:
    """Forwards a port on loopback, as `ssh -L` does. It is the same port each time it opens."""

    def __init__(self, far_port):
        self.port = 0
        self._far_port = far_port
        self._ends = []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", self.port)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        while self._ends:
            self._ends.pop().transport.abort()

    async def _serve(self, reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._far_port)
        self._ends += writer, far_writer
        await asyncio.gather(self._carry(reader, far_writer), self._carry(far_reader, writer))

    async def _carry(self, reader, writer):
        with suppress(OSError), closing(writer):
            while data := await reader.read(1 << 16):
                writer.write(data)


@posix_only
async def test_a_guest_outlasts_a_drop_of_the_tunnel_that_it_joined_through(evening):
    async def hears(person, pattern):
        return await asyncio.to_thread(person.hears, pattern)

    ada = Person(evening, "ada", (), "host", "--players", 3, "--name", "ada", *LOOPBACK)
    async with Tunnel(int((await hears(ada, r"127\.0\.0\.1:(\d+)$"))[1])) as tunnel:
        address = f"127.0.0.1:{tunnel.port}"
        bob = Person(evening, "bob", (), "join", address, "--name", "bob", *LOOPBACK)
        await hears(ada, "^bob has sat down")
    await asyncio.sleep(10)
    assert not bob.gone, bob
    async with tunnel:
        ada.type("bots")
        await hears(ada, "Type begin")
        ada.type("begin")
        for person in (ada, bob):
            await hears(person, "You were dealt")
