"""The result, the next game, and the replay."""

import threading
from pathlib import Path

import pytest

from p2p_sequence.presenter import replay
from p2p_sequence.presenter.viewer import OWNER, SHARED_SCREEN
from tests.presenter.evenings import NEARLY, until
from tests.presenter.looking import (
    awake,
    do,
    names,
    refusal,
    seated_phone,
    told,
)


async def win(company):
    await company.advance("e1")
    await company.ended()


def record_of(evening):
    return Path(evening.events("end")[-1]["record"])


@pytest.fixture
async def won(begin):
    evening, company = await begin(**NEARLY)
    await win(company)
    return evening, company


async def test_each_viewer_gets_their_own_headline_and_the_winning_line(begin):
    evening, company = await begin(guests=[], **NEARLY)
    cy = await seated_phone(evening, "cy")
    await win(company)
    headlines = [evening.model(viewer).status.text for viewer in (OWNER, cy, SHARED_SCREEN)]
    assert headlines == ["You win!", "Not this time.", "ada wins!"]
    assert evening.model(cy).board.winning == ("a1", "b1", "c1", "d1", "e1")
    assert record_of(evening).name in repr(evening.model(OWNER)) + told(evening)
    assert record_of(evening).name not in repr(evening.model(cy)) + told(evening, cy)


async def test_one_key_starts_the_same_game_again_and_the_score_runs_on(won):
    evening, company = won
    assert "Games won" not in told(evening)
    await company.others_ready()
    assert evening.model(OWNER).guidance.text == "bob wants a rematch."
    await do(evening, OWNER, "rematch")
    await win(company)
    assert told(evening).endswith("Games won by ada: 2.\nGames won by bob: 0.")
    assert "rematch" in names(evening)


async def test_a_wish_for_a_rematch_waits_and_can_be_taken_back(won):
    evening, company = won
    await do(evening, OWNER, "rematch")
    assert evening.model(OWNER).guidance.text == "Waiting for bob to ask for a rematch too."
    await do(evening, OWNER, "unready")
    await company.others_ready()
    assert evening.stage(OWNER) == "closing"


async def test_a_wish_made_before_the_next_lobby_is_open_is_kept(begin):
    evening, company = await begin(**NEARLY)
    # The game is not put away until bob has heard how it ended.
    company["bob"].go_offline()
    await do(evening, OWNER, "move", "e1")
    assert evening.model(OWNER).ending.saving
    await do(evening, OWNER, "rematch")
    company["bob"].go_online()
    await company.ended()
    await company.others_ready()
    assert evening.stage(OWNER) == "game"


async def test_a_rematch_with_an_empty_seat_shows_the_lobby(won):
    evening, company = won
    await company.depart("bob")
    assert evening.stage(OWNER) == "closing"
    await do(evening, OWNER, "rematch")
    assert evening.stage(OWNER) == "lobby" and "Waiting for 1 more player." in told(evening)
    await company.arrive("cy")
    assert evening.stage(OWNER) == "game"


@pytest.mark.slow
async def test_the_host_rearranges_between_games_while_a_phone_still_reads_the_result(begin):
    evening, company = await begin(players=4, guests=["bob", "di"])
    cy = await seated_phone(evening, "cy")
    await do(evening, OWNER, "begin")
    await company.play_out()
    assert "only in the lobby" in str(refusal(evening, OWNER, "swap"))
    await do(evening, OWNER, "lobby")
    stages = [evening.stage(viewer) for viewer in (SHARED_SCREEN, cy, awake(evening, "eve"))]
    assert stages == ["lobby", "closing", "lobby"]
    await do(evening, OWNER, "swap", "2", seat=3)
    await company.others_ready()
    await do(evening, OWNER, "begin")
    assert (evening.stage(cy), evening.model(cy).me.team) == ("game", 0)


async def test_phones_start_a_rematch_when_all_of_them_ask(begin):
    evening, company = await begin(seats=0, guests=[])
    cy, di = await seated_phone(evening, "cy"), await seated_phone(evening, "di")
    await company.play_out()
    await do(evening, cy, "rematch")
    assert evening.model(di).guidance.text == "cy wants a rematch."
    await do(evening, di, "rematch")
    assert evening.stage(cy) == "game"


@pytest.mark.parametrize("phones", [["cy"], ["cy", "di"]])
async def test_a_rematch_waits_for_the_keyboard_and_not_for_its_other_phones(begin, phones):
    evening, company = await begin(players=1 + len(phones), guests=[])
    cy, *_ = [await seated_phone(evening, name) for name in phones]
    await company.play_out()
    await do(evening, cy, "rematch")
    assert evening.model(cy).guidance.text == "Waiting for ada to ask for a rematch too."


async def test_a_watcher_is_offered_a_seat_that_comes_free_for_the_next_game(begin):
    evening, company = await begin("watch")
    await company.play_out()
    assert not names(evening) & {"sit", "rematch"}
    await company.depart("cy")
    assert told(evening).endswith(evening.model(OWNER).guidance.text)
    assert "a seat for you" in told(evening, kind="seat_on_offer")
    await do(evening, OWNER, "sit", "wen")
    await do(evening, OWNER, "rematch")
    await company.others_ready()
    assert evening.model(OWNER).me.name == "wen" and evening.stage(OWNER) == "game"


async def test_a_claim_is_shown_as_one_and_counted_apart(begin):
    evening, company = await begin(dealer=0)
    await company.lose("bob")
    await do(evening, OWNER, "vote")
    await company.ended()
    model = evening.model(OWNER)
    assert (model.status.text, model.ending.claimed) == ("You claim the win.", True)
    assert [(row.who, row.wins, row.note) for row in model.table.score] == [
        ("ada", 0, "Claimed, and not counted: 1."),
        ("bob", 0, ""),
    ]


async def test_the_score_sets_each_number_apart_as_a_name_may_end_in_one(begin):
    evening, company = await begin(
        name="root", guests=["root 2"], chips=("", "b1 c1 d1"), hands={1: ["5S"]}, dealer=0
    )
    await win(company)
    assert "Games won by root 2: 1." in evening.model(OWNER).sheet("result").sections[0].lines


async def test_a_disputed_ending_has_no_winner_and_names_who_voted(begin):
    evening, company = await begin()
    bob = company["bob"]
    bob.go_offline()
    await company.advance()
    for each in (evening, bob):
        await each.do("vote")
    await company.ended()
    assert evening.model(OWNER).status.text == "You claim the win."
    bob.go_online()
    await until(lambda: "Nobody wins" in told(evening, kind="warning"))
    model = evening.model(OWNER)
    assert model.status.text == "The ending is disputed."
    assert "voted out by bob" in model.ending.result and any(
        "Nobody wins" in each.text for each in model.feed
    )


async def test_each_viewer_has_their_own_place_in_a_replay_until_the_next_game(begin):
    evening, company = await begin(guests=[])
    cy = await seated_phone(evening, "cy")
    await company.play_out()
    for viewer in (OWNER, cy):
        await do(evening, viewer, "replay")
    await until(lambda: evening.stage(cy) == "replay")
    await do(evening, OWNER, "go", "5")
    await do(evening, cy, "step", "2")
    await do(evening, cy, "step", "-1")
    assert [evening.model(viewer).replay.at for viewer in (OWNER, cy)] == [5, 1]
    assert evening.stage(SHARED_SCREEN) == "closing"
    await do(evening, OWNER, "back")
    await do(evening, OWNER, "rematch")
    assert evening.stage(cy) == "game"


async def test_a_record_that_cannot_be_read_leaves_the_result_on_the_screen(won):
    evening, _ = won
    record_of(evening).write_text("not a record")
    await do(evening, OWNER, "replay")
    assert "not a valid record" in told(evening, kind="warning")
    assert evening.stage(OWNER) == "closing"


async def test_a_replay_gives_turning_points_advice_and_the_costliest_moves(
    real_time_town, monkeypatch
):
    """In real time, since it matters which thread does the thinking."""
    threads, costliest = [], replay.costliest

    def noting_the_thread(decisions):
        threads.append(threading.current_thread())
        return costliest(decisions)

    monkeypatch.setattr(replay, "costliest", noting_the_thread)
    audit = await real_time_town.played_out()
    evening, _ = await real_time_town.begin("replay", audit=audit)

    def position():
        return evening.model(OWNER).replay

    assert "whole number" in str(refusal(evening, OWNER, "go", value="1e9"))
    await do(evening, OWNER, "turning", "1")
    assert position().at == position().turning[0] and "A turning point." in position().line
    await do(evening, OWNER, "advise")
    await until(lambda: not position().thinking)
    assert "hard bot" in position().advice.text
    assert position().advice.move.split()[0] in [h.card for h in evening.model(OWNER).hand.cards]
    evening.act(OWNER, "go", value="999")
    assert position().advice is None and position().thinking and "advise" not in names(evening)
    await until(lambda: not position().thinking)
    assert all("cost about" in line for line in position().costliest)
    assert 1 <= len(position().costliest) <= 6 and threading.main_thread() not in threads
    assert evening.model(OWNER).table.seats[1].shown == audit.frames[-1].hands[1]
    await do(evening, OWNER, "back")
    await evening.task


async def test_news_of_who_plays_a_seat_is_not_shown_beyond_its_game(begin):
    def shown():
        return [news.kind for news in evening.model(OWNER).feed if news.kind in ("player", "chat")]

    evening, company = await begin()
    await do(evening, OWNER, "say", "back soon")
    await do(evening, OWNER, "play_for_me")
    await company.play_out()
    assert shown() == ["chat", "player"]
    await do(evening, OWNER, "lobby")
    assert shown() == ["chat"]
    await company.others_ready()
    await do(evening, OWNER, "begin")
    assert (evening.stage(OWNER), shown()) == ("game", ["chat"])
