"""What has happened, in order. Each item has its words, and the facts behind them.

| Kind | Facts |
|---|---|
| `listening` | `port`, and `code` if there is one |
| `seated` | `seat` |
| `web` | `join`, `board`, `mine` |
| `start` | `table`, `seat`, `names`, `players`, `teams`, `rules`, `target`, `dealer`, `hand`, |
| | `runners`, `protocol`, `computers`, `seats`, `hands`, `clock`, `hints` |
| `turn` | `seat`; and `view`, unless the hand is covered |
| `move` | `n`, `seat`, `move` |
| `drew` | `seat`, `card` |
| `chat` | `seat` (None for someone with no seat), `name`, `text` |
| `waiting`, `left`, `resigned` | `seats` |
| `replaced` | `seats`, `computers` |
| `warning` | `message` |
| `end` | `winner`, `reason`, `scores`, `cheater`, `claimed_by`, `record` |
| `table` | `subject` of its `table` action: a table was found, or has changed |
| `choose` | none: no table will be taken unasked, so it is time to choose one |
| `hint` | `move` |
| `vote` | none: going on without someone has become possible |
| `lobby` | `first`: the seats, and the first time also how to join |
| `seat_on_offer` | none: a watcher can `sit` for the next game |
| `prompt` | `subject` of its `approve` and `decline` actions |
| `nudge`, `hurry` | `seat`: it is being waited for |

Any other kind has only its words. An item with no words is only for programs.
"""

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
    tone: Tone = "plain"
    more: tuple[str, ...] = ()
    """Further lines, for a front end that has no picture to show them in."""
    facts: Mapping[str, object] = field(default_factory=dict)
    calls: bool = False
    """It asks for this viewer's attention: a bell, a buzz."""
    view: View | None = None
