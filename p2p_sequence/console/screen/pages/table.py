"""The page on which the game is played."""

from collections.abc import Callable
from functools import partial

from p2p_sequence.console.columns import columns
from p2p_sequence.console.screen import panel, sheets
from p2p_sequence.console.screen.board import Marks, paint_board
from p2p_sequence.console.screen.cards import paint_hand
from p2p_sequence.console.screen.layout import Layout
from p2p_sequence.console.screen.move_entry import MoveEntry
from p2p_sequence.console.screen.picker import outlook, proposal
from p2p_sequence.console.screen.toolkit.canvas import Action, Area, Canvas, clipped, wrapped
from p2p_sequence.console.screen.toolkit.dialogs import Box, Sheet, confirm
from p2p_sequence.console.screen.toolkit.shell import Page, Shell
from p2p_sequence.console.screen.toolkit.theme import SHAPES
from p2p_sequence.console.screen.toolkit.widgets import Choice, paint_keys, paint_progress
from p2p_sequence.console.screen.visit import Visit
from p2p_sequence.presenter.parser import tidy
from p2p_sequence.presenter.wording.phrases import (
    aim_of_vote,
    cost_of_leaving,
    names_of,
    standing_in,
    team_name,
    vote_would_win,
    waiting_for,
    with_glyphs,
)
from p2p_sequence.rules.cards import JACKS
from p2p_sequence.rules.view import View
from p2p_sequence.table.events import Snapshot


class TablePage(Page):
    def __init__(self, shell: Shell, visit: Visit, table: Snapshot, leave: Action) -> None:
        self.entry = MoveEntry(visit.session, shell.redraw)
        self._shell = shell
        self._visit = visit
        self._first = table
        self._leave = leave

    @property
    def _table(self) -> Snapshot:
        return self._visit.session.table or self._first

    def paint(self, canvas: Canvas) -> None:
        table, layout = self._table, Layout.fitting(canvas.width, canvas.height)
        view, picker = outlook(table), self.entry.picker
        self._paint_header(canvas, table)
        paint_board(
            canvas,
            layout,
            view.chips,
            self._marks(table, view),
            lambda space: self._click(partial(self.entry.click_space, space)),
        )
        just_drawn = view.hand[-1:] == (self._visit.drew,)
        paint_hand(
            canvas,
            layout.hand,
            view.hand,
            view.chips,
            chosen=picker.shown(view),
            new=len(view.hand) - 1 if just_drawn else None,
            on_click=lambda index: self._click(partial(self.entry.click_card, index)),
        )
        self._paint_panel(canvas, layout, table)
        self._paint_footer(canvas, layout.footer, table, view)
        paint_keys(canvas, self.press, self._keys(table, view))
        self.entry.painted()

    def press(self, key: str) -> None:
        if self._visit.chat_press(key):
            return
        table, typed = self._table, self.entry.field.text
        if key in ("?", "f1"):
            self._help()
        elif key == "!" and not self.entry.holds_words(outlook(table)):
            self._hint()
        elif key == "escape" and self.entry.idle:
            self._menu()
        elif key == "v" and not typed and table.droppable:
            self._vote()
        elif key == "enter" and (command := self._commands().get(tidy(typed))):
            self.entry.clear()
            command()
        elif not self._visit.watching:
            self.entry.press(key, table)

    def paste(self, text: str) -> None:
        if self._visit.chat:
            self._visit.chat.paste(text)
        elif not self._visit.watching:
            self.entry.paste(text, self._table)

    def _click(self, act: Callable[[Snapshot], None]) -> None:
        if not self._visit.watching:
            self._visit.chat = None
            act(self._table)

    def _commands(self) -> dict[str, Action]:
        """Words that people type when they have not noticed the key bar."""
        return {
            **dict.fromkeys(("help", "rules"), self._help),
            **dict.fromkeys(("quit", "exit", "q", "menu"), self._menu),
            "hint": self._hint,
            "resign": self._resign,
            "discards": self._discards,
            "chat": partial(self.press, "/"),
        }

    def _marks(self, table: Snapshot, view: View) -> Marks:
        last, others = panel.last_moves(table.moves), set(table.game.seats) - {table.seat}
        return Marks(
            playable={m.space for m in view.legal if m.space is not None and m.card not in JACKS},
            lit=self.entry.picker.spaces(view),
            cursor=self.entry.picker.cursor,
            recent={m.space for seat, m in last.items() if seat in others and m.space is not None},
        )

    def _paint_header(self, canvas: Canvas, table: Snapshot) -> None:
        mine = table.view is not None and not table.cut_off and not self._visit.watching
        stuck = table.cut_off or any(seat in table.unreachable for seat in table.awaited)
        style = "my-turn" if mine else "alert" if stuck else "bar"
        team = table.game.settings.team(table.seat)
        badge = f" You are {SHAPES[team]} {team_name(team)} "
        status = f"YOUR TURN{standing_in(table)}" if mine else waiting_for(table)
        canvas.fill(Area(0, 0, canvas.width, 1), style)
        if canvas.put(1, 0, status, style) < canvas.width - len(badge):
            canvas.put(canvas.width - len(badge), 0, badge, f"chip{team} strong")

    def _paint_panel(self, canvas: Canvas, layout: Layout, table: Snapshot) -> None:
        gap = layout.panel.height >= len(table.players) + 9
        area = panel.paint_score(canvas, layout.panel, table.game)
        area = panel.paint_players(canvas, area.below(area.y + gap), table, self._visit.cut)
        if len(table.players) > 2 and area.width >= 44 and area.height >= panel.RING_ROWS + 12:
            area = panel.paint_ring(canvas, area.below(area.y + 1), table)
        piles = area.below(area.y + gap)
        area = panel.paint_piles(canvas, piles, table.game)
        canvas.on_click(Area(piles.x, piles.y, piles.width, 2), self._discards)
        area = Area(area.x + 1, area.y + 1, area.width - 1, max(0, area.height - 1))
        talk = layout.spare
        if talk.height < 3:
            rows = max(area.height // 2, min(area.height, 4))
            talk = area.below(area.bottom - rows)
            area = Area(area.x, area.y, area.width, max(0, area.height - rows - 1))
        if area.width >= 36:
            moves = [(panel.told(m, table.players, table.seat), "faint") for m in table.moves[-20:]]
            panel.paint_feed(canvas, area, moves[:-1])
        panel.paint_feed(canvas, talk, self._visit.feed)
        canvas.on_click(talk, self._history)

    def _paint_footer(self, canvas: Canvas, area: Area, table: Snapshot, view: View) -> None:
        text, style = self._guidance(table, view)
        if len(wrapped(text, area.width)) > 1:
            canvas.write(Area(area.x, area.y, area.width, 2), text, style)
        else:
            canvas.put(area.x, area.y, _news(table), "", area.width)
            canvas.put(area.x, area.y + 1, text, style)
        line = area.below(area.y + 2)
        if self._visit.chat:
            self._visit.paint_chat(canvas, area)
        elif table.activity == "shuffling":
            x = canvas.put(line.x, line.y, "Shuffling ")
            paint_progress(canvas, Area(x, line.y, 40, 1), table.progress)
        elif not self._visit.watching:
            x = self.entry.field.paint(canvas, line, "Move ▸") + 3
            offered = "   ".join(map(with_glyphs, self.entry.offered(view)))
            canvas.put(x, line.y, clipped(offered, line.right - x), "faint")

    def _guidance(self, table: Snapshot, view: View) -> tuple[str, str]:
        picker = self.entry.picker
        if self.entry.remark[0]:
            return self.entry.remark
        if move := picker.move(view):
            if table.view is None:
                return f"When your turn comes, press Enter to {proposal(move)}.", "strong"
            click = "" if self.entry.field.text else ", or click it,"
            return f"Press Enter{click} to {proposal(move)}.", "strong"
        if objection := self.entry.objection(view):
            return objection, "strong"
        if not picker.idle:
            return picker.explain(view), "strong"
        if table.cut_off or table.droppable:
            return _about_the_delay(table), "warning"
        if self._visit.watching:
            return "A bot is playing your seat.", "faint"
        if table.view is None:
            return "Meanwhile, you can look at your cards with ←→ or the mouse.", "faint"
        return _advice(view), "strong"

    def _keys(self, table: Snapshot, view: View) -> list[tuple[str, str]]:
        picker = self.entry.picker
        if self._visit.chat:
            return self._visit.chat_keys()
        if self._visit.watching:
            return [("/", "chat"), ("?", "help"), ("Esc", "menu")]
        if self.entry.field.text:
            keys = [("Enter", "play"), ("Tab", "complete")]
        elif picker.cursor is not None:
            keys = [("←↑↓→", "move"), ("Tab", "next move")]
            keys += [("Enter", "play")] * bool(picker.move(view))
            keys += [("j", "use jack")] * bool(picker.jack_move(view))
        elif move := picker.move(view):
            keys = [("←→", "card"), ("Enter", "swap it" if move.kind == "dead" else "pass")]
        else:
            keys = [("←→", "card"), ("↑↓", "board"), ("Tab", "next move")]
        if table.droppable and not self.entry.field.text:
            keys.append(("v", "claim the win" if vote_would_win(table) else "vote"))
        keys += [("!", "hint"), ("/", "chat"), ("?", "help")]
        keys.append(("Esc", "menu" if self.entry.idle else "back"))
        while sum(columns(key + meaning) + 3 for key, meaning in keys) > 80:
            keys.pop(0)
        return keys

    def _help(self) -> None:
        self._read("How to play", lambda: sheets.game_help(self._visit, self._table))

    def _discards(self) -> None:
        self._read("The discards", lambda: sheets.discards(self._table))

    def _history(self) -> None:
        self._read("So far", lambda: sheets.history(self._visit, self._table))

    def _read(self, title: str, sections: Callable[[], sheets.Sections]) -> None:
        self._shell.open(Sheet(self._shell, title, sections))

    def _hint(self) -> None:
        if not self._visit.watching:
            self.entry.ask_hint(self._table)

    def _menu(self) -> None:
        choices = [
            Choice("Back to the game"),
            Choice("Rules and keys", self._help, key="?"),
            Choice("The discards", self._discards, key="d"),
            Choice("Chat and moves so far", self._history, key="m"),
            Choice("Leave for now", self._leave, "you can come back", key="l"),
            Choice("Resign", self._resign, "give up your seat for good", key="r"),
        ]
        self._shell.open(Box(self._shell, "Menu", "", choices))

    def _resign(self) -> None:
        table = self._table
        mine = [n for n, each in enumerate(table.players) if table.seat in (n, each.runner)]
        text = f"You cannot return to this game. {cost_of_leaving(table, mine)}"
        confirm(self._shell, "Resign?", text, "Keep playing", "Resign", self._visit.session.resign)

    def _vote(self) -> None:
        table = self._table
        if table.seat in table.willing:
            self._visit.session.vote(False)
            return
        missing = names_of(table.droppable, table.players)
        people = [seat for seat in table.game.seats if table.players[seat].runner is None]
        alone = set(people) - set(table.droppable) == {table.seat}
        text = (
            f"{'This leaves' if alone else 'If everyone else agrees, this leaves'} {missing} out "
            f"of the game, for good. {cost_of_leaving(table, table.droppable)}"
        )
        agree = partial(self._agree, table.droppable)
        title, yes = "Go on?", "Go on without them"
        if vote_would_win(table):
            title, yes = "Claim the win?", "Claim the win by forfeit"
        confirm(self._shell, title, text, "Keep waiting", yes, agree)

    def _agree(self, seats: tuple[int, ...]) -> None:
        # Somebody may have come or gone while the question was open.
        if self._table.droppable == seats:
            self._visit.session.vote(True)


def _news(table: Snapshot) -> str:
    if table.moves:
        return f"{panel.told(table.moves[-1], table.players, table.seat)}."
    shape = SHAPES[table.game.settings.team(table.seat)]
    return f"Get five {shape} in a line: across, down or diagonal. A corner ★ counts as one."


def _advice(view: View) -> str:
    kinds = {move.kind for move in view.legal}
    if "pass" in kinds:
        return "You have no move. Choose a card to discard with ←→, then press Enter."
    if "dead" in kinds:
        return "You hold a dead card. Choose it to swap it for a new one, then play as usual."
    if plain := next((move for move in view.legal if move.card not in JACKS), None):
        return f"Put a chip on a marked space: click it, press Tab, or type {str(plain).lower()}."
    return "Only a jack can be played. Choose it with ←→ or the mouse."


def _about_the_delay(table: Snapshot) -> str:
    # With no link at all, nobody can tell whether they left or my own network failed.
    doubt = "They may have left, or your network may be down. The game is saved. " * table.cut_off
    if table.droppable:
        return doubt + _about_the_vote(table)
    return "It is your turn, and you can still move. " * bool(table.view) + doubt


def _about_the_vote(table: Snapshot) -> str:
    missing = names_of(table.droppable, table.players)
    if table.seat in table.willing:
        voters = len(table.game.seats) - len(table.droppable)
        return f"{len(table.willing)} of {voters} agree to {aim_of_vote(table)}. v takes it back."
    others = f"{names_of(table.willing, table.players)} voted to go on. " * bool(table.willing)
    aim = aim_of_vote(table) if vote_would_win(table) else "go on without them"
    return f"{others}You can wait for {missing}, or press v to {aim}."
