"""The server's guards, over loopback, with a real game behind them."""

import asyncio
import socket
from contextlib import AsyncExitStack, suppress
from functools import partial

import aiohttp
import pytest

from p2p_sequence.presenter.serving import CannotServe
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.presenter.wording.page import REFUSALS
from p2p_sequence.web import limits, server, visit
from scripts.web_client import PageChannel, WebClient
from tests.web.laptop import LIMIT, laptop, on_loopback

ACTION = {"want": "act", "name": "sit", "subject": "", "value": "Eve", "confirmed": False}
GREETING = (9).to_bytes(32, "little")


@pytest.fixture
async def ada():
    async with laptop() as ada:
        yield ada


async def ask(ada, method, path, *, without=(), headers=(), **more):
    """As a page would, but for what is changed."""
    origin = f"http://{ada.links.address}"
    headers = ({} if "Origin" in without else {"Origin": origin}) | dict(headers)
    async with aiohttp.request(method, origin + path, headers=headers, **more) as response:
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
    page = await ask(ada, "GET", "/", without=["Origin"])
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


async def test_another_origin_can_neither_open_a_channel_nor_post_to_one(ada):
    async with WebClient(ada.join) as phone:
        for path, data in (("/channel", GREETING), (phone.path, phone.seal(ACTION))):
            post = partial(ask, ada, "POST", path, data=data)
            for origin in ("http://elsewhere.example", "http://127.0.0.1:1", "null"):
                assert (await post(headers={"Origin": origin})).status == 403
            assert (await post(without=["Origin"])).status == 403


async def test_nothing_of_the_table_is_given_without_a_pass(ada):
    wrong = {"want": "models", "pass": "board.wrong"}
    async with PageChannel(ada.join) as stranger:
        for request in (wrong, {"want": "history"}, ACTION):
            assert await stranger.ask(request) == {"refusal": REFUSALS["pass"]()}
        assert stranger.events == []


async def test_a_channel_keeps_the_pass_that_it_first_showed(ada):
    async with WebClient(ada.board) as board:
        again = await board.ask({"want": "models", "pass": WebClient(ada.mine).shown})
        assert again == {"refusal": REFUSALS["malformed"]()}


async def test_the_short_code_gives_the_token_until_it_has_been_guessed_at(ada):
    async def guess(code):
        async with PageChannel(ada.join) as page:
            return await page.ask({"want": "token", "code": code})

    assert ada.join.endswith("#" + (await guess(ada.links.code))["token"])
    for _ in range(9):
        assert (await guess("red-fox-maple"))["refusal"] == REFUSALS["other_code"]()
    refusals = [(await guess("12345"))["refusal"] for _ in range(6)]
    assert refusals == [REFUSALS["code"]()] * 5 + [REFUSALS["guesses"]()]
    assert "token" not in await guess(ada.links.code)


async def test_a_body_that_is_no_handshake_or_message_is_refused_with_a_sentence(ada):
    async def endless():
        yield b"{"

    async with WebClient(ada.join) as phone:
        for path in ("/channel", phone.path):
            for status, data in [
                (400, b""),
                (400, bytes(32)),
                (400, GREETING + b"more"),
                (411, endless()),
                (413, bytes(limits.BODY_BYTES + 1)),
            ]:
                response = await ask(ada, "POST", path, data=data)
                assert response.status == status, data
                assert (await response.text()).endswith(".")
        await phone.do("sit", "Grace")


async def test_a_message_that_is_no_request_is_refused_with_a_sentence(ada):
    async with WebClient(ada.join) as phone:
        for request in [
            b"",
            b"\xff\xfe\x00",
            b"[" * 4000,
            [ACTION],
            ACTION | {"subject": None},
            ACTION | {"confirmed": 1},
            {"want": "more"},
            {"want": "token", "code": 123456},
        ]:
            assert await phone.ask(request) == {"refusal": REFUSALS["malformed"]()}, request
        assert (await phone.ask(ACTION | {"name": "no such action"}))["refusal"].endswith(".")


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
        assert ada.join.startswith("https:") == ada.links.https == https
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
        for reader in idle[: -limits.CONNECTIONS.for_one]:
            assert await hung_up(reader) == b""
        await phone.do("sit", "Grace")
        await asyncio.gather(owner.move(), phone.move())
        await phone.until(lambda model: len(model["moves"]) >= 2)
    assert (capfd.readouterr().err, caplog.text) == ("", "")


async def test_one_address_holds_only_so_many_pages_open(ada):
    async with AsyncExitStack() as stack:
        oldest, *others = [
            await stack.enter_async_context(WebClient(ada.board))
            for _ in range(limits.ONLOOKERS.for_one + 1)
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


async def test_a_quiet_channel_has_a_heartbeat(ada, monkeypatch):
    monkeypatch.setattr(visit, "HEARTBEAT_SECONDS", 0.01)
    async with WebClient(ada.board) as board:
        assert await board.until(lambda _: board.heartbeats > 1)


async def never(*_):
    """Stands in for a write to a page that has stopped reading."""
    await asyncio.Event().wait()


async def test_answers_do_not_pile_up_for_a_page_that_has_stopped_reading(ada, monkeypatch):
    async with WebClient(ada.board) as board:
        monkeypatch.setattr("aiohttp.web.StreamResponse.write", never)
        statuses = [await board.post(board.seal({"want": "history"})) for _ in range(3)]
        assert (statuses[0], statuses[-1]) == (204, 429)


async def test_a_page_that_has_stopped_reading_is_dropped(ada, monkeypatch):
    async with WebClient(ada.board) as board:
        monkeypatch.setattr(limits, "WRITE_SECONDS", 0.01)
        monkeypatch.setattr("aiohttp.web.StreamResponse.write", never)
        await board.until(lambda _: board.ended)
        assert await board.post(board.seal({"want": "history"})) == 404
