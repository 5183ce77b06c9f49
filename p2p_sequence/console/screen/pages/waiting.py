"""The page on which there is only waiting to do: for the table to answer, or for the shuffle."""

from p2p_sequence.console.screen.help import passages
from p2p_sequence.console.screen.pages.stage import StagePage
from p2p_sequence.console.screen.panel import paint_feed
from p2p_sequence.console.screen.toolkit.canvas import Canvas
from p2p_sequence.console.screen.toolkit.widgets import paint_progress, paint_title
from p2p_sequence.language import tr_as

_FEED_ROWS = 3


class WaitingPage(StagePage):
    def paint(self, canvas: Canvas) -> None:
        model, message = self.controls.model, self.controls.message
        column = paint_title(canvas, model.title)
        area = canvas.write(column, model.status.text, "strong")
        if model.progress is not None:
            paint_progress(canvas, area.below(area.y + 1), model.progress)
            area = area.below(area.y + 2)
        area = canvas.write(area.below(area.y + 1), model.guidance.text, "faint")
        area = canvas.write(area, message.text, message.tone)
        rules = area.first(area.height - _FEED_ROWS)
        for heading, lines in passages(model.sheet("rules") if model.table else None):
            rules = canvas.write(rules.below(rules.y + 1), heading, "key")
            for line in lines:
                rules = canvas.write(rules, line)
        paint_feed(canvas, area.below(min(rules.y, rules.bottom) + 1), model.feed)
        if model.table:
            self.paint_foot(
                canvas, column, [("/", tr_as("key bar", "chat")), ("Esc", tr_as("key bar", "menu"))]
            )
        else:
            self.paint_foot(canvas, column, [("Esc", tr_as("key bar", "give up"))])

    def command(self, key: str) -> bool:
        leaving = key == "escape" and self.controls.model.table is None
        return leaving and self.start_first("leave", "back")
