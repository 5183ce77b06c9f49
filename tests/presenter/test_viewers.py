"""Each viewer is told only what is so for them, and a first game teaches itself."""

import asyncio

from p2p_sequence.presenter.viewer import OWNER, SHARED_SCREEN
from tests.presenter.evenings import NEARLY, until
from tests.presenter.looking import do, heard, seated_phone, told


def all_shown(evening, viewer):
    model = evening.model(viewer)
    return " ".join([model.status.text, model.guidance.text, *(it.text for it in model.feed)])


async def test_only_the_laptop_is_told_that_the_table_is_its_own(begin):
    evening, company = await begin("join", players=3, guests=["bob"])
    cy = await seated_phone(evening, "cy")
    await company.play_out()
    await company.depart("bob")
    await until(lambda: heard(evening, "host"))
    assert "the table is yours now" in told(evening)
    for viewer in (cy, SHARED_SCREEN):
        assert "the table is ada's now" in told(evening, viewer, "host")


async def test_only_the_laptop_is_told_that_its_network_may_be_down(begin):
    evening, company = await begin(players=3, guests=["bob"])
    cy = await seated_phone(evening, "cy")
    await company["bob"].crash()
    await until(lambda: "your network may be down" in all_shown(evening, OWNER))
    for viewer in (cy, SHARED_SCREEN):
        assert "The laptop cannot reach bob" in all_shown(evening, viewer)
        assert "your network" not in all_shown(evening, viewer)


async def test_a_phone_is_told_why_its_laptop_has_left_the_table(begin):
    evening, company = await begin("join", players=4, guests=["bob"])
    cy = await seated_phone(evening, "cy")
    await company["bob"].do("remove", seat=1)
    await until(evening.task.done)
    assert "The host has removed this laptop" in evening.model(cy).guidance.text


async def test_nobody_is_asked_to_accept_a_rematch_that_nobody_asked_for(begin):
    evening, company = await begin(players=3, bots=1, **NEARLY, target=1)
    await company.play_out()
    await company.arrive("eve", "watch")
    await company.arrive("fay")
    assert evening.model(OWNER).action("rematch").label == "Rematch"
    await company["bob"].do("rematch")
    assert evening.model(OWNER).action("rematch").label == "Accept the rematch"


async def test_a_move_by_the_clock_is_not_called_mine(begin):
    evening, company = await begin(clock=15)
    await company.advance()
    await company.advance()
    await until(lambda: len(company.moves) == 3)
    assert [move.text.split()[0] for move in evening.model(OWNER).moves] == ["You", "bob", "ada"]


async def test_a_hint_and_a_nudge_are_loud_enough_for_a_phone_to_show(begin):
    evening, _ = await begin(guests=[])
    cy = await seated_phone(evening, "cy")
    await do(evening, OWNER, "hint")
    await do(evening, cy, "nudge")
    loud = [news.text for news in evening.model(cy).feed if news.tone != "faint"]
    assert loud == ["ada took a hint.", "cy nudges ada: it is time to move."]


async def test_a_replay_says_whose_hand_it_shows_and_gives_a_turning_point_no_figure(begin):
    evening, company = await begin(bots=1, guests=[])
    await company.play_out()
    await do(evening, OWNER, "replay")
    await evening.reaches("replay")
    await do(evening, OWNER, "go", "1")
    assert evening.model(OWNER).hand.title == "Bolt's hand"
    await do(evening, OWNER, "turning", "1")
    assert "A turning point" in (text := evening.model(OWNER).guidance.text) and "100" not in text


async def test_a_first_game_on_a_phone_gives_the_goal_and_then_each_rule_once(begin):
    hand = ("JD", "2S", "7H", "8H", "QC", "10D", "AS", "5C")
    evening, company = await begin(guests=[], hands={1: hand, 0: ["KS", "KD", "KC", "KH", "9D"]})
    cy = await seated_phone(evening, "cy")
    tips = [evening.model(cy).guidance.text]
    for move in ("7H d6", "8H h5", "QC", "10D"):
        await company.advance()
        tips.append(evening.model(cy).guidance.text)
        legal = evening.model(cy).hand.legal
        await company.advance(next(it.move for it in legal if it.card == move.split()[0]))
        await asyncio.sleep(0.1)
    assert tips[0] == tips[1] and "make 1 line of five" in tips[0]
    assert "J♦ has two eyes" in tips[2]
    assert sum("corner" in tip for tip in tips) == 1
    assert "dead 7" not in repr(evening.model(cy).sheets)
