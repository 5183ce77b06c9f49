"""The evening's news, and who may read each item of it."""

from bisect import bisect_right
from collections import deque
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

from msgspec.structs import replace

from p2p_sequence.presenter.news import News, Tone
from p2p_sequence.presenter.viewer import Viewer

Life: TypeAlias = Literal["lasting", "game", "passing", "unshown"]
"""How long a screen shows an item. Comings and goings pass, chat and warnings last, and news of who
plays a seat holds for its game. What the picture itself shows, such as a move, is only for front
ends that print lines."""

_MOST_KEPT = 5000
"""Several times what the longest game makes, which `resume` tells again all at once."""
_MOST_SHOWN = 40
_MOST_IN_HISTORY = 200


class _Item(NamedTuple):
    news: News
    suited: str
    """Its text with suit glyphs, if it names a card."""
    reworded: Mapping[str, str]
    """Its text for the person whom it is about."""
    to: str | None
    calls: str | None
    life: Life

    def as_seen_by(self, viewer: Viewer) -> News:
        news = self.news
        if self.suited and viewer.suits:
            news = replace(news, text=self.suited)
        if viewer.person in self.reworded:
            news = replace(news, text=self.reworded[viewer.person])
        return replace(news, calls=True) if self.calls == viewer.person else news


class NewsFeed:
    def __init__(self) -> None:
        self._items: list[_Item] = []
        self._on_screens: deque[_Item] = deque(maxlen=_MOST_IN_HISTORY)
        self._count = 0
        self._calls: dict[str, int] = {}
        self._passed: dict[str | None, int] = {}
        self._game_began = 0

    def add(
        self,
        kind: str,
        text: str = "",
        tone: Tone = "plain",
        life: Life = "unshown",
        *,
        suited: str = "",
        reworded: Mapping[str, str] | None = None,
        to: str | None = None,
        calls: str | None = None,
        **fields: Any,
    ) -> None:
        """`to` is the only `Viewer.person` who may read it, and `calls` whom it is urgent for."""
        self._count += 1
        news = News(self._count, kind, text, tone, **fields)
        item = _Item(news, suited, reworded or {}, to, calls, life)
        self._items.append(item)
        if len(self._items) > 2 * _MOST_KEPT:
            del self._items[:_MOST_KEPT]
        if life != "unshown":
            self._on_screens.append(item)
        if calls is not None:
            self._calls[calls] = self._count

    def note(self, kind: str, text: str, **fields: Any) -> None:
        self.add(kind, text, "faint", "passing", **fields)

    def warn(self, text: str, **fields: Any) -> None:
        self.add("warning", text, "warning", "lasting", facts={"message": text}, **fields)

    def let_pass(self, person: str | None = None) -> None:
        """The passing news so far has grown stale, for one person or for all."""
        self._passed[person] = self._count

    def begin_game(self) -> None:
        self._game_began = self._count
        self.let_pass()

    def clear_screens(self) -> None:
        self._on_screens.clear()

    def after(self, viewer: Viewer, number: int) -> list[News]:
        start = bisect_right(self._items, number, key=lambda item: item.news.number)
        readers = (None, viewer.person)
        return [item.as_seen_by(viewer) for item in self._items[start:] if item.to in readers]

    def shown(self, viewer: Viewer, in_lobby: bool) -> tuple[News, ...]:
        stale = {
            "passing": max(self._passed.get(None, 0), self._passed.get(viewer.person, 0)),
            "game": self._count if in_lobby else self._game_began,
        }
        fresh = [
            item
            for item in self._on_screens
            if item.to in (None, viewer.person) and item.news.number > stale.get(item.life, 0)
        ]
        return tuple(item.as_seen_by(viewer) for item in fresh[-_MOST_SHOWN:])

    def history(self, viewer: Viewer) -> list[News]:
        readers = (None, viewer.person)
        return [item.as_seen_by(viewer) for item in self._on_screens if item.to in readers]

    def last_call(self, viewer: Viewer) -> int:
        return self._calls.get(viewer.person, 0)
