"""Which records count in a league, and for whom."""

import pickle
from itertools import permutations
from pathlib import Path

import pytest
from msgspec.structs import replace

from p2p_sequence.errors import Failure
from p2p_sequence.league.entries import Entrant, Entry, check, entry_of
from p2p_sequence.league.files import files_in
from p2p_sequence.league.standings import Cheated, Skipped, Tally
from p2p_sequence.presenter.wording import league
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.rules.settings import Settings
from p2p_sequence.table.log.audit import audit
from scripts.scripted import Scripted, dawdling
from scripts.vectors.cases import extended

ADA, BO = Entrant("ada", b"a"), Entrant("bo", b"b")


@pytest.fixture(scope="module")
def copies():
    """Records that can all be made of one game of two."""
    early = Scripted(Settings.choose(2), "league", holders=(0, 1)).until("commit")
    claimed = early.branch().drop(1)
    fork = [early.entry(1), early.entry(1, b"another")]
    records = {
        "early": early.record,
        "played out": early.branch().until("done").record,
        "claim": claimed.record,
        "other claim": early.branch().drop(0).record,
        "dispute": extended(early, asides=[early.votes((1,))]),
        "cheat": extended(early, evidence=fork),
        "resigned": early.branch().drop(1, resigned=[1]).record,
    }
    return {name: entry_of(audit(record)) for name, record in records.items()}


def count(copies, *names, **more):
    tally = Tally()
    findings = tally.add_game({Path(str(n)): copies[name] for n, name in enumerate(names)}, **more)
    skipped = {names[int(it.path.name)]: it.why.why for it in findings if isinstance(it, Skipped)}
    rows = [(it.played, it.won, it.lost, it.claimed) for it in tally.standings().rows]
    return rows, skipped, [it.cheat for it in findings if isinstance(it, Cheated)]


def game(*results):
    return {Path("game"): Entry(b"", "played out", results, {0: ADA, 1: BO})}


def test_a_game_counts_once(copies):
    assert count(copies, *["played out"] * 3) == ([(1, 1, 0, 0), (1, 0, 1, 0)], {}, [])


@pytest.mark.parametrize("other", ["early", "claim", "other claim", "dispute", "cheat"])
def test_a_game_that_was_played_out_outranks(copies, other):
    why = "early" if other == "early" else "outranked"
    for names in permutations(["played out", other]):
        assert count(copies, *names)[:2] == ([(1, 1, 0, 0), (1, 0, 1, 0)], {other: why})


def test_a_claim_is_neither_a_win_nor_a_loss_and_a_resignation_is_both(copies):
    assert count(copies, "claim", "early")[0] == [(1, 0, 0, 1), (1, 0, 0, 0)]
    assert count(copies, "resigned", "claim")[0] == [(1, 1, 0, 0), (1, 0, 1, 0)]


@pytest.mark.parametrize("other", ["other claim", "dispute", "cheat"])
def test_a_claim_outranks_no_other_ending(copies, other):
    assert count(copies, "claim", other)[:2] == ([], {"claim": "contested", other: "contested"})


@pytest.mark.parametrize(
    ("name", "why"), [("early", "unfinished"), ("dispute", "disputed"), ("cheat", "cheat")]
)
def test_a_game_with_no_result_is_left_out(copies, name, why):
    assert count(copies, name)[:2] == ([], {name: why})


def test_a_cheat_is_named_once_even_by_a_copy_that_does_not_count(copies):
    cheat = copies["cheat"].computers[1]
    assert count(copies, "cheat", "played out", "cheat")[2] == [cheat]


def test_a_loser_who_goes_back_for_a_winning_move_is_named_and_has_still_lost():
    table = Scripted(Settings.choose(2), "league", holders=(0, 1)).after_moves(2)
    table.until("move")
    real, forked = table.branch(), table.branch()
    cheat, forked._taste = table.state.due[0], dawdling
    real, forked = (entry_of(audit(it.after_moves(3).record)) for it in (real, forked))

    def ended(entry, winner):
        results = tuple(
            (it, ["lost", "won"][n == winner]) for n, (it, _) in enumerate(entry.results)
        )
        return replace(entry, ending="played out", results=results)

    tally = Tally()
    copies = {Path("forked"): ended(forked, cheat), Path("real"): ended(real, 1 - cheat)}
    assert tally.add_game(copies)[0] == Cheated(tuple(copies), real.computers[cheat])
    assert [(it.won, it.cheated) for it in tally.standings().rows] == [(1, False), (0, True)]


def test_nobody_answers_for_a_bot_in_a_charter_that_they_never_signed():
    table = Scripted(Settings.choose(2), "league", bots=(1,))
    assert entry_of(audit(extended(table, evidence=[table.entry(1, b"junk")]))).cheats == ()


def test_one_computers_game_counts_only_there(copies):
    alone = {"solo": replace(copies["played out"], computers={0: ADA})}
    assert count(alone, "solo")[:2] == ([], {"solo": "one computer"})
    assert len(count(alone, "solo", own=True)[0]) == 2


def test_at_version_1_a_bot_is_no_second_computer():
    record = Scripted(Settings.choose(2), "league", bots=(1,)).until("commit").record
    entry = entry_of(audit(record))
    assert (len(entry.computers), [it.bot for it, _ in entry.results]) == (1, [False, True])


def test_a_row_is_a_name_at_a_key_until_it_is_merged():
    others = Entrant("ADA", b"c"), Entrant("ada", b"b", bot=True)
    for merged, played in (((), [1, 1, 1, 3]), (["Ada "], [2, 1, 3])):
        tally = Tally(merged)
        for winner in (ADA, *others):
            tally.add_game(game((winner, "won"), (BO, "lost")))
        rows = tally.standings().rows
        assert [row.played for row in rows] == played
        assert ("--merge" in "".join(league.about_names(rows))) == (not merged)
    assert rows[0].keys == (b"a", b"c")
    assert league.columns_of(tally.standings())[2].endswith("ada  (bot)")


def test_the_order_is_wins_draws_and_fewest_lost_or_left():
    outcomes = {"e": ["won", "lost"], "d": ["drawn"], "b": ["lost"], "c": ["lost", "claimed"]}
    outcomes["a"] = ["lost", "left"]
    tally = Tally()
    for name, each in outcomes.items():
        tally.add_game(game(*((Entrant(name, b""), outcome) for outcome in each)))
    assert [row.name for row in tally.standings().rows] == list("edbca")


def test_a_name_is_not_offered_to_a_shell_unless_it_is_harmless():
    tally = Tally()
    tally.add_game(game(*((Entrant('"$(rm x)"', key), "won") for key in (b"a", b"b"))))
    assert "--merge NAME`" in league.about_names(tally.standings().rows)[0]


def test_a_refusal_reads_the_same_from_another_process(copies, tmp_path):
    record = Scripted(Settings.choose(2), "league", holders=(0, 1)).until("commit").record
    for at in range(0, len(record), 13):
        (path := tmp_path / "bad.record").write_bytes(record[:at] + b"\xff\0" + record[at + 2 :])
        assert isinstance(failure := check(path), Failure)
        assert explain(pickle.loads(pickle.dumps(failure))) == explain(failure)


def test_folders_are_searched_once_each_but_for_hidden_names(tmp_path):
    for name in ("a/b/game (1).RECORD", "a/notes.txt", "a/._game.record", ".git/x"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "a/b/loop").symlink_to(tmp_path)
    found = sorted(path.name for path in files_in([tmp_path, tmp_path / "a"]))
    assert found == ["game (1).RECORD", "loop", "notes.txt"]
