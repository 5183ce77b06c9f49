"""Each viewer is shown one hand at most, and nothing that depends on any other."""

import random

import pytest

from p2p_sequence.bots import levels
from p2p_sequence.presenter.actions import NAMES, Refused
from p2p_sequence.presenter.model import to_json
from p2p_sequence.presenter.viewer import OWNER, SHARED_SCREEN
from p2p_sequence.rules.cards import DECK
from p2p_sequence.rules.moves import Move
from tests.memory.world import World
from tests.presenter.evenings import Town, settle
from tests.presenter.looking import (
    awake,
    do,
    names,
    refusal,
    seated_phone,
)

MOVES = ("2S b1", "3S c1", "4S d1", "5S e1", "6S f1", "7S g1", "8S h1", "9S i1")


def deal(mine, others_seed):
    """Each seat holds the cards for its moves. Its other cards depend on the seed, unless mine."""
    played = [Move.read(move).card for move in MOVES]
    spare = [card for card in DECK if card not in played]
    my_cards, theirs = spare[::8], [card for n, card in enumerate(spare) if n % 8]
    random.Random(others_seed).shuffle(theirs)

    def draw(seat):
        return (my_cards if seat == mine else theirs).pop()

    hands = {seat: [*played[seat::4], *(draw(seat) for _ in range(5))] for seat in range(4)}
    return {"hands": hands, "pile": [draw(turn % 4) for turn in range(1, len(MOVES) + 1)]}


async def all_that_is_shown(town, who, others_seed):
    """Two rounds at a table of the owner, two phones and a bot, with a hint for each person."""
    mine = {"owner": 0, "di": 1, "cy": 2}.get(who)
    evening, company = await town.begin(players=4, guests=[], **deal(mine, others_seed))
    viewers = {"owner": OWNER, **{name: await seated_phone(evening, name) for name in ("cy", "di")}}
    await do(evening, OWNER, "bots")
    people = [viewers[name] for name in ("owner", "di", "cy")]
    viewers |= {"shared": SHARED_SCREEN, "unseated": awake(evening, "eve")}
    viewer, shown = viewers[who], []
    evening.attach(viewer, lambda: shown.append(evening.model(viewer)))
    await do(evening, OWNER, "begin")
    others = [evening.hand(seat) for seat in range(4) if seat != mine]
    for turn, move in enumerate(MOVES):
        if turn % 4 < len(people):
            await do(evening, people[turn % 4], "hint")
        await company.advance(move)
    assert company.moves == list(MOVES)
    return to_json([shown, evening.news(viewer), evening.history(viewer)]), others


@pytest.mark.parametrize("who", ["owner", "cy", "di", "shared", "unseated"])
async def test_nothing_that_a_viewer_is_sent_depends_on_another_hand(world, monkeypatch, who):
    choose = levels.choose

    def as_scripted(view, level, *more):
        hinting = level == "hard"
        return choose(view, level, *more) if hinting else Move.read(MOVES[len(view.discards)])

    async def play(seed):
        # Each has a world of its own, so that keys, addresses and the table's words are the same.
        with World(world.loop, world.folder / str(seed), lag=0).in_place() as twin:
            async with Town(twin) as town:
                return await all_that_is_shown(town, who, seed)

    monkeypatch.setattr(levels, "choose", as_scripted)
    (first, hands), (second, other_hands) = await play(1), await play(2)
    assert all(one != other for one, other in zip(hands, other_hands, strict=True))
    assert first == second
    assert ('"hand":{' in first) == (who not in ("shared", "unseated"))


async def test_at_a_shared_keyboard_a_hand_is_covered_until_its_player_asks(begin):
    evening, _ = await begin("solo", seats=2, reader="pipe")
    for seat, name in ((0, "ada"), (1, "ada 2"), (0, "ada")):
        model = evening.model(OWNER)
        assert (model.me.name, model.status.text) == (name, f"Your turn, {name}.")
        assert (model.hand.covered, model.hand.cards, model.view) == (8, (), None)
        assert not model.board.playable and evening.news(OWNER)[-1].view is None
        assert "Uncover" in str(refusal(evening, OWNER, "move", value="d6"))
        await do(evening, OWNER, "uncover")
        model = evening.model(OWNER)
        assert [held.card for held in model.hand.cards] == evening.hand(seat)
        assert evening.news(OWNER)[-1].view.seat == seat
        await do(evening, OWNER, "move", model.hand.legal[0].move)
    assert not {"dealt", "drew"} & {each.kind for each in evening.news(OWNER)}


async def test_the_last_persons_hand_is_covered_when_the_other_is_left_to_plan(begin):
    evening, company = await begin(players=3, seats=2, reader="pipe")
    for _ in range(2):
        await do(evening, OWNER, "uncover")
        await do(evening, OWNER, "move", evening.model(OWNER).hand.legal[0].move)
    model = evening.model(OWNER)
    assert (model.me.seat, model.me.my_turn, model.hand.covered) == (0, False, 6)
    await do(evening, OWNER, "uncover")
    await company.advance()
    assert "move" in names(evening)
    await do(evening, OWNER, "cover")
    assert evening.model(OWNER).hand.covered


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
async def test_any_actions_by_anyone_are_done_or_refused_and_show_only_ones_own_hand(begin, seed):
    rng = random.Random(seed)
    evening, company = await begin(players=4, guests=["bob"], others_move=True, seed=seed)
    viewers = [OWNER, SHARED_SCREEN, *(awake(evening, name) for name in ("cy", "di", "eve"))]
    stages, done, hands = set(), 0, 0
    for step in range(400):
        viewer = rng.choice(viewers)
        model = evening.model(viewer)
        stages.add(model.stage)
        to_json(model)
        assert names(evening, viewer) <= NAMES
        if model.stage == "game" and model.hand and model.hand.cards:
            seats = [each.seat for each in (evening.model(other).me for other in viewers) if each]
            assert seats.count(model.me.seat) == 1
            kind = model.table.seats[model.me.seat].kind
            assert model.me.bot_plays or (kind == "phone") == (viewer.role == "phone")
            assert [held.card for held in model.hand.cards] == evening.hand(model.me.seat)
            hands += 1
        unlisted = rng.choice(sorted(NAMES - names(evening, viewer)))
        assert refusal(evening, viewer, unlisted, confirmed=True).grounds == "not_now"
        staying = [each for each in model.actions if each.name not in ("leave", "resign", "replay")]
        for action in rng.sample(staying, min(1, len(staying))):
            values = [option.value for option in action.options] or [f"name {step}", "", "\x00"]
            if action.takes == "move":
                values = [legal.move for legal in model.hand.legal]
            try:
                evening.act(viewer, action.name, action.subject, rng.choice(values), confirmed=True)
                done += 1
            except Refused as refused:
                assert str(refused).strip()
        await settle()
        if step % 50 == 49 and model.stage == "game":
            await company.play_out()
        elif step % 50 == 49 and evening.table_stage in ("lobby", "closing"):
            await company.others_ready()
            for name in ("back", "lobby", "bots", "begin"):
                if name in names(evening):
                    await do(evening, OWNER, name)
    assert stages >= {"lobby", "game"} and not evening.task.done()
    assert done > 20 and hands > 0
