"""Who is looking. It settles which hand is shown and which actions are allowed."""

from typing import Literal, NamedTuple

_PHONE = "phone:"


class Viewer(NamedTuple):
    """One screen. Equal viewers share a place in a replay; others each have their own."""

    role: Literal["owner", "phone", "shared"]
    """The `owner` has this computer's keyboard, or its own link in a browser. A `phone` plays at
    most one seat. The `shared` screen is for the whole room: it sees no hand and cannot act."""
    id: str = ""
    """A phone's is opaque and is saved with the evening, so that it finds its seat again. Any other
    id only tells two screens apart."""
    suits: bool = True
    """Whether sentences write a card as `7♥` or as `7H`. A field with a card always says `7H`."""

    @property
    def person(self) -> str:
        """Equal for screens that may see the same secrets. A phone's is its id as a player."""
        return f"{_PHONE}{self.id}" if self.role == "phone" else self.role


OWNER = Viewer("owner")
OWNER_IN_LINES = Viewer("owner", "lines", suits=False)
OWNER_IN_BROWSER = Viewer("owner", "browser")
SHARED_SCREEN = Viewer("shared")


def phone(phone_id: str) -> Viewer:
    return Viewer("phone", phone_id)


def person_of(player_id: str) -> str:
    """Who plays for this local player. All who share the keyboard are its owner to the feed."""
    return player_id if player_id.startswith(_PHONE) else OWNER.role
