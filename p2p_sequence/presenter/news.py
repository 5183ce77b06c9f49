"""One item of news, as one viewer reads it. `wording/news.py` makes it of a fact."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from msgspec import Struct, field

from p2p_sequence.rules.view import View

Tone: TypeAlias = Literal["plain", "faint", "good", "warning", "alert", "my_turn", "win"]


class News(Struct, frozen=True):
    number: int
    """It only ever rises. A viewer sees gaps where an item was for other eyes."""
    kind: str
    text: str
    """Empty for an item that is only for programs."""
    tone: Tone = "plain"
    more: tuple[str, ...] = ()
    """Further lines, for a front end that has no picture to show them in."""
    facts: Mapping[str, object] = field(default_factory=dict)
    """From `json_fields.py`."""
    calls: bool = False
    """It asks for this viewer's attention: a bell, a buzz."""
    view: View | None = None
    """For a `turn`, unless the hand is covered."""
