"""Saved games and records, in words."""

from collections.abc import Callable, Sequence
from pathlib import Path

from p2p_sequence.language import phrase_as, tr, tr_n
from p2p_sequence.language.formats import date_and_time, listed
from p2p_sequence.presenter.wording import phrases
from p2p_sequence.presenter.wording.causes import Explanation
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.presenter.wording.own_records import describe_records
from p2p_sequence.presenter.wording.phrases import few, few_names, names_of, plain_text, team_name
from p2p_sequence.presenter.wording.verbatim import Verbatim, command, joined
from p2p_sequence.session.saved import SavedEvening
from p2p_sequence.session.state import InAudience, InLobby
from p2p_sequence.storage.causes import UnusableJournal
from p2p_sequence.storage.store import SavedGame
from p2p_sequence.table.events import Audit, Departure

OUTCOMES = {
    "won": phrase_as("a game's outcome", "won"),
    "lost": phrase_as("a game's outcome", "lost"),
    "drawn": phrase_as("a game's outcome", "drawn"),
    "left": phrase_as("a game's outcome", "left"),
    "claimed": phrase_as("a game's outcome", "claimed"),
    "disputed": phrase_as("a game's outcome", "disputed"),
    "stopped": phrase_as("a game's outcome", "stopped"),
    "unfinished": phrase_as("a game's outcome", "unfinished"),
}


def describe_audit(audit: Audit) -> list[str]:
    table = phrases.describe_table(audit.settings)
    scope = tr("It proves that these players' keys signed this history, not who owns the keys.")
    if not audit.verdict.signatures:
        scope = tr("Only the cheat signed anything. The other names and keys are its own claim.")
    cheater = audit.verdict.cheater
    named = None if cheater is None else audit.players[cheater].computer
    others_caught = [audit.computers[it] for it in audit.cheating_computers if it != named]
    return [
        tr("The record is valid."),
        tr("Table: {words} ({table}).", words=" ".join(audit.words), table=table)
        if audit.words
        else tr("Table: {table}.", table=table),
        *(_describe_seat(audit, seat) for seat in range(len(audit.players))),
        *(line for departure in audit.departures for line in _describe_vote(audit, departure)),
        phrases.describe_result(audit.verdict, audit.players, audit.settings),
        *phrases.what_was_verified(audit.verdict, audit.players),
        *(
            tr("The record also proves that {name}'s computer cheated.", name=name)
            for name in others_caught
        ),
        tr("A record names those who began the game, whoever played their seats later."),
        scope,
    ]


def all_verified(files: int, failed: int) -> str:
    if not failed:
        return tr("Checked {files} files, and none failed.", files=files)
    return tr_n(
        "Checked {files} files, and {count} failed.",
        "Checked {files} files, and {count} failed.",
        failed,
        files=files,
    )


def _describe_seat(audit: Audit, seat: int) -> str:
    player = audit.players[seat]
    name, key, number = player.name, audit.keys[seat][:8].hex(), seat + 1
    computer = audit.computers.get(player.computer, name)
    who = (
        name
        if computer == name
        else tr("{name}, on {computer}'s computer", name=name, computer=computer)
    )
    return "  " + tr("Seat {number}, key {key}: {who}", number=number, key=key, who=who)


def _describe_vote(audit: Audit, vote: Departure) -> list[str]:
    leavers, signers = names_of(vote.leavers, audit.players), names_of(vote.signers, audit.players)
    if vote.resigned:
        return [
            tr_n(
                "After move {move}, {names} resigned.",
                "After move {move}, {names} resigned.",
                len(vote.leavers),
                move=vote.moves,
                names=leavers,
            )
        ]
    signed = tr_n(
        "After move {move}, {names} signed a vote to go on without {missing}.",
        "After move {move}, {names} signed a vote to go on without {missing}.",
        len(vote.signers),
        move=vote.moves,
        names=signers,
        missing=leavers,
    )
    if vote.followed:
        return [signed]
    if vote.majority:
        return [signed, tr("That was more than half of the computers, so the vote stands.")]
    return [signed, tr("That was no more than half of the computers, so it put nobody out.")]


def describe_games(
    games: Sequence[SavedGame],
    unopened: Sequence[UnusableJournal] = (),
    data_dir: Path | None = None,
) -> list[str]:
    def run(purpose: str, *words: str) -> str:
        line = command(*words, data_dir=data_dir)
        return Verbatim(f"{purpose}: {line}", line)

    if not (games or unopened):
        return [tr("There are no saved games yet. Start one with `p2p-sequence solo` or `host`.")]
    lines = [f"{game.id}  {describe_saved(game)}" for game in games]
    lines += [joined(f"{why.path.stem} ", *explain(why)) for why in unopened]
    lines += describe_records(games)
    if games:
        lines.append("")
    if any(game.unfinished for game in games):
        lines.append(run(tr("To return to an unfinished game"), "resume", "ID"))
    if any(game.verdict or game.record for game in games):
        lines.append(run(tr("To watch a game again"), "replay", "ID"))
    if folders := [game.record.parent for game in games if game.record]:
        lines.append(
            Verbatim(
                tr("Each game's record is ID.record in {folder}", folder=folders[0]), folders[0]
            )
        )
    return lines


def left_out(journal: Path) -> str:
    text = tr(
        "{journal} is damaged and was left out. Delete it to stop this message.", journal=journal
    )
    return Verbatim(text, journal)


def describe_saved(game: SavedGame, *, brief: bool = False) -> str:
    """One line for a list, without the game's id. If `brief`, it cuts a large team short."""
    when, who = date_and_time(game.started), _teams(game, few if brief else listed)
    facts = [_how_it_went(game), phrases.moves_made(game.moves)]
    if game.claimed and game.verdict and not (game.only_claimed or game.left):
        facts.append(tr("voted out: {names}", names=few_names(game.verdict.put_out, game.players)))
    if game.notes.assisted:
        facts.append(
            tr("a bot moved for {names}", names=few_names(game.notes.assisted, game.people))
        )
    if game.notes.undone:
        facts.append(tr("undo used"))
    return f"{when}  {who}: {', '.join(facts)}"


def _teams(game: SavedGame, join: Callable[[Sequence[str]], str]) -> str:
    """One data folder may hold two seats of a game, and opening the wrong one shows its hand."""
    settings, mine = game.settings, game.settings.team(game.seat)

    def names(team: int, but: int | None = None) -> str:
        seats = range(team, settings.players, settings.teams)
        return join([plain_text(game.people[seat].name) for seat in seats if seat != but])

    me, partners = plain_text(game.people[game.seat].name), names(mine, but=game.seat)
    others = [f"{names(it)} ({team_name(it)})" for it in range(settings.teams) if it != mine]
    return ", ".join(
        (f"{_as(me, partners)} ({team_name(mine)})", tr("against {names}", names=listed(others)))
    )


def _as(name: str, names: str) -> str:
    return (
        tr("as {name}, with {names}", name=name, names=names)
        if names
        else tr("as {name}", name=name)
    )


def _how_it_went(game: SavedGame) -> str:
    outcome, verdict = game.outcome(game.seat), game.verdict
    if game.resigned:
        return tr("ended early") if game.called_off else tr("lost by resigning")
    if verdict is None:
        return OUTCOMES[outcome]()
    if outcome == "disputed":
        return tr(
            "disputed, after a vote by {names}", names=few_names(verdict.disputed_by, game.players)
        )
    if verdict.ousted_by:
        return tr("left, voted out by {names}", names=few_names(verdict.ousted_by, game.players))
    if outcome == "stopped":
        return tr("stopped by a cheat")
    if outcome in ("left", "unfinished", "drawn") or verdict.result is None:
        return OUTCOMES[outcome]()
    forfeit = verdict.result.reason == "forfeit"
    if outcome == "claimed" and forfeit:
        return tr("claimed by forfeit")
    if game.only_claimed and verdict.result.winner is not None:
        return tr(
            "claimed by {team}, among those who stayed", team=team_name(verdict.result.winner)
        )
    if len({game.settings.team(seat) for seat in game.local_seats}) != 1:
        return tr("won by {team}", team=team_name(verdict.result.winner or 0))
    if forfeit:
        return tr("won by forfeit") if outcome == "won" else tr("lost by forfeit")
    return OUTCOMES[outcome]()


def describe_evening(saved: SavedEvening) -> str:
    """One line for a list, as for a saved game."""
    state = saved.state
    if saved.game and saved.in_a_game:
        return describe_saved(saved.game, brief=True)
    when = date_and_time(saved.saved_at)
    if isinstance(state.stage, InAudience):
        return "  ".join(
            (
                when,
                tr(
                    "watching {names}", names=few([seat.name for seat in state.stage.charter.seats])
                ),
            )
        )
    if not (isinstance(state.stage, InLobby) and state.stage.plan):
        return (
            describe_saved(saved.game, brief=True)
            if saved.game
            else f"{when}  {_as(state.name, '')}"
        )
    people = [seat.name for seat in state.stage.plan.seats if seat and seat.kind != "bot"]
    others = [name for name in people if name != state.name]
    where = tr("in the lobby")
    if played := len(state.score.games):
        where = tr_n(
            "in the lobby, after {count} game", "in the lobby, after {count} games", played
        )
    return f"{when}  {_as(state.name, few(others))}: {where}"


def describe_own_seat(saved: SavedEvening) -> str:
    if (game := saved.game) is None:
        return saved.state.name
    player, team = game.players[game.seat], team_name(game.settings.team(game.seat))
    if player.computer:
        return tr("{name} ({team}), who joined", name=player.name, team=team)
    return tr("{name} ({team}), who hosted", name=player.name, team=team)


def how_to_resume(game_id: str, data_dir: Path | None = None) -> str:
    line = command("resume", game_id, data_dir=data_dir)
    return Verbatim(tr("The game is saved. To return to it, run: {command}", command=line), line)


def where_the_record_is(record: Path) -> str:
    return Verbatim(tr("The record is in {record}", record=record), record)


def how_to_check(record: Path) -> Explanation:
    line = command("verify", record)
    return Explanation(
        tr("The game was stopped because a player cheated."),
        Verbatim(tr("Anyone can check the proof with: {command}", command=line), line),
    )
