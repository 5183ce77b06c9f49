"""What stands beside the board: the score, the players, the piles and the talk."""

import math
from collections.abc import Sequence

from p2p_sequence.console.columns import columns
from p2p_sequence.console.screen.cards import label, paint_row
from p2p_sequence.console.screen.toolkit.canvas import Area, Canvas, clipped, wrapped
from p2p_sequence.console.screen.toolkit.theme import SHAPES
from p2p_sequence.presenter.wording.phrases import counted, describe_move, team_name, with_glyphs
from p2p_sequence.rules.board import NAMES
from p2p_sequence.rules.cards import ONE_EYED, Card
from p2p_sequence.rules.cut import Cut
from p2p_sequence.rules.game import Game
from p2p_sequence.rules.moves import Move
from p2p_sequence.table.events import Moved, Player, Snapshot

RING_ROWS = 7


def told(moved: Moved, players: Sequence[Player], me: int | None = None) -> str:
    """A move in words, with suit glyphs in everything but the name, which may look like a card."""
    text = describe_move(moved, [Player("")] * len(players))
    return ("You" if moved.seat == me else players[moved.seat].name) + with_glyphs(text)


def last_moves(moves: Sequence[Moved]) -> dict[int, Move]:
    return {moved.seat: moved.move for moved in moves}


def paint_shape(canvas: Canvas, x: int, y: int, team: int) -> int:
    return canvas.put(x, y, SHAPES[team], f"team{team}")


def paint_score(canvas: Canvas, area: Area, game: Game) -> Area:
    target = counted(game.settings.target, "sequence")
    canvas.put(area.x + 1, area.y, f"First to {target}", "faint")
    x = area.x + 1
    roomy = area.width >= 12 * len(game.scores)
    for team, score in enumerate(game.scores):
        name = f"{team_name(team)} " * roomy
        x = canvas.put(x, area.y + 1, f" {SHAPES[team]} {name}{score} ", f"chip{team} strong") + 1
    return area.below(area.y + 2)


def paint_players(canvas: Canvas, area: Area, table: Snapshot, cut: Cut | None) -> Area:
    """In the order of play, each with their last move, or before any move with their cut."""
    game = table.game
    canvas.put(area.x + 1, area.y, "Turns go down this list", "faint", area.width - 1)
    last = last_moves(table.moves)
    cuts = _last_cuts(cut) if cut and not table.moves else {}
    longest = max(columns(player.name) for player in table.players)
    roomy = 3 + longest + 8 <= area.width
    for seat, player in enumerate(table.players):
        y = area.y + 1 + seat
        moving = table.dealt and not table.verdict and seat == game.mover
        if seat in game.absent or seat in table.unreachable:
            note, style = "left" if seat in game.absent else "away", "warning"
        elif seat in cuts:
            note, style = f"{'cut ' * roomy}{label(cuts[seat])}", "faint"
        else:
            note, style = _brief(last[seat], roomy) if seat in last else "", ""
        canvas.put(area.x, y, "▸" * moving, "key")
        paint_shape(canvas, area.x + 1, y, game.settings.team(seat))
        end = min(area.right, area.x + 3 + longest + 16)
        room = end - area.x - 3 - len(note)
        weight = "faint" if seat in game.absent else "strong" * moving
        x = canvas.put(
            area.x + 3, y, player.name, f"{weight} {'mine' * (seat == table.seat)}", room
        )
        tag = " (you)" if seat == table.seat else " (bot)" * (player.runner is not None)
        if columns(player.name) + len(tag) < room:
            canvas.put(x, y, tag, "faint")
        canvas.put(end - len(note), y, note, style)
    return area.below(area.y + 1 + len(table.players))


def _last_cuts(cut: Cut) -> dict[int, Card]:
    """After a tie, what counts is the card that each of those players cut last."""
    return {seat: card for cards in cut.rounds for seat, card in cards}


def _brief(move: Move, with_card: bool) -> str:
    if move.space is None:
        return move.kind
    place = "×" * (move.card in ONE_EYED) + NAMES[move.space]
    return f"{label(move.card)} {place:>3}" if with_card else place


def paint_piles(canvas: Canvas, area: Area, game: Game) -> Area:
    text = f"Pile {game.pile}  Discards {len(game.discards)}"
    canvas.put(area.x + 1, area.y, text, "faint", area.width - 1)
    paint_row(canvas, Area(area.x + 1, area.y + 1, area.width - 1, 1), game.discards[::-1])
    return area.below(area.y + 2)


def paint_ring(canvas: Canvas, area: Area, table: Snapshot) -> Area:
    """The table from above, with me at the bottom and play going round the way that it does."""
    settings = table.game.settings
    x, y, across, down = area.x + area.width // 2, area.y + RING_ROWS // 2, area.width // 3, 3
    canvas.frame(Area(x - 7, y - 1, 15, 3), "faint")
    canvas.put(x - 3, y - 1, "  →→→  " if settings.clockwise else "  ←←←  ", "key")
    canvas.put(x - 3, y + 1, "  ←←←  " if settings.clockwise else "  →→→  ", "key")
    for seat, player in enumerate(table.players):
        angle = math.tau * (seat - table.seat) / settings.players
        sideways = math.sin(angle) * (-1 if settings.clockwise else 1)
        name = "you" if seat == table.seat else clipped(player.name, across // 2 + 3)
        left = x + round(sideways * across) - (columns(name) + 2) // 2
        # Rows at even steps, so that twelve seats never share a place.
        row = y + round(down * (1 - 2 * abs(math.remainder(angle, math.tau)) / math.pi))
        moving = table.dealt and seat == table.game.mover
        style = "faint" if seat in table.game.absent else "selected" * moving
        canvas.put(paint_shape(canvas, left, row, settings.team(seat)) + 1, row, name, style)
    return area.below(area.y + RING_ROWS)


def paint_feed(canvas: Canvas, area: Area, entries: Sequence[tuple[str, str]]) -> None:
    """The latest entries that fit, each a text and its style."""
    lines: list[tuple[str, str]] = []
    for text, style in reversed(entries):
        more = [(line, style) for line in wrapped(text, area.width)]
        if len(lines) + len(more) > area.height:
            if not lines:
                canvas.write(area, text, style)
            break
        lines = more + lines
    for y, (line, style) in enumerate(lines, area.y):
        canvas.put(area.x, y, line, style)
