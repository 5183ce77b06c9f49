"""Saved games and records, in words."""

import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from p2p_sequence.presenter.wording import phrases
from p2p_sequence.presenter.wording.causes import Explanation
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.presenter.wording.phrases import (
    counted,
    few_names,
    names_of,
    plain_text,
    team_name,
)
from p2p_sequence.presenter.wording.verbatim import Verbatim, command, joined
from p2p_sequence.storage.causes import UnusableJournal
from p2p_sequence.storage.store import SavedGame
from p2p_sequence.table.events import Audit


def describe_audit(audit: Audit) -> list[str]:
    seats = (
        f"  Seat {n + 1}, key {key[:8].hex()}: {phrases.names_of([n], audit.players)}"
        for n, key in enumerate(audit.keys)
    )
    scope = "It proves that these players' keys signed this history, not who owns the keys."
    if not audit.verdict.signatures:
        scope = "Only the cheat signed anything. The other names and keys are its own claim."
    return [
        "The record is valid.",
        f"Table: {' '.join(audit.words)} ({phrases.describe_table(audit.settings)}).",
        *seats,
        phrases.describe_result(audit.verdict, audit.players, audit.settings),
        *phrases.what_was_verified(audit.verdict, audit.players),
        scope,
    ]


def describe_games(
    games: Sequence[SavedGame],
    unopened: Sequence[UnusableJournal] = (),
    data_dir: Path | None = None,
) -> list[str]:
    def run(purpose: str, *words: str) -> str:
        line = command(*words, data_dir=data_dir)
        return Verbatim(f"{purpose}: {line}", line)

    if not (games or unopened):
        return ["There are no saved games yet. Start one with `p2p-sequence solo` or `host`."]
    lines = [f"{game.id}  {describe_saved(game)}" for game in games]
    lines += [joined(f"{why.path.stem} ", *explain(why)) for why in unopened]
    if record := _head_to_head(games):
        lines += ["", "Your record:", *record]
    if games:
        lines.append("")
    if any(game.unfinished for game in games):
        lines.append(run("To return to an unfinished game", "resume", "ID"))
    if any(game.verdict or game.record for game in games):
        lines.append(run("To watch a game again", "replay", "ID"))
    if folders := [game.record.parent for game in games if game.record]:
        lines.append(Verbatim(f"Each game's record is ID.record in {folders[0]}", folders[0]))
    return lines


def left_out(journal: Path) -> str:
    text = f"{journal} is damaged and was left out. Delete it to stop this message."
    return Verbatim(text, journal)


def _head_to_head(games: Sequence[SavedGame]) -> list[str]:
    """People are told apart by key, since anyone can take a name. Bots go by name."""
    names: dict[bytes | str, str] = {}
    tallies: dict[bytes | str, Counter[str]] = {}
    for game in games:
        outcome = outcome_of(game)
        if outcome in ("unfinished", "stopped"):
            continue
        for seat, player in enumerate(game.players):
            if game.settings.team(seat) != game.settings.team(game.seat):
                who = game.keys[seat] if player.runner is None else player.name
                names.setdefault(who, plain_text(player.name))
                tallies.setdefault(who, Counter())[outcome] += 1
    namesakes = Counter(names.values())
    lines = []
    for who, tally in sorted(tallies.items(), key=lambda item: -item[1].total()):
        name = names[who]
        if namesakes[name] > 1 and isinstance(who, bytes):
            name += f" (key {who[:4].hex()})"
        shown = ["won", "lost", *(rare for rare in ("drawn", "left") if tally[rare])]
        lines.append(f"  against {name}: {', '.join(f'{kind} {tally[kind]}' for kind in shown)}")
    return lines


def outcome_of(game: SavedGame) -> str:
    """How a saved game went for me: won, lost, drawn, left, stopped or unfinished."""
    result = game.verdict.result if game.verdict else None
    if game.left:
        return "left"
    if result is None:
        return "unfinished"
    if result.reason == "cheat":
        return "stopped"
    if result.winner is None:
        return "drawn"
    return "won" if result.winner == game.settings.team(game.seat) else "lost"


def describe_saved(game: SavedGame) -> str:
    """One line for a list, without the game's id."""
    outcome = outcome_of(game)
    if outcome == "stopped":
        outcome = "stopped by a cheat"
    elif game.verdict and game.verdict.result and game.verdict.result.reason == "forfeit":
        outcome += " by forfeit" * (not game.left)
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(game.started))
    others = [seat for seat in range(len(game.players)) if seat != game.seat]
    # One data folder may hold two seats of a game, and opening the wrong one shows its hand.
    who = f"as {names_of([game.seat], game.players)}, with {few_names(others, game.players)}"
    return f"{when}  {who}: {outcome}, {counted(game.moves, 'move')}"


def describe_own_seat(game: SavedGame) -> str:
    team, how = team_name(game.settings.team(game.seat)), "joined" if game.seat else "hosted"
    return f"{names_of([game.seat], game.players)} ({team}), who {how}"


def how_to_resume(game_id: str, data_dir: Path | None = None) -> str:
    line = command("resume", game_id, data_dir=data_dir)
    return Verbatim(f"The game is saved. To return to it, run: {line}", line)


def where_the_record_is(record: Path) -> str:
    return Verbatim(f"The record is in {record}", record)


def how_to_check(record: Path) -> Explanation:
    line = command("verify", record)
    return Explanation(
        "The game was stopped because a player cheated.",
        Verbatim(f"Anyone can check the proof with: {line}", line),
    )
