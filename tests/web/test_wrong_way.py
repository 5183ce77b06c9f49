"""An address that is nearly right, or that is meant for something else, leads to the right one."""

import asyncio
import json
import socket
import sys
from functools import partial

import aiohttp
import pytest

from p2p_sequence import sockets
from p2p_sequence.presenter.wording.menus import wrong_code
from tests.e2e.players import LIMIT, LOOPBACK, ROOT
from tests.web.laptop import laptop, on_loopback


async def get(link):
    async with aiohttp.request("GET", link, allow_redirects=False) as response:
        return response.status, response.headers.get("Location"), await response.text()


@pytest.mark.parametrize("path", ["/board/", "/Board", "/BOARD/."])
async def test_the_shared_board_is_found_as_a_remote_control_types_it(path):
    async with laptop() as ada:
        assert (await get(f"http://{ada.links.address}{path}"))[:2] == (307, "/board")


async def test_a_page_that_is_not_there_is_a_sentence():
    async with laptop() as ada:
        status, _, text = await get(f"http://{ada.links.address}/bored")
        assert status == 404 and text.startswith("There is no such page")


async def test_with_https_a_plain_request_is_sent_there_and_opens_no_channel(tmp_path):
    async with laptop(partial(on_loopback, certificate=tmp_path / "web.pem")) as ada:
        plain = ada.links.address.replace("https", "http")
        assert (await get(f"{plain}/Board"))[:2] == (307, f"{ada.links.address}/board")
        greeting = {"data": (9).to_bytes(32, "little"), "headers": {"Origin": plain}}
        async with aiohttp.request("POST", f"{plain}/channel", **greeting) as response:
            assert response.status == 403


async def test_each_port_leads_to_the_other(tmp_path):
    async def start(name, *arguments):
        command = "-m", "p2p_sequence", *arguments, "--json", "--name", name, *LOOPBACK
        pipes = dict.fromkeys(("stdin", "stdout"), asyncio.subprocess.PIPE)
        folder = "--data-dir", tmp_path / name
        started.append(
            await asyncio.create_subprocess_exec(
                sys.executable, *map(str, (*command, *folder)), cwd=ROOT, **pipes
            )
        )
        return started[-1]

    async def told(process, *kinds):
        found = {}
        while not found.keys() >= set(kinds):
            event = json.loads(await process.stdout.readline())
            found[event["event"]] = event
        return found

    started = []
    try:
        async with asyncio.timeout(LIMIT):
            ada = await told(await start("ada", "host", "--web", 0), "web", "listening")
            pages, port = ada["web"]["join"], ada["listening"]["port"]
            assert (await get(f"http://127.0.0.1:{port}"))[:2] == (307, pages.partition("#")[0])
            bob = await told(await start("bob", "join", pages), "listening", "start")
            assert bob["start"]["names"] == ["ada", "bob"]
            status, _, text = await get(f"http://127.0.0.1:{bob['listening']['port']}/")
            assert status == 404 and "This address is for `p2p-sequence join`" in text
    finally:
        for process in started:
            process.kill()
            await process.communicate()


def test_the_phones_code_is_known_for_what_it_is_at_a_computer():
    assert "code for phones" in wrong_code(" 426 227") and "phones" not in wrong_code("red fox")


@pytest.mark.parametrize(
    ("caller", "near"),
    [("2001:db8::9", True), ("2001:db8:0:1::9", False), ("::ffff:192.0.2.9", True)],
)
def test_only_the_same_network_reaches_the_pages_by_ipv6(caller, near):
    assert sockets.are_neighbours("2001:db8::5", caller) == near


async def test_a_connection_that_never_speaks_is_closed(monkeypatch):
    monkeypatch.setattr("p2p_sequence.web.limits.OPENING_SECONDS", 0.05)
    async with laptop() as ada, asyncio.timeout(LIMIT):
        reader, writer = await asyncio.open_connection(
            "127.0.0.1", ada.server.port, family=socket.AF_INET
        )
        assert await reader.read() == b""
        writer.close()
