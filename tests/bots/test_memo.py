from p2p_sequence.bots import model
from p2p_sequence.bots.levels import choose
from p2p_sequence.bots.lines import WINDOW
from p2p_sequence.bots.memo import forget_all
from tests.bots.positions import DUEL, played, ticks


def test_what_is_remembered_does_not_grow_from_game_to_game(monkeypatch):
    monkeypatch.setattr(model, "_POSITIONS_KEPT", 20)
    forget_all()
    tuned = model.model_for(DUEL)

    def most_remembered(*seeds):
        positions = (table for seed in seeds for table in played(DUEL, seed))
        return max(len(WINDOW) + sum(map(len, tuned._lines.values())) for _ in positions)

    at_first = most_remembered(1)
    assert most_remembered(*range(2, 9)) < 2 * at_first


def test_forgetting_in_the_middle_of_a_search_changes_no_move():
    view = next(table for table in played(DUEL, 1) if table.game.turns == 20).view
    out_of_time = ticks(20)

    def forgetful_clock():
        forget_all()
        return out_of_time()

    assert choose(view, "hard", 1, forgetful_clock) == choose(view, "hard", 1, ticks(20))
