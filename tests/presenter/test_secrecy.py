"""Each viewer is shown one hand at most, and nothing that depends on any other."""

import random

import pytest

from p2p_sequence.presenter.actions import NAMES, Refused
from p2p_sequence.presenter.model import to_json
from p2p_sequence.presenter.viewer import OWNER, SHARED_SCREEN
from p2p_sequence.rules.cards import DECK
from p2p_sequence.rules.moves import Move
from tests.presenter.fake_launcher import settle
from tests.presenter.looking import awake, do, names, refusal, seated_phone

MOVES = ("2S b1", "3S c1", "4S d1", "5S e1", "6S f1", "7S g1", "8S h1", "9S i1")


async def all_that_is_shown(begin, who, others_seed):
    """Two rounds at a table of the owner, two phones and a bot, with a hint for each person."""
    evening, launcher = await begin(players=4, guests=[])
    viewers = {"owner": OWNER, **{name: seated_phone(evening, name) for name in ("cy", "di")}}
    do(evening, OWNER, "bots")
    people = list(viewers.values())
    viewers |= {"shared": SHARED_SCREEN, "unseated": awake(evening, "eve")}
    viewer, session, shuffle = viewers[who], launcher.session, random.Random(others_seed)
    mine = people.index(viewer) if viewer in people else None
    start, shown = session.tell, []

    def deal_the_others_anew(event=None, **overrides):
        for seat, hand in enumerate(session.open.hands):
            if seat != mine:
                hand[:] = shuffle.choices(DECK, k=len(hand))
        start(event, **overrides)

    session.tell = deal_the_others_anew
    do(evening, OWNER, "begin")
    for turn, move in enumerate(MOVES):
        session.tell()
        if turn % 4 < len(people):
            do(evening, people[turn % 4], "hint")
            await settle()
        shown.append(evening.model(viewer))
        if (turn + 1) % 4 != mine:
            session.open.pile[-1] = shuffle.choice(DECK)
        session.open.hands[turn % 4][0] = Move.read(move).card
        session.advance(move)
        shown.append(evening.model(viewer))
    return to_json([shown, evening.news(viewer), evening.history(viewer)])


@pytest.mark.parametrize("who", ["owner", "cy", "di", "shared", "unseated"])
async def test_nothing_that_a_viewer_is_sent_depends_on_another_hand(begin, who):
    first, second = [await all_that_is_shown(begin, who, seed) for seed in (1, 2)]
    assert first == second
    assert ('"hand":{' in first) == (who not in ("shared", "unseated"))


async def test_at_a_shared_keyboard_a_hand_is_covered_until_its_player_asks(begin):
    evening, launcher = await begin("solo", seats=2, reader="pipe")
    hands = launcher.session.open.hands
    for seat, name in ((0, "ada"), (1, "ada 2"), (0, "ada")):
        model = evening.model(OWNER)
        assert (model.me.name, model.status.text) == (name, f"Your turn, {name}.")
        assert (model.hand.covered, model.hand.cards, model.view) == (8, (), None)
        assert not model.board.playable and evening.news(OWNER)[-1].view is None
        assert "Uncover" in str(refusal(evening, OWNER, "move", value="d6"))
        do(evening, OWNER, "uncover")
        model = evening.model(OWNER)
        assert [held.card for held in model.hand.cards] == hands[seat]
        assert evening.news(OWNER)[-1].view.seat == seat
        do(evening, OWNER, "move", model.hand.legal[0].move)
    assert not {"dealt", "drew"} & {each.kind for each in evening.news(OWNER)}


async def test_the_last_persons_hand_is_covered_when_the_other_is_left_to_plan(begin):
    evening, launcher = await begin(players=3, seats=2, reader="pipe")
    for _ in range(2):
        do(evening, OWNER, "uncover")
        do(evening, OWNER, "move", evening.model(OWNER).hand.legal[0].move)
    model = evening.model(OWNER)
    assert (model.me.seat, model.me.my_turn, model.hand.covered) == (0, False, 6)
    do(evening, OWNER, "uncover")
    launcher.session.advance()
    assert "move" in names(evening)
    do(evening, OWNER, "cover")
    assert evening.model(OWNER).hand.covered


@pytest.mark.parametrize("seed", range(3))
async def test_any_actions_by_anyone_are_done_or_refused_and_show_only_ones_own_hand(begin, seed):
    rng = random.Random(seed)
    evening, launcher = await begin(players=4, guests=["bob"], others_move=True, seed=seed)
    viewers = [OWNER, SHARED_SCREEN, *(awake(evening, name) for name in ("cy", "di", "eve"))]
    stages = set()
    for step in range(400):
        viewer, session = rng.choice(viewers), launcher.session
        model = evening.model(viewer)
        stages.add(model.stage)
        to_json(model)
        assert names(evening, viewer) <= NAMES
        if model.stage == "game" and model.hand and model.hand.cards:
            assert (session.seated[model.me.seat].kind == "phone") == (viewer.role == "phone")
            assert [held.card for held in model.hand.cards] == session.open.hands[model.me.seat]
        unlisted = rng.choice(sorted(NAMES - names(evening, viewer)))
        assert refusal(evening, viewer, unlisted, confirmed=True).grounds == "not_now"
        staying = [each for each in model.actions if each.name not in ("leave", "resign", "replay")]
        for action in rng.sample(staying, min(1, len(staying))):
            values = [option.value for option in action.options] or [f"name {step}", "", "\x00"]
            if action.takes == "move":
                values = [legal.move for legal in model.hand.legal]
            try:
                evening.act(viewer, action.name, action.subject, rng.choice(values), confirmed=True)
            except Refused as refused:
                assert str(refused).strip()
        if step % 50 == 49 and model.stage == "game":
            session.play_out()
        elif step % 50 == 49 and session.lobby:
            session.others_ready()
            if session.lobby:
                session.fill_with_bots()
            if session.lobby:
                session.begin()
        await settle()
    assert stages >= {"lobby", "game"} and not launcher.task.done()
