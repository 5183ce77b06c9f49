"""Names, lists, results and the rules: the words that the other modules here build on."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from p2p_sequence.language import phrase_as, tr, tr_n
from p2p_sequence.language.formats import listed
from p2p_sequence.presenter.wording.offences import describe_offence
from p2p_sequence.rules.game import TURN_LIMIT
from p2p_sequence.rules.settings import Settings
from p2p_sequence.table.events import Credits, Player, Verdict

SUIT_GLYPHS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}

_TEAM_NAMES = (phrase_as("team", "Blue"), phrase_as("team", "Green"), phrase_as("team", "Red"))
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


def sentence(words: str) -> str:
    """What is said beside a label, made to stand by itself."""
    words = words[:1].upper() + words[1:]
    return words if words.endswith((".", "?", "!")) else f"{words}."


def team_name(team: int) -> str:
    return _TEAM_NAMES[team]()


def rules_name(rules: str) -> str:
    return tr("official rules") if rules == "official" else tr("house rules")


def moves_made(moves: int) -> str:
    """For a list of facts."""
    return tr_n("{count} move", "{count} moves", moves)


def names_of(seats: Iterable[int], players: Sequence[Player]) -> str:
    return listed([plain_text(players[seat].name) for seat in seats])


def describe_table(settings: Settings) -> str:
    players, teams = settings.players, settings.teams
    size = (
        tr("{players} players in {teams} teams", players=players, teams=teams)
        if players > teams
        else tr("{players} players", players=players)
    )
    target = tr_n("{count} sequence to win", "{count} sequences to win", settings.target)
    return ", ".join((size, rules_name(settings.rules), target))


def describe_scores(scores: Sequence[int]) -> str:
    return ", ".join(f"{team_name(team)} {score}" for team, score in enumerate(scores))


def words_to_compare(words: Sequence[str]) -> str:
    """With commas, so that they are not taken for a table's code."""
    return tr("Words to compare aloud: {words}", words=", ".join(words))


def describe_result(
    verdict: Verdict, players: Sequence[Player], settings: Settings, brief: bool = False
) -> str:
    result = verdict.result
    if result is None and verdict.ousted_by:
        return tr_n(
            "After {count} move, the keeper of this record was voted out by {names}.",
            "After {count} moves, the keeper of this record was voted out by {names}.",
            verdict.moves,
            names=few_names(verdict.ousted_by, players),
        )
    if result is None:
        return tr_n(
            "The game is unfinished after {count} move.",
            "The game is unfinished after {count} moves.",
            verdict.moves,
        )
    if result.reason == "cheat":
        offence = _accusation(verdict, players)
        return tr("The game was stopped by a cheat: {offence}.", offence=offence)
    if result.reason == "disputed":
        names = few_names(verdict.disputed_by, players)
        return tr(
            "The game is disputed: the rest were voted out by {names}, with no majority. "
            "Nobody wins.",
            names=names,
        )
    ending = (
        tr("The board is full.")
        if result.reason == "full board"
        else tr("{turns} turns are up.", turns=TURN_LIMIT)
    )
    if result.winner is None:
        return " ".join((ending, tr("Nobody has a sequence, so it is a draw.")))
    seats = range(result.winner, settings.players, settings.teams)
    winner = team_name(result.winner)
    winner = winner if brief and len(seats) > 2 else f"{winner} ({names_of(seats, players)})"
    score = verdict.scores[result.winner]
    if result.reason == "forfeit":
        return (
            tr("{winner} claims the win by forfeit.", winner=winner)
            if verdict.is_claim
            else tr("{winner} wins by forfeit.", winner=winner)
        )
    if result.reason == "sequences":
        return _win(winner, score, verdict.is_claim)
    tie = (
        [tr("It was a tie, which goes to whoever got there first.")]
        if verdict.scores.count(score) > 1
        else []
    )
    return " ".join((ending, _win(winner, score, verdict.is_claim), *tie))


def _win(winner: str, score: int, is_claim: bool) -> str:
    """Losers can drop the winner afterwards, at any step, and play on by themselves."""
    if is_claim:
        return tr_n(
            "{winner} claims the win with {count} sequence, among those who stayed.",
            "{winner} claims the win with {count} sequences, among those who stayed.",
            score,
            winner=winner,
        )
    return tr_n(
        "{winner} wins with {count} sequence.",
        "{winner} wins with {count} sequences.",
        score,
        winner=winner,
    )


def describe_ending(
    verdict: Verdict, credits_: Credits, settings: Settings, brief: bool = False
) -> str:
    """A win goes to those who play the seats, and blame to those whom the charter names."""
    won = verdict.result is not None and verdict.result.winner is not None
    players = credits_.last if won else credits_.first
    if not verdict.is_claim or verdict.is_only_claimed(credits_.first, settings):
        return describe_result(verdict, players, settings, brief)
    result = describe_result(replace(verdict, claimed_by=()), players, settings, brief)
    names = few_names(verdict.put_out, credits_.first)
    return " ".join((result, tr("Against {names}, voted out, that is only a claim.", names=names)))


def _accusation(verdict: Verdict, players: Sequence[Player]) -> str:
    # With the seat, since a cheat may have chosen a name that looks like someone else's.
    if (seat := verdict.cheater) is None:
        return describe_offence(verdict.offence, tr("a player"))
    name = tr("{name} (seat {seat})", name=names_of([seat], players), seat=seat + 1)
    return plain_text(describe_offence(verdict.offence, name))


def what_was_verified(verdict: Verdict, players: Sequence[Player]) -> list[str]:
    lines = []
    if shuffles := verdict.shuffles:
        if len({player.computer for player in players}) == 1:
            meaning = tr("the deck was whole. One computer alone chose its order")
        elif verdict.claimed_by:
            meaning = tr("nobody stacked the deck, unless all who stayed joined in")
        else:
            meaning = tr("nobody stacked the deck")
        lines.append(
            tr_n(
                "{count} shuffle proved: {meaning}.",
                "{count} shuffles proved: {meaning}.",
                shuffles,
                meaning=meaning,
            )
        )
    if verdict.moves:
        lines.append(
            tr_n(
                "{count} move checked: it was legal, with a card dealt to its player.",
                "{count} moves checked: each legal, with a card dealt to its player.",
                verdict.moves,
            )
        )
    if verdict.signatures:
        lines.append(
            tr_n(
                "{count} signature checked: nothing was altered.",
                "{count} signatures checked: nothing was altered.",
                verdict.signatures,
            )
        )
    if verdict.cheater is not None:
        offence = _accusation(verdict, players)
        lines.append(tr("The record proves it: {offence}.", offence=offence))
    if verdict.claimed_by:
        names = names_of(verdict.claimed_by, players)
        lines.append(tr("Not proved: that a player left is a claim by {names}.", names=names))
    return lines


def rules_in_force(settings: Settings) -> list[str]:
    """In English, each line fits in 76 columns."""
    if settings.draws_first:
        turn = tr("On your turn you get a card, then play one. Play passes counter-clockwise.")
    else:
        turn = tr("On your turn you play a card, then get one. Play passes clockwise.")
    rules = rules_name(settings.rules)
    return [
        tr_n(
            "{rules}: the first team to make {count} sequence wins.",
            "{rules}: the first team to make {count} sequences wins.",
            settings.target,
            rules=rules.capitalize(),
        ),
        tr("A sequence is five of your chips in a line: across, down or diagonal."),
        turn,
        tr("A card puts a chip on a free space that shows it. Corners count for all."),
        tr("Two-eyed jacks (JD, JC) are wild: they put a chip on any free space."),
        tr("One-eyed jacks (JS, JH) remove another team's chip, unless it is locked."),
        tr("Sequences may cross. Six to eight in a line count as one, and nine as two."),
        tr("A line locks its first five chips, from its top or left end; at nine, all."),
        tr("A card with both spaces taken is dead. You may swap one each turn."),
        tr("If the board fills, most sequences wins; in a tie, whoever had them first."),
    ]


def few(names: Sequence[str]) -> str:
    """Eleven names would not fit on a status line."""
    if len(names) <= 3:
        return listed(names)
    return tr_n(
        "{name} and {count} other", "{name} and {count} others", len(names) - 1, name=names[0]
    )


def few_names(seats: Sequence[int], players: Sequence[Player]) -> str:
    return few([plain_text(players[seat].name) for seat in seats])
