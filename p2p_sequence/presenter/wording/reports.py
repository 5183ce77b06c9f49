"""Saved games and records, in words."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from p2p_sequence.presenter.wording import phrases
from p2p_sequence.presenter.wording.causes import Explanation
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.presenter.wording.own_records import describe_records
from p2p_sequence.presenter.wording.phrases import (
    counted,
    few,
    few_names,
    listed,
    names_of,
    plain_text,
    team_name,
)
from p2p_sequence.presenter.wording.verbatim import Verbatim, command, joined
from p2p_sequence.session.saved import SavedEvening
from p2p_sequence.session.state import InAudience, InLobby
from p2p_sequence.storage.causes import UnusableJournal
from p2p_sequence.storage.store import SavedGame
from p2p_sequence.table.events import Audit, Departure


def describe_audit(audit: Audit) -> list[str]:
    table = phrases.describe_table(audit.settings)
    scope = "It proves that these players' keys signed this history, not who owns the keys."
    if not audit.verdict.signatures:
        scope = "Only the cheat signed anything. The other names and keys are its own claim."
    cheater = audit.verdict.cheater
    named = None if cheater is None else audit.players[cheater].computer
    others_caught = [audit.computers[it] for it in audit.cheating_computers if it != named]
    return [
        "The record is valid.",
        f"Table: {' '.join(audit.words)} ({table})." if audit.words else f"Table: {table}.",
        *(_describe_seat(audit, seat) for seat in range(len(audit.players))),
        *(line for departure in audit.departures for line in _describe_vote(audit, departure)),
        phrases.describe_result(audit.verdict, audit.players, audit.settings),
        *phrases.what_was_verified(audit.verdict, audit.players),
        *(f"The record also proves that {name}'s computer cheated." for name in others_caught),
        "A record names those who began the game, whoever played their seats later.",
        scope,
    ]


def all_verified(files: int, failed: int) -> str:
    return f"Checked {files} files, and {failed or 'none'} failed."


def _describe_seat(audit: Audit, seat: int) -> str:
    player = audit.players[seat]
    line = f"  Seat {seat + 1}, key {audit.keys[seat][:8].hex()}: {player.name}"
    holder = audit.computers.get(player.computer, player.name)
    return line if holder == player.name else f"{line}, on {holder}'s computer"


def _describe_vote(audit: Audit, vote: Departure) -> list[str]:
    when = counted(vote.moves, "move")
    leavers, signers = names_of(vote.leavers, audit.players), names_of(vote.signers, audit.players)
    if vote.resigned:
        return [f"After {when}, {leavers} resigned."]
    signed = f"After {when}, {signers} signed a vote to go on without {leavers}."
    if vote.followed:
        return [signed]
    if vote.majority:
        return [signed, "That was more than half of the computers, so the vote stands."]
    return [signed, "That was no more than half of the computers, so it put nobody out."]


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
    lines += describe_records(games)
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


def describe_saved(game: SavedGame, *, brief: bool = False) -> str:
    """One line for a list, without the game's id. If `brief`, it cuts a large team short."""
    when, who = _when(game.started), _teams(game, few if brief else listed)
    facts = [_how_it_went(game), counted(game.moves, "move")]
    if game.claimed and game.verdict and not (game.only_claimed or game.left):
        facts.append(f"{few_names(game.verdict.put_out, game.players)} voted out")
    if game.notes.assisted:
        facts.append(f"a bot moved for {few_names(game.notes.assisted, game.people)}")
    if game.notes.undone:
        facts.append("undo used")
    return f"{when}  {who}: {', '.join(facts)}"


def _teams(game: SavedGame, join: Callable[[Sequence[str]], str]) -> str:
    """One data folder may hold two seats of a game, and opening the wrong one shows its hand."""
    settings, mine = game.settings, game.settings.team(game.seat)

    def names(team: int, but: int | None = None) -> str:
        seats = range(team, settings.players, settings.teams)
        return join([plain_text(game.people[seat].name) for seat in seats if seat != but])

    me, partners = plain_text(game.people[game.seat].name), names(mine, but=game.seat)
    others = [f"{names(it)} ({team_name(it)})" for it in range(settings.teams) if it != mine]
    ours = f"as {me}, with {partners}" if partners else f"as {me}"
    return f"{ours} ({team_name(mine)}), against {listed(others)}"


def _how_it_went(game: SavedGame) -> str:
    outcome, verdict = game.outcome(game.seat), game.verdict
    if game.resigned:
        return "ended early" if game.called_off else "lost by resigning"
    if verdict is None:
        return outcome
    if outcome == "disputed":
        return f"disputed, after a vote by {few_names(verdict.disputed_by, game.players)}"
    if verdict.ousted_by:
        return f"left, voted out by {few_names(verdict.ousted_by, game.players)}"
    if outcome == "stopped":
        return "stopped by a cheat"
    if outcome in ("left", "unfinished", "drawn") or verdict.result is None:
        return outcome
    forfeit = verdict.result.reason == "forfeit"
    if outcome == "claimed" and forfeit:
        return "claimed by forfeit"
    if game.only_claimed and verdict.result.winner is not None:
        return f"claimed by {team_name(verdict.result.winner)}, among those who stayed"
    if len({game.settings.team(seat) for seat in game.local_seats}) != 1:
        return f"won by {team_name(verdict.result.winner or 0)}"
    return f"{outcome} by forfeit" if forfeit else outcome


def describe_evening(saved: SavedEvening) -> str:
    """One line for a list, as for a saved game."""
    state = saved.state
    if saved.game and saved.in_a_game:
        return describe_saved(saved.game, brief=True)
    when = _when(saved.saved_at)
    if isinstance(state.stage, InAudience):
        return f"{when}  watching {few([seat.name for seat in state.stage.charter.seats])}"
    if not (isinstance(state.stage, InLobby) and state.stage.plan):
        return describe_saved(saved.game, brief=True) if saved.game else f"{when}  as {state.name}"
    people = [seat.name for seat in state.stage.plan.seats if seat and seat.kind != "bot"]
    others = [name for name in people if name != state.name]
    who = f"as {state.name}, with {few(others)}" if others else f"as {state.name}"
    if played := len(state.score.games):
        return f"{when}  {who}: in the lobby, after {counted(played, 'game')}"
    return f"{when}  {who}: in the lobby"


def _when(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def describe_own_seat(saved: SavedEvening) -> str:
    if (game := saved.game) is None:
        return saved.state.name
    player, team = game.players[game.seat], team_name(game.settings.team(game.seat))
    if player.computer:
        return f"{player.name} ({team}), who joined"
    return f"{player.name} ({team}), who hosted"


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
