"""A person has an id, and a name is only a label on it."""

import pytest

from p2p_sequence.presenter.viewer import OWNER, OWNER_IN_LINES, phone
from p2p_sequence.presenter.wording.reports import describe_audit, describe_saved
from p2p_sequence.storage.resolver import open_replay
from tests.presenter.evenings import NEARLY, until
from tests.presenter.looking import wins

FIRST, SECOND = phone("1"), phone("2")


async def sit(computer, viewer, name):
    computer.attach(viewer, lambda: None)
    await computer.do("sit", name, viewer=viewer)


def scores(company):
    """The running score, which must be the same at every computer."""
    found = [wins(computer) for computer in company.computers]
    assert found == found[:1] * len(found)
    return found[0]


async def win(company):
    """Seat 0 has a winning move at once."""
    await company.advance("e1")
    await company.ended()


async def play_again(company):
    await company.others_ready()
    ada = company.mine
    await ada.do("begin" if ada.model(OWNER).action("begin") else "rematch")
    await ada.reaches("game")
    await win(company)


async def test_a_winner_who_renames_keeps_their_wins_at_every_computer(town):
    ada, company = await town.begin(**NEARLY)
    await win(company)
    await ada.do("lobby")
    await ada.do("rename", "Bestemor")
    await play_again(company)
    assert scores(company) == {"Bestemor": 2, "bob": 0}


async def test_a_newcomer_inherits_nothing_with_a_leavers_name(town):
    ada, company = await town.begin(**NEARLY, seats=0, guests=["bob"])
    await sit(ada, FIRST, "Emil")
    await company.at_rest()
    await win(company)
    await ada.do("lobby", viewer=FIRST)
    await ada.do("stand", viewer=FIRST)
    await sit(ada, SECOND, "Emil")
    assert scores(company) == {"an earlier Emil": 1}
    await play_again(company)
    assert scores(company) == {"an earlier Emil and Emil": 1}


@pytest.mark.parametrize("viewer", [FIRST, OWNER], ids=["phone", "keyboard"])
async def test_one_who_stands_and_sits_again_is_the_same_person(town, viewer):
    ada, company = await town.begin(**NEARLY, seats=0, guests=["bob"])
    await sit(ada, viewer, "Emil")
    await company.at_rest()
    await win(company)
    await ada.do("lobby", viewer=viewer)
    await ada.do("stand", viewer=viewer)
    await sit(ada, viewer, "Emil")
    await play_again(company)
    assert scores(company) == {"Emil": 2, "bob": 0}


async def test_a_latecomer_is_told_the_score_by_todays_names(town):
    ada, company = await town.begin(**NEARLY, code="sesame")
    await win(company)
    await ada.do("lobby")
    await ada.do("rename", "Bestemor")
    await company.arrive("wendy", "watch")
    await play_again(company)
    assert scores(company) == {"Bestemor": 2, "bob": 0}


@pytest.mark.parametrize("command", ["host", "join"])
async def test_a_rename_at_the_keyboard_is_the_computers_too_and_is_remembered(town, command):
    ada, company = await town.begin(command, 3, guests=["bob"])
    await ada.do("rename", "Bestemor")
    await company.arrive("cy")
    seats = company["bob"].model(OWNER).table.seats
    assert [(it.computer, it.tag) for it in seats if it.name == "Bestemor"] == [("Bestemor", "")]
    await ada.interrupt()
    await company["bob"].interrupt()

    again = ada.again("host", name=None, reader="pipe").start()
    await again.reaches("lobby")
    bob = company["bob"].again("join", where=again.address, reader="pipe").start()
    await bob.reaches("game")
    assert bob.seat_names == ["Bestemor", "bob"]
    assert not [each for each in bob.news(OWNER_IN_LINES) if "different key" in each.text]


async def test_a_person_with_a_bots_name_keeps_their_seat_though_a_bot_played_for_them(town):
    ada, company = await town.begin(**NEARLY, guests=["Bolt"])
    await company["Bolt"].do("play_for_me")
    await win(company)
    await ada.do("lobby")
    seat = ada.model(OWNER).table.seats[1]
    assert (seat.name, seat.kind, seat.computer) == ("Bolt", "keyboard", "Bolt")


async def test_a_bot_gives_up_its_name_and_never_takes_that_of_one_who_leaves_the_seat(town):
    ada, company = await town.begin("host", 3, bots=1, guests=["Cog"])
    assert ada.seat_names == ["ada", "Cog", "Dot"]
    ada, company = await town.begin(guests=["Bolt"])
    await company["Bolt"].do("give_up_seat")
    assert ada.seat_names == ["ada", "Cog"]


async def test_the_result_and_the_replay_credit_whoever_played_the_seat(town):
    ada, company = await town.begin(hand=("5S", "7H"), chips=("b1 c1 d1",))
    await company.advance("7H i5")
    await ada.do("give_up_seat")
    ada.attach(FIRST, lambda: None)
    await ada.do("take_seat", "Grace", viewer=FIRST)
    await ada.do("approve")
    await company.advance()
    await win(company)
    bob = company["bob"]
    assert "(Grace)" in bob.model(OWNER).ending.result
    assert "against Grace (Blue): lost" in describe_saved(bob.store.games()[0])

    later = bob.again("replay", audit=open_replay(bob.store, None)).start()
    await bob.do("replay")
    for computer in (bob, later):
        await computer.do("go", "3")
        model = computer.model(OWNER)
        assert [move.text.split()[0] for move in model.moves] == ["ada", "bob", "Grace"]
        assert "(Grace)" in model.ending.result
    verified = " ".join(describe_audit(await until(bob.audit)))
    assert ("Grace" in verified, "names those who began" in verified) == (False, True)
