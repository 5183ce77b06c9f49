"""Names, lists, results and the rules: the words that the other modules here build on."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from p2p_sequence.presenter.wording.offences import describe_offence
from p2p_sequence.rules.game import TURN_LIMIT
from p2p_sequence.rules.settings import Settings
from p2p_sequence.table.events import Credits, Player, Verdict

SUIT_GLYPHS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}

_TEAM_NAMES = ("Blue", "Green", "Red")
_SUIT_LETTERS = str.maketrans({glyph: letter for letter, glyph in SUIT_GLYPHS.items()})
_WRITTEN_CARD = re.compile(r"\b(10|[2-9JQKA])([SHDC])\b")
_UNSAFE_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})
_JOINERS = "\u200c\u200d"
"""Format characters that Persian, Indic scripts and emoji need, and that reorder nothing."""


def plain_text(text: str) -> str:
    """One line that cannot move the cursor, restyle the terminal or reorder what follows it."""
    return "".join(map(_harmless, text))


def _harmless(character: str) -> str:
    if character in _JOINERS or unicodedata.category(character) not in _UNSAFE_CATEGORIES:
        return character
    return " " if character.isspace() else "?"


def with_glyphs(text: str) -> str:
    """`7H` becomes `7♥`. Not for text with names in it: somebody may be called KC."""
    return _WRITTEN_CARD.sub(lambda card: card[1] + SUIT_GLYPHS[card[2]], text)


def without_glyphs(text: str) -> str:
    return text.translate(_SUIT_LETTERS)


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def sentence(reason: str) -> str:
    """A refusal, closed with a full stop. Its first word keeps its case if it is a space."""
    if not re.match(r"[a-j][0-9]", reason):
        reason = reason[:1].upper() + reason[1:]
    return reason if reason.endswith((".", "?", "!")) else f"{reason}."


def team_name(team: int) -> str:
    return _TEAM_NAMES[team]


def names_of(seats: Iterable[int], players: Sequence[Player]) -> str:
    return listed([plain_text(players[seat].name) for seat in seats])


def describe_table(settings: Settings) -> str:
    players, teams, rules = settings.players, settings.teams, settings.rules
    target = counted(settings.target, "sequence")
    if players > teams:
        return f"{players} players in {teams} teams, {rules} rules, {target} to win"
    return f"{players} players, {rules} rules, {target} to win"


def describe_scores(scores: Sequence[int]) -> str:
    return ", ".join(f"{team_name(team)} {score}" for team, score in enumerate(scores))


def words_to_compare(words: Sequence[str]) -> str:
    """With commas, so that they are not taken for a table's code."""
    return f"Words to compare aloud: {', '.join(words)}"


_WINS = {
    "sequences": "{winner} wins with {score}.",
    "forfeit": "{winner} wins by forfeit.",
    "most": "{ending}: {winner} wins with {score}.",
    "first": "{ending}: {winner} wins as the first to reach {score}.",
}
# Losers can drop the winner afterwards, at any step, and play on by themselves.
_CLAIMS = {
    "sequences": "{winner} claims the win with {score}, among those who stayed.",
    "forfeit": "{winner} claims the win by forfeit.",
    "most": "{ending}: {winner} claims the win with {score}, among those who stayed.",
    "first": "{ending}: {winner} claims the win as the first to reach {score}, "
    "among those who stayed.",
}


def describe_result(
    verdict: Verdict, players: Sequence[Player], settings: Settings, brief: bool = False
) -> str:
    result = verdict.result
    if result is None and verdict.ousted_by:
        voters, moves = few_names(verdict.ousted_by, players), counted(verdict.moves, "move")
        return f"After {moves}, {voters} voted to go on without the keeper of this record."
    if result is None:
        return f"The game is unfinished after {counted(verdict.moves, 'move')}."
    if result.reason == "cheat":
        return f"The game was stopped by a cheat: {_accusation(verdict, players)}."
    if result.reason == "disputed":
        voters = few_names(verdict.disputed_by, players)
        return f"The game is disputed: {voters} voted the rest out with no majority. Nobody wins."
    ending = "The board is full" if result.reason == "full board" else f"{TURN_LIMIT} turns are up"
    if result.winner is None:
        return f"{ending} and nobody has a sequence: a draw."
    seats = range(result.winner, settings.players, settings.teams)
    winner = team_name(result.winner)
    winner = winner if brief and len(seats) > 2 else f"{winner} ({names_of(seats, players)})"
    score = verdict.scores[result.winner]
    how: str = result.reason
    if how not in _WINS:
        how = "first" if verdict.scores.count(score) > 1 else "most"
    text = (_CLAIMS if verdict.is_claim else _WINS)[how]
    return text.format(ending=ending, winner=winner, score=counted(score, "sequence"))


def describe_ending(
    verdict: Verdict, credits_: Credits, settings: Settings, brief: bool = False
) -> str:
    """A win goes to those who play the seats, and blame to those whom the charter names."""
    won = verdict.result is not None and verdict.result.winner is not None
    players = credits_.last if won else credits_.first
    if not verdict.is_claim or verdict.is_only_claimed(credits_.first, settings):
        return describe_result(verdict, players, settings, brief)
    result = describe_result(replace(verdict, claimed_by=()), players, settings, brief)
    absent = few_names(verdict.put_out, credits_.first)
    return f"{result} Against {absent}, voted out, that is only a claim."


def _accusation(verdict: Verdict, players: Sequence[Player]) -> str:
    # With the seat, since a cheat may have chosen a name that looks like someone else's.
    seat = verdict.cheater
    name = "a player" if seat is None else f"{names_of([seat], players)} (seat {seat + 1})"
    return f"{name} {plain_text(describe_offence(verdict.offence))}"


def what_was_verified(verdict: Verdict, players: Sequence[Player]) -> list[str]:
    lines = []
    shuffles = counted(verdict.shuffles, "shuffle")
    if verdict.shuffles and len({player.computer for player in players}) == 1:
        lines.append(f"{shuffles} proved: the deck was whole. One computer alone chose its order.")
    elif verdict.shuffles and verdict.claimed_by:
        lines.append(
            f"{shuffles} proved: nobody stacked the deck, unless all who stayed joined in."
        )
    elif verdict.shuffles:
        lines.append(f"{shuffles} proved: nobody stacked the deck.")
    if verdict.moves:
        moves = counted(verdict.moves, "move")
        lines.append(f"{moves} checked: each legal, with a card dealt to its player.")
    if verdict.signatures:
        lines.append(f"{counted(verdict.signatures, 'signature')} checked: nothing was altered.")
    if verdict.cheater is not None:
        lines.append(f"The record proves that {_accusation(verdict, players)}.")
    if verdict.claimed_by:
        claimants = names_of(verdict.claimed_by, players)
        lines.append(f"Not proved: that a player left is a claim by {claimants}.")
    return lines


def rules_in_force(settings: Settings) -> list[str]:
    """Each line fits in 76 columns."""
    if settings.draws_first:
        turn = "On your turn you get a card, then play one. Play passes counter-clockwise."
    else:
        turn = "On your turn you play a card, then get one. Play passes clockwise."
    return [
        f"{settings.rules.capitalize()} rules: "
        f"the first team to make {counted(settings.target, 'sequence')} wins.",
        "A sequence is five of your chips in a line: across, down or diagonal.",
        turn,
        "A card puts a chip on a free space that shows it. Corners count for all.",
        "Two-eyed jacks (JD, JC) are wild: they put a chip on any free space.",
        "One-eyed jacks (JS, JH) remove another team's chip, unless it is locked.",
        "Sequences may cross. Six to eight in a line count as one, and nine as two.",
        "A line locks its first five chips, from its top or left end; at nine, all.",
        "A card with both spaces taken is dead. You may swap one each turn.",
        "If the board fills, most sequences wins; in a tie, whoever had them first.",
    ]


def few(names: Sequence[str]) -> str:
    """Eleven names would not fit on a status line."""
    return listed(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} others"


def few_names(seats: Sequence[int], players: Sequence[Player]) -> str:
    return few([plain_text(players[seat].name) for seat in seats])
