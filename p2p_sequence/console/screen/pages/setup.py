"""The form for a new table."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from p2p_sequence.bots.levels import LEVELS
from p2p_sequence.console.screen import sheets
from p2p_sequence.console.screen.toolkit.canvas import Canvas
from p2p_sequence.console.screen.toolkit.shell import Question
from p2p_sequence.console.screen.toolkit.widgets import Choice, Chooser, paint_keys, paint_title
from p2p_sequence.presenter.wording.phrases import counted
from p2p_sequence.rules.settings import MAX_PLAYERS, MAX_TARGET, RULE_SETS, BadSettings, Settings

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Plan:
    settings: Settings
    level: str
    bots: int = 0
    locked: bool = False


def _seatings() -> list[tuple[int, int]]:
    seatings = []
    for players in range(MAX_PLAYERS + 1):
        for teams in (2, 3):
            with suppress(BadSettings):
                Settings.choose(players, teams)
                seatings.append((players, teams))
    return seatings


def _next(values: list[T], value: T, step: int) -> T:
    return values[(values.index(value) + step) % len(values)]


class SetupPage(Question[Plan | None]):
    def __init__(self, level: str, solo: bool) -> None:
        super().__init__()
        self._plan = Plan(Settings.choose(), level)
        self._solo = solo
        self._chooser = Chooser(self._choices)

    def paint(self, canvas: Canvas) -> None:
        area = paint_title(canvas, "Play against bots" if self._solo else "Host a table")
        area = self._chooser.paint(canvas, area)
        for heading, lines in sheets.rules(self._plan.settings):
            area = canvas.write(area.below(area.y + 1), heading, "strong")
            for line in lines:
                area = canvas.write(area, line, "faint")
        keys = [("Enter", "start"), ("↑↓", "choose"), ("←→", "change"), ("Esc", "back")]
        paint_keys(canvas, self.press, keys)

    def press(self, key: str) -> None:
        current = self._chooser.current
        if key in ("escape", "q"):
            self.answer(None)
        elif key == "enter":
            self.answer(self._plan)
        elif key in ("left", "right", " ") and current:
            self._change(current.label, -1 if key == "left" else 1)
        else:
            self._chooser.press(key)

    def _choices(self) -> list[Choice]:
        plan, settings = self._plan, self._plan.settings
        teams = f", in {settings.teams} teams" * (settings.players > settings.teams)
        values = {
            "Players": f"{settings.players}{teams}",
            "Rules": settings.rules,
            "To win": counted(settings.target, "sequence"),
            "Bots": str(plan.bots or "none"),
            "Bots' level": plan.level,
            "Who may join": "those with the code" if plan.locked else "anyone on this network",
        }
        if self._solo:
            del values["Bots"], values["Who may join"]
        start = Choice("Start" if self._solo else "Open the table", partial(self.answer, plan))
        rows = [Choice(n, partial(self._change, n, 1), f"◂ {v} ▸") for n, v in values.items()]
        odd = [Choice(""), Choice("    For 5, 7 or 11 people, add a seat and a bot.")]
        return [start, Choice(""), *rows, *odd * (not self._solo)]

    def _change(self, row: str, step: int) -> None:
        plan, settings = self._plan, self._plan.settings
        players, teams = settings.players, settings.teams
        match row:
            case "Players":
                players, teams = _next(_seatings(), (players, teams), step)
                settings = Settings.choose(players, teams, settings.rules)
            case "Rules":
                rules = _next(list(RULE_SETS), settings.rules, step)
                settings = Settings.choose(players, teams, rules)
            case "To win":
                settings = replace(settings, target=(settings.target - 1 + step) % MAX_TARGET + 1)
            case "Bots":
                plan = replace(plan, bots=(plan.bots + step) % players)
            case "Bots' level":
                plan = replace(plan, level=_next(list(LEVELS), plan.level, step))
            case "Who may join":
                plan = replace(plan, locked=not plan.locked)
        self._plan = replace(plan, settings=settings, bots=min(plan.bots, players - 1))
