"""What stands beside the board: the score, the players, the piles and the talk."""

import math
from collections.abc import Sequence
from typing import Protocol

from p2p_sequence.console.columns import columns
from p2p_sequence.console.screen.cards import label, paint_row
from p2p_sequence.console.screen.toolkit.canvas import Area, Canvas, clipped, wrapped
from p2p_sequence.console.screen.toolkit.theme import SHAPES
from p2p_sequence.language import tr, tr_as
from p2p_sequence.presenter.model import Board, Played, ShownSeat, Table
from p2p_sequence.presenter.wording import seating
from p2p_sequence.presenter.wording.headings import GAMES_WON
from p2p_sequence.presenter.wording.typed_words import word_for

RING_ROWS = 7
STATE_STYLES = {"ready": "good", "swap?": "key"} | dict.fromkeys(
    ("unready", "away", "paused", "left"), "warning"
)


class Toned(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def tone(self) -> str: ...


def paint_shape(canvas: Canvas, x: int, y: int, team: int) -> int:
    return canvas.put(x, y, SHAPES[team], f"team{team}")


def paint_score(canvas: Canvas, area: Area, table: Table) -> Area:
    canvas.put(area.x + 1, area.y, table.goal, "faint")
    x, roomy = area.x + 1, area.width >= 12 * len(table.teams)
    for team in table.teams:
        text = f"{team.name} {team.score}" if roomy else str(team.score)
        style = "dead" if team.out else f"chip{team.number} strong"
        x = canvas.put(x, area.y + 1, f" {SHAPES[team.number]} {text} ", style) + 1
    if table.match is None:
        return area.below(area.y + 2)
    x = canvas.put(area.x + 1, area.y + 2, f"{table.match.label}:", "faint")
    for side, wins in enumerate(table.match.wins):
        x = canvas.put(
            paint_shape(canvas, x + 1, area.y + 2, side), area.y + 2, f" {wins}", "strong"
        )
    return area.below(area.y + 3)


def paint_standings(canvas: Canvas, area: Area, table: Table) -> Area:
    """The running score, as far as it fits."""
    if not table.score or area.height < 2:
        return area
    area = canvas.write(area, GAMES_WON(), "faint")
    for row in table.score:
        canvas.put(area.x, area.y, f"{row.wins:>2}" if area.height else "", "strong")
        if row.team is not None and area.height:
            paint_shape(canvas, area.x + 3, area.y, row.team)
        names = area.indented(3 if row.team is None else 5)
        area = area.below(canvas.write(names, f"{row.who}  {row.note}").y)
    return area


def paint_players(canvas: Canvas, area: Area, table: Table, spare_rows: int) -> Area:
    """In the order of play, each with their last move, or before any move with their cut.

    A tag that does not fit after its name goes under it, if `spare_rows` allow that for all.
    Otherwise it is cut down to the computer that holds the seat.
    """
    canvas.put(area.x + 1, area.y, tr("Turns go down this list"), "faint", area.width - 1)
    longest = max(columns(seat.name) for seat in table.seats)
    roomy = 3 + longest + 8 <= area.width
    widest = max(columns(f"{seat.name} ({seat.tag})") for seat in table.seats)
    end = min(area.right, area.x + 3 + max(longest + 16, widest + 9))
    notes = [_note(seat, roomy) for seat in table.seats]
    room = end - area.x - 3 - max(len(note) for note, _ in notes)
    long = [s for s in table.seats if s.tag and columns(f"{s.name} ({s.tag})") >= room]
    y = area.y + 1
    for seat, (note, style) in zip(table.seats, notes, strict=True):
        canvas.put(area.x, y, "▸" if seat.moving else "", "key")
        paint_shape(canvas, area.x + 1, y, seat.team)
        weight = "faint" if seat.state == "left" else "strong" if seat.moving else ""
        weight = f"{weight} mine" if seat.mine else weight
        x = canvas.put(area.x + 3, y, seat.name, weight, end - area.x - 3 - len(note))
        canvas.put(end - len(note), y, note, style)
        if seat.tag and seat not in long:
            canvas.put(x + 1, y, f"({seat.tag})", "faint")
        elif seat.tag and len(long) <= spare_rows:
            y += 1
            canvas.put(area.x + 4, y, seat.tag, "faint", area.width - 4)
        elif seat.computer != seat.name and not seat.mine:
            canvas.put(x + 1, y, f"@{seat.computer}", "faint", end - len(note) - x - 2)
        y += 1
    if table.watchers and spare_rows > y - area.y - 1 - len(table.seats):
        canvas.put(area.x + 1, y, watching(table), "faint", area.width - 1)
        y += 1
    return area.below(y)


def watching(table: Table) -> str:
    return seating.watching(table.watchers) if table.watchers else ""


def _note(seat: ShownSeat, roomy: bool) -> tuple[str, str]:
    if seat.state:
        return seat.state_word, STATE_STYLES[seat.state]
    if seat.cut:
        return tr("cut {card}", card=label(seat.cut)) if roomy else label(seat.cut), "faint"
    return _brief(seat.last, roomy) if seat.last else "", ""


def _brief(move: Played, with_card: bool) -> str:
    if move.space is None:
        return word_for(move.kind)
    place = f"×{move.space}" if move.kind == "remove" else move.space
    return f"{label(move.card)} {place:>3}" if with_card else place


def paint_piles(canvas: Canvas, area: Area, board: Board) -> Area:
    text = tr("Pile {pile} · Discards {discards}", pile=board.pile, discards=len(board.discards))
    canvas.put(area.x + 1, area.y, text, "faint", area.width - 1)
    paint_row(canvas, area.below(area.y + 1).indented(1), board.discards[::-1])
    return area.below(area.y + 2)


def paint_ring(canvas: Canvas, area: Area, table: Table) -> Area:
    """The table from above, with me at the bottom and play going round the way that it does."""
    x, y, across, down = area.x + area.width // 2, area.y + RING_ROWS // 2, area.width // 3, 3
    canvas.frame(Area(x - 7, y - 1, 15, 3), "faint")
    canvas.put(x - 3, y - 1, "  →→→  " if table.clockwise else "  ←←←  ", "key")
    canvas.put(x - 3, y + 1, "  ←←←  " if table.clockwise else "  →→→  ", "key")
    mine = [seat.number for seat in table.seats if seat.mine]
    for seat in table.seats:
        angle = math.tau * (seat.number - min(mine, default=0)) / len(table.seats)
        sideways = math.sin(angle) * (-1 if table.clockwise else 1)
        name = (
            tr_as("beside a name", "you")
            if mine == [seat.number]
            else clipped(seat.name, across // 2 + 3)
        )
        left = x + round(sideways * across) - (columns(name) + 2) // 2
        # Rows at even steps, so that twelve seats never share a place.
        row = y + round(down * (1 - 2 * abs(math.remainder(angle, math.tau)) / math.pi))
        style = "faint" if seat.state == "left" else "selected" if seat.moving else ""
        canvas.put(paint_shape(canvas, left, row, seat.team) + 1, row, name, style)
    return area.below(area.y + RING_ROWS)


def paint_feed(canvas: Canvas, area: Area, entries: Sequence[Toned]) -> None:
    """The latest entries that fit."""
    lines: list[tuple[str, str]] = []
    for entry in reversed(entries):
        more = [(line, entry.tone) for line in wrapped(entry.text, area.width)]
        if len(lines) + len(more) > area.height:
            if not lines:
                canvas.write(area, entry.text, entry.tone)
            break
        lines = more + lines
    for y, (line, style) in enumerate(lines, area.y):
        canvas.put(area.x, y, line, style)
