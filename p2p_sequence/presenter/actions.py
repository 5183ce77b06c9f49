"""What a viewer may do now. Menus, forms and questions are all lists of actions.

A front end gives a key or a button to the names that it knows, and shows any other action in its
`place`, by its `label`, so that a new action reaches every front end unchanged.

| Where | Name (and what it takes) |
|---|---|
| menu | `solo`, `host`, `address` (text), `resume` (choice), `replay` (choice), `name` (text) |
| menu, saved games | `standings` |
| menu, finding | `table`: one for each table, game to watch or game of mine, numbered by subject |
| finding | `address` (text), and `browse`: a person is choosing, so take no table unasked |
| standings | `back` |
| setup | `set` (choice): one for each field; `start`, `back` |
| question | `answer` (text or choice), `back` |
| at a table | `say` (text), `phones`, `internet`, `leave`, `approve`, `decline` |
| a phone with no seat | `queue` (text), `take_seat` (text), `withdraw`, `dismiss` |
| watchers | `let_in`, `send_away` |
| lobby | `sit` (text), `stand`, `rename` (text), `add_player` (text), `ready`, `unready` |
| lobby, teams | `team`, `keep_team`, and for the host `swap` (choice) and `shuffle_teams` |
| lobby, the host | `bots`, `remove`, `begin`, `change_table` |
| game | `move` (move), `uncover`, `cover`, `hint`, `undo`, `nudge`, `vote`, `unvote`, `resign` |
| game, seats | `play_for_me`, `take_back`, `give_up_seat`, `take_seat` (text), `unseat` |
| closing | `rematch`, `unready`, `lobby`, `replay` |
| replay | `go` (number), `step` (number), `turning` (number: 1 or -1), `advise`, `back` |
"""

from typing import Literal, TypeAlias

from msgspec import Struct

Takes: TypeAlias = Literal["nothing", "text", "choice", "number", "move"]
Place: TypeAlias = Literal["main", "menu", "tables", "form", "seat", "prompt", "hidden"]
"""`main` is always in view and `menu` one step away. `tables` is the list of tables, `form` a field
of the setup form, `seat` beside `Action.seat`, and `prompt` beside the `Prompt` with the same
subject. A `hidden` action needs a control of its own, as a move does."""
Grounds: TypeAlias = Literal["not_now", "unconfirmed", "invalid", "malformed", "ambiguous"]


NAMES = frozenset(
    """solo host address resume replay name table browse set start back answer say phones leave
    approve decline withdraw let_in send_away sit stand rename add_player team ready unready bots
    swap remove begin change_table move uncover cover hint undo nudge vote unvote resign play_for_me
    take_back give_up_seat take_seat unseat rematch lobby go step turning advise queue dismiss
    keep_team shuffle_teams standings internet""".split()  # noqa: SIM905
)
"""Every action that there is, at any stage."""


class Option(Struct, frozen=True):
    value: str
    label: str


class Confirmation(Struct, frozen=True):
    title: str
    text: str
    no: str
    yes: str


class Action(Struct, frozen=True):
    name: str
    label: str
    consequence: str = ""
    """What it does, or for text what to type. In the menu, a few words beside the label."""
    place: Place = "menu"
    subject: str = ""
    """What it is about: this position, that person, those missing seats. Send it back with the
    name. Once things have moved on it matches no action, so a late or doubled tap does nothing."""
    seat: int | None = None
    takes: Takes = "nothing"
    options: tuple[Option, ...] = ()
    """For a choice, the values that it takes; there may be none yet. For text, suggestions."""
    value: str = ""
    """The present choice, or the text to start from."""
    confirm: Confirmation | None = None
    """If set, put this to the person first, and then act with `confirmed=True`."""


class Refused(Exception):
    """An action did nothing. `str()` of it is a whole sentence for whoever tried."""

    def __init__(
        self,
        text: str,
        grounds: Grounds = "invalid",
        choices: tuple[str, ...] = (),
        reason: str = "",
    ) -> None:
        super().__init__(text)
        self.grounds = grounds
        """`not_now`: it is not among the actions. `malformed`: the text is no move at all."""
        self.choices = choices
        """The moves between which an `ambiguous` one asks. The next `move` may be just the space
        or the card that settles it."""
        self.reason = reason or text
        """For a move, the reason as `--json` gives it."""
