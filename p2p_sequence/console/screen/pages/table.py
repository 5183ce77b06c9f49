"""The page on which the game is played, or watched."""

import math
from collections.abc import Callable
from functools import partial

from p2p_sequence.console.columns import columns
from p2p_sequence.console.screen import guidance, panel
from p2p_sequence.console.screen.board import Marks, paint_board, spaces
from p2p_sequence.console.screen.cards import paint_backs, paint_hand
from p2p_sequence.console.screen.controls import Controls
from p2p_sequence.console.screen.help import read_help, read_history, read_sheet
from p2p_sequence.console.screen.layout import Layout
from p2p_sequence.console.screen.menu import open_menu
from p2p_sequence.console.screen.move_entry import MoveEntry
from p2p_sequence.console.screen.pages.stage import StagePage, bar_style, headline
from p2p_sequence.console.screen.toolkit.canvas import Area, Canvas, Handler, clipped, wrapped
from p2p_sequence.console.screen.toolkit.theme import SHAPES
from p2p_sequence.console.screen.toolkit.widgets import paint_progress
from p2p_sequence.language import tr, tr_as
from p2p_sequence.presenter.model import Board, Clock, Line, Model, Table
from p2p_sequence.presenter.parser import tidy
from p2p_sequence.presenter.wording.phrases import with_glyphs
from p2p_sequence.presenter.wording.typed_words import command_named
from p2p_sequence.rules.cards import Card
from p2p_sequence.rules.view import View


class TablePage(StagePage):
    def __init__(self, controls: Controls) -> None:
        super().__init__(controls)
        self._entry = MoveEntry(controls)
        self._turn: object = None
        self._holder: object = None
        self._hand: tuple[Card, ...] = ()
        self._cover_painted = False

    def paint(self, canvas: Canvas) -> None:
        model, layout = self._follow(), Layout.fitting(canvas.width, canvas.height)
        table, board, view, picker = model.table, model.board, model.view, self._entry.picker
        if not (table and board and model.game):
            return
        if view:
            self._entry.show_hint(model.hint, view)
        self._paint_header(canvas, model, table)
        marks = Marks(
            playable=spaces(board.playable),
            lit=picker.spaces(view) if view else (),
            cursor=picker.cursor,
            recent=spaces(board.recent),
            beneath=self.controls.shows_beneath,
        )
        click_space = partial(self._click, self._entry.click_space)
        paint_board(canvas, layout, model.game.chips, marks, click_space)
        self._paint_hand(canvas, layout.hand, model)
        self._paint_panel(canvas, layout, model, table, board)
        self._paint_footer(canvas, layout.footer, model)
        keys = guidance.keys(model, self._entry)
        if layout.cell_height > 2:
            # Large spaces show both the chip and its card.
            keys = [key for key in keys if key != guidance.under_chips()]
        self.paint_foot(canvas, layout.footer, keys)

    def command(self, key: str) -> bool:
        model, entry = self._follow(), self._entry
        view, typed = self._aimable(model), entry.field.text
        if key in ("?", "f1", "*", "+") or (key == "escape" and (entry.idle or model.prompts)):
            return False
        if key == "!" and not (view and entry.holds_words(view)):
            entry.ask_hint()
        elif key.lower() == "v" and not typed and self.start_first("vote"):
            pass  # It only asks, and no letter answers.
        elif key == "enter" and (command := self._typed_command(tidy(typed))):
            entry.clear()
            command()
        elif view:
            entry.press(key, view)
        else:
            entry.clear()
            if key == "enter":
                self._enter_without_a_hand()
        return True

    def paste(self, text: str) -> None:
        view = self._aimable(self._follow())
        if view and not self.controls.chat:
            self._entry.paste(text, view)
        else:
            super().paste(text)

    def _follow(self) -> Model:
        """Forget a remark about an earlier turn, and the aim of whoever had the keyboard before."""
        model = self.controls.model
        turn = (model.moves[-1].n if model.moves else 0, model.me and model.me.my_turn)
        holder = (model.me and model.me.seat, self._aimable(model) is None)
        hand = tuple(model.view.hand) if model.view else ()
        if holder != self._holder:
            self._entry.clear()
            self._cover_painted = False
        elif turn != self._turn:
            self.controls.remark = Line()
        if hand[: len(self._hand)] != self._hand:
            # The aim is a place in the hand, and another card may be there now.
            self._entry.picker.clear()
        self._turn, self._holder, self._hand = turn, holder, hand
        return model

    def _aimable(self, model: Model) -> View | None:
        """My hand, unless it is covered or a bot is playing it."""
        return None if model.me and model.me.bot_plays else model.view

    def _enter_without_a_hand(self) -> None:
        # A second Enter from whoever has just moved must not turn up the next person's cards.
        if self._cover_painted or not self.controls.model.action("uncover"):
            self.start_first(*guidance.ENTER_ACTIONS)

    def _click(self, act: Callable[[int, View], None], target: int) -> None:
        if view := self._aimable(self._follow()):
            self.controls.chat = None
            act(target, view)

    def _typed_command(self, word: str) -> Handler | None:
        """Words that people type when they have not noticed the key bar."""
        controls = self.controls
        words: dict[str, Handler] = {
            **{name: partial(controls.start_named, name) for name in ("resign", "undo", "nudge")},
            **dict.fromkeys(("help", "rules"), partial(read_help, controls)),
            **dict.fromkeys(("quit", "exit", "q", "menu"), partial(open_menu, controls)),
            "hint": self._entry.ask_hint,
            "phones": controls.invite_phones,
            "discards": partial(read_sheet, controls, "discards"),
            "chat": self.open_chat,
        }
        return words.get(command_named(word))

    def _paint_header(self, canvas: Canvas, model: Model, table: Table) -> None:
        style, right = bar_style(model.status), canvas.width
        canvas.fill(Area(0, 0, canvas.width, 1), style)
        clock = self._countdown(model.clock) if model.clock else ""
        if me := model.me:
            team = f"{SHAPES[me.team]} {table.teams[me.team].name}"
            shared = sum(seat.mine for seat in table.seats) > 1
            who = (
                tr("{name} is {team}", name=me.name, team=team)
                if shared
                else tr("You are {team}", team=team)
            )
            badge = f" {who} "
            if columns(model.status.text + clock + badge) + 2 <= canvas.width:
                right -= columns(badge)
                canvas.put(right, 0, badge, f"chip{me.team} strong")
        if model.clock:
            right -= len(clock)
            canvas.put(right, 0, clock, "alert" if model.clock.urgent else "card strong")
        canvas.put(1, 0, headline(model.status), style, right - 2)

    def _countdown(self, clock: Clock) -> str:
        if clock.left > 0:
            self.controls.shell.redraw_in(clock.left % 1 + 0.01)
        minutes, seconds = divmod(math.ceil(clock.left), 60)
        return f" {minutes}:{seconds:02} "

    def _paint_hand(self, canvas: Canvas, area: Area, model: Model) -> None:
        if model.hand and model.hand.covered:
            paint_backs(canvas, area, model.hand.covered)
            canvas.on_click(area, partial(self.start_first, "uncover"))
            self._cover_painted = model.action("uncover") is not None
        elif model.hand:
            chosen = self._entry.picker.shown(model.view) if model.view else None
            click = partial(self._click, self._entry.click_card)
            paint_hand(canvas, area, model.hand.cards, chosen, click)

    def _paint_panel(
        self, canvas: Canvas, layout: Layout, model: Model, table: Table, board: Board
    ) -> None:
        spare_rows = layout.panel.height - len(table.seats) - 9 - bool(table.match)
        gap = spare_rows >= 0
        area = panel.paint_score(canvas, layout.panel, table)
        area = panel.paint_players(canvas, area.below(area.y + gap), table, spare_rows - 2)
        if len(table.seats) > 2 and area.width >= 44 and area.height >= panel.RING_ROWS + 12:
            area = panel.paint_ring(canvas, area.below(area.y + 1), table)
        piles = area.below(area.y + gap)
        area = panel.paint_piles(canvas, piles, board)
        canvas.on_click(piles.first(2), partial(read_sheet, self.controls, "discards"))
        area = area.below(area.y + 1).indented(1)
        talk = layout.spare
        if talk.height < 3:
            rows = max(area.height // 2, min(area.height, 4))
            talk, area = area.below(area.bottom - rows), area.first(area.height - rows - 1)
        feed = list(model.feed)
        # The words to compare should not scroll away before they have been read out.
        words = next((news for news in feed if news.kind == "words"), None)
        if words and len(wrapped(words.text, area.width)) <= area.height:
            feed.remove(words)
            area = canvas.write(area, words.text)
            area = area.below(area.y + 1)
        if area.width >= 36:
            panel.paint_feed(canvas, area, [Line(move.text, "faint") for move in model.moves[:-1]])
        panel.paint_feed(canvas, talk, feed)
        canvas.on_click(talk, partial(read_history, self.controls))

    def _paint_footer(self, canvas: Canvas, area: Area, model: Model) -> None:
        line = self.controls.remark
        if not line.text or self.controls.chat:
            line = model.notice if model.notice.text else guidance.guidance(model, self._entry)
        style = line.tone if line.tone in ("faint", "good", "warning", "alert") else "strong"
        if len(wrapped(line.text, area.width)) > 1:
            canvas.write(area.first(2), line.text, style)
        else:
            latest = guidance.latest(model)
            canvas.put(area.x, area.y, latest.text, latest.tone, area.width)
            canvas.put(area.x, area.y + 1, line.text, style)
        row = area.below(area.y + 2)
        if model.progress is not None:
            x = canvas.put(row.x, row.y, tr("Shuffling")) + 1
            paint_progress(canvas, Area(x, row.y, 40, 1), model.progress)
        elif view := self._aimable(model):
            x = (
                self._entry.field.paint(canvas, row, tr_as("before a typed move", "Move") + " ▸")
                + 3
            )
            offered = "   ".join(map(with_glyphs, self._entry.offered(view)))
            canvas.put(x, row.y, clipped(offered, row.right - x), "faint")
        else:
            canvas.put(row.x, row.y, guidance.instead_of_a_move(model), "key")
