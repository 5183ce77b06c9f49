"""The sentences for typed causes: one module here for each package that raises them."""

from functools import singledispatch
from typing import NamedTuple, Self

from p2p_sequence.errors import Failure
from p2p_sequence.language import Phrase, tr


class Explanation(NamedTuple):
    """One sentence on the cause, and one on what to do."""

    cause: str
    advice: str = ""

    @classmethod
    def of(cls, cause: Phrase, advice: Phrase | None = None, /, **places: object) -> Self:
        return cls(cause(**places), advice(**places) if advice else "")

    def __str__(self) -> str:
        return f"{self.cause} {self.advice}".rstrip()


@singledispatch
def wording_of(failure: Failure) -> Explanation:
    """A module that words a cause registers a function for its class here."""
    cause = tr(
        "p2p-sequence has no words for what went wrong ({kind}).", kind=type(failure).__name__
    )
    return Explanation(cause, tr("Please report that as a fault."))
