"""What a peer tells the shell: events as they happen, and a snapshot on request.

Every number here is a seat, unless its name says that it is a computer. Times are on the clock
that the shell gives the peer.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias, get_args

from msgspec import Struct, field

from p2p_sequence.rules.cards import Card
from p2p_sequence.rules.cut import Cut
from p2p_sequence.rules.game import Game, Result
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.settings import Settings
from p2p_sequence.rules.view import View
from p2p_sequence.table.causes import Offence
from p2p_sequence.wire.signed import VERSION_1_CUSTOMS, Customs

PlayerKind: TypeAlias = Literal["keyboard", "phone", "program", "bot"]
PLAYER_KINDS: tuple[PlayerKind, ...] = get_args(PlayerKind)
Activity: TypeAlias = Literal["shuffling", "drawing", "moving", "voting", "over"]


class Player(Struct, frozen=True):
    """Whoever decides a seat's moves, by the word of the computer that holds the seat."""

    name: str
    """Checked on arrival to be one line of plain text. It may hold wide characters."""
    computer: int = 0
    kind: PlayerKind = "keyboard"


class Handover(Struct, frozen=True):
    moves: int
    """How many had been made."""
    seat: int
    player: Player


class Credits(Struct, frozen=True):
    """Who played each seat of a game. A record has only those who began, and a journal the rest."""

    first: tuple[Player, ...] = ()
    handovers: tuple[Handover, ...] = ()

    @property
    def last(self) -> tuple[Player, ...]:
        return self.after(None)

    def after(self, moves: int | None) -> tuple[Player, ...]:
        """By seat, who played on from this many moves."""
        players = list(self.first)
        for each in self.handovers:
            if moves is None or each.moves <= moves:
                players[each.seat] = each.player
        return tuple(players)

    def mover(self, moved: "Moved") -> Player:
        return self.after(moved.n - 1)[moved.seat]

    def following(self, players: Sequence[Player], moves: int) -> "Credits":
        """As it stands once these play the seats. One for whom a bot plays keeps the credit."""
        # A turn that is taken back takes no seat back with it.
        known = {(min(each.moves, moves), each.seat): each.player for each in self.handovers}
        for seat, (had, has) in enumerate(zip(self.last, players, strict=True)):
            same = (had.name, had.computer) == (has.name, has.computer)
            if not same or (had.kind == "bot" and has.kind != "bot"):
                known[moves, seat] = has
        return Credits(self.first, tuple(Handover(*when, who) for when, who in known.items()))


class Started(Struct, frozen=True):
    """The first hands have been dealt."""

    table: bytes
    players: tuple[Player, ...]
    settings: Settings
    cut: Cut
    hands: Mapping[int, tuple[Card, ...]]
    """For each seat that this computer holds, in seat order."""
    protocol: int
    customs: Customs
    words: tuple[str, ...]


class Turn(Struct, frozen=True):
    """A seat that this computer holds must move. It is `view.seat`."""

    view: View


class TimeUp(Struct, frozen=True):
    """The turn clock has run out for `view.seat`, so this computer must choose its move."""

    view: View


class Moved(Struct, frozen=True):
    n: int
    seat: int
    move: Move
    gained: int = 0
    """The sequences that this move completed."""


class Drew(Struct, frozen=True):
    """A seat that this computer holds drew a card after the first deal."""

    card: Card
    seat: int


class Waiting(Struct, frozen=True):
    """The game is held up by seats that are unreachable or withhold a share."""

    seats: tuple[int, ...]


class Warned(Struct, frozen=True):
    """Someone has voted against this seat for not moving. Its move ends the matter."""

    seat: int


class Left(Struct, frozen=True):
    """The table goes on without these seats. If one is mine, my game is over."""

    seats: tuple[int, ...]


class VotedAgainst(Struct, frozen=True):
    """These seats, too few to speak for the table, have signed my computer away."""

    signers: tuple[int, ...]


class Replaced(Struct, frozen=True):
    """These seats have passed to other computers, whose bots stand in. No `Left` comes for them."""

    seats: tuple[int, ...]
    players: tuple[Player, ...]
    """The whole table, afterwards."""


class Resigned(Struct, frozen=True):
    """Another computer has given up this seat. `Left` or `Replaced` follows."""

    seat: int
    player: Player
    """Whoever played it then. A stand-in may have it by the time that this is read."""


class Said(Struct, frozen=True):
    seat: int
    text: str


class WatcherSaid(Struct, frozen=True):
    """By the word of the computer that keeps that watcher."""

    name: str
    text: str


class HintTaken(Struct, frozen=True):
    seat: int


class Nudged(Struct, frozen=True):
    """Seat `by` reminds `seat` that it is to move."""

    seat: int
    by: int


class ClockMoved(Struct, frozen=True):
    """This seat's time ran out, and its computer moved for it."""

    seat: int


class PlayerChanged(Struct, frozen=True):
    seat: int
    before: Player
    after: Player


class Stopped(Struct, frozen=True):
    """Another computer has left on purpose, and means to resume."""

    computer: int


class Returned(Struct, frozen=True):
    """A computer that had stopped is back."""

    computer: int


class WatchersChanged(Struct, frozen=True):
    came: tuple[str, ...]
    went: tuple[str, ...]


class Caught(Struct, frozen=True):
    """A computer that had already left signed two versions of one step. The game goes on."""

    computer: int


class TakenBack(Struct, frozen=True):
    """Only the first `moves` moves stand, and any earlier `Decided` is void."""

    moves: int
    reason: Literal["undo", "claim gave way"]


class OldCopy(Struct, frozen=True):
    """This computer played on after its journal was saved. It takes that back from the others."""


class Verdict(Struct, frozen=True):
    """What a log proves, whether it is a live game's or a record's."""

    result: Result | None
    """None while the game is unfinished, and for one who was put out of it."""
    scores: tuple[int, ...]
    cheater: int | None
    """The cheat's first seat in the charter. It can stand beside any result, or none."""
    offence: Offence | str | None
    """What the cheat did. The notes of a version 1 journal hold it ready worded."""
    claimed_by: tuple[int, ...]
    """The seats on whose word alone someone is said to have left."""
    moves: int
    shuffles: int
    """How many shuffle proofs were checked."""
    signatures: int
    ousted_by: tuple[int, ...] = ()
    """The seats of a majority that voted the keeper of this log out."""
    disputed_by: tuple[int, ...] = ()
    """The seats of those who did so while they were half of the computers or fewer."""
    put_out: tuple[int, ...] = ()
    """The seats, as the charter gives them, that the claimants went on without."""
    resigned: tuple[int, ...] = ()
    """Those that the table went on without because they were given up."""

    @property
    def is_claim(self) -> bool:
        """Whether the result rests on someone's word. If so, it is neither a win nor a loss."""
        settled = self.result is not None and self.result.reason not in ("cheat", "disputed")
        return settled and bool(self.claimed_by)

    def is_only_claimed(self, first_players: Sequence[Player], settings: Settings) -> bool:
        """Whether it is a claim against all who lost. Against any who played it out, it counts."""
        result = self.result
        if not (self.is_claim and result):
            return False
        losers = (
            seat
            for seat, player in enumerate(first_players)
            if player.kind != "bot" and settings.team(seat) != result.winner
        )
        stayed = bool(self.put_out) and any(seat not in self.put_out for seat in losers)
        return result.reason == "forfeit" or not stayed


class Decided(Struct, frozen=True):
    """The result is known. It comes again if a claim gives way to another ending."""

    verdict: Verdict


TableEvent: TypeAlias = (
    Started
    | Turn
    | TimeUp
    | Moved
    | Drew
    | Waiting
    | Warned
    | Resigned
    | Left
    | VotedAgainst
    | Replaced
    | Said
    | WatcherSaid
    | HintTaken
    | Nudged
    | ClockMoved
    | PlayerChanged
    | Stopped
    | Returned
    | WatchersChanged
    | Caught
    | TakenBack
    | OldCopy
    | Decided
)


class Ending(Struct, frozen=True):
    """Why this computer has no more to do in the game."""

    kind: Literal["finished", "resigned", "ousted", "never began"]
    """A game that ends disputed is `finished`, and its verdict says so."""
    verdict: Verdict
    seats: tuple[int, ...] = ()
    """Those who left with me, or those for want of whom the game never began."""


class Departure(Struct, frozen=True):
    """One complete vote to go on without some seats."""

    leavers: tuple[int, ...]
    signers: tuple[int, ...]
    """Both are the seats that the charter gives them, and none that they have inherited."""
    moves: int
    """How many moves had been made."""
    resigned: bool
    """Every leaver gave up their seat. Otherwise the vote is a claim."""
    majority: bool
    """More than half of the computers signed it."""
    followed: bool
    """The log goes on from it. Otherwise it is kept aside, as it left the log's keeper out."""


class Snapshot(Struct, frozen=True):
    """All that a screen needs to draw the table."""

    words: tuple[str, ...]
    """To compare aloud. At version 2 there are none until the cut."""
    players: tuple[Player, ...]
    game: Game
    """Its dealer and turn mean nothing until `dealt`."""
    dealt: bool
    moves: tuple[Moved, ...]
    activity: Activity
    progress: float
    """How much of a shuffle is done, from 0 to 1."""
    view: View | None
    """Set when a seat that this computer holds must move, whoever plays it."""
    awaited: tuple[int, ...]
    """Whom the table waits for at this instant, however briefly."""
    unreachable: tuple[int, ...]
    cut_off: bool
    """I have no link to anyone, and the game is not paused."""
    droppable: tuple[int, ...]
    """The seats that I could now vote to go on without."""
    willing: tuple[int, ...]
    """The seats that have voted to go on, mine included."""
    verdict: Verdict | None
    """Set once the game is decided."""
    protocol: int = 1
    customs: Customs = VERSION_1_CUSTOMS
    computer: int | None = 0
    """Mine, or None for a watcher."""
    computers: Mapping[int, str] = field(default_factory=dict)
    """Each computer's name, by its number."""
    hands: Mapping[int, tuple[Card, ...]] = field(default_factory=dict)
    """For each seat that this computer holds, in seat order; each in the order drawn."""
    shown: Mapping[int, tuple[Card, ...]] = field(default_factory=dict)
    """The hands that everyone has seen, after the result."""
    cut: Cut | None = None
    watchers: tuple[str, ...] = ()
    paused: tuple[int, ...] = ()
    """The seats that are waited for, if the game was stopped on purpose."""
    turn_ends: float | None = None
    """When the turn clock runs out."""
    warned: int | None = None
    """A mover who is connected, and whom someone has voted against for not moving."""
    warning_ends: float | None = None
    """Set once all the others agree: when their vote will go ahead."""
    first_players: tuple[Player, ...] = ()
    """As the charter has them. They answer for what was signed, whoever has the seats since."""
    can_undo: tuple[int, ...] = ()
    """The seats that have a turn to take back, where one computer holds the whole table."""
    unheard: tuple[int, ...] = ()
    """The computers that must show what they hold of mine before I can play on after resuming."""

    @property
    def seats(self) -> tuple[int, ...]:
        """Those that this computer holds."""
        return tuple(self.hands)

    @property
    def is_checking(self) -> bool:
        """The table waits for me, and I for the others to show what they hold of mine."""
        return bool(self.unheard) and any(seat in self.awaited for seat in self.seats)

    @property
    def has_voted(self) -> bool:
        """This computer is willing to go on without someone."""
        return any(seat in self.willing for seat in self.seats)


class Frame(Struct, frozen=True):
    """One position of a replay."""

    game: Game
    hands: tuple[tuple[Card | None, ...], ...]
    """By seat. A card that nobody ever showed is None."""
    move: Moved | None
    """The move made from this position, or None in the last frame."""


class Signature(Struct, frozen=True):
    """One entry. Two bodies at one place are a fork, in one record or in two."""

    computer: int
    place: tuple[int, int, bytes]
    """Its writer, step and parent."""
    body: bytes
    """Its SHA-256."""


class Audit(Struct, frozen=True):
    """A record that has been checked from its first byte to its last."""

    table: bytes
    words: tuple[str, ...]
    players: tuple[Player, ...]
    """As the charter seats them."""
    keys: tuple[bytes, ...]
    """By seat: the key that signs for it in the charter."""
    settings: Settings
    verdict: Verdict
    moves: tuple[Moved, ...]
    frames: tuple[Frame, ...]
    """One before each move, and one for the end."""
    protocol: int = 1
    customs: Customs = VERSION_1_CUSTOMS
    computers: Mapping[int, str] = field(default_factory=dict)
    departures: tuple[Departure, ...] = ()
    cheating_computers: tuple[int, ...] = ()
    """All that the record convicts."""
    signed: tuple[Signature, ...] = ()
    handovers: tuple[Handover, ...] = ()
    """Not from the record: what this computer saw of seats that changed hands."""

    @property
    def credits(self) -> Credits:
        return Credits(self.players, self.handovers)
