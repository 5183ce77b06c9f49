"""The people and programs who play at this computer."""

from msgspec import Struct

from p2p_sequence.table.events import PlayerKind


class LocalPlayer(Struct, frozen=True):
    id: str
    """Chosen by the caller, and never sent to another computer."""
    name: str
    """The empty string asks for this computer's name. A name that is taken gets a number."""
    kind: PlayerKind
    resting: bool = False
    """A bot plays this player's seat until they take it back."""
