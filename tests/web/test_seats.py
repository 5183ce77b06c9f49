"""Who is sent what, and whose taps count."""

import asyncio
import json
from contextlib import AsyncExitStack

import pytest

from p2p_sequence.bots import levels
from p2p_sequence.presenter.model import to_json
from p2p_sequence.rules.moves import Move
from p2p_sequence.web.server import serve
from scripts.web_client import WebClient
from tests.web.laptop import laptop


@pytest.fixture
async def game():
    """Ada in her browser against Grace on a phone, with a shared screen. It is Grace's turn."""
    async with laptop(dealer=0) as game, AsyncExitStack() as stack:
        game.ada, game.grace, game.shared = [
            await stack.enter_async_context(WebClient(link))
            for link in (game.mine, game.join, game.board)
        ]
        await game.grace.do("sit", "Grace")
        await game.grace.until(lambda model: model["stage"] == "game")
        await game.grace.until(lambda _: game.grace.action("move"))
        yield game


def cards(client):
    return [held["card"] for held in client.model["hand"]["cards"]]


async def test_a_tap_sent_twice_or_on_a_stale_board_is_never_a_second_move(game):
    grace = game.grace
    tap, made = grace.action("move"), len(game.screen().moves)
    first, second = (grace.model["hand"]["legal"][index]["move"] for index in (0, -1))
    answers = await asyncio.gather(*(grace.send(tap, first) for _ in range(3)))
    assert answers.count(None) == 1
    await game.ada.move()
    await grace.until(lambda _: grace.action("move") not in (None, tap))
    assert await grace.send(tap, grace.model["hand"]["legal"][0]["move"])
    assert await grace.send(tap, second)
    assert len(game.screen().moves) == made + 2


async def test_the_qr_code_leads_into_no_taken_seat_and_the_shared_screen_cannot_act(game):
    tap, move = game.grace.action("move"), game.grace.model["hand"]["legal"][0]["move"]
    async with WebClient(game.join) as stranger:
        for client in (stranger, game.shared, game.ada):
            assert await client.send(tap, move)
        assert await stranger.send({"name": "sit", "subject": ""}, "Grace")
        for action in game.ada.model["actions"]:
            assert await game.shared.send(action, "x")
        assert (stranger.model["hand"], stranger.model["me"]) == (None, None)
    assert (game.shared.model["hand"], game.shared.model["actions"]) == (None, [])
    assert game.grace.action("move") == tap


async def test_no_seats_secret_is_sent_to_anyone_else_or_saved(game):
    owner = game.server.kept["owner"].encode()
    for client in (game.grace, game.shared):
        assert owner not in b"".join(client.events)
    phone = game.grace.secret.encode()
    assert phone not in b"".join([*game.ada.events, *game.shared.events, *game.grace.events])
    saved = [path.read_bytes() for path in game.evening.folder.rglob("*") if path.is_file()]
    assert saved and phone not in b"".join(saved)


async def test_the_laptops_own_screen_shows_its_own_hand_on_a_phones_turn(game):
    await game.ada.until(lambda model: model["hand"] and not model["me"]["my_turn"])
    assert json.loads(to_json(game.screen().hand)) == game.ada.model["hand"]
    assert cards(game.ada) != cards(game.grace)


async def test_the_same_phone_finds_its_seat_again(game):
    async with WebClient(game.join, game.grace.secret) as reopened:
        assert (reopened.model["me"], cards(reopened)) == (
            game.grace.model["me"],
            cards(game.grace),
        )
        await reopened.move()


async def test_a_seat_moves_to_another_phone_only_when_the_owner_approves(game):
    seat, hand = game.grace.model["me"]["seat"], cards(game.grace)
    async with WebClient(game.join) as spare:
        await spare.do("take_seat", "Grace", seat)
        await game.ada.do("decline")
        await game.ada.until(lambda model: not model["prompts"])
        await spare.do("take_seat", "Grace", seat)
        approval = await game.ada.until(lambda _: game.ada.action("approve"))
        assert await spare.send(approval)
        assert all(b'"cards"' not in event for event in spare.events)
        await game.ada.do("approve")
        await spare.until(lambda model: model["hand"])
        assert cards(spare) == hand
        await game.grace.until(lambda model: model["hand"] is None)
        await spare.move()


MOVES = ("2S b1", "3S c1", "8C c6", "4S d1", "5S e1", "6S f1")
"""Ada, bob, Grace and the bot move in turn."""


def waits_for_move(model, made):
    status = model["status"]["text"]
    called = status == "Your turn." and model["call"]
    return len(model["moves"]) == made and (called or status.endswith("to move."))


async def bytes_sent(port, other_cards):
    """To a phone, a stranger and the shared screen, as Ada, a bot and bob hold `other_cards`.

    Which passing states a stream catches depends on timing, so this gives what each page holds
    whenever the table waits for a person, and then the whole streams. The presenter's test of
    secrecy compares the passing states, in simulated time.
    """

    def with_fixed_links(evening, _):
        return serve(evening, {"token": "token", "code": "123456"}, port=port, bind="127.0.0.1")

    hands = {seat: [move.split()[0] for move in MOVES[seat::4]] for seat in range(4)}
    spare = other_cards * 2
    for seat, count in ((0, 5), (1, 4), (3, 5)):
        hands[seat] += [spare.pop() for _ in range(count)]
    hands[2] += ["QS", "QS", "KS", "KS", "9C"]
    deal = {"hands": hands, "pile": ["2C", "3C", "4C", "5C", "6C", "7C", "10C"]}
    async with (
        laptop(with_fixed_links, players=4, bots=1, guests=["bob"], **deal) as ada,
        WebClient(ada.join, "a" * 32) as grace,
        WebClient(ada.join, "b" * 32) as stranger,
        WebClient(ada.board) as shared,
    ):
        clients, at_rest = (grace, stranger, shared), []
        await grace.do("sit", "Grace")
        await ada.evening.do("begin")
        for made, move in enumerate(MOVES):
            if made % 4 != 3:
                for client in clients:
                    await client.until(lambda model, made=made: waits_for_move(model, made))
                    at_rest.append(json.dumps(client.model))
                await ada.company.advance(move)
        held = [each.card for each in ada.screen().hand.cards]
        assert set(held) & set(other_cards)
        histories = [await client.history() for client in clients]
        return (at_rest, histories), [b"".join(client.events) for client in clients]


async def test_other_hands_change_nothing_that_a_page_is_sent(unused_tcp_port, monkeypatch):
    monkeypatch.setattr(levels, "choose", lambda *_: Move.read(MOVES[3]))
    runs = []
    for cards in (
        ["JD", "JC", "JS", "JH", "AH", "AD", "AC"],
        ["2H", "3H", "4H", "5H", "6H", "7H", "8H"],
    ):
        at_rest, streams = await bytes_sent(unused_tcp_port, cards)
        runs.append(at_rest)
        assert b'"cards"' in streams[0]
        assert not [card for card in cards if f'"{card}'.encode() in b"".join(streams)]
    assert runs[0] == runs[1]
