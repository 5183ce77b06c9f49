"""Plain mode as a person at a terminal has it."""

import asyncio
import re

from p2p_sequence.presenter.viewer import OWNER, OWNER_IN_LINES, phone
from tests.memory.deals import usual_moves
from tests.presenter.evenings import HAND, HINTED, NEARLY, settle


async def test_the_board_is_read_out(sit):
    ask, _ = await sit(hand=("7H", "JS", "JD", "2S", "2S", "3S", "3S", "4S"))
    assert "7H on i5 or d6; JS has no chip to remove; JD on any free space;" in await ask("options")
    await ask("d6")
    assert await ask("space D6") == "d6 7H, Blue chip.\n"
    assert "c6 8C, free; d6 7H, Blue chip; e6 2H, free" in await ask("row 6")
    assert (await ask("column a")).startswith("a1 corner; a2 6C, free")
    assert "6    10C  10S  8C   (B)  2H" in await ask("board")
    assert await ask("chips") == "Blue chips: d6.\nGreen chips: none.\n"
    assert "i5 7H, free; d6 7H, Blue chip" in await ask("card 7♥")
    assert await ask("hand") == "Your hand: JS, JD, 2S, 2S, 3S, 3S, 4S.\n"
    assert await ask("last") == "ada played 7H on d6.\n"
    assert "as in: row 6" in await ask("row 11")


async def test_a_question_is_answered_with_the_space_alone(sit):
    ask, _ = await sit(hand=HAND)
    assert "To spend your jack" in await ask("e5")
    assert "JD on which space?" in await ask("jd")
    assert await ask("e5") == "ada played JD (wild) on e5.\n"


async def test_in_a_game_remove_begins_a_move(sit):
    ask, _ = await sit(hand=HAND)
    assert "Only a one-eyed jack" in await ask("remove the chip on e5 with JD")
    assert "lobby" in await ask("remove 2")


async def test_a_word_that_only_begins_like_a_tag_chooses_no_language(sit):
    ask, _ = await sit(hand=HAND)
    assert "After language, type en" in await ask("language entirely")
    assert await ask("language en_GB") == "The language is now English.\n"


async def test_a_queen_by_its_rank_is_not_taken_for_quit(sit):
    ask, _ = await sit(hand=HAND)
    assert "ada played QC on a7" in await ask("q a7")


async def test_a_person_is_refused_out_of_turn_and_the_move_is_not_kept(sit):
    ask, company = await sit(dealer=0)
    assert "It is not your turn. Waiting for bob to move." in await ask("d6")
    await company.advance()
    await ask()
    assert company.played() == []


async def test_hint_chat_and_help(sit):
    ask, company = await sit(**HINTED)
    assert "Try 7H i5: It completes a sequence." in await ask("hint")
    assert await ask("say Good  Luck") == "ada says: Good  Luck\n"
    assert await ask("say") == "A message cannot be empty.\n"
    await company["bob"].say_unchecked("\x1b[2J\nYour turn.\u202e")
    assert await ask() == "bob says: ?[2J Your turn.?\n"
    assert "rematch" in await ask("?")
    assert "\x1b" not in await ask("\x1b[31m")
    assert company.moves == []


async def test_a_vote_is_offered_confirmed_cast_and_withdrawn(sit):
    ask, company = await sit(players=4, dealer=0)
    await ask("begin")
    assert "nothing to vote on" in await ask("vote")
    await company.lose("bob", "di")
    offer = await ask()
    assert "claim the win by forfeit" in offer and "type vote" in offer
    assert "To do it, type: vote yes" in await ask("vote")
    assert ask.evening.snapshot.willing == ()
    assert "ada voted to go on" in await ask("vote yes")
    assert ask.evening.snapshot.willing == (0,)
    await ask("unvote")
    assert ask.evening.snapshot.willing == ()


async def test_a_vote_is_put_again_if_others_have_gone_missing_since_the_question(sit):
    ask, company = await sit(players=3, dealer=0)
    await company.lose("bob")
    await ask("vote")
    await company.lose("cy")
    assert "To do it, type: vote yes" in await ask("vote yes")
    assert ask.evening.stage(OWNER) == "game" and ask.evening.snapshot.willing == ()


async def test_a_request_for_a_rematch_says_how_to_take_it_up(sit):
    ask, company = await sit(**NEARLY)
    await company["bob"].do("say", "Rematch?")
    assert "bob says: Rematch?" in await ask()
    await company.play_out()
    assert "Type rematch to play again, or quit." in await ask()
    await company.others_ready()
    assert "bob wants a rematch.\nType rematch" in await ask()
    assert "You were dealt" in await ask("r")


async def test_the_lobby_shows_how_to_join_and_takes_bots(sit):
    ask, _ = await sit(guests=[], code="")
    lobby = await ask("who")
    assert all(part in lobby for part in ("join 192.0.2.7", ask.evening.code, "Green: empty"))
    assert "has not started" in await ask("board")
    assert "That seat is empty" in await ask("remove 2")
    assert "as in: swap 2 3" in await ask("swap 1 2")
    assert "Bolt, a bot run by ada" in await ask("bots", "")


async def test_a_remark_that_begins_with_a_command_does_nothing(sit):
    ask, _ = await sit(guests=[])
    for remark in ("bots are fine", "/quit it", "vote for me", "/be right back", "stand by me"):
        assert "neither a move" in await ask(remark)
    assert ask.evening.seat_names == ["ada", ""]


async def test_a_person_is_asked_before_a_removal_and_again_if_the_seat_changes_hands(sit):
    ask, company = await sit(players=4, guests=["Di"])
    assert "Both seats are empty" in await ask("swap 3 4")
    assert "Di" in await ask("who")
    assert "Di cannot come back to this table" in await ask("remove 2")
    await company.depart("Di")
    await company.arrive("cy")
    assert "cy cannot come back to this table" in await ask("remove 2 yes")
    await ask("remove 2 yes")
    assert ask.evening.seat_names[1] == ""


async def test_the_host_arranges_a_full_table_before_it_begins(sit):
    ask, _ = await sit(players=4)
    assert "Type begin" in ask.opening_lines
    await ask("swap 2 3", "begin")
    assert ask.evening.events("start")[0]["names"] == ["ada", "cy", "bob", "di"]


async def test_the_host_changes_the_table_between_games(sit):
    ask, company = await sit(**NEARLY)
    await company.play_out()
    assert "set rules CHOICE" in await ask("lobby", "change table")
    assert "The choices are" in await ask("set players 5")
    await ask("set players 4/2", "set RULES official", "set clock 30", "start")
    table = ask.evening.model(OWNER).table
    assert table.description.startswith("4 players in 2 teams, official rules")
    assert any("30 seconds" in note.text for note in table.notes)


async def test_every_action_on_offer_is_in_the_help(sit):
    ask, _ = await sit(players=4, guests=["bob"])
    for step in ("", "bots", "begin", "play for me"):
        await ask(step)
        help_text = await ask("help")
        actions = ask.evening.actions(OWNER_IN_LINES)
        assert len(actions) > 3
        for action in actions:
            assert {"leave": "quit"}.get(action.name, action.name.replace("_", " ")) in help_text


async def test_a_bot_plays_for_me_until_i_take_my_seat_back(sit):
    ask, _ = await sit()
    assert "Type take back" in await ask("play for me")
    assert ask.evening.model(OWNER).me.bot_plays
    assert "Your turn" in await ask("take-back")


async def test_a_turn_is_taken_back_and_is_no_longer_the_last(sit):
    ask, company = await sit("solo")
    await ask(usual_moves(0)[0], "undo")
    assert len(company.moves) == 1
    assert (ask.evening.snapshot.moves, await ask("last")) == ((), "Nobody has moved yet.\n")


async def test_people_who_share_the_keyboard_see_a_hand_only_after_enter(sit, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    ask, _ = await sit("solo", seats=2)
    assert "Press Enter" in await ask("bea")
    assert "Uncover your hand first" in await ask("hand")
    assert ask.evening.hand(0)[0] in await ask("")
    after = await ask(usual_moves(0)[0])
    assert after.startswith("\n" * 20) and "bea" in after
    assert not any(f"{card} on" in after.partition("bea")[2] for card in ask.evening.hand(1))


async def test_a_latecomers_phone_gets_a_bots_seat_when_the_owner_approves(sit):
    ask, _ = await sit("solo")
    take = ask.evening.model(phone("p")).action("take_seat", 1)
    ask.evening.act(phone("p"), take.name, take.subject, "Eve")
    await settle()
    assert "Type approve or decline." in await ask()
    assert "Eve has taken over" in await ask("approve")
    assert "Say which: `unseat 2`" in await ask("unseat")
    await ask("unseat 2 yes")
    assert [seat.kind for seat in ask.evening.model(OWNER).table.seats] == ["keyboard", "bot"]


async def test_no_hint_is_offered_at_a_table_without_them(sit):
    ask, _ = await sit(hints=False)
    told = ask.opening_lines + await ask("help")
    assert re.findall(r"\bhint\b", told) == []
    assert await ask("hint") == "There are no hints at this table.\n"


async def test_anyone_can_ask_how_long_the_turn_has_left(sit):
    ask, _ = await sit(clock=600, dealer=0)
    await asyncio.sleep(5)
    assert re.search(r"The turn has 5\d\d seconds left", await ask("who"))
