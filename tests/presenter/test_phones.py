"""Phones: the invitation, sitting down, and seats that change hands."""

import errno

import pytest
from msgspec.structs import replace

from p2p_sequence.network import adapters
from p2p_sequence.presenter import phones
from p2p_sequence.presenter.serving import CannotServe, Links
from p2p_sequence.presenter.viewer import OWNER, SHARED_SCREEN, phone
from p2p_sequence.table.events import ClockMoved
from tests.presenter.fake_launcher import saved_game, settle, until
from tests.presenter.looking import awake, do, facts, names, refusal, seat_names, seated_phone, told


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


@pytest.fixture(autouse=True)
def address(monkeypatch):
    addresses = ["192.0.2.7"]
    monkeypatch.setattr(adapters, "own_addresses", lambda bind: addresses)
    monkeypatch.setattr(phones, "ADDRESS_CHECK", 0.01)
    return addresses


@pytest.fixture
async def game(begin):
    """The owner, cy on a phone, bob at another computer, and a bot."""
    evening, launcher = await begin(players=4, guests=["bob"])
    cy = seated_phone(evening, "cy")
    do(evening, OWNER, "bots")
    do(evening, OWNER, "begin")
    return evening, launcher.session, cy


async def test_nothing_is_served_until_asked_and_the_links_follow_the_address(begin, address):
    server = Server()
    evening, launcher = await begin(guests=[], serve=server)
    assert not server.starts and evening.model(OWNER).invitation is None
    assert "phones" not in names(evening, awake(evening, "cy"))
    evening.act(OWNER, "phones")
    refusal(evening, OWNER, "phones")
    await settle()
    assert server.starts == [{}] and launcher.session.kept == {"web port": "8052"}
    address[0] = "192.0.2.99"
    await until(lambda: len(facts(evening, "web")) == 2)
    assert evening.model(SHARED_SCREEN).invitation.join == "http://192.0.2.99/j"
    do(evening, OWNER, "leave")
    await launcher.task
    assert server.closed


async def test_only_the_owner_sees_their_own_link_and_everyone_the_warning(begin):
    evening, _ = await begin(players=4, guests=[], serve=Server(), web=True)
    cy = seated_phone(evening, "cy")
    assert evening.model(OWNER).invitation.mine == facts(evening, "web")[0]["mine"]
    for viewer in (cy, SHARED_SCREEN):
        assert "private" not in repr((evening.model(viewer), evening.news(viewer)))
    assert "knows your hand" in evening.model(cy).trust
    assert evening.model(SHARED_SCREEN).trust.startswith("The computer that serves this page")
    assert "plain HTTP" in evening.model(OWNER).trust


async def test_a_resumed_game_is_served_again_with_its_old_links(begin):
    server = Server()
    await begin("resume", saved=[saved_game()], serve=server, kept={"web port": "9"})
    assert server.starts == [{"port": "9"}]


async def test_a_port_in_use_stops_a_command_but_not_a_game(begin):
    async def taken(evening, kept):
        raise CannotServe(8052, errno.EADDRINUSE, "in use")

    _, launcher = await begin(serve=taken, web=True)
    assert isinstance(launcher.task.exception(), CannotServe) and not launcher.sessions
    evening, _ = await begin(serve=taken)
    evening.act(OWNER, "phones")
    await settle()
    assert "port 8052" in evening.model(OWNER).feed[-1].text and "phones" in names(evening)


async def test_phones_alone_can_fill_a_table_that_the_owner_only_holds(begin):
    evening, _ = await begin(seats=0, guests=[])
    cy, _ = seated_phone(evening, "cy"), seated_phone(evening, "di")
    assert evening.model(cy).me.my_turn and evening.model(OWNER).hand is None
    assert not facts(evening, "turn") and not facts(evening, "seated")
    assert "stay on" in evening.model(OWNER).guidance.text
    assert "cy and di cannot play" in evening.model(OWNER).action("leave").confirm.text


async def test_a_sleeping_phone_keeps_its_seat_and_the_table_sees_why_it_waits(begin):
    evening, launcher = await begin(guests=[])
    cy, changes = phone("secret"), []
    detach = evening.attach(cy, lambda: None)
    evening.attach(OWNER, lambda: changes.append(evening.stage(OWNER)))
    do(evening, cy, "sit", "cy")
    launcher.session.advance()
    changes.clear()
    detach()
    assert changes and evening.model(OWNER).status.text == "Waiting for cy, whose phone is asleep."
    evening.attach(cy, lambda: None)
    assert evening.model(OWNER).table.seats[1].state == "" and "move" in names(evening, cy)


async def test_a_removed_phone_sits_down_again_only_with_approval(begin):
    evening, _ = await begin(players=4, guests=[])
    cy = seated_phone(evening, "cy")
    do(evening, OWNER, "remove", seat=1)
    assert "removed you" in evening.model(cy).feed[-1].text
    do(evening, cy, "sit", "cy")
    assert seat_names(evening)[1] == "" and names(evening, cy) == {"withdraw"}
    do(evening, OWNER, "approve")
    assert seat_names(evening)[1] == "cy"


async def test_a_latecomer_takes_over_a_bot_only_once_the_owner_approves(game):
    evening, session, cy = game
    eve = awake(evening, "eve")
    assert [each.seat for each in evening.actions(eve)] == [2, 3]
    do(evening, eve, "take_seat", "eve", seat=3)
    (prompt,) = evening.model(OWNER).prompts
    assert prompt.text == "eve asks to take over from the bot Bolt."
    assert evening.model(eve).hand is None and not evening.model(cy).prompts
    for viewer in (eve, cy, SHARED_SCREEN):
        refusal(evening, viewer, "approve", prompt.subject)
    evening.act(OWNER, "approve", prompt.subject)
    assert [held.card for held in evening.model(eve).hand.cards] == session.open.hands[3]
    assert "eve has taken over from the bot" in told(evening, SHARED_SCREEN)
    refusal(evening, OWNER, "approve", prompt.subject)


async def test_a_seat_moves_to_another_phone_and_the_old_one_loses_the_hand(game):
    evening, _, cy = game
    spare, thief = awake(evening, "spare"), awake(evening, "thief")
    assert evening.model(spare).action("take_seat", 2).value == "cy"
    for viewer in (spare, thief):
        do(evening, viewer, "take_seat", "cy", seat=2)
    first, second = evening.model(OWNER).prompts
    evening.act(OWNER, "approve", first.subject)
    assert evening.model(spare).me.seat == 2 and evening.model(cy).hand is None
    assert "moved to another phone" in evening.model(cy).feed[-1].text
    # The other request was for the seat as it was, and lapses with it.
    refusal(evening, OWNER, "approve", second.subject)
    assert evening.model(thief).hand is None


async def test_a_request_can_be_declined_and_lapses_with_its_game(game):
    evening, session, _ = game
    eve = awake(evening, "eve")
    do(evening, eve, "take_seat", "eve", seat=3)
    do(evening, OWNER, "decline")
    assert "said no" in evening.model(eve).feed[-1].text
    do(evening, eve, "take_seat", "eve", seat=3)
    session.play_out()
    assert not evening.model(OWNER).prompts and "sit" in names(evening, eve)


async def test_the_owner_may_take_a_bots_seat_but_never_a_phones(game):
    evening, _, cy = game
    do(evening, OWNER, "give_up_seat")
    assert [each.seat for each in evening.actions(OWNER) if each.name == "take_seat"] == [0, 3]
    do(evening, OWNER, "take_seat", "ada", seat=0)
    do(evening, OWNER, "unseat", seat=2)
    assert evening.model(OWNER).me.seat == 0 and evening.model(cy).hand is None


async def test_requests_are_limited(game):
    evening, _, _ = game
    for number in range(12):
        do(evening, awake(evening, number), "take_seat", "eve", seat=3)
    last = awake(evening, "last")
    subject = evening.model(last).action("take_seat", 3).subject
    assert "Too many" in str(refusal(evening, last, "take_seat", subject, "eve"))


async def test_a_solo_player_moves_their_own_seat_to_a_phone(begin):
    evening, launcher = await begin("solo")
    mine = awake(evening, "mine")
    do(evening, mine, "take_seat", "ada", seat=0)
    assert evening.model(mine).hand is None
    assert evening.model(OWNER).prompts[0].text == "A phone, as ada, asks for ada's seat and cards."
    do(evening, OWNER, "approve")
    assert [held.card for held in evening.model(mine).hand.cards] == launcher.session.open.hands[0]
    assert evening.model(OWNER).hand is None and "another phone" not in told(evening)


async def test_a_spare_phone_is_told_that_it_can_ask_for_a_seat_back(begin):
    evening, _ = await begin(guests=[])
    seated_phone(evening, "cy")
    assert "ask for your seat back" in evening.model(awake(evening, "spare")).guidance.text


async def test_a_phone_that_watched_sees_who_won_until_it_sits_down(game):
    evening, session, _ = game
    eve = awake(evening, "eve")
    session.play_out()
    assert evening.model(eve).ending.result == evening.model(OWNER).ending.result
    do(evening, eve, "sit", "eve")
    assert evening.stage(eve) == "lobby"


async def test_only_the_phone_whose_time_ran_out_is_told_so_as_you(game):
    evening, session, cy = game
    session.tell(ClockMoved(2))
    assert evening.model(cy).feed[-1].text.startswith("Your time ran out")
    for viewer in (OWNER, SHARED_SCREEN):
        assert told(evening, viewer, "clock").startswith("cy's time ran out")


async def test_a_phone_is_told_of_a_clock_that_the_host_adds(begin):
    evening, launcher = await begin(players=4, guests=[])
    cy = seated_phone(evening, "cy")
    launcher.session.change_setup(replace(launcher.session.setup, clock=15))
    assert "Each turn has 15 seconds." in told(evening, cy, "setup")


@pytest.mark.parametrize(("players", "guests"), [(2, []), (3, ["bob"])])
async def test_the_shuffle_promises_a_phone_no_secrecy_from_its_laptop(begin, players, guests):
    evening, launcher = await begin(players=players, guests=guests)
    cy = seated_phone(evening, "cy")
    if "begin" in names(evening):
        do(evening, OWNER, "begin")
    launcher.session.tell(dealt=False)
    text = evening.model(cy).guidance.text
    assert "shuffles" in text and "see your cards" not in text
    assert ("stack the deck" in text) == bool(guests)
