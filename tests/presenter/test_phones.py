"""Phones: the invitation, sitting down, and seats that change hands."""

import errno

import pytest

from p2p_sequence.presenter.serving import CannotServe, Links
from p2p_sequence.presenter.viewer import OWNER, SHARED_SCREEN, phone
from tests.presenter.evenings import settle, until
from tests.presenter.looking import (
    awake,
    do,
    heard,
    names,
    refusal,
    seat_names,
    seated_phone,
    told,
)


class Server:
    def __init__(self):
        self.kept, self.starts, self.closed = {"port": "8052"}, [], False

    async def __call__(self, evening, kept):
        self.starts.append(kept)
        return self

    def links(self, address):
        return Links(f"http://{address}/j", f"http://{address}/b", address, "ABCD", ("1",), False)

    def owner_link(self, address):
        return f"http://{address}/private"

    async def close(self):
        self.closed = True


@pytest.fixture
async def game(begin):
    """The owner, cy on a phone, bob at another computer, and a bot."""
    evening, company = await begin(players=4, guests=["bob"])
    cy = await seated_phone(evening, "cy")
    await do(evening, OWNER, "bots")
    await do(evening, OWNER, "begin")
    return evening, company, cy


async def test_nothing_is_served_until_asked_and_the_links_follow_the_address(begin):
    server = Server()
    evening, _ = await begin(guests=[], serve=server)
    assert not server.starts and evening.model(OWNER).invitation is None
    assert "phones" not in names(evening, awake(evening, "cy"))
    evening.act(OWNER, "phones")
    refusal(evening, OWNER, "phones")
    await settle()
    assert server.starts == [{}]
    evening.machine.address = "192.0.2.99"
    await until(lambda: len(evening.events("web")) == 2)
    assert evening.model(SHARED_SCREEN).invitation.join == "http://192.0.2.99/j"
    await do(evening, OWNER, "leave")
    await evening.task
    assert server.closed


async def test_only_the_owner_sees_their_own_link_and_everyone_the_warning(begin):
    evening, _ = await begin(players=4, guests=[], serve=Server(), web=True)
    cy = await seated_phone(evening, "cy")
    assert evening.model(OWNER).invitation.mine == evening.events("web")[0]["mine"]
    for viewer in (cy, SHARED_SCREEN):
        assert "private" not in repr((evening.model(viewer), evening.news(viewer)))
    assert "knows your hand" in evening.model(cy).trust
    assert evening.model(SHARED_SCREEN).trust.startswith("The computer that serves this page")
    assert "knows the hands" in evening.model(OWNER).trust


@pytest.mark.parametrize("from_the_start", [True, False])
async def test_a_resumed_game_is_served_again_with_its_old_links(begin, from_the_start):
    first, second = Server(), Server()
    first.kept = {"port": "9"}
    evening, _ = await begin(serve=first, web=from_the_start)
    if not from_the_start:
        await do(evening, OWNER, "phones")
    await evening.crash()
    await evening.again("resume", serve=second).start().reaches("game")
    await settle()
    assert second.starts == [{"port": "9"}]


async def test_a_port_in_use_stops_a_command_but_not_a_game(begin):
    async def taken(evening, kept):
        raise CannotServe(8052, errno.EADDRINUSE, "in use")

    evening, _ = await begin(guests=[], serve=taken, web=True)
    assert isinstance(evening.task.exception(), CannotServe) and not evening.address
    evening, _ = await begin(serve=taken)
    evening.act(OWNER, "phones")
    await settle()
    assert "port 8052" in evening.model(OWNER).feed[-1].text and "phones" in names(evening)


async def test_phones_alone_can_fill_a_table_that_the_owner_only_holds(begin):
    evening, _ = await begin(seats=0, guests=[])
    cy, _ = await seated_phone(evening, "cy"), await seated_phone(evening, "di")
    assert evening.model(cy).me.my_turn and evening.model(OWNER).hand is None
    assert not evening.events("turn") and not evening.events("seated")
    assert "stay on" in evening.model(OWNER).guidance.text
    assert "cy and di cannot play" in evening.model(OWNER).action("leave").confirm.text


async def test_a_sleeping_phone_keeps_its_seat_and_the_table_sees_why_it_waits(begin):
    evening, company = await begin(guests=[])
    cy, changes = phone("secret"), []
    detach = evening.attach(cy, lambda: None)
    evening.attach(OWNER, lambda: changes.append(evening.stage(OWNER)))
    await do(evening, cy, "sit", "cy")
    await company.advance()
    changes.clear()
    detach()
    assert changes and evening.model(OWNER).status.text == "Waiting for cy, whose phone is asleep."
    evening.attach(cy, lambda: None)
    assert evening.model(OWNER).table.seats[1].state == "" and "move" in names(evening, cy)


async def test_a_removed_phone_sits_down_again_only_with_approval(begin):
    evening, _ = await begin(players=4, guests=[])
    cy = await seated_phone(evening, "cy")
    await do(evening, OWNER, "remove", seat=2)
    assert "removed you" in evening.model(cy).prompts[0].text
    await do(evening, cy, "sit", "cy")
    assert seat_names(evening)[2] == "" and names(evening, cy) == {"withdraw"}
    await do(evening, OWNER, "approve")
    assert seat_names(evening)[2] == "cy"


async def test_a_latecomer_takes_over_a_bot_only_once_the_owner_approves(game):
    evening, _, cy = game
    eve = awake(evening, "eve")
    assert [each.seat for each in evening.actions(eve) if each.name == "take_seat"] == [3, 2]
    await do(evening, eve, "take_seat", "eve", seat=3)
    (prompt,) = evening.model(OWNER).prompts
    assert prompt.text == "eve asks to take over from the bot Dot."
    assert evening.model(eve).hand is None and not evening.model(cy).prompts
    for viewer in (eve, cy, SHARED_SCREEN):
        refusal(evening, viewer, "approve", prompt.subject)
    evening.act(OWNER, "approve", prompt.subject)
    await settle()
    assert [held.card for held in evening.model(eve).hand.cards] == evening.hand(3)
    assert "eve has taken over from the bot" in told(evening, SHARED_SCREEN)
    refusal(evening, OWNER, "approve", prompt.subject)


async def test_a_seat_moves_to_another_phone_and_the_old_one_loses_the_hand(game):
    evening, _, cy = game
    spare, thief = awake(evening, "spare"), awake(evening, "thief")
    assert evening.model(spare).action("take_seat", 2).value == "cy"
    for viewer in (spare, thief):
        await do(evening, viewer, "take_seat", "cy", seat=2)
    first, second = evening.model(OWNER).prompts
    assert refusal(evening, OWNER, "approve", first.subject).grounds == "unconfirmed"
    evening.act(OWNER, "approve", first.subject, confirmed=True)
    await settle()
    assert evening.model(spare).me.seat == 2 and evening.model(cy).hand is None
    assert "moved to another phone" in evening.model(cy).prompts[0].text
    # The other request was for the seat as it was, and lapses with it.
    refusal(evening, OWNER, "approve", second.subject)
    assert evening.model(thief).hand is None


async def test_a_request_can_be_declined_and_lapses_with_its_game(game):
    evening, company, _ = game
    eve = awake(evening, "eve")
    await do(evening, eve, "take_seat", "eve", seat=3)
    await do(evening, OWNER, "decline")
    await company.advance()
    assert "said no" in evening.model(eve).prompts[0].text
    await do(evening, eve, "dismiss")
    assert not evening.model(eve).prompts
    await do(evening, eve, "take_seat", "eve", seat=3)
    await company.play_out()
    assert not evening.model(OWNER).prompts and "sit" in names(evening, eve)


async def test_the_owner_may_take_a_bots_seat_but_never_a_phones(game):
    evening, _, cy = game
    await do(evening, OWNER, "give_up_seat")
    assert [each.seat for each in evening.actions(OWNER) if each.name == "take_seat"] == [0, 3]
    await do(evening, OWNER, "take_seat", "ada", seat=0)
    await do(evening, OWNER, "unseat", seat=2)
    assert evening.model(OWNER).me.seat == 0 and evening.model(cy).hand is None


async def test_requests_are_limited(game):
    evening, _, _ = game
    for number in range(12):
        await do(evening, awake(evening, number), "take_seat", "eve", seat=3)
    last = awake(evening, "last")
    subject = evening.model(last).action("take_seat", 3).subject
    assert "Too many" in str(refusal(evening, last, "take_seat", subject, "eve"))


async def test_a_solo_player_moves_their_own_seat_to_a_phone(begin):
    evening, _ = await begin("solo")
    mine = awake(evening, "mine")
    await do(evening, mine, "take_seat", "ada", seat=0)
    assert evening.model(mine).hand is None
    assert evening.model(OWNER).prompts[0].text == "A phone, as ada, asks for ada's seat and cards."
    await do(evening, OWNER, "approve")
    assert [held.card for held in evening.model(mine).hand.cards] == evening.hand(0)
    assert evening.model(OWNER).hand is None and "another phone" not in told(evening)


async def test_a_spare_phone_is_told_that_it_can_ask_for_a_seat_back(begin):
    evening, _ = await begin(guests=[])
    await seated_phone(evening, "cy")
    assert "ask for your seat back" in evening.model(awake(evening, "spare")).guidance.text


async def test_a_phone_that_watched_sees_who_won_until_it_sits_down(game):
    evening, company, _ = game
    eve = awake(evening, "eve")
    await company.play_out()
    assert evening.model(eve).ending.result == evening.model(OWNER).ending.result
    await do(evening, eve, "sit", "eve")
    assert evening.stage(eve) == "lobby"


async def test_only_the_phone_whose_time_ran_out_is_told_so_as_you(begin):
    evening, _ = await begin(guests=[], clock=15, dealer=0)
    cy = await seated_phone(evening, "cy")
    await until(lambda: heard(evening, "clock"))
    assert evening.model(cy).feed[-1].text.startswith("Your time ran out")
    for viewer in (OWNER, SHARED_SCREEN):
        assert told(evening, viewer, "clock").startswith("cy's time ran out")


async def test_a_phone_is_told_of_a_clock_that_the_host_adds(begin):
    evening, _ = await begin(players=4, guests=[])
    cy = await seated_phone(evening, "cy")
    await do(evening, OWNER, "change_table")
    evening.act(OWNER, "set", "clock", "15")
    await do(evening, OWNER, "start")
    assert "Each turn has 15 seconds." in told(evening, cy, "setup")


@pytest.mark.parametrize(("players", "guests"), [(2, []), (3, ["bob"])])
async def test_the_shuffle_promises_a_phone_no_secrecy_from_its_laptop(begin, players, guests):
    evening, _ = await begin(players=players, guests=guests)
    cy = await seated_phone(evening, "cy")
    text = " ".join(evening.model(cy).sheet("table").sections[0].lines)
    assert "shuffles" in text and "see your cards" not in text
    assert ("stack the deck" in text) == bool(guests)
