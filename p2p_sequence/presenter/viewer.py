"""Who is looking. It settles which hand is shown and which actions are allowed."""

from typing import Literal, NamedTuple


class Viewer(NamedTuple):
    """One screen. Equal viewers share a place in a replay; others each have their own."""

    role: Literal["owner", "phone", "shared"]
    """The `owner` has this computer's keyboard, or its own link in a browser. A `phone` plays at
    most one seat. The `shared` screen is for the whole room: it sees no hand and cannot act."""
    id: str = ""
    """A phone's is opaque and is saved with the game, so that it finds its seat again. Any other
    id only tells two screens apart."""
    suits: bool = True
    """Whether sentences write a card as `7♥` or as `7H`. A field with a card always says `7H`."""


OWNER = Viewer("owner")
OWNER_IN_LINES = Viewer("owner", "lines", suits=False)
OWNER_IN_BROWSER = Viewer("owner", "browser")
SHARED_SCREEN = Viewer("shared")


def phone(phone_id: str) -> Viewer:
    return Viewer("phone", phone_id)
