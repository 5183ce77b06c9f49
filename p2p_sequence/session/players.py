"""The people and programs who play at this computer."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Kind: TypeAlias = Literal["keyboard", "phone", "program", "bot"]


@dataclass(frozen=True, slots=True)
class LocalPlayer:
    id: str
    """Chosen by the caller, and never sent to another computer."""
    name: str
    """The empty string asks for this computer's name. A name that is taken gets a number."""
    kind: Kind
    resting: bool = False
    """A bot plays this player's seat until they take it back."""
