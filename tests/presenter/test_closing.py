"""The result, the next game, and the replay."""

import threading

import pytest
from msgspec.structs import replace

from p2p_sequence.presenter import replay
from p2p_sequence.presenter.viewer import OWNER, SHARED_SCREEN
from p2p_sequence.presenter.wording.seating import running_score
from p2p_sequence.rules.game import Result
from p2p_sequence.session.events import Amended
from p2p_sequence.session.views import Outcome, Score
from p2p_sequence.storage.causes import UnreadableRecord
from p2p_sequence.table import events
from tests.presenter.fake_launcher import played_out, settle, until
from tests.presenter.looking import awake, do, names, refusal, seated_phone, told

NEARLY = {"hand": ("5S",), "chips": ("b1 c1 d1",)}
"""`e1` wins."""


@pytest.fixture
async def won(begin):
    evening, launcher = await begin(**NEARLY)
    evening.act(OWNER, "move", value="e1")
    return evening, launcher.session


async def test_each_viewer_gets_their_own_headline_and_the_winning_line(begin):
    evening, _ = await begin(guests=[], **NEARLY)
    cy = seated_phone(evening, "cy")
    evening.act(OWNER, "move", value="e1")
    headlines = [evening.model(viewer).status.text for viewer in (OWNER, cy, SHARED_SCREEN)]
    assert headlines == ["You win!", "Not this time.", "ada wins!"]
    assert evening.model(cy).board.winning == ("a1", "b1", "c1", "d1", "e1")
    assert "fake.record" in repr(evening.model(OWNER)) + told(evening)
    assert "fake.record" not in repr(evening.model(cy)) + told(evening, cy)


async def test_one_key_starts_the_same_game_again_and_the_score_runs_on(won):
    evening, session = won
    assert "Games won" not in told(evening)
    session.others_ready()
    assert evening.model(OWNER).guidance.text == "bob wants a rematch."
    do(evening, OWNER, "rematch")
    evening.act(OWNER, "move", value="e1")
    assert told(evening).endswith("Games won: 2 by ada, 0 by bob.")
    assert not session.lobby.ready


async def test_a_wish_for_a_rematch_waits_and_can_be_taken_back(won):
    evening, session = won
    do(evening, OWNER, "rematch")
    assert evening.model(OWNER).guidance.text == "Waiting for bob to ask for a rematch too."
    do(evening, OWNER, "unready")
    session.others_ready()
    assert evening.stage(OWNER) == "closing"


async def test_a_wish_made_before_the_next_lobby_is_open_is_kept(begin):
    evening, launcher = await begin(**NEARLY)
    session, finish = launcher.session, launcher.session._finish
    session._finish = lambda: session.tell(events.Decided(session.verdict))
    evening.act(OWNER, "move", value="e1")
    assert evening.model(OWNER).ending.saving
    do(evening, OWNER, "rematch")
    finish()
    await settle()
    assert session.lobby.ready


async def test_a_rematch_with_an_empty_seat_shows_the_lobby(won):
    evening, session = won
    session.depart("bob")
    assert evening.stage(OWNER) == "closing"
    do(evening, OWNER, "rematch")
    assert evening.stage(OWNER) == "lobby" and "Waiting for 1 more player." in told(evening)
    session.arrive("cy")
    assert evening.stage(OWNER) == "game"


async def test_the_host_rearranges_between_games_while_a_phone_still_reads_the_result(begin):
    evening, launcher = await begin(players=4, guests=["bob", "di"])
    cy = seated_phone(evening, "cy")
    do(evening, OWNER, "begin")
    launcher.session.play_out()
    assert "only in the lobby" in str(refusal(evening, OWNER, "swap"))
    do(evening, OWNER, "lobby")
    stages = [evening.stage(viewer) for viewer in (SHARED_SCREEN, cy, awake(evening, "eve"))]
    assert stages == ["lobby", "closing", "lobby"]
    do(evening, OWNER, "swap", "2", seat=3)
    launcher.session.others_ready()
    do(evening, OWNER, "begin")
    assert (evening.stage(cy), evening.model(cy).me.team) == ("game", 0)


async def test_phones_start_a_rematch_when_all_of_them_ask(begin):
    evening, launcher = await begin(seats=0, guests=[])
    cy, di = seated_phone(evening, "cy"), seated_phone(evening, "di")
    launcher.session.play_out()
    do(evening, cy, "rematch")
    assert evening.model(di).guidance.text == "cy wants a rematch."
    do(evening, di, "rematch")
    assert evening.stage(cy) == "game"


@pytest.mark.parametrize("phones", [["cy"], ["cy", "di"]])
async def test_a_rematch_waits_for_the_keyboard_and_not_for_its_other_phones(begin, phones):
    evening, launcher = await begin(players=1 + len(phones), guests=[])
    cy, *_ = [seated_phone(evening, name) for name in phones]
    launcher.session.play_out()
    do(evening, cy, "rematch")
    assert evening.model(cy).guidance.text == "Waiting for ada to ask for a rematch too."


async def test_a_watcher_is_offered_a_seat_that_comes_free_for_the_next_game(begin):
    evening, launcher = await begin("watch", where="bob")
    launcher.session.play_out()
    assert not names(evening) & {"sit", "rematch"}
    launcher.session.depart("cy")
    assert told(evening).endswith(evening.model(OWNER).guidance.text)
    assert "a seat for you" in told(evening, kind="seat_on_offer")
    do(evening, OWNER, "sit", "wen")
    do(evening, OWNER, "rematch")
    launcher.session.others_ready()
    assert evening.model(OWNER).me.name == "wen" and evening.stage(OWNER) == "game"


async def test_a_claim_is_shown_as_one_and_counted_apart(won):
    evening, session = won
    claim = replace(session.verdict, result=Result(0, "forfeit"), claimed_by=(0,))
    session.ended = replace(session.ended, verdict=claim)
    session.score = Score((Outcome("t", (("ada",), ("bob",)), 0, claimed=True),))
    session.tell()
    model = evening.model(OWNER)
    assert (model.status.text, model.ending.claimed) == ("You claim the win.", True)
    assert model.table.score == "Games won: 0 by ada, 0 by bob. Claimed, and not counted: 1 by ada."


def test_the_score_puts_each_number_first_as_a_name_may_end_in_one():
    score = Score((Outcome("t", (("root",), ("root 2",)), 1),))
    assert running_score(score) == "Games won: 1 by root 2, 0 by root."


async def test_a_disputed_ending_has_no_winner_and_names_who_voted(won):
    evening, session = won
    disputed = replace(session.verdict, result=Result(None, "disputed"), disputed_by=(1,))
    session.ended = replace(session.ended, verdict=disputed)
    session.tell(Amended(session.ended))
    model = evening.model(OWNER)
    assert model.status.text == "The ending is disputed."
    assert "bob voted" in model.ending.result and "Nobody wins" in model.feed[-1].text


async def test_each_viewer_has_their_own_place_in_a_replay_until_the_next_game(begin):
    evening, launcher = await begin(guests=[])
    cy = seated_phone(evening, "cy")
    launcher.session.play_out()
    for viewer in (OWNER, cy):
        do(evening, viewer, "replay")
    await until(lambda: evening.stage(cy) == "replay")
    do(evening, OWNER, "go", "5")
    do(evening, cy, "step", "2")
    do(evening, cy, "step", "-1")
    assert [evening.model(viewer).replay.at for viewer in (OWNER, cy)] == [5, 1]
    assert evening.stage(SHARED_SCREEN) == "closing"
    do(evening, OWNER, "back")
    do(evening, OWNER, "rematch")
    assert evening.stage(cy) == "game"


async def test_a_record_that_cannot_be_read_leaves_the_result_on_the_screen(begin):
    evening, launcher = await begin(**NEARLY)
    evening.act(OWNER, "move", value="e1")

    def unreadable(wanted):
        raise UnreadableRecord("Permission denied")

    launcher.audit = unreadable
    do(evening, OWNER, "replay")
    await until(lambda: "permission denied" in told(evening))
    assert evening.stage(OWNER) == "closing"


async def test_a_replay_gives_turning_points_advice_and_the_costliest_moves(begin, monkeypatch):
    threads, costliest = [], replay.costliest

    def noting_the_thread(decisions):
        threads.append(threading.current_thread())
        return costliest(decisions)

    monkeypatch.setattr(replay, "costliest", noting_the_thread)
    audit = await played_out()
    evening, launcher = await begin("replay", audit=audit)

    def position():
        return evening.model(OWNER).replay

    assert "whole number" in str(refusal(evening, OWNER, "go", value="1e9"))
    do(evening, OWNER, "turning", "1")
    assert position().at == position().turning[0] and "A turning point." in position().line
    do(evening, OWNER, "advise")
    await until(lambda: not position().thinking)
    assert "hard bot" in position().advice.text
    assert position().advice.move.split()[0] in [h.card for h in evening.model(OWNER).hand.cards]
    do(evening, OWNER, "go", "999")
    assert position().advice is None and position().thinking and "advise" not in names(evening)
    await until(lambda: not position().thinking)
    assert all("cost about" in line for line in position().costliest)
    assert 1 <= len(position().costliest) <= 6 and threading.main_thread() not in threads
    assert set(evening.model(OWNER).table.seats[1].shown) == {None}
    do(evening, OWNER, "back")
    await launcher.task


async def test_news_of_who_plays_a_seat_is_not_shown_beyond_its_game(begin):
    def shown():
        return [news.kind for news in evening.model(OWNER).feed if news.kind in ("player", "chat")]

    evening, launcher = await begin()
    do(evening, OWNER, "say", "back soon")
    do(evening, OWNER, "play_for_me")
    launcher.session.play_out()
    assert shown() == ["chat", "player"]
    do(evening, OWNER, "lobby")
    assert shown() == ["chat"]
    launcher.session.others_ready()
    do(evening, OWNER, "begin")
    assert (evening.stage(OWNER), shown()) == ("game", ["chat"])
