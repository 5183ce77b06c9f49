"""Moves, hints, votes and slow players."""

import asyncio

import pytest
from msgspec.structs import replace

from p2p_sequence.errors import Failure
from p2p_sequence.presenter.viewer import OWNER, OWNER_IN_BROWSER, OWNER_IN_LINES, SHARED_SCREEN
from p2p_sequence.presenter.wording.status import waiting_for
from p2p_sequence.session.causes import GaveUp
from tests.presenter.evenings import HAND, HINTED, settle, until
from tests.presenter.looking import cards, do, heard, names, refusal, told


async def test_a_viewer_who_comes_late_gets_the_whole_picture(begin):
    evening, company = await begin(hand=HAND, hands={1: ["2C"]})
    await do(evening, OWNER, "move", "d6")
    await do(evening, OWNER, "say", "hello")
    await company.advance("2C g4")
    model = evening.model(OWNER_IN_BROWSER)
    assert [each.text for each in model.moves] == ["You played 7♥ on d6.", "bob played 2♣ on g4."]
    assert (model.board.last, model.board.recent) == ("g4", ("g4",))
    assert model.me.my_turn and [held.new for held in model.hand.cards] == [False] * 7 + [True]
    assert [each.text for each in model.feed] == ["ada says: hello"]


async def test_a_tap_that_is_doubled_or_stale_is_never_a_move(begin):
    evening, company = await begin(hand=HAND)
    subject = evening.model(OWNER).action("move").subject
    evening.act(OWNER, "move", subject, "JD e5")
    assert refusal(evening, OWNER, "move", subject, "7H d6").grounds == "not_now"
    await settle()
    doubled = refusal(evening, OWNER, "move", subject, "7H d6")
    assert str(doubled) == "It is not your turn. Waiting for bob to move."
    await company.advance()
    assert refusal(evening, OWNER, "move", subject, "7H d6").grounds == "not_now"
    await company.play_out()
    await do(evening, OWNER, "rematch")
    await company.others_ready()
    assert refusal(evening, OWNER, "move", subject, "7H d6").grounds == "not_now"
    assert not company.moves


async def test_a_question_is_answered_with_the_space_alone_but_never_by_a_program(begin):
    evening, company = await begin(hand=("JD",))
    assert "To spend your jack" in str(refusal(evening, OWNER, "move", value="e5"))
    question = refusal(evening, OWNER_IN_LINES, "move", value="jd")
    assert (question.grounds, len(question.choices)) == ("ambiguous", 96)
    assert str(question).startswith("JD on which") and question.reason.startswith("J♦ on which")
    await do(evening, OWNER, "move", "e5")
    assert company.played() == ["JD e5"]

    evening, company = await begin(hand=("JD",), reader="program")
    for typed, grounds in (("jd", "ambiguous"), ("e5", "invalid"), ("x" * 10**5, "malformed")):
        assert refusal(evening, OWNER, "move", value=typed).grounds == grounds


async def test_between_turns_the_hand_shows_what_could_be_played(begin):
    evening, _ = await begin(hand=HAND, dealer=0, chips=("", "d6 i5"))
    hand = evening.model(OWNER).hand
    assert "move" not in names(evening)
    assert (hand.cards[0].tag, hand.cards[1].text) == ("dead", "2♠ goes on b1 or g9.")
    by_move = {legal.move: legal for legal in hand.legal}
    assert by_move["JS d6"].label == "Spend J♠ to clear the chip on d6" and by_move["JS d6"].jack
    assert by_move["dead 7H"].label == "Swap 7♥ for a new card"


async def test_i_am_called_for_my_turn_but_not_again_after_a_dead_card(begin):
    evening, company = await begin(hand=HAND, chips=("", "d6 i5"))
    first = evening.model(OWNER).call
    await do(evening, OWNER, "move", "dead 7H")
    assert evening.model(OWNER).call == first > 0
    await do(evening, OWNER, "move", "b1")
    await company.advance()
    assert evening.model(OWNER).call > first and evening.model(SHARED_SCREEN).call == 0


async def test_the_table_hears_of_a_hint_once_and_only_the_mover_sees_it(begin):
    evening, _ = await begin(**HINTED)
    assert "the table is told" in evening.model(OWNER).action("hint").consequence
    assert "Everyone at the table is told" in str(refusal(evening, OWNER, "hint"))
    evening.act(OWNER, "hint", confirmed=True)
    assert evening.model(OWNER).hint.move is None
    await settle()
    evening.act(OWNER, "hint")
    assert evening.model(OWNER).hint.text == "Hint: Play 7♥ on i5. It completes a sequence."
    assert told(evening, kind="hint").count("Try 7H i5") == 2
    assert told(evening, SHARED_SCREEN).count("ada took a hint.") == 1
    assert "i5" not in told(evening, SHARED_SCREEN)
    await do(evening, OWNER, "move", "d6")
    assert evening.model(OWNER).hint is None


async def test_hints_can_be_off_and_against_bots_nobody_is_told(begin):
    evening, _ = await begin(hints=False)
    assert str(refusal(evening, OWNER, "hint")) == "There are no hints at this table."
    evening, _ = await begin("solo")
    evening.act(OWNER, "hint")
    await settle()
    assert evening.model(OWNER).hint.move and "took a hint" not in told(evening)


async def test_a_vote_is_confirmed_and_is_about_those_who_were_missing_when_asked(begin):
    evening, company = await begin(players=4, reader="pipe", dealer=0)
    assert "nothing to vote on" in str(refusal(evening, OWNER, "vote"))
    await company.lose("bob")
    vote = evening.model(OWNER).action("vote")
    assert "If everyone else agrees, this leaves bob out" in vote.confirm.text
    assert "A bot stands in" in vote.confirm.text
    assert refusal(evening, OWNER, "vote").grounds == "unconfirmed"
    await company.lose("di")
    assert refusal(evening, OWNER, "vote", vote.subject, confirmed=True).grounds == "not_now"
    assert "does not count as a win" in evening.model(OWNER).action("vote").confirm.text
    await do(evening, OWNER, "vote")
    assert evening.model(OWNER).guidance.text == "1 of 2 agree to claim the win by forfeit: ada."
    await until(lambda: company["cy"].snapshot.willing == (0,))
    await do(evening, OWNER, "unvote")
    await until(lambda: company["cy"].snapshot.willing == ())
    await company.bring_back("bob", "di")
    assert "ada voted to go on." in told(evening) and "The game goes on." in told(evening)


@pytest.mark.parametrize(
    ("command", "players", "stand_ins", "cost"),
    [
        ("solo", 2, None, "The game ends here."),
        ("host", 2, None, "That ends the game, with a win by forfeit for Green."),
        ("host", 3, False, "Your cards go back into the pile unseen. Blue is out."),
        ("host", 4, False, "Your cards go back into the pile unseen. A teammate takes the turns."),
    ],
)
async def test_resigning_is_confirmed_with_its_cost(begin, command, players, stand_ins, cost):
    evening, _ = await begin(command, players, reader="pipe", stand_ins=stand_ins)
    assert str(refusal(evening, OWNER, "resign")).endswith(cost)
    await do(evening, OWNER, "resign")
    await asyncio.sleep(10)
    assert told(evening, kind="we_resigned") and not evening.task.done()


@pytest.mark.parametrize(("command", "players"), [("solo", 2), ("host", 2), ("host", 3)])
async def test_a_program_that_resigns_ends_with_nothing_to_resume(begin, command, players):
    evening, _ = await begin(command, players, reader="program")
    await do(evening, OWNER, "resign")
    with pytest.raises(GaveUp):
        await evening.task
    assert 0 in evening.events("left")[0]["seats"] and "goes on" not in told(evening)
    assert evening.parting.unfinished is None


async def test_a_program_is_told_of_resignations_and_stand_ins(begin):
    evening, company = await begin(players=3, reader="program", stand_ins=True)
    await company["bob"].do("resign")
    await until(lambda: evening.events("replaced"))
    assert evening.events("resigned") == [{"seats": [1]}]
    assert evening.events("replaced") == [{"seats": [1], "computers": [0, 2, 2]}]
    assert "A bot on cy's computer stands in" in told(evening)


async def test_a_program_answers_for_each_of_its_seats(begin):
    evening, _ = await begin("solo", players=3, seats=2, reader="program")
    (start,) = evening.events("start")
    # The first mover has drawn a card since.
    hands = [evening.hand(0)[:-1], evening.hand(1)]
    assert (start["seats"], start["hands"], start["hand"]) == ([0, 1], hands, hands[0])
    assert (start["computers"], start["runners"]) == ([0, 0, 0], [None, None, 0])
    for _ in range(2):
        turn = evening.news(OWNER)[-1]
        await do(evening, OWNER, "move", str(turn.view.legal[0]))
    assert [turn["seat"] for turn in evening.events("turn")] == [0, 1, 0]


async def test_being_cut_off_is_told_once_and_so_is_coming_back(begin):
    evening, company = await begin()
    company["bob"].go_offline()
    await asyncio.sleep(30)
    model = evening.model(OWNER)
    assert model.status.tone == "alert" and "you can still move" in model.guidance.text
    company["bob"].go_online()
    await until(lambda: heard(evening, "connected"))
    assert told(evening).endswith(
        "cut off from bob. Trying to reconnect.\nYou are connected again."
    )
    assert told(evening).count("cut off") == 1


async def test_links_that_are_still_being_made_raise_no_alarm_at_first(begin):
    before, company = await begin()
    # What bob wrote last is saved with the next heartbeat.
    await asyncio.sleep(5)
    await company["bob"].crash()
    await before.crash()
    evening = before.again("resume").start()
    await asyncio.sleep(1)
    assert evening.model(OWNER).status.text.startswith("Before you play on, bob must confirm")
    assert "cut off" not in told(evening)
    await until(lambda: "You are cut off from bob." in told(evening))
    assert evening.model(OWNER).status.tone == "alert"


async def test_a_paused_game_says_whom_it_waits_for_and_that_a_vote_is_possible(begin):
    evening, company = await begin(dealer=0)
    await company.depart("bob")
    await until(lambda: "vote" in names(evening))
    model = evening.model(OWNER)
    assert model.status.text == "The game is paused. Waiting for bob."
    assert model.table.seats[1].state == "paused" and model.action("vote").place == "main"
    assert "bob has stopped for now" in told(evening)
    assert model.guidance.text.endswith("You can wait for bob, or claim the win by forfeit.")


async def test_the_clock_counts_down_for_all_and_warns_the_mover(begin):
    evening, company = await begin(clock=30, dealer=0)
    assert "nudge" not in names(evening)
    first = evening.model(SHARED_SCREEN).clock
    await asyncio.sleep(5)
    assert (first.seat, first.urgent) == (1, False) and 29 < first.left <= 30
    assert evening.model(SHARED_SCREEN).clock.left == pytest.approx(first.left - 5, abs=0.01)
    await company.advance()
    await until(lambda: heard(evening, "hurry"))
    assert evening.news(OWNER)[-1].calls and evening.model(OWNER).clock.urgent
    await asyncio.sleep(11)
    assert "ada's time ran out" in told(evening, SHARED_SCREEN)


async def test_a_slow_mover_is_warned_and_shown_the_time_left(begin):
    evening, company = await begin()
    await company["bob"].do("vote")
    await until(lambda: heard(evening, "hurry"))
    model = evening.model(OWNER)
    assert model.guidance.tone == "alert" and model.clock.urgent and model.me.my_turn
    assert model.call == heard(evening, "hurry")[-1].number


async def test_a_slow_mover_is_awaited_to_move_and_the_rest_to_vote(begin):
    evening, _ = await begin(players=3, dealer=0)
    await evening.do("vote")
    await until(lambda: evening.snapshot.willing)
    # The last signatures are awaited only for an instant, so the wording is asked directly.
    voting = replace(evening.snapshot, activity="voting", warned=1)
    assert waiting_for(voting) == evening.model(OWNER).status.text == "Waiting for bob to move."
    assert waiting_for(replace(voting, awaited=(2,))) == "Waiting for cy to vote."


async def test_a_watcher_does_not_blame_everyone_for_a_share_that_is_missing(begin):
    evening, company = await begin("watch", 3)
    company["di"].go_offline()
    await company.advance()
    assert evening.model(OWNER).status.text == "Dealing."
    # A watcher follows one computer, and so never sees a draw that waits for that one alone.
    drawing = replace(company["bob"].snapshot, computer=None, hands={}, awaited=(0,))
    assert waiting_for(drawing) == "Waiting for bob to deal."


async def test_a_nudge_calls_only_the_mover(begin):
    evening, company = await begin(dealer=0)
    await do(evening, OWNER, "nudge")
    assert "ada nudges bob" in told(evening) and evening.model(OWNER).call == 0
    await company.advance()
    assert "nudge" not in names(evening)
    await company["bob"].do("nudge")
    assert evening.news(OWNER)[-1].kind == "nudge" and evening.news(OWNER)[-1].calls


async def test_a_bot_plays_for_me_until_i_take_my_seat_back(begin):
    evening, _ = await begin()
    await do(evening, OWNER, "play_for_me")
    model = evening.model(OWNER)
    assert model.me.bot_plays and not model.me.my_turn and model.table.seats[0].kind == "bot"
    assert str(refusal(evening, OWNER, "move", value="d6")) == "A bot is playing your seat."
    await do(evening, OWNER, "take_back")
    assert "move" in names(evening)
    assert told(evening, kind="player") == "A bot is playing for ada.\nada is playing again."


async def test_undo_is_for_a_solo_game_and_makes_earlier_taps_stale(begin):
    evening, company = await begin("solo", hand=HAND)
    subject, before = evening.model(OWNER).action("move").subject, cards(evening)
    assert "undo" not in names(evening)
    await do(evening, OWNER, "move", "d6")
    await company.advance()
    await do(evening, OWNER, "undo")
    assert cards(evening) == before and not evening.model(OWNER).moves
    assert refusal(evening, OWNER, "move", subject, "d6").grounds == "not_now"

    evening, _ = await begin(hand=HAND)
    await do(evening, OWNER, "move", "d6")
    assert "solo" in str(refusal(evening, OWNER, "undo"))


async def test_a_vote_against_me_that_is_no_majority_is_explained(begin):
    evening, company = await begin(players=4, reader="pipe")
    for each in (evening, company["bob"]):
        each.go_offline()
    await until(lambda: all(company[name].snapshot.droppable == (0, 1) for name in ("cy", "di")))
    for name in ("cy", "di"):
        await company[name].do("vote")
    await until(lambda: heard(company["cy"], "replaced"))
    evening.go_online()
    (news,) = await until(lambda: heard(evening, "voted_against", OWNER))
    assert news.text.startswith("This computer was voted out by cy and di, but")
    assert news in evening.model(OWNER).feed


async def test_the_host_can_send_a_watcher_away(begin):
    evening, company = await begin()
    eve = await company.arrive("eve", "watch")
    assert "eve is watching." in told(evening)
    assert evening.model(SHARED_SCREEN).table.watchers == ("eve",)
    await do(evening, OWNER, "send_away")
    await until(eve.task.done)
    assert isinstance(eve.task.exception(), Failure)
    assert evening.model(SHARED_SCREEN).table.watchers == ()


@pytest.mark.parametrize(("moves", "board"), [(0, "empty again"), (4, "as it was after move 4")])
async def test_undo_says_where_the_game_stands(begin, moves, board):
    evening, company = await begin("solo")
    for _ in range(moves + 1):
        await company.advance()
    await do(evening, OWNER, "undo")
    assert told(evening, kind="undone") == f"The turn is taken back. The board is {board}."


async def test_a_move_keeps_its_players_name_when_the_seat_changes_hands(begin):
    evening, _ = await begin("solo", hand=HAND)
    await do(evening, OWNER, "move", "d6")
    await do(evening, OWNER, "give_up_seat")
    model = evening.model(OWNER)
    assert model.table.seats[0].name != "ada"
    assert model.moves[0].text == model.table.seats[0].last.text == "ada played 7♥ on d6."
    assert "1. ada played 7♥ on d6." in evening.history(OWNER).sections[1].lines
