"""A cache for the search's inner loops."""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """A table that fills itself, at a fraction of `functools.lru_cache`'s cost for a hit."""

    def __init__(self, compute: Callable[[K], V], limit: int = 20_000) -> None:
        self._compute = compute
        self._limit = limit
        _MEMOS[id(self)] = self

    def __missing__(self, key: K) -> V:
        if len(self) >= self._limit:
            self.clear()
        value = self[key] = self._compute(key)
        return value


_MEMOS = WeakValueDictionary[int, Memo[Any, Any]]()


def forget_all() -> None:
    """Empty every memo. That changes no answer, so it is safe in the middle of a search."""
    for reference in _MEMOS.valuerefs():
        if memo := reference():
            memo.clear()
