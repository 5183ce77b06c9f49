"""A real host's lobby, with real guests and with puppets."""

import asyncio
import shutil

import pytest

from p2p_sequence.network.finder import knock
from p2p_sequence.network.link import SILENCE
from p2p_sequence.network.mdns import MdnsPortHeld
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.session import causes
from p2p_sequence.session.commands import (
    Begin,
    ChangeSetup,
    ChangeTeam,
    FillWithBots,
    Play,
    Remove,
    Rename,
    Resign,
    Say,
    SendAway,
    Sit,
    Stand,
    Swap,
    TakeSeat,
    Undo,
    Vote,
)
from p2p_sequence.session.events import (
    Arrived,
    Changed,
    Chatted,
    Departed,
    KeyChanged,
    Seated,
    TurnedAway,
)
from p2p_sequence.session.lobby.guest_list import CHANGE_RATE
from p2p_sequence.session.people import LocalPlayer
from p2p_sequence.table.events import Started
from p2p_sequence.wire.fields import FRAME_SIZE, MOST_ADDRESSES
from p2p_sequence.wire.link import Attend, Going, Ping, Refuse, Want
from p2p_sequence.wire.lobby import Plan, Start2, SwitchTeam
from p2p_sequence.wire.text import BadText
from tests.session.company import HERE, hear, last_words, people, play, setup_for


async def called(link):
    """Answer the roll call, and return the start."""
    while isinstance(message := await hear(link, Ping, Start2), Ping):
        link.send([Ping()])
    return message


async def test_someone_who_leaves_the_lobby_frees_the_seat(company):
    host = await company.host(4)
    bob, cy = await company.seat(host, "bob", "cy")
    await bob.quit()
    await cy.sees("ada", None, "cy", None)
    assert (await knock(HERE, host.port)).taken == 2
    assert Departed("bob") in cy.events
    await company.seat(host, "di")
    await cy.sees("ada", "di", "cy", None)
    assert cy.lobby.seats[1].computer == host.lobby.seats[1].computer


async def test_a_guest_who_falls_silent_loses_the_link_and_at_a_programs_table_the_seat(company):
    host, puppet = await company.host(3), company.puppet()
    link = await puppet.dial(host.port, puppet.party())
    await hear(link, Ping)
    await last_words(link, within=SILENCE + 2)
    assert host.names == ["ada", "mal", None]
    await host.sees("ada", None, None)


async def test_a_guest_who_dials_again_takes_over_their_own_seat(company):
    host, puppet = await company.host(3), company.puppet()
    first = await puppet.dial(host.port, puppet.party("old"))
    await hear(first, Plan)
    await hear(await puppet.dial(host.port, puppet.party("new")), Plan)
    assert host.names == ["ada", "new", None]
    assert (await last_words(first))[-1] == Refuse("key")


async def test_a_second_computer_with_a_guests_key_puts_the_first_out_and_says_why(
    company, tmp_path
):
    host = await company.host(3)
    [bob] = await company.seat(host, "bob")
    shutil.copytree(tmp_path / "bob", tmp_path / "copy")
    copy = company.join(host, "copy", name="bob")
    assert "with your key" in await bob.cause()
    await copy.sees("ada", "bob", None)


async def test_the_lobby_knows_a_name_that_nobody_chose(company):
    host = await company.host(4, name=None)
    [bob] = await company.seat(host, "bob")
    assert (host.lobby.unnamed, bob.lobby.unnamed) == (True, False)


@pytest.mark.parametrize(
    ("code", "typed"), [("otter-maple-fox", " OTTERmaple  Fox"), ("my-code-7", "My  code–7 ")]
)
async def test_a_guest_sees_the_code_in_its_tidy_form(company, code, typed):
    [bob] = await company.seat(await company.host(3, code=code), "bob", code=typed)
    assert bob.lobby.code == code


async def test_a_name_that_is_taken_gets_a_number(company):
    host = await company.host(3)
    guest = company.join(host, name="ADA")
    await guest.sees("ada", "ADA 2", None)
    assert [computer.name for computer in guest.lobby.computers] == ["ada", "ADA 2"]


@pytest.mark.parametrize(
    "data",
    [(FRAME_SIZE + 1).to_bytes(4), bytes(4), b"\0\0\0\1\xc1"],
    ids=["oversized", "empty", "not msgpack"],
)
async def test_a_bad_frame_closes_that_link_alone(real_company, data):
    host, puppet = await real_company.host(4), real_company.puppet()
    [bob] = await real_company.seat(host, "bob")
    link = await puppet.dial(host.port, puppet.party())
    await bob.sees("ada", "bob", "mal", None)
    link._writer.write(data)
    await last_words(link)
    assert host.links.keys() == {bob.key.public}
    host.do(Remove(2))
    await bob.sees("ada", "bob", None, None)


async def test_a_message_that_is_out_of_place_is_passed_over(company):
    host, puppet = await company.host(4), company.puppet()
    await puppet.dial(host.port, puppet.party(), Want(0, ()), SwitchTeam(0))
    await host.sees("ada", None, "mal", None)


async def test_a_lobby_knows_no_game_to_attend(company):
    host = await company.host()
    link = await company.puppet().dial(host.port, Attend(bytes(32)))
    assert await last_words(link) == [Refuse("unknown")]


async def test_a_full_table_and_a_started_game_are_told_apart_and_the_host_hears(company):
    host = await company.host(4, begins_by_hand=True, players=people("ada", "al", "amy"))
    await company.seat(host, "bob")
    assert await company.join(host, "cy").cause() == "That table is full."
    host.do(Begin())
    await host.hears(Started)
    assert "already started" in await company.join(host, "di").cause()
    assert host.heard(TurnedAway) == [TurnedAway("cy", "full"), TurnedAway("di", "started")]


async def test_a_person_who_knocks_at_a_table_that_bots_have_filled_gets_a_bots_seat(company):
    host = await company.host(4, bots=2, begins_by_hand=True)
    await company.seat(host, "bob")
    assert (await knock(HERE, host.port)).taken == 3
    await company.join(host, "cy").sees("ada", "bob", "cy", "Dot")
    assert host.heard(Arrived)[-1] == Arrived("cy", in_place_of="Cog")


async def test_a_guest_who_asks_for_too_many_seats_is_told_how_many_are_free(company):
    host = await company.host(3)
    guest = company.join(host, players=people("bob", "bea", "bo"))
    assert await guest.cause() == "You asked for 3 seats, and only 2 are free."
    assert host.names == ["ada", None, None]


async def test_a_seat_does_not_change_hands_once_the_game_is_called(company):
    host, puppet = await company.host(4, bots=2, begins_by_hand=True), company.puppet()
    party = puppet.party()
    link = await puppet.dial(host.port, party)
    await hear(link, Plan)
    late = await puppet.dial(host.port)
    host.do(Begin())
    charter = (await called(link)).charter
    late.send([puppet.party()])
    assert charter.computers[1].nonce == party.nonce
    assert [type(message) for message in await last_words(late)] == [Going]


async def test_a_lobby_that_has_closed_seats_nobody(company):
    host, puppet = await company.host(3), company.puppet()
    link = await puppet.dial(host.port)
    host.task.cancel()
    await host.until(host.task.done)
    link.send([puppet.party()])
    assert await last_words(link) == []
    assert host.names == ["ada", None, None]


async def test_a_guest_who_is_removed_is_told_and_stays_out(company):
    host = await company.host(3)
    [bob] = await company.seat(host, "bob")
    host.do(Remove(1))
    assert "removed you" in await bob.cause()
    assert host.names == ["ada", None, None]
    assert host.heard(Departed) == [Departed("bob", removed=True)]
    await bob.quit()
    assert "removed you" in await company.join(host, "bob").cause()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (Swap(-4, 1), causes.NoSuchSeat),
        (Swap(1, 4), causes.NoSuchSeat),
        (Swap(0, 1), causes.HostsSeat),
        (Swap(2, 0), causes.HostsSeat),
        (Remove(9), causes.NoSuchSeat),
        (Remove(-3), causes.NoSuchSeat),
        (Remove(0), causes.OwnPlayer),
        (Remove(2), causes.EmptySeat),
        (Begin(), causes.SeatsEmpty),
        (SendAway("bob"), causes.NoSuchWatcher),
        (Sit(LocalPlayer("owner", "al", "phone")), causes.AlreadySeated),
        (Sit(LocalPlayer("phone", "a\n\x1b", "phone")), BadText),
        (Stand("nobody"), causes.NotSeated),
        (Rename("owner", "x" * 21), BadText),
        (ChangeTeam("owner", wanted=False), causes.NoChange),
        (TakeSeat(1, LocalPlayer("phone", "al", "phone")), causes.NotMySeat),
        (TakeSeat(9, LocalPlayer("phone", "al", "phone")), causes.NotMySeat),
        (TakeSeat(0, LocalPlayer("phone", "al", "phone")), causes.SeatTaken),
        (ChangeSetup(setup_for(4, {"clock": 4})), causes.BadClock),
        (Say("nobody", "hello"), causes.NotSeated),
        (Vote(True), causes.WrongStage),
        (Resign(), causes.WrongStage),
        (Undo(), causes.WrongStage),
        (Play(0, None), causes.WrongStage),
    ],
    ids=lambda value: getattr(value, "__name__", type(value).__name__),
)
async def test_a_bad_command_is_refused_and_changes_nothing(company, command, cause):
    host = await company.host(4)
    await company.seat(host, "bob")
    before = host.view
    with pytest.raises(cause) as caught:
        host.do(command)
    assert explain(caught.value).cause.endswith(".")
    assert host.view == before


async def test_only_the_host_arranges_the_table(company):
    [bob] = await company.seat(await company.host(4), "bob")
    for command in (Begin(), FillWithBots(), Remove(1)):
        with pytest.raises(causes.HostOnly):
            bob.do(command)


async def test_guests_are_told_when_the_host_closes_the_table(company):
    host = await company.host(3)
    [bob] = await company.seat(host, "bob")
    await host.quit()
    assert "The host closed the table" in await bob.cause()


async def test_teams_are_arranged_and_bots_fill_the_rest(company):
    host = await company.host(4, begins_by_hand=True)
    [bob] = await company.seat(host, "bob")
    assert host.lobby.waits_for_host
    bob.do(ChangeTeam("owner"))
    await bob.sees("ada", None, "bob", None)
    host.do(Swap(2, 3))
    await bob.sees("ada", None, None, "bob")
    host.do(FillWithBots())
    await bob.sees("ada", "Bolt", "Cog", "bob")
    host.do(Remove(1))
    await bob.sees("ada", None, "Cog", "bob")
    host.do(FillWithBots())
    host.do(Swap(2, 3))
    await bob.sees("ada", "Bolt", "bob", "Cog")
    host.do(Begin())
    await play([host, bob], 4)
    assert [event.seat for event in bob.heard(Seated)] == [1, 2, 3, 2]
    table = bob.table
    assert [(it.computer, it.kind == "bot") for it in table.players[1:3]] == [(0, True), (1, False)]
    assert table.words == host.table.words != ()


async def test_a_change_of_team_that_comes_too_late_changes_nothing(company):
    host, puppet = await company.host(4, bots=2), company.puppet()
    link = await puppet.dial(host.port, puppet.party())
    await hear(link, Ping)
    link.send([Ping()])
    start = await hear(link, Start2)
    link.send([SwitchTeam(0)])
    await asyncio.sleep(1)
    assert start.charter.seats[1].name == host.table.players[1].name == "mal"


async def test_a_flood_of_team_changes_is_cut_short(company):
    host, puppet = await company.host(4), company.puppet()
    _, burst = CHANGE_RATE
    await puppet.dial(host.port, puppet.party(), *[SwitchTeam(0)] * (burst + 1))
    await asyncio.sleep(1)
    # An even number of changes leads back to the first team, and one more would not.
    assert (burst % 2, host.names.index("mal") % 2) == (0, 1)


async def test_a_guest_with_the_most_addresses_does_not_spoil_the_start(company):
    host, puppet = await company.host(), company.puppet()
    addresses = tuple(f"192.0.2.{n}" for n in range(MOST_ADDRESSES))
    link = await puppet.dial(host.port, puppet.party(addresses=addresses))
    assert (await called(link)).peers[1].addresses == (HERE, *addresses[:-1])


async def test_the_lobby_has_chat_also_for_an_owner_with_no_seat(company):
    host = await company.host(3, players=())
    [bob] = await company.seat(host, "bob", players=people("bea"))
    bob.do(Say("bea", "hello"))
    assert await host.hears(Chatted) == Chatted("bea", "hello", seat=1, line=1)
    host.do(Say(None, "welcome"))
    await bob.until(lambda: len(bob.heard(Chatted)) == 2)
    assert bob.heard(Chatted) == [
        Chatted("bea", "hello", 1, line=1),
        Chatted("ada", "welcome", None, line=2),
    ]


async def test_the_hosts_view_follows_its_addresses_and_says_when_it_cannot_be_found(company):
    laptop = company.laptop("ada")
    host = await company.host(discovery=True)
    assert host.lobby.addresses == (f"{laptop.address}:{host.port}",)
    host.events.clear()
    laptop.address, laptop.mdns_trouble = "192.0.2.99", MdnsPortHeld()
    await host.until(lambda: host.heard(Changed) and "192.0.2.99" in host.lobby.addresses[0])
    assert host.lobby.undiscoverable is laptop.mdns_trouble


@pytest.mark.slow
async def test_a_known_name_with_a_new_key_gets_a_warning(company, tmp_path):
    async def warnings(folder):
        host = await company.host()
        guest = company.join(host, folder, name="Bob")
        await host.hears(Started)
        await host.quit()
        await guest.quit()
        return host.heard(KeyChanged) + guest.heard(KeyChanged)

    assert await warnings("laptop") == []
    assert await warnings("laptop") == []
    assert await warnings("impostor") == [KeyChanged("Bob")]
    (tmp_path / "ada" / "memory.sqlite").write_bytes(b"junk" * 1000)
    assert await warnings("another impostor") == [KeyChanged("Bob")]
