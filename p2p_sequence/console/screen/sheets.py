"""The words of the pages that are only for reading: help, the discards and the history."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeAlias

from p2p_sequence.console.screen.board import LEGEND
from p2p_sequence.console.screen.cards import label
from p2p_sequence.console.screen.panel import told
from p2p_sequence.console.screen.visit import Visit
from p2p_sequence.presenter.wording.phrases import (
    describe_table,
    rules_in_force,
    team_name,
    with_glyphs,
    words_to_compare,
)
from p2p_sequence.rules.cards import RANKS, SUITS
from p2p_sequence.rules.settings import Settings
from p2p_sequence.table.events import Snapshot

Sections: TypeAlias = list[tuple[str, Sequence[str]]]

_KEYS = (
    "Mouse   Click a card or a space to aim. Click the space again to play.",
    "Arrows  ←→ choose a card, ↑↓ go to the board, Enter plays, Esc goes back.",
    "Tab     Goes round your moves. Enter plays the one that is shown.",
    "Typing  7h d6, or just d6, then Enter. Tab completes it.",
    "Dead    Choose a dead card and press Enter to swap it, then play as usual.",
    "!       A hint.     /  Chat.     Esc  The menu: discards, leave, resign.",
)


def rules(settings: Settings) -> Sections:
    return [("The rules at this table", [with_glyphs(line) for line in rules_in_force(settings)])]


def primer() -> Sections:
    """For somebody who is not at a table yet."""
    (_, lines), *_ = rules(Settings.choose())
    return [("The rules for two players", lines), ("Keys", _KEYS), ("Marks", LEGEND)]


def game_help(visit: Visit, table: Snapshot) -> Sections:
    settings = table.game.settings
    about = [f"{describe_table(settings)}.", words_to_compare(table.words)]
    for seat, player in enumerate(table.players):
        runner = "" if player.runner is None else table.players[player.runner].name
        bot = f", a bot run by {runner}" * bool(runner)
        about.append(f"{team_name(settings.team(seat))}: {player.name}{bot}")
    for cards in visit.cut.rounds if visit.cut else ():
        cuts = ", ".join(f"{table.players[seat].name} {label(card)}" for seat, card in cards)
        about.append(f"The cut: {cuts}")
    return [*rules(settings), ("Keys", _KEYS), ("Marks", LEGEND), ("This table", about)]


def discards(table: Snapshot) -> Sections:
    counts = Counter(table.game.discards)
    grid = ["   " + "".join(f"{rank:>4}" for rank in RANKS)]
    for suit in SUITS:
        row = "".join(f"{counts[rank + suit] or '·':>4}" for rank in RANKS)
        grid.append(f"  {label('A' + suit)[-1]}{row}")
    latest = " ".join(map(label, reversed(table.game.discards))) or "None yet."
    return [("How many of each card are gone (the deck has two)", grid), ("Latest first", [latest])]


def history(visit: Visit, table: Snapshot) -> Sections:
    talk = [text for text, _ in reversed(visit.feed)]
    moves = [f"{m.n}. {told(m, table.players, table.seat)}" for m in reversed(table.moves)]
    return [("Chat and news, latest first", talk), ("Moves, latest first", moves or ["None yet."])]
