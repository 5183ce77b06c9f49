"""The evening's news. It is kept as facts, and put into words whenever a viewer reads it."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from p2p_sequence.presenter.facts import Fact
from p2p_sequence.presenter.json_fields import fields_of
from p2p_sequence.presenter.news import News
from p2p_sequence.presenter.viewer import OWNER, Viewer
from p2p_sequence.presenter.whose import person_at
from p2p_sequence.presenter.wording.news import Life, tell
from p2p_sequence.session.events import Chatted, Ended
from p2p_sequence.session.views import EveningView
from p2p_sequence.table.events import Moved, Started

_MOST_KEPT = 5000
"""Several times what the longest game makes, which `resume` tells again all at once."""
_MOST_SHOWN = 40
_MOST_IN_HISTORY = 200


class _Item(NamedTuple):
    number: int
    fact: Fact
    view: EveningView | None
    """How the table stood at the time."""
    part: int
    """Which of the items that this fact makes."""
    to: str | None
    life: Life


class NewsFeed:
    def __init__(self) -> None:
        self._items: list[_Item] = []
        self._on_screens: deque[_Item] = deque(maxlen=_MOST_IN_HISTORY)
        self._count = 0
        self._calls: dict[str, int] = {}
        self._passed: dict[str | None, int] = {}
        """Up to which number the passing news has grown stale, for one person or for all."""
        self._game_began = 0
        self._came: dict[str, int] = {}
        """By phone, how much news there had been when it first looked."""

    def add(self, fact: Fact, view: EveningView | None = None) -> None:
        """Who may read it and for how long is the same whoever reads it, and is settled now."""
        self._let_pass(fact, view)
        for part, told in enumerate(tell(fact, view, OWNER)):
            self._count += 1
            item = _Item(self._count, fact, view, part, told.to, told.life)
            self._items.append(item)
            if len(self._items) > 2 * _MOST_KEPT:
                del self._items[:_MOST_KEPT]
            if told.life != "unshown":
                self._on_screens.append(item)
            if told.calls:
                self._calls[told.calls] = self._count

    def welcome(self, viewer: Viewer) -> None:
        if viewer.role == "phone":
            self._came.setdefault(viewer.person, self._count)

    def clear_screens(self) -> None:
        self._on_screens.clear()

    def after(self, viewer: Viewer, number: int) -> list[News]:
        start = bisect_right(self._items, number, key=lambda item: item.number)
        return self._read(self._items[start:], viewer)

    def shown(self, viewer: Viewer, in_lobby: bool) -> tuple[News, ...]:
        stale = {
            "passing": max(self._passed.get(None, 0), self._passed.get(viewer.person, 0)),
            "game": self._count if in_lobby else self._game_began,
        }
        fresh = [
            item
            for item in self._on_screens
            if self._is_for(viewer, item) and item.number > stale.get(item.life, 0)
        ]
        return tuple(self._read(fresh[-_MOST_SHOWN:], viewer))

    def history(self, viewer: Viewer) -> list[News]:
        return self._read(self._on_screens, viewer)

    def last_call(self, viewer: Viewer) -> int:
        return self._calls.get(viewer.person, 0)

    def _read(self, items: Iterable[_Item], viewer: Viewer) -> list[News]:
        return [_worded(item, viewer) for item in items if self._is_for(viewer, item)]

    def _is_for(self, viewer: Viewer, item: _Item) -> bool:
        """A phone reads nothing that was said before it came, be that in an earlier run."""
        if isinstance(item.fact, Chatted) and viewer.role == "phone":
            player = item.view.players.get(viewer.person) if item.view else None
            was_here = player is not None and player.came < item.fact.line
            return was_here or item.number > self._came.get(viewer.person, self._count)
        return item.to in (None, viewer.person)

    def _let_pass(self, fact: Fact, view: EveningView | None) -> None:
        if isinstance(fact, Moved) and view and (person := person_at(view, fact.seat)):
            self._passed[person] = self._count
        elif isinstance(fact, Started | Ended):
            self._passed[None] = self._count
        if isinstance(fact, Started):
            # Of the games before the last, only what lasts is kept.
            old, self._game_began = self._game_began, self._count
            self._items = [item for item in self._items if item.number > old]
            lasting = [it for it in self._on_screens if it.number > old or it.life == "lasting"]
            self._on_screens = deque(lasting, maxlen=_MOST_IN_HISTORY)


def _worded(item: _Item, viewer: Viewer) -> News:
    told = next(islice(tell(item.fact, item.view, viewer), item.part, None))
    # The fields may hold a hand, and go only to whoever may read the fact's first item.
    fields = {} if item.part else fields_of(item.fact, item.view)
    calls = told.calls == viewer.person
    return News(
        item.number, told.kind, told.text, told.tone, tuple(told.more), fields, calls, told.view
    )
