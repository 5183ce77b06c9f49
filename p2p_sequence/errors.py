"""The base of every error that can reach a user."""

from typing import Any


class Failure(Exception):
    """A typed cause. A subclass carries the facts, and `presenter.wording.causes` words them."""

    def __reduce__(self) -> tuple[Any, ...]:
        """So that it can come from another process, whatever its constructor takes."""
        return _blank, (type(self), *self.args), vars(self)


def _blank(kind: type[Failure], *args: object) -> Failure:
    return kind.__new__(kind, *args)
