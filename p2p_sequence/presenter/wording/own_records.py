"""How each person who has played at this computer has fared, in all and against each opponent."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from p2p_sequence.language import phrase_as, tr
from p2p_sequence.storage.store import SavedGame
from p2p_sequence.wire.text import name_key

_TALLIED = {
    "won": phrase_as("games", "won {games}"),
    "lost": phrase_as("games", "lost {games}"),
    "drawn": phrase_as("games", "drawn {games}"),
    "left": phrase_as("games", "left {games}"),
    "claimed": phrase_as("games", "claimed {games}"),
    "claimed by others": phrase_as("games", "claimed by others {games}"),
    "disputed": phrase_as("games", "disputed {games}"),
}
_ALWAYS_TALLIED = ("won", "lost")


def describe_records(games: Sequence[SavedGame]) -> list[str]:
    """People here go by name. Opponents go by key too, since anyone can take a name."""
    played: dict[str, dict[bytes, tuple[SavedGame, int]]] = defaultdict(dict)
    for game in games:
        for seat in game.local_seats:
            if game.outcome(seat) in _TALLIED and not game.called_off:
                played[name_key(game.people[seat].name)].setdefault(game.table, (game, seat))
    lines = []
    for seats in sorted((list(it.values()) for it in played.values()), key=len, reverse=True):
        game, seat = seats[0]
        total = Counter(_overall(game, seat) for game, seat in seats)
        lines += [
            "",
            tr("Record of {name}: {tally}", name=game.people[seat].name, tally=_tallied(total)),
        ]
        lines += _head_to_head(seats)
    return lines


def _head_to_head(seats: Iterable[tuple[SavedGame, int]]) -> list[str]:
    tallies: dict[tuple[str, bytes], Counter[str]] = defaultdict(Counter)
    for game, mine in seats:
        here = game.local_seats
        for seat, player in enumerate(game.people):
            if game.settings.team(seat) != game.settings.team(mine):
                key = b"" if player.kind == "bot" or seat in here else game.keys[seat]
                tallies[player.name, key][_against(game, mine, seat)] += 1
    namesakes = Counter(name for name, _ in tallies)
    lines = []
    for (name, key), tally in sorted(tallies.items(), key=lambda item: -item[1].total()):
        who = (
            tr("{name} (key {key})", name=name, key=key[:4].hex())
            if key and namesakes[name] > 1
            else name
        )
        lines.append("  " + tr("against {name}: {tally}", name=who, tally=_tallied(tally)))
    return lines


def _overall(game: SavedGame, mine: int) -> str:
    outcome = game.outcome(mine)
    on_their_word = outcome == "lost" and game.only_claimed and not game.left
    return "claimed by others" if on_their_word else outcome


def _against(game: SavedGame, mine: int, seat: int) -> str:
    """How it went against this seat. Against one who was put out, it is a claim."""
    outcome, verdict = game.outcome(mine), game.verdict
    if verdict is None or game.left:
        return outcome
    # One who resigns has lost to me, even if their team goes on to win.
    if seat in verdict.resigned:
        return "won"
    if game.claimed and (game.only_claimed or seat in verdict.put_out):
        return {"won": "claimed", "lost": "claimed by others"}.get(outcome, outcome)
    return outcome


def _tallied(tally: Counter[str]) -> str:
    shown = (it for it in _TALLIED if tally[it] or it in _ALWAYS_TALLIED)
    return ", ".join(_TALLIED[it](games=tally[it]) for it in shown)
