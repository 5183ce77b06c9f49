"""All that one viewer is shown, as plain values. `to_json` makes it fit to send.

A card is written `7H`, a space `d6` and a move `7H d6`. Seats and teams count from 0. Text may hold
players' names and chat, so it must be drawn as text and never read as markup.
"""

from typing import Literal, TypeAlias

import msgspec
from msgspec import Struct

from p2p_sequence.presenter.actions import Action
from p2p_sequence.presenter.news import News, Tone
from p2p_sequence.rules.game import Game
from p2p_sequence.rules.view import View

Stage: TypeAlias = Literal[
    "menu",
    "setup",
    "finding",
    "question",
    "connecting",
    "lobby",
    "shuffling",
    "game",
    "closing",
    "replay",
    "standings",
    "waiting",
    "over",
]
"""`finding` is the list of tables alone. A `question` asks for a table's code or a saved seat.
Phones and the shared screen are `waiting` while the owner is at no table."""


class Line(Struct, frozen=True):
    text: str = ""
    tone: Tone = "plain"


class Me(Struct, frozen=True):
    """With several people at one keyboard, the one who moves now or next."""

    seat: int
    name: str
    team: int
    my_turn: bool = False
    """I must move. While the hand is covered, `uncover` comes first."""
    bot_plays: bool = False


class Played(Struct, frozen=True):
    n: int
    seat: int
    kind: Literal["place", "remove", "dead", "pass"]
    card: str
    space: str | None
    gained: int
    """The sequences that it completed."""
    text: str
    """A whole sentence, with "You" for the viewer's own."""


class ShownSeat(Struct, frozen=True):
    number: int
    team: int
    name: str = ""
    """Empty for an empty seat."""
    kind: Literal["empty", "keyboard", "phone", "program", "bot"] = "empty"
    computer: str = ""
    """The name of the computer that holds the seat, and so knows its hand."""
    mine: bool = False
    tag: str = ""
    """A word or two to go after the name: "you", "host", "bot", "on ada's computer"."""
    state: Literal["", "ready", "unready", "away", "paused", "left", "swap?"] = ""
    state_word: str = ""
    """What to show for it."""
    description: str = ""
    """All of the above in one line."""
    moving: bool = False
    last: Played | None = None
    cut: str | None = None
    """The card that it cut for the deal, until the first move."""
    shown: tuple[str | None, ...] | None = None
    """In a replay or after the result, its hand. A card that nobody ever showed is None."""


class Team(Struct, frozen=True):
    number: int
    name: str
    score: int = 0
    out: bool = False


class Standing(Struct, frozen=True):
    """A row of the running score."""

    who: str
    """A team, a person, or several people who have each won as many."""
    wins: int
    team: int | None
    """None once the teams have changed."""
    note: str
    sentence: str
    """All of the row, with no name left out."""


class MatchScore(Struct, frozen=True):
    label: str
    """Such as "Best of 3"."""
    wins: tuple[int, ...]
    """By team."""
    text: str
    """The score as a sentence, or who has won the match."""
    over: bool


class Table(Struct, frozen=True):
    description: str
    """Such as "4 players in 2 teams, house rules, 2 sequences to win."."""
    target: int
    goal: str
    """Such as "First to 2 sequences"."""
    clockwise: bool
    seats: tuple[ShownSeat, ...]
    teams: tuple[Team, ...]
    watchers: tuple[str, ...] = ()
    words: str = ""
    """The line of words to compare aloud, once there are any."""
    notes: tuple[Line, ...] = ()
    """For the lobby: the clock, and how the rules differ from the box's."""
    score: tuple[Standing, ...] = ()
    """The running score, once a game has been played."""
    match: MatchScore | None = None
    queue: str = ""
    """Who is waiting for a seat at this computer, as a sentence."""


class Board(Struct, frozen=True):
    cells: str
    """One character a space, row by row: `.` empty, `*` a corner, or a team's digit."""
    locked: tuple[str, ...] = ()
    sequences: tuple[tuple[str, ...], ...] = ()
    """Each run that scores, from its top end."""
    winning: tuple[str, ...] = ()
    recent: tuple[str, ...] = ()
    """Where each of the other seats last moved."""
    last: str | None = None
    playable: tuple[str, ...] = ()
    """Where a card of mine goes, jacks aside."""
    pile: int = 0
    discards: tuple[str, ...] = ()
    """Oldest first."""


class Held(Struct, frozen=True):
    card: str
    text: str
    """What it can do, as a whole sentence."""
    tag: str = ""
    """A word to put on the card: "wild", "clear" or "dead"."""
    dead: bool = False
    new: bool = False


class Legal(Struct, frozen=True):
    move: str
    """What the `move` action takes."""
    kind: Literal["place", "remove", "dead", "pass"]
    card: str
    space: str | None
    jack: bool
    """It spends a jack, so a space alone must never choose it."""
    label: str
    """For a button, such as "Play 7♥ on d6"."""


class Hand(Struct, frozen=True):
    cards: tuple[Held, ...] = ()
    legal: tuple[Legal, ...] = ()
    """Between my turns, what would be legal, so that I can plan."""
    covered: int = 0
    """How many cards lie face down until the `uncover` action. Then the others are empty."""
    title: str = ""


class Hint(Struct, frozen=True):
    text: str
    move: str | None = None
    """None while the bot is still thinking."""


class Clock(Struct, frozen=True):
    """A front end counts it down by itself: no change is announced as the seconds pass."""

    seat: int
    left: float
    """Seconds, at the moment when the model was asked for."""
    total: float
    urgent: bool
    text: str
    """What happens when it runs out."""


class Summary(Struct, frozen=True):
    result: str
    brief: str
    """The same, without the names of a large team."""
    checked: tuple[str, ...]
    """What this computer verified. It is for the `result` sheet."""
    claimed: bool = False
    saving: str = ""
    """Set until the record is on disk."""


class Replay(Struct, frozen=True):
    at: int
    """How many moves have been made."""
    last: int
    line: str
    """The move that led here, with its number and the hand that it came from."""
    turning: tuple[int, ...] = ()
    """The positions that a turning point led to."""
    advice: Hint | None = None
    """What `hard` would play from here and why, once `advise` has been asked."""
    costliest: tuple[str, ...] = ()
    """At the end, each player's costliest moves, or that they are being worked out."""
    thinking: bool = False
    """The advice or the costliest moves are still to come."""


class Section(Struct, frozen=True):
    heading: str
    lines: tuple[str, ...]
    verbatim: bool = False
    """Its lines are to be typed, or are columns: draw them in fixed width and do not fold them."""


class Sheet(Struct, frozen=True):
    """Something to read: `rules`, `table`, `discards`, `result`, `turning`, `history` or
    `invitation`."""

    name: str
    title: str
    sections: tuple[Section, ...]


class PhoneInvitation(Struct, frozen=True):
    """The ways in for phones: `serving.Links`, and what to say about them."""

    join: str
    board: str
    address: str
    code: str
    qr: tuple[str, ...]
    """The QR code of `join`, row by row with no margin: `1` is dark and `0` is light."""
    text: str
    """How to use the QR code, or else the address and the code."""
    mine: str = ""
    """The link that plays this computer's own seat. Only the owner is given it."""


class Prompt(Struct, frozen=True):
    """It stays in view until it is answered, by one of the `prompt` actions with its subject."""

    subject: str
    text: str


class Model(Struct, frozen=True):
    stage: Stage
    title: str = ""
    status: Line = Line()
    """The headline: whose turn it is, whom the lobby waits for, who won."""
    guidance: Line = Line()
    """What to do next, in words that name no key."""
    notice: Line = Line()
    """Why the last attempt failed, or that the game is saved, or that discovery does not work."""
    actions: tuple[Action, ...] = ()
    prompts: tuple[Prompt, ...] = ()
    me: Me | None = None
    table: Table | None = None
    board: Board | None = None
    hand: Hand | None = None
    """Only ever this viewer's own. In a replay, that of whoever moves next, with `?` for a card
    that was never shown."""
    hint: Hint | None = None
    moves: tuple[Played, ...] = ()
    """The latest few, oldest first. `Evening.history` has them all."""
    progress: float | None = None
    """How much of a shuffle is done, from 0 to 1, while there is one."""
    clock: Clock | None = None
    ending: Summary | None = None
    replay: Replay | None = None
    joining: tuple[Section, ...] = ()
    """In the lobby, how other computers sit down: the command, the addresses and the code."""
    far_away: Section | None = None
    """In the lobby, the invitation for friends who are not in the room."""
    invitation: PhoneInvitation | None = None
    """How phones sit down, while pages are served."""
    trust: str = ""
    """While pages are served, that this computer knows their hands. It belongs behind `?`."""
    feed: tuple[News, ...] = ()
    """Chat, and the news that is still worth showing, oldest first."""
    call: int = 0
    """The number of the latest item that `calls` this viewer. Ring when it rises."""
    sheets: tuple[Sheet, ...] = ()
    computers_language: str = ""
    """The tag of this computer's language, which a shared screen follows."""
    game: Game | None = None
    """The position that `board` shows. It holds no hand."""
    view: View | None = None
    """`hand` as the parser takes it."""

    def action(self, name: str, seat: int | None = None) -> Action | None:
        named = (each for each in self.actions if each.name == name)
        return next((each for each in named if seat in (None, each.seat)), None)

    def sheet(self, name: str) -> Sheet | None:
        return next((each for each in self.sheets if each.name == name), None)


SENT_FIELDS = tuple(name for name in Model.__struct_fields__ if name not in ("game", "view"))
"""The rest hold the rules' own objects, for front ends written in Python."""


def to_json(value: object) -> str:
    """A model, or any part of one."""
    if isinstance(value, Model):
        value = {name: getattr(value, name) for name in SENT_FIELDS}
    # A `Verbatim` is a subclass of `str`, which msgspec leaves to the hook.
    return msgspec.json.encode(value, enc_hook=str.__str__).decode()
