"""How `games` and `verify` word claims, disputes and shared computers."""

import pytest
from msgspec.structs import replace

from p2p_sequence.presenter.wording.reports import (
    describe_audit,
    describe_games,
    describe_saved,
)
from p2p_sequence.rules.settings import Settings
from p2p_sequence.storage.notes import Notes
from p2p_sequence.storage.resolver import open_record
from p2p_sequence.storage.store import SavedGame
from p2p_sequence.table.events import Departure, Player
from tests.storage.saving import FINISHED, released, verdict

ADA, BOB = Player("ada"), Player("bob", computer=1)
MY_CLAIM = verdict(0, "forfeit", claimed_by=(0,))
DISPUTED = replace(verdict(None, "disputed"), disputed_by=(1,))
OUSTED = replace(verdict(None), result=None, ousted_by=(1,))


def saved(outcome, players=(ADA, BOB), **notes):
    notes = Notes(1e9, moves=30, verdict=outcome, **notes)
    return SavedGame("id", b"t", 0, players, (b"a", b"b"), Settings.choose(), notes, None)


@pytest.mark.parametrize(
    ("game", "outcome", "told"),
    [
        (saved(verdict(0)), "won", "as ada (Blue), against bob (Green): won, 30 moves"),
        (saved(verdict(0), undone=True), "won", ": won, 30 moves, undo used"),
        (saved(verdict(0, "forfeit")), "won", ": won by forfeit,"),
        (saved(MY_CLAIM), "claimed", ": claimed by forfeit,"),
        (saved(verdict(0, claimed_by=(0,))), "claimed", ": claimed by Blue, among those who"),
        (saved(verdict(1, claimed_by=(0,))), "lost", ": claimed by Green, among those who"),
        (saved(DISPUTED), "disputed", ": disputed, after a vote by bob,"),
        (saved(OUSTED, left=True), "left", ": left, voted out by bob,"),
        (saved(verdict(1), (ADA, Player("bob"))), "lost", "against bob (Green): won by Green,"),
    ],
)
def test_a_line_says_how_the_game_went(game, outcome, told):
    assert game.outcome(game.seat) == outcome
    assert told in describe_saved(game)


def test_claims_and_disputes_are_counted_apart_from_wins_and_losses():
    endings = (verdict(0), MY_CLAIM, MY_CLAIM, verdict(1, claimed_by=(0,)), DISPUTED)
    lines = describe_games([replace(saved(it), table=bytes([n])) for n, it in enumerate(endings)])
    assert "  against bob: won 1, lost 0, claimed 2, claimed by others 1, disputed 1" in lines


def test_two_at_one_keyboard_each_have_a_record():
    lines = describe_games([saved(verdict(0), (ADA, Player("bob")))])
    assert {"Record of ada: won 1, lost 0", "Record of bob: won 0, lost 1"} <= set(lines)


@pytest.mark.parametrize(("majority", "told"), [(True, "the vote stands"), (False, "nobody out")])
def test_verify_names_those_who_signed_the_vote_against_me(tmp_path, majority, told):
    vote = Departure((0,), (1, 2), 12, resigned=False, majority=majority, followed=False)
    audit = replace(open_record(released(tmp_path), FINISHED), departures=(vote,))
    text = " ".join(describe_audit(audit))
    assert "After move 12, bob and cy signed a vote to go on without ada." in text
    assert told in text
