"""The server's guards, over loopback, with a real game behind them."""

import asyncio
import gzip
import json
import socket
from contextlib import AsyncExitStack, suppress
from functools import partial

import aiohttp
import pytest

from p2p_sequence.presenter.serving import CannotServe
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.web import limits, server, stream
from scripts.web_client import WebClient
from tests.presenter.evenings import until
from tests.web.laptop import LIMIT, laptop, on_loopback

ACTION = {"name": "sit", "subject": "", "value": "Eve", "confirmed": False}


@pytest.fixture
async def ada():
    async with laptop() as ada:
        yield ada


async def ask(ada, method, path, *, without=(), headers=(), **more):
    """As a phone would, but for what is changed."""
    phone = WebClient(ada.join)
    headers = {name: each for name, each in phone.headers.items() if name not in without} | dict(
        headers
    )
    async with aiohttp.request(method, phone.origin + path, headers=headers, **more) as response:
        await response.read()
        return response


async def connect(ada, stack):
    reader, writer = await asyncio.open_connection("127.0.0.1", ada.server.port)
    stack.callback(writer.close)
    return reader, writer


async def hung_up(reader):
    with suppress(ConnectionError):
        async with asyncio.timeout(LIMIT):
            return await reader.read()
    return b""


async def test_the_page_comes_with_a_strict_policy_and_is_sent_only_when_it_has_changed(ada):
    page = await ask(ada, "GET", "/", without=["Authorization", "Origin"])
    policy = page.headers["Content-Security-Policy"]
    assert (page.status, page.headers["Content-Encoding"]) == (200, "gzip")
    assert policy.startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in policy
    assert ada.server.kept["token"] not in await page.text()
    again = await ask(ada, "GET", "/", headers={"If-None-Match": page.headers["ETag"]})
    assert again.status == 304


async def test_only_the_files_of_the_page_are_served(ada):
    for path in ("/js/", "/%2e%2e/access.py", "/js/..%2f..%2faccess.py", "/index.html"):
        assert (await ask(ada, "GET", path)).status == 404


async def test_a_name_in_the_host_header_is_refused_and_an_address_is_not(ada):
    for host, status in {
        "rebound.example:8052": 421,
        "127.0.0.1.example": 421,
        "localhost.example": 421,
        "": 421,
        "localhost:9000": 200,
        "10.7.0.1:8052": 200,
        "[::1]:8052": 200,
    }.items():
        response = await ask(ada, "GET", "/", without=["Origin"], headers={"Host": host})
        assert response.status == status, host


async def test_another_origin_can_neither_act_nor_read_nor_guess(ada):
    for origin in ("http://elsewhere.example", "http://127.0.0.1:1", "null"):
        elsewhere = partial(ask, ada, headers={"Origin": origin})
        assert (await elsewhere("POST", "/api/act", json=ACTION)).status == 403
        assert (await elsewhere("POST", "/api/code", json={"code": ada.links.code})).status == 403
        assert (await elsewhere("GET", "/api/history")).status == 403
    assert (await ask(ada, "POST", "/api/act", json=ACTION, without=["Origin"])).status == 403


async def test_nothing_of_the_table_is_given_without_a_pass(ada):
    for method, path in (("GET", "/api/models"), ("GET", "/api/history"), ("POST", "/api/act")):
        assert (await ask(ada, method, path, without=["Authorization"])).status == 401


async def test_the_short_code_gives_the_token_until_it_has_been_guessed_at(ada):
    guess = partial(ask, ada, "POST", "/api/code", without=["Authorization"])
    right = await guess(json={"code": ada.links.code})
    assert ada.join.endswith("#" + (await right.json())["token"])
    statuses = [(await guess(json={"code": "wrong"})).status for _ in range(6)]
    assert statuses == [403] * 5 + [429]
    assert "token" not in await (await guess(json={"code": ada.links.code})).json()


async def test_a_body_that_is_not_an_action_is_refused_with_a_sentence(ada):
    async def endless():
        yield b"{"

    post = partial(ask, ada, "POST", "/api/act")
    for status, request in [
        (400, {"data": b"\xff\xfe\x00"}),
        (400, {"data": b"[" * 4000}),
        (400, {"json": [ACTION]}),
        (400, {"json": ACTION | {"subject": None}}),
        (400, {"json": ACTION | {"confirmed": 1}}),
        (400, {"json": ACTION | {"viewer": "owner"}}),
        (
            400,
            {
                "data": gzip.compress(json.dumps(ACTION).encode()),
                "headers": {"Content-Encoding": "gzip"},
            },
        ),
        (411, {"data": endless()}),
        (413, {"json": ACTION | {"value": "x" * limits.BODY_BYTES}}),
        (409, {"json": ACTION | {"name": "no such action"}}),
    ]:
        response = await post(**request)
        assert response.status == status, request
        assert (await response.json())["refusal"].endswith(".")


async def test_a_name_that_cannot_be_shown_safely_is_refused_or_cleaned(ada):
    async with WebClient(ada.join) as phone:
        for name in ("", "x" * 2000, "\ud800"):
            assert await phone.send(phone.action("sit"), name), repr(name)
        await phone.do("sit", "a\x1b[2J\nb")
        assert (await phone.until(lambda model: model["me"]))["name"].isprintable()


async def test_a_flood_of_requests_is_cut_off(monkeypatch):
    monkeypatch.setattr(limits, "REQUESTS", limits.Rate(0.001, 10))
    async with laptop() as ada, AsyncExitStack() as stack:
        reader, writer = await connect(ada, stack)
        writer.write(b"HEAD / HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n" * 20)
        answers = await hung_up(reader)
        assert (answers.count(b" 200 OK"), answers.count(b" 429 ")) == (9, 1)
        reader, _ = await connect(ada, stack)
        assert await hung_up(reader) == b""


@pytest.mark.parametrize("https", [False, True])
async def test_junk_and_200_idle_connections_disturb_no_game(tmp_path, capfd, caplog, https):
    start = partial(on_loopback, certificate=tmp_path / "web.pem" if https else None)
    async with laptop(start) as ada, AsyncExitStack() as stack:
        assert ada.join.startswith("https:") == ada.links.encrypted == https
        owner = await stack.enter_async_context(WebClient(ada.mine))
        phone = await stack.enter_async_context(WebClient(ada.join))
        for junk in (
            b"\x00\xff" * 500,
            b"GET / HTTP/1.1\r\n" + b"A: b\r\n" * 99,
            b"G" * 9999 + b"\r\n",
        ):
            reader, writer = await connect(ada, stack)
            writer.write(junk)
            await hung_up(reader)
        idle = [(await connect(ada, stack))[0] for _ in range(200)]
        for reader in idle[: -limits.CONNECTIONS.for_one_address]:
            assert await hung_up(reader) == b""
        await phone.do("sit", "Grace")
        await asyncio.gather(owner.move(), phone.move())
        await phone.until(lambda model: len(model["moves"]) >= 2)
    assert (capfd.readouterr().err, caplog.text) == ("", "")


async def test_one_address_holds_only_so_many_pages_open(ada):
    async with AsyncExitStack() as stack:
        oldest, *others = [
            await stack.enter_async_context(WebClient(ada.board))
            for _ in range(limits.STREAMS.for_one_address + 1)
        ]
        await oldest.until(lambda _: oldest.ended)
        assert not any(each.ended for each in others)


async def test_closing_tells_each_page_and_frees_the_port(ada):
    async with WebClient(ada.join) as phone:
        ada.running.cancel()
        await phone.until(lambda _: phone.ended)
    assert phone.model["stage"] == "over"
    await asyncio.wait([ada.running])
    again = await server.serve(ada.evening, ada.server.kept, bind="127.0.0.1")
    assert again.links("127.0.0.1") == ada.links
    await again.close()


async def test_a_port_in_use_is_passed_over_unless_it_was_asked_for(ada, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as other:
        taken = other.getsockname()[1]
        monkeypatch.setattr(server, "PORTS", [taken])
        elsewhere = await server.serve(ada.evening, {}, bind="127.0.0.1")
        await elsewhere.close()
        assert elsewhere.port != taken
        with pytest.raises(CannotServe) as caught:
            await server.serve(ada.evening, {}, port=taken, bind="127.0.0.1")
    assert explain(caught.value).cause.startswith(f"Another program is using port {taken}")


async def test_the_longest_link_fits_a_qr_code_that_fits_a_terminal(ada):
    ada.server.port, ada.server._scheme = 65535, "https"
    rows = ada.server.links("192.168.100.100").qr
    assert {len(rows), *map(len, rows)} == {29}
    assert rows[0].startswith("11111110") and rows[0].endswith("01111111")


async def test_a_quiet_stream_has_a_heartbeat_and_one_that_is_not_read_is_dropped(monkeypatch):
    monkeypatch.setattr(stream, "HEARTBEAT_SECONDS", 0.01)
    monkeypatch.setattr(limits, "WRITE_SECONDS", 0.1)
    async with laptop() as ada, AsyncExitStack() as stack:
        reader, writer = await connect(ada, stack)
        shown = WebClient(ada.board).headers["Authorization"]
        request = f"GET /api/models HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: {shown}\r\n\r\n"
        writer.write(request.encode())
        async with asyncio.timeout(LIMIT):
            await reader.readuntil(b"\r\n:\n\n")
        monkeypatch.setattr(stream, "HEARTBEAT", b":" * 1_000_000)
        await until(lambda: not ada.server._routes.streams)
