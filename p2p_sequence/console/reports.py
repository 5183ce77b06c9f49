"""What `verify` and `games` print for people."""

from collections import Counter
from collections.abc import Sequence

from p2p_sequence.console import phrases
from p2p_sequence.console.phrases import plain_text
from p2p_sequence.runtime.events import SavedGame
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


def describe_games(games: Sequence[SavedGame]) -> list[str]:
    if not games:
        return ["There are no saved games yet. Start one with `p2p-sequence solo` or `host`."]
    lines = [f"{game.id}  {phrases.describe_saved(game)}" for game in games]
    if record := _head_to_head(games):
        lines += ["", "Your record:", *record]
    lines.append("")
    if any(game.unfinished for game in games):
        lines.append("To return to an unfinished game: p2p-sequence resume ID")
    if records := [game.record for game in games if game.record]:
        lines.append("To watch a game again: p2p-sequence replay ID")
        lines.append(f"Each game's record is ID.record in {plain_text(str(records[0].parent))}")
    return lines


def _head_to_head(games: Sequence[SavedGame]) -> list[str]:
    """People are told apart by key, since anyone can take a name. Bots go by name."""
    names: dict[bytes | str, str] = {}
    tallies: dict[bytes | str, Counter[str]] = {}
    for game in games:
        outcome = phrases.outcome_of(game)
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
