"""Moves, their written form, and the ways in which one can be wrong."""

from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

from msgspec import Struct

from p2p_sequence.errors import Failure
from p2p_sequence.rules.board import NAMES, SPACE_NAMED, Space
from p2p_sequence.rules.cards import FACES, Card

Objection: TypeAlias = Literal[
    "not begun",
    "not your turn",
    "draw due",
    "game over",
    "not held",
    "corner",
    "other card",
    "taken",
    "no chip",
    "own chip",
    "locked",
    "jack never dead",
    "not dead",
    "exchanged",
    "can move",
]


class MoveError(Failure, ValueError):
    """A move cannot be made."""


class MalformedMove(MoveError):
    """The text is not a move at all."""


@dataclass(eq=False)
class IllegalMove(MoveError):
    """The rules forbid this move now."""

    objection: Objection
    move: "Move | None" = None
    """The move refused; for `not dead` and `can move`, a legal one that shows why."""


class Move(Struct, frozen=True):
    """`play` puts a chip on `space`, or takes one off with a one-eyed jack."""

    kind: Literal["play", "dead", "pass"]
    card: Card
    space: Space | None = None

    def __str__(self) -> str:
        if self.space is None:
            return f"{self.kind} {self.card}"
        return f"{self.card} {NAMES[self.space]}"

    @classmethod
    def read(cls, text: str) -> Self:
        """The inverse of `str`. What people type goes through the presenter's parser instead."""
        first, _, second = text.partition(" ")
        if first in FACES and second in SPACE_NAMED:
            return cls("play", first, SPACE_NAMED[second])
        if first == "dead" and second in FACES:
            return cls("dead", second)
        if first == "pass" and second in FACES:
            return cls("pass", second)
        raise MalformedMove
