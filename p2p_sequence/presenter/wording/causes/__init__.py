"""The sentences for typed causes: one module here for each package that raises them."""

from functools import singledispatch
from typing import NamedTuple

from p2p_sequence.errors import Failure


class Explanation(NamedTuple):
    """One sentence on the cause, and one on what to do."""

    cause: str
    advice: str = ""

    def __str__(self) -> str:
        return f"{self.cause} {self.advice}".rstrip()


@singledispatch
def wording_of(failure: Failure) -> Explanation:
    """A module that words a cause registers a function for its class here."""
    cause = f"p2p-sequence has no words for what went wrong ({type(failure).__name__})."
    return Explanation(cause, "Please report that as a fault.")
