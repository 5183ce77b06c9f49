"""What somebody who can send the laptop any bytes gets out of a channel, or of having many."""

from contextlib import AsyncExitStack

import pytest

from p2p_sequence.presenter.viewer import OWNER
from p2p_sequence.web import channel, limits, noise
from scripts.web_client import PageChannel, WebClient
from tests.presenter.evenings import until
from tests.web.laptop import laptop


@pytest.fixture
async def ada():
    async with laptop(players=4) as ada:
        yield ada


@pytest.fixture
async def grace(ada):
    async with WebClient(ada.join) as grace:
        await grace.do("sit", "Grace")
        await grace.until(lambda _: grace.action("say"))
        yield grace


def saying(phone, text):
    """Chat names no turn, so only the channel can stop it from being said twice."""
    action = {"want": "act", "name": "say", "subject": phone.action("say")["subject"]}
    return phone.seal(action | {"value": text, "confirmed": False})


def said(ada):
    return [news.text.split()[-1] for news in ada.evening.news(OWNER) if news.kind == "chat"]


async def deliver(phone, message):
    answered = len(phone.answers)
    assert await phone.post(message) == 204
    assert await phone.until(lambda _: phone.answers[answered:]) == [{}]


async def test_a_message_sent_again_or_out_of_turn_does_nothing(ada, grace):
    first, second = saying(grace, "one"), saying(grace, "two")
    assert await grace.post(second) == 400
    await deliver(grace, first)
    assert await grace.post(first) == 400
    await deliver(grace, second)
    assert [await grace.post(each) for each in (first, second)] == [400, 400]
    assert said(ada) == ["one", "two"]


async def test_an_altered_message_does_nothing_and_does_not_harm_the_channel(ada, grace):
    message = saying(grace, "one")
    flipped = [
        message[:at] + bytes([message[at] ^ 1]) + message[at:][1:] for at in (0, 60, -17, -1)
    ]
    for altered in (*flipped, message[:-1], message[16:], message + b" "):
        assert await grace.post(altered) == 400
    assert said(ada) == []
    await deliver(grace, message)
    assert said(ada) == ["one"]


async def test_a_message_opens_in_no_other_channel_and_none_once_its_own_has_closed(ada, grace):
    async with PageChannel(ada.join) as listener:
        async with PageChannel(ada.join) as reloaded:
            shown = reloaded.seal({"want": "models", "pass": grace.shown})
            assert await listener.post(shown) == 400
            await deliver(reloaded, shown)
        listener.path = reloaded.path
        await until(lambda: len(ada.server._routes._open) == 2)
        assert (await listener.post(shown), listener.events) == (404, [])


async def test_a_line_longer_than_a_noise_message_arrives_whole(ada, grace, monkeypatch):
    sheet = {"title": "♥" * noise.LONGEST_PLAINTEXT}
    monkeypatch.setattr(ada.evening, "history", lambda _: sheet)
    assert await grace.history() == sheet


def test_padding_fills_whole_blocks_and_ends_the_line():
    lines = [channel.padded("x" * length) for length in (0, 1021, 1022)]
    assert [len(line) for line in lines] == [1024, 1024, 2048]
    assert all(line.count(b"\n") == 1 and line.endswith(b"\n") for line in lines)


async def test_a_channel_without_a_pass_is_soon_closed_and_one_with_a_pass_at_last(
    ada, grace, monkeypatch
):
    monkeypatch.setattr(limits, "PASS_SECONDS", 0.01)
    async with PageChannel(ada.join) as stranger:
        await stranger.until(lambda _: stranger.ended)
    assert "sections" in await grace.history()
    monkeypatch.setattr(limits, "CHANNEL_SECONDS", 0)
    assert await grace.until(lambda _: grace.ended)


async def test_a_flood_of_handshakes_is_cut_off_and_open_channels_go_on(monkeypatch):
    monkeypatch.setattr(limits, "HANDSHAKES", limits.Rate(0.001, 3))
    async with laptop() as ada, WebClient(ada.join) as grace, AsyncExitStack() as stack:
        for _ in range(2):
            await stack.enter_async_context(PageChannel(ada.join))
        with pytest.raises(ConnectionError):
            await stack.enter_async_context(PageChannel(ada.join))
        await grace.do("sit", "Grace")


@pytest.mark.parametrize(
    ("page", "room"),
    [(PageChannel, "CONNECTIONS"), (WebClient, "ONLOOKERS")],
    ids=["none", "token"],
)
async def test_a_crowd_with_no_seat_is_bounded_and_puts_out_no_player(monkeypatch, page, room):
    monkeypatch.setattr(limits, room, limits.Room(for_one=4, for_all=4))
    async with laptop() as ada, AsyncExitStack() as stack:
        owner = await stack.enter_async_context(WebClient(ada.mine))
        grace = await stack.enter_async_context(WebClient(ada.join))
        await grace.do("sit", "Grace")
        await grace.until(lambda model: model["me"])
        crowd = [await stack.enter_async_context(page(ada.join)) for _ in range(12)]
        for each in crowd[:-4]:
            await each.until(lambda _, each=each: each.ended)
        await owner.move()
        await grace.move()
        assert not (owner.ended or grace.ended)


async def test_a_player_with_many_pages_puts_out_only_their_own(ada, grace):
    async with AsyncExitStack() as stack:
        oldest, *others = [
            await stack.enter_async_context(WebClient(ada.mine))
            for _ in range(limits.PLAYERS.for_one + 1)
        ]
        await oldest.until(lambda _: oldest.ended)
        assert not any(each.ended for each in (grace, *others))
